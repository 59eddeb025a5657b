"""Reads labelled texts from the rows of a table."""

import re
from collections.abc import Iterator

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.cells import ITEM_JOINER, TAG, read_cells
from bitlex_files.labelled.columns import SAMPLE, Columns, Layout, Table, find_layout
from bitlex_files.labelled.examples import Entry
from bitlex_files.labelled.one_hot import OneHot, find_one_hot
from bitlex_files.rows.delimited import Row

_TOTAL = re.compile(r"(grand )?(total|sum|summe|gesamt):?", re.I)


def table_entries(table: Table, columns: Columns, multi_label: bool | None) -> Iterator[Entry]:
    if one_hot := find_one_hot(table.name, table.rows, columns.label, multi_label):
        return _one_hot_entries(table, one_hot, columns.text)
    return _column_entries(table, find_layout(table, columns))


def _column_entries(table: Table, layout: Layout) -> Iterator[Entry]:
    rows = table.rows
    header = rows[layout.start - 1].cells if layout.start else None
    data = [row for row in rows[layout.start :] if row.cells != header]  # joined files repeat it
    known = {row.cell(layout.label) for row in data if len(row.cells) <= layout.width}
    if _is_total(data, layout):
        warn(f"{table.where(data.pop())}: left out a row of totals")
    repaired = []
    for index, row in enumerate(data):
        if _is_wider(row, layout.width):
            repaired.append(table.where(row))
            data[index] = _rejoined(repaired[-1], row, layout, known)
    if repaired:
        warn(
            f"{len(repaired)} row(s) have more cells than the table has columns, and the text "
            f"was taken to hold the delimiter; the first is {repaired[0]}"
        )
    columns = layout.label, *layout.more_labels
    cells = [ITEM_JOINER.join(map(row.cell, columns)) for row in data]
    parsed = read_cells(table.name, cells)
    for row, cell in zip(data, cells, strict=True):
        where = table.where(row)
        text = " ".join(filter(None, (row.cell(at).strip() for at in layout.texts)))
        if text.startswith(TAG) and cell.startswith(TAG):
            raise BitlexError(
                f"{where}: expected a text, found {quoted(text)}; put several tags in one cell"
            )
        for one in text.split(ITEM_JOINER) if not row.delimiter else [text]:
            yield Entry(where, one, *parsed[cell])


def _one_hot_entries(table: Table, one_hot: OneHot, text_column: str | None) -> Iterator[Entry]:
    header = table.rows[one_hot.header]
    width = len(header.cells)
    data = [row for row in table.rows[one_hot.header :] if row.cells != header.cells]
    # Once blanked, the labels' columns cannot be taken for the text.
    blanked = [
        row._replace(cells=["" if at in one_hot.names else c for at, c in enumerate(row.cells)])
        for row in data[:: 1 + len(data) // SAMPLE]
    ]
    columns = Columns(text_column, header.cell(min(one_hot.names)))  # any label's column will do
    layout = find_layout(table._replace(rows=[header, *blanked], has_header=True), columns)
    for row in data:
        where = table.where(row)
        if _is_wider(row, width):
            raise BitlexError(f"{where}: expected {width} cells, found {len(row.cells)}")
        labels = tuple(one_hot.labels(where, row))
        for text in row.cell(layout.texts[0]).split(ITEM_JOINER):
            yield Entry(where, text, labels)


def _is_wider(row: Row, width: int) -> bool:
    return len(row.cells) > width and bool(row.delimiter) and any(map(str.strip, row.cells[width:]))


def _is_total(rows: list[Row], layout: Layout) -> bool:
    """Whether the last row is a spreadsheet's sum, whose number would pass for one more label."""
    if len(rows) < 2 or not _TOTAL.fullmatch(rows[-1].cell(0).strip()):
        return False
    *labels, last = (row.cell(layout.label) for row in rows)
    return last not in labels and not any(map(str.isalpha, last))


def _rejoined(where: str, row: Row, layout: Layout, known: set[str]) -> Row:
    """Repairs a row whose text holds the delimiter without quotes."""
    start = layout.texts[-1]
    end = start + 1 + len(row.cells) - layout.width
    text = row.delimiter.join(row.cells[start:end])
    joined = row._replace(cells=[*row.cells[:start], text, *row.cells[end:]])
    if joined.cell(layout.label) not in known and row.cell(layout.label) in known - {""}:
        raise BitlexError(f"{where}: expected {layout.width} cells, found {len(row.cells)}")
    return joined
