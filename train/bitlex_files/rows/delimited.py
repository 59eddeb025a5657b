"""Sniffs the dialect of comma-, semicolon-, tab- or bar-separated text, and reads its rows.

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
_DELIMITERS = "\t;|,"  # the one that is rarer in prose wins a tie
_SAMPLE = 500  # rows that show the delimiter and the manner of quoting
_SAMPLE_SIZE = 2_000_000  # characters of them, at most
_TITLE_LINES = 5  # lines that may stand above a table without counting against its delimiter
# What a table brings along from Markdown: the fence around it, and the rule under its header.
_MARKDOWN = re.compile(r"```\w*\s*|\|?(?: *:?-{2,}+:? *\|)++(?: *:?-{2,}+:?)? *")
_DECLARED = re.compile(r'"?sep=([\t;|,])"?[\t;|,]*')  # Excel's way to name the delimiter


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]
    delimiter: str = ""  # none for the rows of a sheet

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """The number of cells that are not blank."""
        return sum(bool(cell.strip()) for cell in self.cells)


_Record = tuple[list[str], list[str]]  # the cells, and the lines that they were read from


def read_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """Yields the rows that are not blank. Where no delimiter is found, each line is one cell.

    `name` is the file's, for messages. Raises BitlexError for a row past the limit of columns.
    """
    lines = map(str.lstrip, lines, repeat("\ufeff"))  # the marks of files that were joined
    first = next(lines, "")
    declared = _DECLARED.fullmatch(first)
    lines, *trials = tee(chain(["" if declared else first], lines), 1 + len(_DELIMITERS))
    delimiter, sample = _sniff(trials, declared[1] if declared else _DELIMITERS)
    del trials  # or they would hold on to every line
    records = _records(lines, delimiter)
    if delimiter == "\t":
        records = _unquoted_tsv(records, sample, name)
    number = 1
    for cells, consumed in records:
        if any(map(str.strip, cells)):
            if len(cells) > MAX_COLUMNS:
                while not cells[-1]:  # Excel writes every column that ever had a style
                    cells.pop()
                check_width(f"{name}, line {number}", len(cells))
            yield Row(number, cells, delimiter)
        number += len(consumed)


def first_cells(lines: list[str]) -> list[list[str]]:
    """Returns the cells of the first rows, or none if they have no delimiter. It never warns."""
    _, sample = _sniff([iter(lines) for _ in _DELIMITERS], _DELIMITERS)
    return [cells for cells, _ in sample]


def check_width(where: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise BitlexError(f"{where}: wider than the limit of {MAX_COLUMNS:,} columns")


def _records(lines: Iterator[str], delimiter: str) -> Iterator[_Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    csv_delimiter = delimiter.replace("\n", "\uffff")  # not a character, so never found
    padding = f'{delimiter} "'
    pushed_back = ""
    while (line := pushed_back or next(lines, None)) is not None:
        consumed, pushed_back = [line], ""
        if '"' not in line:
            is_markdown = line[:1] in "`|:- " and _MARKDOWN.fullmatch(line)
            yield [] if is_markdown else line.split(delimiter), consumed
            continue
        # A space before an opening quote, which an even number of others come before.
        padded = padding in line and line.count('"', 0, line.index(padding)) % 2 == 0
        more = _continuation(consumed, lines)
        try:
            cells = next(
                csv.reader(more, delimiter=csv_delimiter, skipinitialspace=padded, strict=True)
            )
        except csv.Error:
            if len(consumed) > 1 and '"' in consumed[-1]:  # that quote may open a cell of its own
                pushed_back = consumed.pop()
            yield from ((_lenient_cells(line, delimiter), [line]) for line in consumed)
        else:
            if len(consumed) > 1 and padding in consumed[-1] and not _is_valid(cells, consumed):
                cells = _lenient_cells("\n".join(consumed), delimiter)
            yield cells, consumed


def _unquoted_tsv(
    records: Iterator[_Record], sample: list[_Record], name: str
) -> Iterator[_Record]:
    """Rereads a TSV as unquoted, if it has quotes that the csv module would never write."""
    validity = [
        _is_valid(cells, consumed) or ('\\"' in consumed[0] and consumed[0].split("\t") != cells)
        for cells, consumed in sample
        if '"' in consumed[0]
    ]
    stray, quoted, width = validity.count(False), validity.count(True), _usual_width(sample)
    number, warned = 1, False
    for cells, consumed in records:
        if len(consumed) == 1:
            line = consumed[0]
            as_lines = stray > quoted and '"' in line and line.count("\t") < len(cells)
        else:
            both_fit = all(line.count("\t") + 1 == width for line in consumed if line)
            as_lines = both_fit and stray > 0
            if both_fit and not (stray or warned):
                warned = True
                warn(
                    f"{name}, line {number}: read {len(consumed)} lines as one row, since a quoted "
                    "cell spans them; if they are rows of their own, remove that quote"
                )
        if as_lines:
            yield from ((line.split("\t"), [line]) for line in consumed)
        else:
            yield cells, consumed
        number += len(consumed)


def _continuation(consumed: list[str], lines: Iterator[str]) -> Iterator[str]:
    """Yields the line in `consumed`, then adds and yields as many more as csv asks for."""
    yield consumed[0] + "\n"
    size = 0
    while size < MAX_LINE and (line := next(lines, None)) is not None:
        consumed.append(line)
        size += len(line) + 1
        yield line + "\n"


def _lenient_cells(line: str, delimiter: str) -> list[str]:
    """Splits a line that is not valid CSV. Quotes count only around a whole cell."""
    end = re.escape(delimiter)
    cell = rf'(?: *"((?:[^"]++|"")*+)" *| *"((?:[^"\\]++|\\.)*+)" *|([^{end}]*)){end}'
    found = (match.groups("") for match in re.finditer(cell, line + delimiter))
    return [
        doubled.replace('""', '"') or backslashed.replace('\\"', '"') or bare
        for doubled, backslashed, bare in found
    ]


def _is_valid(cells: list[str], lines: list[str]) -> bool:
    """Tells whether each cell that holds a quote is written as the csv module writes it."""
    text = "\n".join(lines)
    doubled = (cell.replace('"', '""') for cell in cells[:MAX_COLUMNS] if '"' in cell)
    return all(f'"{cell}"' in text for cell in doubled)


def _sniff(trials: list[Iterator[str]], delimiters: str) -> tuple[str, list[_Record]]:
    """Returns the delimiter and the first records. A line feed stands for no delimiter."""
    samples = {s: _sample(lines, s) for s, lines in zip(delimiters, trials, strict=False)}
    scores = {delimiter: _consistency(sample) for delimiter, sample in samples.items()}
    best = max(scores, key=scores.__getitem__)
    return (best, samples[best]) if scores[best] or len(scores) == 1 else ("\n", [])


def _sample(lines: Iterator[str], delimiter: str) -> list[_Record]:
    sample, size = [], 0
    for cells, consumed in islice(_records(lines, delimiter), _SAMPLE):
        if any(map(str.strip, cells)):
            sample.append((cells, consumed))
        if (size := size + sum(map(len, consumed))) > _SAMPLE_SIZE:
            break
    return sample


def _usual_width(sample: list[_Record]) -> int:
    counts = Counter(len(cells) for cells, _ in sample if len(cells) > 1)
    return max(counts, key=counts.__getitem__, default=1)


def _consistency(sample: list[_Record]) -> float:
    """Scores how consistently a delimiter splits the sample into rows of one width, from 0."""
    sample = [(cells, lines) for cells, lines in sample if not cells[0].startswith("#")] or sample
    widths = [len(cells) for cells, _ in sample]
    titles = next((index for index, width in enumerate(widths[:_TITLE_LINES]) if width > 1), 0)
    split = sum(width > 1 for width in widths)
    if 2 * split <= len(widths) - (titles if split > 1 else 0):
        return 0.0
    # The wrong delimiter cuts through quoted cells, and leaves their quotes unpaired.
    unbalanced = sum(
        any(cell.count('"') % 2 for cell in cells) and not _is_valid(cells, consumed)
        for cells, consumed in sample
        if '"' in consumed[0]
    )
    return (split + widths.count(_usual_width(sample)) - unbalanced / 2) / len(widths)
