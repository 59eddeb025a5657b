"""Reads notes in JSON, as Google Keep, Simplenote and other apps export them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.markup import page_text, task
from bitlex_files.notes.details import Details, as_details
from bitlex_files.notes.note import Note, UnreadableError, as_metadata
from bitlex_files.notes.tables import TEXT_NAMES, TITLE_NAMES, Columns
from bitlex_files.rows.headers import normalise_name
from bitlex_files.rows.json_values import check_depth, encodable

_KEEP_KEYS = {"textContent", "listContent", "isTrashed"}
_TEXT_KEYS = {*TEXT_NAMES, "text content", "markdown", "html"}
_KEEP_TEXT_KEYS = {"title", "text content", "text", "name", "description"}
_METADATA = re.compile(
    r"(uu|gu)?id|version|(date )?(creat(ed|ion)|updated|(last )?(modified|edited))( \w+){0,2}"
    r"|.*timestamp.*|(is |in )?(trash|trashed|deleted)( at)?|attachments"
)
_COLLECTION = re.compile(r"(\w+ )?(notes|entries|documents)")
_TRASH = re.compile(r"(is |in )?(trash|trashed|deleted)( notes| at)?")
_BASE64 = re.compile(r"data:\S+;base64,|[A-Za-z0-9+/]{200}")  # an attachment
_HTML = re.compile(r"\s*<(!doctype|html|div|p|h[1-6]|[ou]l|[abi]|span|strong)[ >]", re.I)
_SIMPLENOTE_TAGS = re.compile(r"\n\nTags:\n  .*(\n  .*)*\Z")  # which end a note's .txt copy
_name = lru_cache(1000)(normalise_name)


class Exports:
    """Reads JSON files, and knows which other files of an export only repeat them."""

    def __init__(self, *, verbatim: bool = False) -> None:
        self._verbatim = verbatim  # notes get their details, and JSON that holds none is not read
        self._keep: set[PurePath] = set()  # the files, each of one note
        self._simplenote: dict[str, list[str]] = {}  # by content: the ids of those not trashed

    def notes(self, name: str, values: list[tuple[int, Any]], named: Columns) -> Iterator[Note]:
        """Yields the notes among a file's top-level values, which come with their lines."""
        text_key, id_key, _ = named
        top = [value for _, value in values]
        requested = {normalise_name(key) for key in (text_key, id_key) if key}
        records = list(_records(name, top, requested or _TEXT_KEYS))
        known = bool(records)
        if requested and not known:
            keys = " or ".join(map(quoted, sorted(requested)))
            raise BitlexError(f"{name}: expected records with the key {keys}, found none")
        if self._verbatim and not known:
            raise UnreadableError(f"{name}: expected notes, found other JSON")
        if not known:
            items = top[0] if len(top) == 1 and isinstance(top[0], list) else top
            records = [("\n".join(s for _, s in _strings(name, item)), False) for item in items]
            if any(text for text, _ in records):
                warn(
                    f'{name}: found no "title", "text" or like key, so indexed every value; '
                    "--text-column names the key that holds a note"
                )
        root = top[0] if len(top) == 1 and isinstance(top[0], dict) else None
        is_whole = root is not None and (not known or records[0][0] is root)
        for number, (record, is_trashed) in enumerate(records, 1):
            id = _field(record, id_key) if id_key else name if is_whole else f"{name}:{number}"
            if isinstance(record, dict) and is_whole and not _KEEP_KEYS.isdisjoint(record):
                self._keep.add(PurePath(name))
            if root and "activeNotes" in root:
                ids = self._simplenote.setdefault(_field(record, "content").strip(), [])
                ids += [] if is_trashed else [id]
            if not is_trashed:
                text = _field(record, text_key) if text_key else _text(name, record)
                fields = record if self._verbatim and isinstance(record, dict) else {}
                details = as_details(fields.items()) if fields else Details()
                yield Note(f"{name}, record {number}", id, text, _metadata(record, named), details)

    def drop_copies(self, notes: dict[str, Note], *, rename: bool) -> None:
        """Drops an export's duplicates. With `rename`, a Simplenote note takes its .txt's id."""
        if not (self._keep or self._simplenote):
            return
        folders = {file.parent for file in self._keep}
        extras = {file.with_suffix(".html") for file in self._keep}
        extras |= {folder / "Labels.txt" for folder in folders}
        extras |= {folder.parent / "archive_browser.html" for folder in folders}
        for id in list(notes):
            file = PurePath(id)
            if file in extras:
                del notes[id]
            elif file.suffix == ".txt":
                ids = self._simplenote.get(_SIMPLENOTE_TAGS.sub("", notes[id].text).strip())
                if ids is not None:
                    del notes[id]
                if ids and rename and file.parent.name != "trash" and ids[0] in notes:
                    notes[id] = notes.pop(ids.pop(0))._replace(id=id)


def _records(
    name: str, value: Any, keys: set[str], path: tuple[str, ...] = ()
) -> Iterator[tuple[dict[str, Any] | str, bool]]:
    """Yields each object with one of these keys, or string in a list, and whether it is trashed."""
    check_depth(name, len(path))
    is_trashed = any(map(_TRASH.fullmatch, path))
    if isinstance(value, list):
        has_notes = keys is _TEXT_KEYS and any(_is_note(item, keys) for item in value)
        for item in value:
            if not isinstance(item, str):
                found = list(_records(name, item, keys, (*path, "")))
                if has_notes and isinstance(item, dict) and not found:  # its note is missing
                    found = [(item, is_trashed or _is_trashed(item))]
                yield from found
            elif keys is _TEXT_KEYS and (not any(path) or _COLLECTION.fullmatch(path[-1])):
                yield item, is_trashed
    elif isinstance(value, dict):
        is_trashed |= _is_trashed(value)
        if _is_note(value, keys):
            yield value, is_trashed
        else:
            above = (*path, "trash") if is_trashed else path
            for key, item in value.items():
                yield from _records(name, item, keys, (*above, _name(key)))


def _is_note(value: Any, keys: set[str]) -> bool:
    if not isinstance(value, dict):
        return False
    fields = {_name(key): item for key, item in value.items()}
    wraps = any(
        _COLLECTION.fullmatch(key) and not any(isinstance(item, str) for item in items)
        for key, items in fields.items()
        if isinstance(items, list)
    )
    has_text = any(isinstance(fields.get(key), str) for key in keys)
    return (has_text and not wraps) or "listContent" in value


def _is_trashed(record: dict[str, Any]) -> bool:
    """Tells whether a key such as "deleted" holds true, 1 or a date. Numbers come as text."""
    flags = (flag for key, flag in record.items() if _TRASH.fullmatch(_name(key)))
    return any(
        isinstance(flag, str | bool) and str(flag).lower() not in ("", "0", "false", "no")
        for flag in flags
    )


def _text(name: str, record: dict[str, Any] | str) -> str:
    """Joins a record's title, its text and its other values, without an app's metadata."""
    if isinstance(record, str):
        return _plain(record)
    if isinstance(items := record.get("listContent"), list):
        record = record | {"listContent": {"text": [*map(_keep_item, items)]}}
    fields = [field for field in record.items() if not _METADATA.fullmatch(_name(field[0]))]
    fields.sort(key=lambda f: (_name(f[0]) not in TITLE_NAMES, _name(f[0]) not in _TEXT_KEYS))
    is_keep = not _KEEP_KEYS.isdisjoint(record)
    texts = (
        text
        for key, text in _strings(name, dict(fields))
        if (key in _KEEP_TEXT_KEYS if is_keep else not _METADATA.fullmatch(key))
    )
    return "\n".join(dict.fromkeys(texts))


def _keep_item(item: Any) -> str:
    text = item.get("text") if isinstance(item, dict) else None
    is_blank = not (isinstance(text, str) and text.strip())
    return "" if is_blank else task(item["text"], ticked=item.get("isChecked") is True)


def _metadata(record: dict[str, Any] | str, named: Columns) -> dict[str, Any]:
    if isinstance(record, str):
        return {}
    if named.metadata or named.text:
        names = set(map(_name, named.metadata))
        return as_metadata(field for field in record.items() if _name(field[0]) in names)
    if not _KEEP_KEYS.isdisjoint(record):
        labels = [text for _, text in _strings("labels", record.get("labels"))]
        return as_metadata([("title", record.get("title")), ("tags", labels)])
    return as_metadata(
        (key, value)
        for key, value in record.items()
        if _name(key) not in _TEXT_KEYS - TITLE_NAMES and not _METADATA.fullmatch(_name(key))
    )


def _strings(name: str, value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yields each string or number in a value, with the key that it stands under."""
    check_depth(name, depth)
    if isinstance(value, dict | list):
        for inner, item in value.items() if isinstance(value, dict) else ((key, v) for v in value):
            yield from _strings(name, item, _name(inner), depth + 1)
    elif isinstance(value, str) and (key in _TEXT_KEYS or not _BASE64.match(value)):
        text = _plain(f"<p>{value}" if key.endswith("html") else value)
        if text:
            yield key, text


def _field(record: dict[str, Any] | str, key: str) -> str:
    fields = record.items() if isinstance(record, dict) else ()
    found = (item for name, item in fields if _name(name) == _name(key) and isinstance(item, str))
    return _plain(next(found, ""))


def _plain(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", encodable(text)).strip()
    return page_text(text).body if _HTML.match(text) else text
