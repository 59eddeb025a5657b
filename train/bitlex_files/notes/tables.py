"""Reads each row of a table as a note."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from bitlex.errors import warn
from bitlex_files.notes.note import Note, as_metadata
from bitlex_files.opening import Source
from bitlex_files.rows.delimited import Row, read_rows
from bitlex_files.rows.headers import (
    HEADER_ROWS,
    has_letters,
    is_name,
    normalise_name,
    select_columns,
)

TEXT_NAMES = {
    *("answer", "body", "comment", "content", "description", "message", "note", "notes"),
    *("question", "review", "sentence", "subject", "summary", "text", "title"),
}
TITLE_NAMES = {"title", "subject", "name"}
_COUNTER_NAME = re.compile(r"|id|index|n[or]|row|unnamed 0")
_SAMPLE = 500  # rows


class Columns(NamedTuple):
    """It holds the columns or keys that the user named."""

    text: str | None
    id: str | None
    metadata: Sequence[str]  # by default the short values of the text, so that no other is shipped


def table_notes(source: Source, named: Columns, *, has_header: bool) -> Iterator[Note]:
    text_column, id_column, _ = named
    rows = read_rows(source.lines(), source.name)
    if not (sample := list(islice(rows, _SAMPLE))):
        return
    requested = [name for name in (text_column, id_column, *named.metadata) if name]
    start = 1 if has_header else _header_end(source, sample, requested)
    data = sample[start:]
    header = sample[start - 1] if start else None
    first = header or next((row for row in data if len(row.cells) > 1), data[0])
    where = f"{source.name}, line {first.line}"
    key = None if id_column is None else select_columns(where, id_column, first.cells)[0]
    columns = [at for at in range(len(first.cells)) if at != key]
    if text_column is not None:
        columns = select_columns(where, text_column, first.cells)[:1]
    elif header:
        names = [normalise_name(cell) for cell in header.cells]
        columns = [at for at in columns if not _is_row_number(names[at], data, at)]
        columns.sort(key=lambda at: names[at] not in TEXT_NAMES)  # the note, then what is beside it
    elif key is None and len({len(row.cells) for row in data}) > 1:
        columns, first = [0], Row(0, [""])  # a plain list, with commas in some lines
    kept = [select_columns(where, name, first.cells)[0] for name in named.metadata]
    if header and not kept and text_column is None:
        kept = [at for at in columns if names[at] not in TEXT_NAMES - TITLE_NAMES]
    keys = {at: header.cells[at] if header else str(at + 1) for at in kept}
    last = len(first.cells) - 1
    for row in chain(data, rows):
        if header and row.cells == header.cells:  # files that were joined repeat it
            continue
        # Cells past the last column are its text, cut at delimiters that nobody put in quotes.
        rest = row.delimiter.join([row.cell(last), *filter(str.strip, row.cells[last + 1 :])])
        cells = [*map(row.cell, range(last)), rest]
        parts = [cells[at].strip() for at in columns]
        id = f"{source.name}:{row.line}" if key is None else cells[key].strip()
        metadata = as_metadata((keys[at], cells[at]) for at in kept)
        yield Note(f"{source.name}, line {row.line}", id, "\n".join(filter(None, parts)), metadata)


def _header_end(source: Source, sample: list[Row], requested: list[str]) -> int:
    """Returns the index after the header, which may stand under a title, or else 0."""
    names = {normalise_name(name) for name in requested if not name.isdecimal()}
    widths = sorted(row.filled for row in sample)
    narrowest = min(widths[len(widths) // 2], 2)  # a title fills one cell
    for index, row in enumerate(sample[:HEADER_ROWS]):
        below = [other for other in sample[index + 1 :] if other.cells != row.cells]
        full = [above for above in sample[:index] if above.filled >= row.filled]
        if names:
            found = names <= set(map(normalise_name, row.cells))
        elif len(full) > 1 or row.filled < narrowest:
            continue
        else:
            found = _is_header(row, full, below)
        if found and full:
            warn(f"{source.name}: took line {row.line} for the header, and left out what is above")
        if found:
            return index + 1
    # The name of a single column, under any comments. Commas in its texts made it look narrow.
    index = next((at for at, row in enumerate(sample) if not row.cells[0].startswith("# ")), 0)
    cells = sample[index].cells
    return index + 1 if len(cells) == 1 and normalise_name(cells[0]) in TEXT_NAMES else 0


def _is_header(row: Row, above: list[Row], below: list[Row]) -> bool:
    """Tells whether a row is all names: a usual one, or one that stands over numbers."""
    named = [at for at, cell in enumerate(row.cells) if cell.strip("# ")]
    # "note" may be a category, but then it comes again.
    recurs = any(other.cell(at) == row.cells[at] for at in named for other in above + below)
    if recurs or not all(is_name(row.cells[at]) and has_letters(row.cells[at]) for at in named):
        return False
    if any(normalise_name(cell) in TEXT_NAMES for cell in row.cells):
        return True
    columns = ([other.cell(at) for other in below if other.cell(at).strip()] for at in named)
    return not above and any(cells and not any(map(has_letters, cells)) for cells in columns)


def _is_row_number(name: str, rows: list[Row], at: int) -> bool:
    """Tells whether a column only counts the rows. Any other number may be searched for."""
    cells = [row.cell(at).strip() for row in rows if row.cell(at).strip().isdecimal()]
    counts = any(cells == [str(n) for n in range(s, s + len(cells))] for s in (0, 1))
    return bool(cells and counts and _COUNTER_NAME.fullmatch(name))
