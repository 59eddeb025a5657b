"""JSON, JSON Lines and spreadsheets, for the readers that accept them."""

import io
import json
import re
import warnings
from collections.abc import Generator, Iterator
from typing import Any

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, printable, warn
from bitlex.textfile import Row, Source, sources
from bitlex.textfile.source import SPREADSHEET

MAX_COLUMNS = 1000
_NOTICE = re.compile(r"(read_?me|licen[cs]e|copying|notice|citation|changelog)(\.\w+)?", re.I)
# Numbers stay as they were typed: a label 1.10 is not the label 1.1.
_JSON = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
# Around values there may be comments, and the fence of a Markdown block that they were copied from.
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|(?://|#|```).*)*+")


def file_name(source: Source) -> str:
    """The last part of a source's name in lower case, without a compression suffix."""
    return re.sub(r"\.(gz|bz2|xz)$", "", re.split(r"[/\\]", source.name)[-1].lower())


def data_sources(path: StrPath) -> Generator[Source, None, None]:
    """A path's sources, without the empty files and the read-me that come along with data."""
    found = False
    for source in sources(path):
        if not (source.relative and (source.blank or _NOTICE.fullmatch(file_name(source)))):
            found = True
            yield source
    if not found:
        raise BitlexError(f"{path}: expected data in it, found only empty files and notices")


def is_json(source: Source) -> bool:
    opening = r'\{\s*("[^\n]*?"\s*:|\}\s*$)|\[\s*([\[{]|\]\s*$|("([^"\\\n]|\\.)*"|[\d.]+)\s*,)'
    return source.kind is None and re.match(opening, _after_remarks(source)) is not None


def _after_remarks(source: Source) -> str:
    gap = _BETWEEN.match(source.start)
    return source.start[gap.end() if gap else 0 :]


def json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each top-level value with the line on which it starts. Numbers come as strings."""
    first, _, rest = _after_remarks(source).partition("\n")
    line_by_line = re.match(r"\s*([\[{#]|//)", rest) and first.rstrip().endswith(("}", "]"))
    if line_by_line or (not rest and file_name(source).endswith(("jsonl", "ndjson"))):
        for number, line in enumerate(source.lines(), 1):
            yield from _values(source.name, line, number)
    else:
        yield from _values(source.name, source.text(), 1)


def _values(name: str, text: str, line: int) -> Iterator[tuple[int, Any]]:
    first, counted, end = line, 0, 0
    while (gap := _BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = _JSON.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BitlexError(
                f"{name}, line {first + error.lineno - 1}: not valid JSON at column "
                f"{error.colno}: {error.msg}"
            ) from error
        except RecursionError as error:
            raise BitlexError(
                f"{name}, line {line}: nested past the limit of about 1,000 levels"
            ) from error
        yield line, value


def is_workbook(source: Source) -> bool:
    return source.kind == SPREADSHEET


def workbook_rows(source: Source) -> list[Row]:
    """The rows of the visible sheet that has most, with cells as Excel shows them."""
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
    title = max(sheets, key=lambda title: sum(len(row.cells) > 1 for row in sheets[title]))
    if len(sheets) > 1:
        others = ", ".join(printable(other) for other in sheets if other != title)
        warn(f"{source.name}: read the sheet {printable(title)}, and left out {others}")
    return sheets[title]


def _sheets(name: str, data: bytes) -> dict[str, list[Row]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state them wrongly
        rows = []
        for number, found in enumerate(sheet.iter_rows(), 1):
            cells = [_shown(cell) for cell in found]
            while cells and not cells[-1].strip():
                cells.pop()
            if len(cells) > MAX_COLUMNS:
                raise BitlexError(
                    f"{name}, row {number}: wider than the limit of {MAX_COLUMNS:,} columns"
                )
            if cells:
                rows.append(Row(number, cells))
        if rows:
            sheets[sheet.title] = rows
    return sheets


def _shown(cell: Any) -> str:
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
