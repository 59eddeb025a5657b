"""Reads the rows of Excel's .xlsx files."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

from bitlex.errors import BitlexError, printable, warn
from bitlex_files.opening import Source
from bitlex_files.rows.delimited import Row, check_width, read_rows
from bitlex_files.rows.headers import HELD_OUT

MAX_ROWS = 1 << 20  # Excel's own; openpyxl makes up every row before one that claims more
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def table_rows(source: Source) -> Iterator[Row]:
    """Returns the rows of a workbook or of delimited text."""
    if source.is_workbook:
        return iter(_workbook_rows(source))
    return read_rows(source.lines(), source.name)


def _workbook_rows(source: Source) -> list[Row]:
    """Reads the longest visible sheet that is no test set, and all others with its header."""
    data = source.read()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions that openpyxl drops
            sheets = _sheets(source.name, data)
    except BitlexError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        cause = printable(str(error)[:200])
        raise BitlexError(f"{source.name}: the workbook is damaged ({cause})") from error
    if not sheets:
        raise BitlexError(f"{source.name}: the workbook is empty")
    titles = [title for title in sheets if not HELD_OUT.search(title)] or list(sheets)
    longest = max(titles, key=lambda title: sum(row.filled > 1 for row in sheets[title]))
    header = sheets[longest][0].cells
    titles = [title for title in titles if sheets[title][0].cells == header]
    if others := ", ".join(printable(title) for title in sheets if title not in titles):
        warn(f"{source.name}: read the sheet {printable(longest)}, and left out {others}")
    return [row for title in titles for row in sheets[title]]


def _sheets(name: str, data: bytes) -> dict[str, list[Row]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state them wrongly
        rows: list[Row] = []
        merged = _merged_cells(sheet)
        spanning: dict[int, tuple[int, str]] = {}  # by column: the last row, and the value
        for number, found in enumerate(sheet.iter_rows(), 1):
            if number > MAX_ROWS:
                raise BitlexError(f"{name}: a sheet is longer than the limit of {MAX_ROWS:,} rows")
            cells = [_displayed(cell) for cell in found]
            spanning = {at: span for at, span in spanning.items() if span[0] >= number}
            for at, (_, value) in spanning.items() if any(cells) else ():
                cells += [""] * (at + 1 - len(cells))
                cells[at] = value
            for at, last in merged.get(number, ()):
                spanning[at] = last, Row(number, cells).cell(at)
            while cells and not cells[-1].strip():
                cells.pop()
            check_width(f"{name}, row {number}", len(cells))
            if cells:
                rows.append(Row(number, cells))
        if rows:
            sheets[sheet.title] = rows
    return sheets


def _merged_cells(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """Maps the first row of merged cells to their column and last row. Each row gets the value."""
    from openpyxl.utils import column_index_from_string

    merged: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as xml:  # a read-only sheet does not offer them
        for column, first, last in _MERGED.findall(xml.read()):
            at = column_index_from_string(column.decode()) - 1
            merged.setdefault(int(first), []).append((at, int(last)))
    return merged


def _displayed(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return re.sub(r"_x000D_\n?|\r\n?", "\n", value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")  # 7 shown as 007
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return str(value).removesuffix(" 00:00:00")
