"""Splits each file into notes: by line, by row, by record, by section or not at all."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple

from bitlex.arguments import MAX_TEXT
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, printable, quoted, warn
from bitlex.index import headings
from bitlex.index.passages import DATA_URI
from bitlex_files.markup import page_text
from bitlex_files.notes import apps, documents
from bitlex_files.notes.details import as_details
from bitlex_files.notes.evernote import evernote_notes, is_evernote
from bitlex_files.notes.exports import Exports
from bitlex_files.notes.note import Note, UnreadableError, as_metadata, composed, titled
from bitlex_files.notes.tables import Columns, table_notes
from bitlex_files.opening import Source, UnpackError, sources
from bitlex_files.opening.archives import Skip
from bitlex_files.opening.paths import only_text
from bitlex_files.opening.source import PDF, WORD
from bitlex_files.rows.json_values import is_json, json_values

Unit = Literal["line", "row", "file", "section"]
_Format = Literal["table", "markdown", "rst", "json", "html", "xml", "enex", "Word", "PDF", "text"]
_SUFFIXES: dict[str, _Format] = {
    **dict.fromkeys(("csv", "tsv"), "table"),
    **dict.fromkeys(("md", "markdown", "mdx"), "markdown"),
    **dict.fromkeys(("rst", "rest"), "rst"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "json"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    "docx": "Word",
    "pdf": "PDF",
}
_DOCUMENTS = ("markdown", "rst", "html", "Word", "PDF")  # each that is unreadable gets a message
# What follows the title in a file's name: Notion's id of the page, and the suffixes.
_AFTER_TITLE = re.compile(r"(?P<notion> [0-9a-f]{32})?(\.rst)?\.\w+(\.(gz|bz2|xz))?$", re.I)
_NOTE_FILE = re.compile(  # in an export, any other file is an attachment
    r"[^.]*|.*\.(te?xt|md|markdown|mdx|x?html?|json|jsonl|enex|csv|tsv)"
)
_EXPORT = re.compile(r"\.(enex|jex|zip|tgz|bear2bk|textpack)$")
_SITE_NAME = re.compile(r" [|·—–-] .*")  # after a page's heading, in its title
_MOST_WITH_IMAGES = 20 * MAX_TEXT  # characters of a file, before its embedded images are dropped


class Texts(dict[str, str]):
    """It holds the notes' texts by id, and their `metadata` in the same order."""

    def __init__(self, notes: Sequence[Note]) -> None:
        super().__init__((note.id, note.text) for note in notes)
        self.metadata = [note.metadata for note in notes]


class Reading(NamedTuple):
    notes: list[Note]
    unreadable: dict[str, BitlexError]  # by the name of the file
    attachments: int  # files that hold no note


def read_documents(
    paths: Iterable[StrPath],
    unit: Unit | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    *,
    metadata_columns: Sequence[str] = (),
    encoding: str | None = None,
) -> Texts:
    """Returns the notes in files, folders and archives.

    An id is the file's name, with the line, record or heading where it holds several notes, or
    else the cell in `id_column`. `unit` says what makes a note, `text_column` which column or key
    holds it, and `encoding` how the files are saved; each is otherwise found from the file. Raises
    BitlexError for a missing column, an id that comes twice, or a file that cannot be read. A
    document that cannot be read, or an archive among other files, is only a warning, if there are
    other notes.
    """
    columns = Columns(text_column, id_column, metadata_columns)
    if any(columns) and unit not in (None, "row"):
        raise BitlexError(f"expected --by row where a column is named, found --by {unit}")
    reader, failures = _Reader("row" if any(columns) else unit, columns), []
    skipped: set[str] = set()

    def skip(error: UnpackError) -> None:
        if error.name not in skipped:
            warn(f"left out {error}")
        skipped.add(error.name)

    for path in paths:
        for source, is_alone in _sources(path, encoding, skip):
            try:
                reader.read(source, is_alone)
            except UnreadableError as error:
                failures.append(error)
            except UnpackError as error:
                if not source.relative:
                    raise
                skip(error)
    notes = reader.joined()
    fatal = failures.pop() if failures and not notes else None
    for failure in failures:
        warn(f"left out {failure}")
    if fatal:
        raise fatal
    parts = map(_sections, notes.values()) if unit == "section" else [notes.values()]
    return Texts([*chain.from_iterable(parts)])


def read_notes(paths: Iterable[StrPath]) -> Reading:
    """Returns the notes in files and exports as their author typed them, for a note app to import.

    A text or Markdown file is one note, whose metadata has the "file_title" that its name gives. A
    note without dates of its own has the file's. Reading these needs no library but chardet.
    """
    reader = _Reader(None, Columns(None, None, ()), verbatim=True)
    unreadable: dict[str, BitlexError] = {}
    attachments = 0

    def skip(error: UnpackError) -> None:
        unreadable[error.name] = error

    for path in paths:
        try:
            for source in sources(path, empty=True, skip=skip):
                if apps.is_accessory(source):
                    attachments += not source.file_name.endswith(".json")
                elif source.relative and not _NOTE_FILE.fullmatch(source.file_name):
                    attachments += 1
                else:
                    try:
                        reader.read(source, is_alone=False)
                    except BitlexError as error:
                        unreadable[source.name] = error
        except BitlexError as error:
            unreadable[str(path)] = error
    return Reading([*reader.joined().values()], unreadable, attachments)


def _add(notes: dict[str, Note], note: Note) -> None:
    if len(note.text) > MAX_TEXT:
        raise _too_long(note.where)
    text = note.text.replace("\0", "").strip()  # fixed-width exports pad with zeros
    if text and not note.id:
        raise BitlexError(f"{note.where}: expected an id, found an empty cell")
    if text and notes.setdefault(note.id, note._replace(text=text)).text != text:
        raise BitlexError(f"{note.where}: expected a new id, found {quoted(note.id)} again")


def _too_long(where: str) -> UnreadableError:
    return UnreadableError(f"{where}: longer than the limit of {MAX_TEXT:,} characters")


def _sections(note: Note) -> Iterator[Note]:
    """Yields a note for each section, whose id ends in an anchor such as GitHub gives a heading."""
    anchors = Counter[str]()
    for heading, start, _, _, end in headings.sections(note.text):
        anchor = first = re.sub(r"[!-,./:-@[-^`{-~]", "", heading.lower()).replace(" ", "-")
        while anchor in anchors:
            anchors[first] += 1
            anchor = f"{first}-{anchors[first]}"
        anchors[anchor] = 0
        id = f"{note.id}#{anchor}" if anchor else note.id
        metadata = {**note.metadata, "heading": heading} if heading else note.metadata
        yield Note(note.where, id, note.text[start:end].strip(), metadata)


def _place(source: Source) -> dict[str, Any]:
    """Returns a file's path and folders within what was indexed, which tell nothing of the rest."""
    path = PurePosixPath(composed(source.relative or Path(source.name).name))
    return {"file": str(path)} | ({"folder": [*path.parts[:-1]]} if path.parts[1:] else {})


def _sources(path: StrPath, encoding: str | None, skip: Skip) -> Iterator[tuple[Source, bool]]:
    """Yields each file, and whether it stands alone. The only file of an archive does."""
    every = (
        source
        for source in sources(path, encoding=encoding, empty=True, skip=skip)
        if not (source.relative and apps.is_accessory(source))
        and (not source.is_blank or _format(source) in ("markdown", "Word", "PDF"))
    )
    found = only_text(path, every, or_if=lambda source: _format(source) in _DOCUMENTS)
    first = next(found)
    if not first.relative or Path(path).is_dir():
        return ((source, not source.relative) for source in chain([first], found))
    start = [first.in_memory(), *islice(found, 1)]
    return ((source, len(start) == 1) for source in chain(start, found))


def _format(source: Source) -> _Format:
    if source.kind in (PDF, WORD) or (source.kind and source.file_name.endswith(".doc")):
        return "PDF" if source.kind == PDF else "Word"
    if apps.bundle_of(source) and source.file_name.startswith("text."):
        return "markdown"
    if named := _SUFFIXES.get(source.file_name.replace(".rst.txt", ".rst").rpartition(".")[2]):
        return named
    if is_evernote(source):
        return "enex"
    if source.is_markup:
        return "html" if re.search(r"<(html|body|table)\b", source.start, re.I) else "xml"
    # A journal may open with "[[a link]]" or "[12, 13]".
    return "json" if is_json(source) and re.match(r'\[?\s*\{|\[\s*"', source.start) else "text"


class _Reader:
    """It reads one file at a time, and remembers what an export's files say of each other."""

    def __init__(self, unit: Unit | None, columns: Columns, *, verbatim: bool = False) -> None:
        self.unit, self.columns, self.verbatim = unit, columns, verbatim
        self.exports = Exports(verbatim=verbatim)
        self.apps = apps.Apps(str if verbatim else documents.markdown_text)
        self._found: dict[str, Note] = {}

    def read(self, source: Source, is_alone: bool) -> None:
        place, before = _place(source), len(self._found)
        try:
            for note in self._notes(source, is_alone):
                details = note.details.or_else(source.modified) if self.verbatim else note.details
                _add(
                    self._found, note._replace(metadata=place | {**note.metadata}, details=details)
                )
        except UnpackError:  # what came before a bad checksum may be garbled too
            while len(self._found) > before:
                self._found.popitem()
            raise

    def joined(self) -> dict[str, Note]:
        """Returns the notes by id, once all the files have been read."""
        self.exports.drop_copies(self._found, rename=self.columns.id is None)
        self.apps.join(self._found)
        return self._found

    def _notes(self, source: Source, is_alone: bool) -> Iterable[Note]:
        name, format, unit = source.name, _format(source), self.unit
        if source.kind and format not in ("Word", "PDF"):
            raise UnreadableError(f"{name}: expected text, found {source.kind}")
        if apps.bundle_of(source) and source.file_name == "info.json":
            self.apps.read_bundle_info(source)
            return []
        if format == "json" and unit != "line":
            content = source.read()
            try:
                values = list(json_values(source.in_memory(content)))
            except BitlexError as error:
                if (is_alone or self.verbatim) and source.file_name.endswith(("json", "jsonl")):
                    advice = "--by line indexes its lines as they are"
                    raise BitlexError(f"{error}; {advice}") from error
                warn(f"{error}; indexed as it is")
                source, format = source.in_memory(content), "text"
            else:
                return self._records(name, self.exports.notes(name, values, self.columns))
        if format in ("Word", "PDF"):
            if unit == "row":
                raise UnreadableError(f"{name}: expected rows, found a {format} document")
            if unit == "line":
                return _lines(name, _converted(source, format).split("\n"))
        if unit == "row" or (format == "table" and unit in (None, "section")):
            return table_notes(source, self.columns, has_header=apps.is_notion_table(source))
        if format == "xml" and is_alone and not unit:
            raise BitlexError(
                f"{name}: expected text, a table, a document or an app's export, found XML; "
                "pass --by line to index it as it is"
            )
        if format in ("json", "html", "xml", "enex") and unit == "line":
            source.report(f"{name}: indexed as it is, with its {format.upper()} markup")
        if unit == "line" or (format == "text" and is_alone and not unit):
            return _lines(name, source.lines())
        if format == "enex":
            return self._records(name, evernote_notes(source))
        if self.verbatim and format in ("text", "markdown"):
            return self._as_typed(source)
        if format in ("text", "table"):
            return [Note(name, name, _text(source, MAX_TEXT))]
        return self._document(source, format, is_alone)

    def _records(self, name: str, notes: Iterable[Note]) -> Iterable[Note]:
        if self.unit == "file":
            return [Note(name, name, "\n".join(note.text for note in notes))]
        return notes

    def _as_typed(self, source: Source) -> list[Note]:
        name, text, (title, _) = source.name, _without_images(source), _file_title(source)
        if (notes := self.apps.joplin_notes(name, text)) is not None:
            return notes
        if _EXPORT.search(source.file_name):  # as a failed download is
            raise UnreadableError(f"{name}: expected an export, found plain text or nothing")
        details = as_details(documents.front_matter_lines(text))
        return [Note(name, name, text.strip() or title, {"file_title": title}, details)]

    def _document(self, source: Source, format: _Format, is_alone: bool) -> list[Note]:
        name, title, metadata = source.name, "", {}
        if format in ("html", "xml"):
            title, body, is_trashed = page_text(source.text())
            if is_trashed:
                return []
        elif format == "markdown":
            text = _without_images(source)
            if (notes := self.apps.joplin_notes(name, text)) is not None:
                return notes
            fields, text = documents.front_matter(text)
            metadata = as_metadata(fields.items())
            title = str(metadata.get("title", ""))
            body = documents.markdown_text(text).strip() + _front_matter_text(fields, title)
        else:
            body = _converted(source, format)
        file_title, is_notion = _file_title(source)
        heading = body.partition("\n")[0].removeprefix("# ") if body.startswith("# ") else ""
        # Apps name a file after its heading, as far as a name allows. A site adds its own name.
        is_named = is_alone or is_notion or apps.bundle_of(source) or self.unit == "section"
        is_named = is_named or self.verbatim
        if heading and (_SITE_NAME.fullmatch(title.removeprefix(heading)) if title else is_named):
            title = heading
        title = title or file_title
        return [Note(name, name, titled(title, body), metadata | {"title": title})]


def _lines(name: str, lines: Iterable[str]) -> Iterator[Note]:
    return (Note(f"{name}, line {n}", f"{name}:{n}", line) for n, line in enumerate(lines, 1))


def _front_matter_text(fields: dict[Any, Any], title: str) -> str:
    """Returns the words of a header's values, to follow the text. They are searched for too."""
    values = chain.from_iterable(v if isinstance(v, list) else [v] for v in fields.values())
    words = dict.fromkeys(v for v in values if isinstance(v, str) and v != title)
    return f"\n\n{headings.escaped(', '.join(filter(None, words)))}"


def _converted(source: Source, format: _Format) -> str:
    """Returns a document's text. The libraries raise all kinds of exception on a damaged one."""
    name = source.name
    if format == "Word" and source.kind != WORD:
        raise UnreadableError(f"{name}: it is encrypted, damaged or old; save it again as .docx")
    try:
        if format == "rst":
            return documents.rst_text(name, _without_images(source))
        if format == "PDF":
            from bitlex_files.notes.pdf import pdf_text

            return pdf_text(name, source.read())
        if not (text := documents.word_text(source.read())):
            raise UnreadableError(f"{name}: it has no text; if it is scanned, run OCR on it first")
        return text
    except ModuleNotFoundError as error:
        install = 'install it with: pip install "bitlex[documents]"'
        raise UnreadableError(f"{name}: reading it needs {error.name}; {install}") from error
    except (BitlexError, Warning):
        raise
    except Exception as error:
        cause = printable(str(error)[:200]) or type(error).__name__
        raise UnreadableError(f"{name}: the document is damaged ({cause})") from error


def _without_images(source: Source) -> str:
    text = _text(source, _MOST_WITH_IMAGES)
    if len(text := DATA_URI.sub("", text)) > MAX_TEXT:
        raise _too_long(source.name)
    return text


def _text(source: Source, most: int) -> str:
    chunks, size = [], 0
    for chunk in source.chunks():
        chunks.append(chunk)
        if (size := size + len(chunk)) > most:
            raise _too_long(source.name)
    return "".join(chunks)


def _file_title(source: Source) -> tuple[str, bool]:
    """Returns the title that a file's name gives, and whether Notion named it."""
    name = (apps.bundle_of(source) or Path(source.relative or source.name)).name
    after = _AFTER_TITLE.search(name)
    return composed(_AFTER_TITLE.sub("", name)), bool(after and after["notion"])
