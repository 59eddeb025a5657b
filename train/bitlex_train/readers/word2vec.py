"""word2vec's binary format, and the text format that it shares with fastText and GloVe."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from bitlex.errors import BitlexError, quoted, warn
from bitlex.textfile import Source
from bitlex.textfile.decoding import from_windows, is_binary
from bitlex_train.readers.vector_rows import MAX_DIM, MAX_KEY, Batch, check_dim

_HEADER = re.compile(rb"[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t]*\r?\n")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*+|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I | re.A)
_FIELD = re.compile(r"[^ \t]+")  # only these two separate: a key may be any other white space
_BATCH = 500_000  # characters; a key with a space sends this much down the slow path
_FEW = 200_000  # numbers, which Python reads in less time than numba takes to load


def is_word2vec_binary(source: Source) -> bool:
    header = _HEADER.match(source.head)
    if not header:
        return False
    dim, body = int(header[2]), source.head[header.end() :]
    if is_binary(body):
        return True
    # A few floats may hold no control character. Then the first row decides.
    line = re.split(rb"[\r\n]", body.lstrip())[0].decode(errors="replace")
    if _count_numbers(line) >= dim:
        return False
    floats = body.partition(b" ")[2][: 4 * dim]
    if _count_numbers(line):  # a short row of text, and then another row's key
        floats = floats.partition(b"\n")[0]
    return re.search(rb"[^\t\n\r -~]", floats) is not None


def binary_batches(source: Source) -> Iterator[Batch]:
    """After the header, each record is a key, a space, and dim little-endian floats."""
    count, dim = map(int, source.stream.readline().split())
    check_dim(f"{source.name}, line 1", dim)
    width = 4 * dim
    if source.size is not None and count * (width + 1) > source.size:
        raise BitlexError(
            f"{source.name}, line 1: expected {count:,} rows of {dim} numbers, as the header "
            f"says, found room for at most {source.size // (width + 1):,}"
        )
    data, seen, mended = b"", 0, 0
    for block in source.blocks():
        data += block
        keys, rows, at = [], [], 0
        while 0 <= (space := data.find(b" ", at)) < len(data) - width:
            keys.append(data[at:space].lstrip(b"\r\n"))
            at = space + 1 + width
            rows.append(data[space + 1 : at])
        data = data[at:]
        places = range(seen + 1, min(seen + len(keys), count) + 1)
        words, wrong = _decoded(source.name, keys[: len(places)], places)
        if wrong and not mended:
            warn(f"{source.name}: some keys are not UTF-8; they were read as Windows-1252")
        seen, mended = seen + len(keys), mended + wrong
        matrix = np.frombuffer(b"".join(rows[: len(places)]), "<f4").reshape(-1, dim)
        yield Batch(words, matrix, places)
        if len(data) > 4 * MAX_KEY + width:
            raise BitlexError(
                f"{source.name}, row {seen + 1}: expected a key within the limit of "
                f"{MAX_KEY:,} characters, found no end to it"
            )
    if seen != count or data.strip():
        part = " and part of another" if data.strip() else ""
        raise _miscount(source, count, f"{seen:,}{part}")


def _decoded(name: str, keys: list[bytes], places: range) -> tuple[list[str], int]:
    """The keys as text, and how many were not UTF-8: word2vec cuts long ones at a fixed byte."""
    words, wrong = [], 0
    for key, place in zip(keys, places, strict=True):
        try:
            words.append(key.decode())
        except UnicodeDecodeError:
            words.append(from_windows(key))
            wrong += 1
        if 0 in key or 10 in key:  # floats were taken for a key
            raise BitlexError(
                f"{name}, row {place}: expected a key, found {quoted(words[-1])}; the header's "
                "dimensions are wrong or the file is damaged"
            )
    return words, wrong


def _miscount(source: Source, count: int, found: str) -> BitlexError:
    return BitlexError(
        f"{source.name}, line 1: expected {count:,} rows, as the header says, found {found}"
    )


def text_batches(source: Source) -> Iterator[Batch]:
    """Each line is a key and its numbers. The first may give the count and the dimensions."""
    stripped = ((n, line.rstrip(" \t")) for n, line in enumerate(source.lines(), 1))
    lines = ((number, line) for number, line in stripped if line)
    sample = list(islice(lines, 20))
    count, dim = _shape(source.name, sample)
    rows, seen, warned = chain(sample[count is not None :], lines), 0, False
    while batch := list(_some(rows)):
        seen += len(batch)
        if source.encoding == "cp1252" and not warned:
            warned = True
            warn(f"{source.name}: some keys are not UTF-8; they were read as Windows-1252")
        quick = seen * dim > _FEW and _quickly(batch, dim)
        yield quick or _carefully(source.name, batch, dim)
    if count is not None and seen != count:
        raise _miscount(source, count, f"{seen:,}")


def _some(rows: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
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
    if header := _HEADER.fullmatch(f"{first}\n".encode()):
        count, dim = int(header[1]), int(header[2])
    else:
        widths = Counter(_count_numbers(line) for _, line in sample)
        count, dim = None, max(widths, key=widths.__getitem__)
        if not dim:
            raise BitlexError(
                f"{name}, line {number}: expected a word and its numbers, with spaces between "
                f"them and decimal points, found {quoted(first)}"
            )
    check_dim(f"{name}, line {number}", dim)
    return count, dim


def _count_numbers(line: str) -> int:
    """How many numbers end a line. Its first field is the key, whatever it looks like."""
    fields = _FIELD.findall(line[-100 * MAX_DIM :])[1:]
    return next(
        (i for i, f in enumerate(reversed(fields)) if not _NUMBER.fullmatch(f)), len(fields)
    )


def _quickly(batch: list[tuple[int, str]], dim: int) -> Batch | None:
    """For lines with one plain key and single spaces. `_carefully` defines the result."""
    from bitlex_train.readers.decimals import parse_rows

    parts = [line.partition(" ") for _, line in batch]
    words = [word for word, _, _ in parts]
    if not all(words) or "\t" in "".join(words):
        return None
    matrix = parse_rows([numbers for _, _, numbers in parts], dim)
    return None if matrix is None else Batch(words, matrix, [number for number, _ in batch])


def _carefully(name: str, batch: list[tuple[int, str]], dim: int) -> Batch:
    words, rows = [], []
    for number, line in batch:
        try:
            word, row = _row(line, dim)
        except ValueError as error:
            raise BitlexError(f"{name}, line {number}: {_complaint(line, dim)}") from error
        words.append(word)
        rows.append(row)
    return Batch(words, np.array(rows), [number for number, _ in batch])


def _row(line: str, dim: int) -> tuple[str, list[float]]:
    spaced = line.replace("\t", " ")
    key, *fields = spaced.rsplit(" ", dim)
    if "" in fields:  # columns that were lined up
        found = list(_FIELD.finditer(spaced))[-dim:]
        key, fields = spaced[: found[0].start()], [field[0] for field in found]
    key = line[: len(key)].strip(" \t") or line[: len(key)]
    # "route 66" is a key, but "paris 0.5" is a key and one number too many.
    _, space, last = key.replace("\t", " ").rpartition(" ")
    whole = last.isdecimal() and not all(field.lstrip("-").isdecimal() for field in fields)
    if len(fields) != dim or (space and _NUMBER.fullmatch(last) and not (whole or last.isalpha())):
        raise ValueError
    return key, list(map(float, fields))


def _complaint(line: str, dim: int) -> str:
    fields = _FIELD.findall(line)
    numbers = _count_numbers(line)
    if (
        len(fields) == dim + 1
        and numbers < dim
        and (numbers < dim - 1 or re.search(r"\d", fields[1]))
    ):
        return f"expected a number after {quoted(fields[0])}, found {quoted(fields[-numbers - 1])}"
    key = " ".join(fields[: len(fields) - numbers])
    return f"expected {dim} numbers after {quoted(key)}, found {numbers}"
