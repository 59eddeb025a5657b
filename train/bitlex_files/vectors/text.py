"""Reads the text format of word2vec, fastText and GloVe."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.opening import Source
from bitlex_files.vectors.batches import MAX_DIM, Batch, check_dim, count_mismatch
from bitlex_files.vectors.decimals import parse_rows

HEADER = re.compile(rb"[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t]*\r?\n")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*+|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I | re.A)
_FIELD = re.compile(r"[^ \t]+")  # only these two separate: a key may be any other white space
_SAMPLE = 20  # lines that show the dimensions, where no header does
_BATCH = 500_000  # characters; a key with a space sends this much down the slow path
_NUMBA_THRESHOLD = 200_000  # numbers, which Python reads in less time than numba takes to load


def text_batches(source: Source) -> Iterator[Batch]:
    """Each line is a key and its numbers. The first may give the count and the dimensions."""
    # Where a line feed ends the first line, a lone carriage return belongs to a key.
    found = source.lines("\n" if re.match(rb"[^\r\n]*\r*\n", source.head) else None)
    stripped = ((n, line.rstrip(" \t\r")) for n, line in enumerate(found, 1))
    lines = ((number, line) for number, line in stripped if line)
    sample = list(islice(lines, _SAMPLE))
    count, dim = _shape(source.name, sample)
    rows, seen = chain(sample[count is not None :], lines), 0
    while batch := list(_next_batch(rows)):
        seen += len(batch)
        if seen - 1 == count and batch[-1][1].startswith("<unk> "):  # GloVe never counts this row
            number, seen = batch.pop()[0], seen - 1
            warn(
                f'{source.name}: left out "<unk>" on line {number}, which the header does not count'
            )
            if next(rows, None):
                raise count_mismatch(source.name, seen, "more")
        if not batch:
            break
        plain = seen * dim > _NUMBA_THRESHOLD and _plain_rows(batch, dim)
        yield plain or _any_rows(source.name, batch, dim)
    if count is not None and seen != count:
        raise count_mismatch(source.name, count, f"{seen:,}")


def _next_batch(rows: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    length = 0
    for row in rows:
        yield row
        length += len(row[1])
        if length > _BATCH:
            return


def _shape(name: str, sample: list[tuple[int, str]]) -> tuple[int | None, int]:
    if not sample:
        raise BitlexError(f"{name}: expected word vectors, found none")
    number, first = sample[0]
    if header := HEADER.fullmatch(f"{first}\n".encode()):
        count, dim = int(header[1]), int(header[2])
    else:
        widths = Counter(count_numbers(line) for _, line in sample)
        count, dim = None, max(widths, key=widths.__getitem__)
        if not dim:
            raise BitlexError(
                f"{name}, line {number}: expected a word and its numbers, with spaces between "
                f"them and decimal points, found {quoted(first)}"
            )
    check_dim(f"{name}, line {number}", dim, at_least=not header)
    return count, dim


def count_numbers(line: str) -> int:
    """Counts the numbers that end a line. Its first field is the key, whatever it looks like."""
    fields = _FIELD.findall(line[-40 * MAX_DIM :])[1:]
    return next(
        (i for i, f in enumerate(reversed(fields)) if not _NUMBER.fullmatch(f)), len(fields)
    )


def _plain_rows(batch: list[tuple[int, str]], dim: int) -> Batch | None:
    """Parses lines with one plain key and single spaces, faster than `_any_rows` does."""
    parts = [line.partition(" ") for _, line in batch]
    words = [word for word, _, _ in parts]
    if not all(words) or "\t" in "".join(words):
        return None
    matrix = parse_rows([numbers for _, _, numbers in parts], dim)
    return None if matrix is None else Batch(words, matrix, "line", [number for number, _ in batch])


def _any_rows(name: str, batch: list[tuple[int, str]], dim: int) -> Batch:
    words, rows = [], []
    for number, line in batch:
        try:
            word, row = _row(line, dim)
        except ValueError as error:
            raise BitlexError(f"{name}, line {number}: {_row_error(line, dim)}") from error
        words.append(word)
        rows.append(row)
    return Batch(words, np.array(rows), "line", [number for number, _ in batch])


def _row(line: str, dim: int) -> tuple[str, list[float]]:
    spaced = line.replace("\t", " ")
    key, *fields = spaced.rsplit(" ", dim)
    if "" in fields:  # columns that were lined up
        found = list(_FIELD.finditer(spaced))[-dim:]
        key, fields = spaced[: found[0].start()], [field[0] for field in found]
    key = line[: len(key)].strip(" \t") or line[: len(key)]
    if len(fields) != dim or _holds_numbers(key, fields):
        raise ValueError
    return key, list(map(float, fields))


def _holds_numbers(key: str, fields: list[str]) -> bool:
    """Tells whether what stands before a row's numbers is more than a key.

    "route 66" and "web 2.0" are keys, since the row's own numbers are not written like that.
    """
    parts = _FIELD.findall(key)[1:]
    if not parts:
        return False
    if sum("." in part and bool(_NUMBER.match(part)) for part in parts) >= max(len(fields) - 1, 2):
        return True  # two rows on one line
    if not _NUMBER.fullmatch(parts[-1]) or parts[-1].isalpha():
        return False
    if parts[-1].isdecimal():
        return all(field.lstrip("-").isdecimal() for field in fields)
    precise = sum(len(field.partition(".")[2]) > 3 for field in fields)
    return not (re.fullmatch(r"[1-9]\d*\.\d", parts[-1]) and 2 * precise > len(fields))


def _row_error(line: str, dim: int) -> str:
    fields = _FIELD.findall(line)
    numbers = count_numbers(line)
    is_complete = len(fields) == dim + 1
    if is_complete and numbers < dim and (numbers < dim - 1 or re.search(r"\d", fields[1])):
        return f"expected a number after {quoted(fields[0])}, found {quoted(fields[-numbers - 1])}"
    if numbers == dim:
        return f"expected one key and {dim} numbers, found {len(fields)} fields: {quoted(line)}"
    key = " ".join(fields[: len(fields) - numbers])
    return f"expected {dim} numbers after {quoted(key)}, found {numbers}"
