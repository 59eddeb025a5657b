"""Reads the files that `bitlex index` takes: lines, rows of a table, or whole documents."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, TypeAlias

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted
from bitlex.textfile import Row, Source, read_rows, text_sources

Unit: TypeAlias = Literal["line", "row", "file"]
_Found: TypeAlias = Iterator[tuple[str, str, str]]  # where it stands, its id and its text

_SUFFIX = re.compile(r"\.(\w+)(?:\.(?:gz|bz2|xz|zip))?$")
_TEXT_COLUMNS = {
    *("answer", "body", "comment", "content", "description", "message", "note", "notes"),
    *("question", "review", "sentence", "subject", "summary", "text", "title"),
}


def read_documents(
    paths: Iterable[StrPath],
    unit: Unit | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
) -> dict[str, str]:
    """Texts by id. An id is the file's name and the line, unless a column holds it."""
    texts: dict[str, str] = {}
    by_column = text_column is not None or id_column is not None
    if by_column and unit not in (None, "row"):
        raise BitlexError(f"expected --by row with --text-column or --id-column, found --by {unit}")
    for path in paths:
        for source in text_sources(path):
            found: Iterable[tuple[str, str, str]]
            match "row" if by_column else unit or _unit_of(source):
                case "row":
                    found = _rows(source, text_column, id_column)
                case "line":
                    found = _lines(source)
                case _:
                    found = [(source.name, source.name, source.text())]
            for place, id, text in found:
                if not text.strip():
                    continue
                if texts.setdefault(id, text.strip()) != text.strip():
                    raise BitlexError(f"{place}: expected a new id, found {quoted(id)} again")
    return texts


def _unit_of(source: Source) -> Unit:
    suffix = match[1] if (match := _SUFFIX.search(source.name.lower())) else ""
    if suffix in ("csv", "tsv"):
        return "row"
    if source.relative or suffix in ("md", "markdown"):
        return "file"
    if suffix in ("json", "jsonl"):
        raise BitlexError(
            f"{source.name}: expected lines of text, CSV or Markdown, found JSON; "
            "pass --by line to index it as it is"
        )
    return "line"


def _lines(source: Source) -> _Found:
    for number, line in enumerate(source.lines(), 1):
        yield f"{source.name}, line {number}", f"{source.name}:{number}", line


def _rows(source: Source, text_column: str | None, id_column: str | None) -> _Found:
    rows = read_rows(source)
    if (first := next(rows, None)) is None:
        return
    names = [cell.strip().lower() for cell in first.cells]
    usual = [at for at, name in enumerate(names) if name in _TEXT_COLUMNS]
    key = None if id_column is None else _column(source, first, id_column)
    wanted = usual if text_column is None else [_column(source, first, text_column)]
    named = any(name and name.strip().lower() in names for name in (text_column, id_column))
    for row in rows if usual or named else chain([first], rows):
        place, last = f"{source.name}, line {row.line}", len(names) - 1
        # Cells past the last column are its text, cut at separators that nobody put in quotes.
        rest = row.separator.join(row.cells[last:]).rstrip(row.separator)
        cells = [*map(row.cell, range(last)), rest]
        # Where nothing says which column holds the text, all of them are searched.
        parts = [cells[at].strip() for at in wanted or range(len(cells)) if wanted or at != key]
        id = f"{source.name}:{row.line}" if key is None else cells[key].strip()
        if not id:
            raise BitlexError(f"{place}: expected an id, found an empty cell")
        yield place, id, "\n".join(filter(None, parts))


def _column(source: Source, header: Row, name: str) -> int:
    """The column with this name, or this number from 1."""
    names = [cell.strip().lower() for cell in header.cells]
    numbers = [str(at + 1) for at in range(len(names))]
    for choices in (names, numbers):
        if name.strip().lower() in choices:
            return choices.index(name.strip().lower())
    raise BitlexError(
        f"{source.name}, line {header.line}: expected a column {quoted(name)}, "
        f"found {', '.join(quoted(cell, 30) for cell in header.cells)}"
    )
