"""Splits each file into notes: by line, by row, by record or not at all."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from bitlex.arguments import MAX_TEXT
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.markup import page_text
from bitlex_files.notes.exports import Exports
from bitlex_files.notes.tables import Notes, table_notes
from bitlex_files.opening import Source, sources
from bitlex_files.opening.paths import only_text
from bitlex_files.rows.json_values import is_json, json_values

Unit = Literal["line", "row", "file"]
_Format = Literal["table", "markdown", "json", "html", "xml", "text"]
_SUFFIXES: dict[str, _Format] = {
    **dict.fromkeys(("csv", "tsv"), "table"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
}
# What follows the title in a file's name: Notion's id of the page, and the suffixes.
_AFTER_TITLE = re.compile(r"( [0-9a-f]{32})?\.\w+(\.(gz|bz2|xz))?$", re.I)


def read_documents(
    paths: Iterable[StrPath],
    unit: Unit | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    *,
    encoding: str | None = None,
) -> dict[str, str]:
    """Returns the notes in files, folders and archives, by id.

    An id is the file's name, with the line or record where it holds several notes, or else the
    cell in `id_column`. `unit` says what makes a note, `text_column` which column or key holds
    it, and `encoding` how the files are saved; each is otherwise found from the file. Raises
    BitlexError for a file that cannot be read, a missing column or an id that comes twice.
    """
    columns = text_column, id_column
    if columns != (None, None) and unit not in (None, "row"):
        raise BitlexError(f"expected --by row with --text-column or --id-column, found --by {unit}")
    texts: dict[str, str] = {}
    exports = Exports()
    for path in paths:
        for source, is_alone in _sources(path, encoding):
            for where, id, text in _notes(source, is_alone, unit, columns, exports):
                if len(text) > MAX_TEXT:
                    raise BitlexError(f"{where}: longer than the limit of {MAX_TEXT:,} characters")
                text = text.replace("\0", "").strip()  # fixed-width exports pad with zeros
                if text and not id:
                    raise BitlexError(f"{where}: expected an id, found an empty cell")
                if text and texts.setdefault(id, text) != text:
                    raise BitlexError(f"{where}: expected a new id, found {quoted(id)} again")
    exports.drop_copies(texts, rename=id_column is None)
    return texts


def _sources(path: StrPath, encoding: str | None) -> Iterator[tuple[Source, bool]]:
    """Yields each file, and whether it stands alone. The only file of an archive does."""
    every = sources(path, encoding=encoding, empty=True)
    found = only_text(path, (s for s in every if not s.is_blank or _format(s) == "markdown"))
    first = next(found)
    if not first.relative or Path(path).is_dir():
        return ((source, not source.relative) for source in chain([first], found))
    start = [first.in_memory(), *islice(found, 1)]
    return ((source, len(start) == 1) for source in chain(start, found))


def _format(source: Source) -> _Format:
    if named := _SUFFIXES.get(source.file_name.rpartition(".")[2]):
        return named
    if source.is_markup:
        return "html" if re.search(r"<(html|body|table)\b", source.start, re.I) else "xml"
    # A journal may open with "[[a link]]" or "[12, 13]".
    return "json" if is_json(source) and re.match(r'\[?\s*\{|\[\s*"', source.start) else "text"


def _notes(
    source: Source,
    is_alone: bool,
    unit: Unit | None,
    columns: tuple[str | None, str | None],
    exports: Exports,
) -> Notes:
    name, format = source.name, _format(source)
    if format == "json" and unit != "line":
        content = source.read()
        try:
            values = list(json_values(source.in_memory(content)))
        except BitlexError as error:
            if is_alone and source.file_name.endswith(("json", "jsonl")):
                raise BitlexError(f"{error}; --by line indexes its lines as they are") from error
            warn(f"{error}; indexed as it is")
            source, format = source.in_memory(content), "text"
        else:
            notes = exports.notes(name, values, *columns)
            return [(name, name, "\n".join(note[2] for note in notes))] if unit == "file" else notes
    if unit == "row" or columns != (None, None) or (format == "table" and not unit):
        return table_notes(source, *columns)
    if format == "xml" and is_alone and not unit:
        raise BitlexError(
            f"{name}: expected text, CSV, Markdown, JSON or HTML, found XML; "
            "pass --by line to index it as it is"
        )
    if format in ("json", "html", "xml") and unit == "line":
        source.report(f"{name}: indexed as it is, with its {format.upper()} markup")
    if unit == "line" or (format == "text" and is_alone and not unit):
        lines = enumerate(source.lines(), 1)
        return ((f"{name}, line {number}", f"{name}:{number}", line) for number, line in lines)
    if format in ("html", "xml"):
        page = page_text(source.text())
        text = "" if page.is_trashed else _titled(page.title or _title(source), page.body)
    else:
        text = _text(source)
        if format == "markdown" and not (is_alone and source.start.startswith("# ")):
            text = _titled(_title(source), text.strip())
    return [(name, name, text)]


def _text(source: Source) -> str:
    text = ""
    for chunk in source.chunks():
        text += chunk
        if len(text) > MAX_TEXT:  # enough to refuse it
            break
    return text


def _title(source: Source) -> str:
    name = Path(source.relative or source.name).name
    return unicodedata.normalize("NFC", _AFTER_TITLE.sub("", name))  # macOS decomposes names


def _titled(title: str, body: str) -> str:
    """Puts the title before the body, unless one of the body's first two lines is that title."""
    lines = (line.strip("# ").casefold() for line in body.split("\n", 2)[:2])
    return body if title.casefold() in lines else f"{title}\n{body}"
