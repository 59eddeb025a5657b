"""Rows of comma-, semicolon-, tab- or bar-separated text.

The csv module reads whatever is valid. A quote that it refuses is text, and swallows no row.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat, tee
from typing import NamedTuple

from bitlex.errors import BitlexError, warn
from bitlex_files.opening.decoding import MAX_LINE

MAX_COLUMNS = 1000
_SEPARATORS = "\t;|,"  # the one that is rarer in prose wins a tie
_SAMPLE = 500  # rows that show the separator and the manner of quoting
_SAMPLE_SIZE = 2_000_000  # characters of them, at most
_TITLES = 5  # lines that may stand above a table without counting against its separator
# What a table brings along from Markdown: the fence around it, and the rule under its header.
_MARKDOWN = re.compile(r"```\w*\s*|\|?(?: *:?-{2,}+:? *\|)++(?: *:?-{2,}+:?)? *")
_DECLARED = re.compile(r'"?sep=([\t;|,])"?[\t;|,]*')  # Excel's way to name the separator


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]
    separator: str = ""  # none for the rows of a sheet

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """The number of cells that are not blank."""
        return sum(bool(cell.strip()) for cell in self.cells)


_Record = tuple[list[str], list[str]]  # the cells, and the lines that they were read from


def read_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """The rows that hold anything. Where no separator is found, each line is one cell.

    `name` is the file's, for messages. Raises BitlexError for a row past the limit of columns.
    """
    lines = map(str.lstrip, lines, repeat("\ufeff"))  # the marks of files that were joined
    first = next(lines, "")
    declared = _DECLARED.fullmatch(first)
    lines, *trials = tee(chain(["" if declared else first], lines), 1 + len(_SEPARATORS))
    separator, sample = _best_separator(trials, declared[1] if declared else _SEPARATORS)
    del trials  # or they would hold on to every line
    records = _records(lines, separator)
    if separator == "\t":
        records = _either_reading(records, sample, name)
    number = 1
    for cells, taken in records:
        if any(map(str.strip, cells)):
            if len(cells) > MAX_COLUMNS:
                while not cells[-1]:  # Excel writes every column that ever had a style
                    cells.pop()
                check_width(f"{name}, line {number}", len(cells))
            yield Row(number, cells, separator)
        number += len(taken)


def first_cells(lines: list[str]) -> list[list[str]]:
    """The cells of the first rows, or none if they have no separator. It gives no warning."""
    _, sample = _best_separator([iter(lines) for _ in _SEPARATORS], _SEPARATORS)
    return [cells for cells, _ in sample]


def check_width(where: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise BitlexError(f"{where}: wider than the limit of {MAX_COLUMNS:,} columns")


def _records(lines: Iterator[str], separator: str) -> Iterator[_Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    delimiter = separator.replace("\n", "\uffff")  # not a character, so never found
    padding = f'{separator} "'
    again = ""
    while (line := again or next(lines, None)) is not None:
        taken, again = [line], ""
        if '"' not in line:
            is_markdown = line[:1] in "`|:- " and _MARKDOWN.fullmatch(line)
            yield [] if is_markdown else line.split(separator), taken
            continue
        # A space before an opening quote, which an even number of others come before.
        padded = padding in line and line.count('"', 0, line.index(padding)) % 2 == 0
        more = _continued(taken, lines)
        try:
            cells = next(
                csv.reader(more, delimiter=delimiter, skipinitialspace=padded, strict=True)
            )
        except csv.Error:
            if len(taken) > 1 and '"' in taken[-1]:  # that quote may open a cell of its own
                again = taken.pop()
            yield from ((_loose_cells(line, separator), [line]) for line in taken)
        else:
            if len(taken) > 1 and padding in taken[-1] and not _is_valid(cells, taken):
                cells = _loose_cells("\n".join(taken), separator)
            yield cells, taken


def _either_reading(
    records: Iterator[_Record], sample: list[_Record], name: str
) -> Iterator[_Record]:
    """Many programs write tabs with no quoting at all. Quotes that csv never writes show that."""
    validity = [
        _is_valid(cells, taken) or ('\\"' in taken[0] and taken[0].split("\t") != cells)
        for cells, taken in sample
        if '"' in taken[0]
    ]
    stray, quoted, width = validity.count(False), validity.count(True), _usual_width(sample)
    number, warned = 1, False
    for cells, taken in records:
        if len(taken) == 1:
            as_lines = stray > quoted and '"' in taken[0] and taken[0].count("\t") < len(cells)
        else:
            both_fit = all(line.count("\t") + 1 == width for line in taken if line)
            as_lines = both_fit and stray > 0
            if both_fit and not (stray or warned):
                warned = True
                warn(
                    f"{name}, line {number}: read {len(taken)} lines as one row, since a quoted "
                    "cell spans them; if they are rows of their own, remove that quote"
                )
        if as_lines:
            yield from ((line.split("\t"), [line]) for line in taken)
        else:
            yield cells, taken
        number += len(taken)


def _continued(taken: list[str], lines: Iterator[str]) -> Iterator[str]:
    """The line that is taken, and as many more as csv asks for, which are taken too."""
    yield taken[0] + "\n"
    size = 0
    while size < MAX_LINE and (line := next(lines, None)) is not None:
        taken.append(line)
        size += len(line) + 1
        yield line + "\n"


def _loose_cells(line: str, separator: str) -> list[str]:
    """The cells of a line that is not valid. Quotes count only around a whole cell."""
    end = re.escape(separator)
    cell = rf'(?: *"((?:[^"]++|"")*+)" *| *"((?:[^"\\]++|\\.)*+)" *|([^{end}]*)){end}'
    found = (match.groups("") for match in re.finditer(cell, line + separator))
    return [
        doubled.replace('""', '"') or backslashed.replace('\\"', '"') or bare
        for doubled, backslashed, bare in found
    ]


def _is_valid(cells: list[str], lines: list[str]) -> bool:
    """Whether each cell that holds a quote is written as the csv module writes it."""
    text = "\n".join(lines)
    doubled = (cell.replace('"', '""') for cell in cells[:MAX_COLUMNS] if '"' in cell)
    return all(f'"{cell}"' in text for cell in doubled)


def _best_separator(trials: list[Iterator[str]], separators: str) -> tuple[str, list[_Record]]:
    """The separator and the first records. Where none fits it is a line feed, which no line has."""
    samples = {s: _sample(lines, s) for s, lines in zip(separators, trials, strict=False)}
    fits = {separator: _fit(sample) for separator, sample in samples.items()}
    best = max(fits, key=fits.__getitem__)
    return (best, samples[best]) if fits[best] or len(fits) == 1 else ("\n", [])


def _sample(lines: Iterator[str], separator: str) -> list[_Record]:
    sample, size = [], 0
    for cells, taken in islice(_records(lines, separator), _SAMPLE):
        if any(map(str.strip, cells)):
            sample.append((cells, taken))
        if (size := size + sum(map(len, taken))) > _SAMPLE_SIZE:
            break
    return sample


def _usual_width(sample: list[_Record]) -> int:
    counts = Counter(len(cells) for cells, _ in sample if len(cells) > 1)
    return max(counts, key=counts.__getitem__, default=1)


def _fit(sample: list[_Record]) -> float:
    """How well a separator has split the sample into rows of one width; 0 if it has not."""
    sample = [(cells, taken) for cells, taken in sample if not cells[0].startswith("#")] or sample
    widths = [len(cells) for cells, _ in sample]
    titles = next((index for index, width in enumerate(widths[:_TITLES]) if width > 1), 0)
    split = sum(width > 1 for width in widths)
    if 2 * split <= len(widths) - (titles if split > 1 else 0):
        return 0.0
    # The wrong separator cuts through quoted cells, and leaves their quotes unpaired.
    torn = sum(
        any(cell.count('"') % 2 for cell in cells) and not _is_valid(cells, taken)
        for cells, taken in sample
        if '"' in taken[0]
    )
    return (split + widths.count(_usual_width(sample)) - torn / 2) / len(widths)
