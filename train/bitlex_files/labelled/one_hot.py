"""Reads one-hot tables, which have an indicator column for each label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.cells import INDICATORS
from bitlex_files.labelled.columns import SAMPLE, could_be_labels, is_label_name, is_text_name
from bitlex_files.rows.delimited import Row
from bitlex_files.rows.headers import HEADER_ROWS, normalise_name, select_columns

_ROW_NUMBERS = re.compile(r"|#|id|index|idx|unnamed: ?\d+")
# As in pandas' `label_card`, and in the `cats.card` of nested JSON.
_PREFIX = re.compile(r"(label|class|category|cat|intent|tag|topic)s?[_:.](?=.)", re.I)


class OneHot(NamedTuple):
    header: int  # the index of its row
    names: dict[int, str]  # labels by column

    def labels(self, where: str, row: Row) -> Iterator[str]:
        for at, name in self.names.items():
            if (value := _cell(row, at)) and value not in INDICATORS:
                raise BitlexError(
                    f"{where}: expected 0, 1, true, false, x or nothing in the column "
                    f"{quoted(name)}, found {quoted(row.cell(at))}; --label-column takes the "
                    "columns to read, joined by commas"
                )
            if INDICATORS.get(value):
                yield name


def find_one_hot(
    name: str, rows: list[Row], label_column: str | None, multi_label: bool | None
) -> OneHot | None:
    """Returns the one-hot columns, or None if the labels are in one column.

    `label_column` may list them, with commas. Where another column may hold the label and these
    may be mere flags, they are taken only if `multi_label` is true.
    """
    if label_column is not None and "," not in label_column:
        return None
    if (header := _header(rows)) is None:
        return None
    top = rows[header]
    below = [row for row in rows[header + 1 :] if row.cells != top.cells]  # joined files repeat it
    if label_column is None:
        named = [at for at in range(len(top.cells)) if not _ROW_NUMBERS.fullmatch(_cell(top, at))]
        columns = [at for at in named if _is_indicator_column(below, at)]
        if len(columns) < 2 or not _are_labels(name, top, below, columns, multi_label):
            return None
    elif normalise_name(label_column) in map(normalise_name, top.cells):
        return None
    else:
        columns = [select_columns(name, each, top.cells)[0] for each in label_column.split(",")]
    names = [top.cell(at).strip() for at in columns]
    prefixes = {found[0] if (found := _PREFIX.match(label)) else "" for label in names}
    start = len(prefixes.pop()) if len(prefixes) == 1 else 0
    return OneHot(header, {at: label[start:] for at, label in zip(columns, names, strict=True)})


def _cell(row: Row, at: int) -> str:
    return row.cell(at).strip().lower()


def _header(rows: list[Row]) -> int | None:
    """Returns the index of the row that names two or more indicator columns, if any does."""
    width = max(len(row.cells) for row in rows[:HEADER_ROWS])
    candidates = [at for at in range(width if width > 2 else 0) if _is_indicator_column(rows, at)]
    best, most = None, 1
    for index, row in enumerate(rows[:HEADER_ROWS]):
        cells = [cell for at in candidates if (cell := _cell(row, at))]
        if len(cells) > 1 and any(map(is_text_name, row.cells)):
            return index  # whose labels may be called "yes", or "1"
        names = sum(cell not in INDICATORS and not cell.isdecimal() for cell in cells)
        if names > most:
            best, most = index, names
        elif cells and not names:
            break  # the data has begun
    return best


def _is_indicator_column(rows: list[Row], at: int) -> bool:
    """Tells whether half of the filled cells are indicators, so that a typo loses no column.

    Every row counts, since a rare label may have one mark in the whole file.
    """
    filled = [cell for row in rows if (cell := _cell(row, at))]
    indicators = sum(cell in INDICATORS for cell in filled)
    counts_up = "2" in filled and len(set(filled)) == len(filled)
    return indicators > 0 and 2 * indicators >= len(filled) and not counts_up


def _are_labels(
    name: str, header: Row, rows: list[Row], columns: list[int], multi_label: bool | None
) -> bool:
    """Tells whether the indicator columns are the labels, and not flags beside a label column."""
    named = [at for at, cell in enumerate(header.cells) if is_label_name(cell)]
    named = [at for at in named if any(_cell(row, at) for row in rows)]
    if set(named) - set(columns) or "label" in (normalise_name(header.cell(at)) for at in named):
        return False
    if multi_label:
        return True
    values = [{INDICATORS.get(_cell(row, at)) for row in rows} for at in columns]
    varied = [seen for seen in values if True in seen and len(seen) > 1]
    is_uniform = len({False in seen for seen in varied}) == 1  # all write their 0, or none does
    sample = rows[:: 1 + len(rows) // SAMPLE]
    has_label_column = any(
        could_be_labels([row.cell(at).strip() for row in sample])
        for at, cell in enumerate(header.cells)
        if at not in columns and not is_text_name(cell)
    )
    if len(varied) > 1 and is_uniform and len(named) != 1 and not has_label_column:
        return True
    names = ", ".join(quoted(header.cell(at), 30) for at in columns[:5])
    warn(f"{name}: if each of the columns {names} is a label, use `bitlex fit --multi-label`")
    return False
