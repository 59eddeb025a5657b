"""Tables with a column for each label, whose cells mark the texts that have it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.cells import MARKS
from bitlex_files.labelled.columns import SAMPLE, could_be_labels, names_label, names_text
from bitlex_files.rows.delimited import Row
from bitlex_files.rows.headers import TITLE_ROWS, asked_columns, plain_name

_ROW_NUMBERS = re.compile(r"|#|id|index|idx|unnamed: ?\d+")
# As in pandas' `label_card`, and in the `cats.card` of nested JSON.
_PREFIX = re.compile(r"(label|class|category|cat|intent|tag|topic)s?[_:.](?=.)", re.I)


class OneHot(NamedTuple):
    header: int  # the index of its row
    names: dict[int, str]  # labels by column

    def labels(self, where: str, row: Row) -> Iterator[str]:
        for at, name in self.names.items():
            if (mark := _mark(row, at)) and mark not in MARKS:
                raise BitlexError(
                    f"{where}: expected 0, 1, true, false, x or nothing in the column "
                    f"{quoted(name)}, found {quoted(row.cell(at))}; --label-column takes the "
                    "columns to read, joined by commas"
                )
            if MARKS.get(mark):
                yield name


def find_one_hot(
    name: str, rows: list[Row], label_column: str | None, multi_label: bool | None
) -> OneHot | None:
    """The one-hot columns, or None if the labels are in one column.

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
        named = [at for at in range(len(top.cells)) if not _ROW_NUMBERS.fullmatch(_mark(top, at))]
        columns = [at for at in named if _is_marked(below, at)]
        if len(columns) < 2 or not _are_labels(name, top, below, columns, multi_label):
            return None
    elif plain_name(label_column) in map(plain_name, top.cells):
        return None
    else:
        columns = [asked_columns(name, asked, top.cells)[0] for asked in label_column.split(",")]
    names = [top.cell(at).strip() for at in columns]
    prefixes = {found[0] if (found := _PREFIX.match(label)) else "" for label in names}
    start = len(prefixes.pop()) if len(prefixes) == 1 else 0
    return OneHot(header, {at: label[start:] for at, label in zip(columns, names, strict=True)})


def _mark(row: Row, at: int) -> str:
    return row.cell(at).strip().lower()


def _header(rows: list[Row]) -> int | None:
    """The index of the row that names two or more columns of marks, if there is one."""
    width = max(len(row.cells) for row in rows[:TITLE_ROWS])
    marked = [at for at in range(width if width > 2 else 0) if _is_marked(rows, at)]
    best, most = None, 1
    for index, row in enumerate(rows[:TITLE_ROWS]):
        cells = [cell for at in marked if (cell := _mark(row, at))]
        if len(cells) > 1 and any(map(names_text, row.cells)):
            return index  # whose labels may be called "yes", or "1"
        names = sum(cell not in MARKS and not cell.isdecimal() for cell in cells)
        if names > most:
            best, most = index, names
        elif cells and not names:
            break  # the data has begun
    return best


def _is_marked(rows: list[Row], at: int) -> bool:
    """Half of the filled cells suffice, so that a stray one is reported and no column is lost.

    Every row counts, since a rare label may have one mark in the whole file.
    """
    filled = [cell for row in rows if (cell := _mark(row, at))]
    marks = sum(cell in MARKS for cell in filled)
    counts_up = "2" in filled and len(set(filled)) == len(filled)
    return marks > 0 and 2 * marks >= len(filled) and not counts_up


def _are_labels(
    name: str, header: Row, rows: list[Row], columns: list[int], multi_label: bool | None
) -> bool:
    """Whether the columns of marks are the labels, and not flags beside a column of labels."""
    named = [at for at, cell in enumerate(header.cells) if names_label(cell)]
    named = [at for at in named if any(_mark(row, at) for row in rows)]
    if set(named) - set(columns) or "label" in (plain_name(header.cell(at)) for at in named):
        return False
    if multi_label:
        return True
    values = [{MARKS.get(_mark(row, at)) for row in rows} for at in columns]
    varied = [seen for seen in values if True in seen and len(seen) > 1]
    is_uniform = len({False in seen for seen in varied}) == 1  # all write their 0, or none does
    sample = rows[:: 1 + len(rows) // SAMPLE]
    has_rival = any(
        could_be_labels([row.cell(at).strip() for row in sample])
        for at, cell in enumerate(header.cells)
        if at not in columns and not names_text(cell)
    )
    if len(varied) > 1 and is_uniform and len(named) != 1 and not has_rival:
        return True
    listed = ", ".join(quoted(header.cell(at), 30) for at in columns[:5])
    warn(f"{name}: if each of the columns {listed} is a label, use `bitlex fit --multi-label`")
    return False
