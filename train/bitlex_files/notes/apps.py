"""Joplin, Bear and Notion export a note as several files, so these are joined when all are read."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from bitlex.index.headings import title_key
from bitlex_files.markup import page_text
from bitlex_files.notes.details import as_details
from bitlex_files.notes.note import Note, UnreadableError, as_metadata, titled
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import json_values

_ID = "[0-9a-f]{32}"
# Attachments, which may be those of a deleted note, and what Bear writes beside its notes.
_ACCESSORY = re.compile(
    rf"(^|/)resources/{_ID}(\.\w+)?$|\.textbundle/assets/|\.bear2bk/(?!.*/)(backup|tags)\.json$"
)
_JOPLIN_NOTE, _JOPLIN_NOTE_TAG, _JOPLIN_HTML = "1", "6", "2"  # its `type_`s; a `markup_language`
_JOPLIN_LINK = re.compile(rf"\(:/{_ID}\)")
_NOTION_TABLE = re.compile(rf"(?P<folder>.*) {_ID}(?P<all>_all)?\.csv")
_NOTION_PAGE = re.compile(rf"(?P<folder>.*?)( {_ID})?[/\\][^/\\]* {_ID}\.(md|html)")


def is_accessory(source: Source) -> bool:
    return _ACCESSORY.search(PurePath(source.name).as_posix()) is not None


def is_notion_table(source: Source) -> bool:
    return _NOTION_TABLE.fullmatch(source.file_name) is not None


def bundle_of(source: Source) -> PurePath | None:
    """Returns the TextBundle that a file is in: a folder that holds one note, as Bear writes it."""
    folder = PurePath(source.name).parent
    return folder if folder.suffix.lower() in (".textbundle", ".textpack") else None


class Apps:
    def __init__(self, markdown_text: Callable[[str], str]) -> None:
        self._markdown_text = markdown_text
        self._joplin_titles: dict[str, str] = {}  # of notebooks and tags, by Joplin's id
        self._joplin_tags: dict[str, list[str]] = defaultdict(list)  # their ids, by the note's
        self._joplin_notes: dict[str, dict[str, str]] = {}  # their properties, by our id
        self._bundles: dict[PurePath, dict[str, Any]] = {}  # Bear's properties

    def joplin_notes(self, name: str, text: str) -> list[Note] | None:
        """Returns None unless the text is an item of Joplin's: a title, a body, and properties."""
        content, _, footer = text.rstrip().rpartition("\n\n")
        fields = {k: v.strip() for k, _, v in (line.partition(":") for line in footer.split("\n"))}
        if not (fields.get("type_", "").isdecimal() and re.fullmatch(_ID, fields.get("id", ""))):
            return None
        title, _, body = content.partition("\n")
        self._joplin_titles[fields["id"]] = title
        if fields["type_"] == _JOPLIN_NOTE_TAG:
            self._joplin_tags[fields.get("note_id", "")].append(fields.get("tag_id", ""))
        if fields["type_"] != _JOPLIN_NOTE or fields.get("deleted_time", "0") not in ("", "0"):
            return []
        if fields.get("encryption_applied") == "1":
            raise UnreadableError(f"{name}: the note is encrypted; export it from Joplin as JEX")
        self._joplin_notes[name] = fields
        is_html = fields.get("markup_language") == _JOPLIN_HTML
        body = page_text(body).body if is_html else self._markdown_text(_JOPLIN_LINK.sub("", body))
        return [Note(name, name, titled(title, body), {"title": title}, as_details(fields.items()))]

    def read_bundle_info(self, source: Source) -> None:
        for _, info in json_values(source):
            bear = info.get("net.shinyfrog.bear") if isinstance(info, dict) else None
            self._bundles[PurePath(source.name).parent] = bear if isinstance(bear, dict) else {}

    def join(self, notes: dict[str, Note]) -> None:
        """Gives the notes what other files say of them, and drops copies and the bin."""
        for id, fields in self._joplin_notes.items():
            titles, tag_ids = self._joplin_titles, self._joplin_tags[fields["id"]]
            tags = [titles[tag] for tag in tag_ids if tag in titles]
            created = fields.get("user_created_time") or fields.get("created_time", "")
            notebook = titles.get(fields.get("parent_id", ""))
            _extend(notes, id, tags=tags, notebook=notebook, created=created[:10])
        for id in list(notes) if self._bundles else ():
            bear = self._bundles.get(PurePath(id).parent, {})
            if bear.get("trashed") in ("1", True):
                del notes[id]
            else:
                _extend(notes, id, tags=[], created=str(bear.get("creationDate") or "")[:10])
                if (details := as_details(bear.items())).created:
                    notes[id] = notes[id]._replace(details=details.or_else(None))
        _drop_notion_rows(notes)


def _extend(notes: dict[str, Note], id: str, **fields: Any) -> None:
    if note := notes.get(id):
        text, metadata = "\n".join([note.text, *fields["tags"]]), as_metadata(fields.items())
        notes[id] = note._replace(text=text, metadata={**note.metadata, **metadata})


def _drop_notion_rows(notes: dict[str, Note]) -> None:
    """A database is `_all.csv`, a `.csv` of one view, and a folder with a page for each row."""
    tables: dict[str, list[str]] = defaultdict(list)
    for id, note in notes.items():
        tables[note.where.rpartition(", line ")[0]].append(id)
    if not (databases := [*filter(None, map(_NOTION_TABLE.fullmatch, tables))]):
        return
    pages = {
        (page["folder"], title_key(note.text.partition("\n")[0])): id
        for id, note in notes.items()
        if (page := _NOTION_PAGE.fullmatch(id))
    }
    for table in databases:
        is_view = not table["all"] and f"{table[0][:-4]}_all.csv" in tables
        for id in tables[table[0]]:
            keys = ((table["folder"], title_key(cell)) for cell in notes[id].text.split("\n"))
            page_id = next(filter(None, map(pages.get, keys)), None)
            if page_id or is_view:
                row = notes.pop(id)
            if page_id:
                metadata = {**row.metadata, **notes[page_id].metadata}
                notes[page_id] = notes[page_id]._replace(metadata=metadata)
