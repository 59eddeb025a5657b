"""Reads Evernote's `.enex` export, as its evernote-export4.dtd describes it."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from bitlex_files.markup import page_text, task
from bitlex_files.notes.details import as_details
from bitlex_files.notes.note import Note, UnreadableError, as_metadata, titled
from bitlex_files.opening import Source

_CONTROLS = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")  # XML forbids them, and Evernote writes them


def is_evernote(source: Source) -> bool:
    return source.start.startswith("<") and "<en-export" in source.start[:1000]


def evernote_notes(source: Source) -> Iterator[Note]:
    number = 0
    try:
        for element in _elements(source):
            if element.tag == "note":
                number += 1
                if not element.findtext("deleted"):
                    yield _note(source.name, number, element)
            if element.tag in ("note", "resource"):  # attachments may take gigabytes
                element.clear()
    except ParseError as error:
        where = f"{source.name}, from note {number + 1} on"
        raise UnreadableError(f"{where}: the export is damaged ({error})") from error


def _elements(source: Source) -> Iterator[Element]:
    """Yields each element as it ends. The parser loads no DTD and no external entity."""
    parser: Any = XMLPullParser()
    for number, chunk in enumerate(source.chunks()):
        parser.feed(_CONTROLS.sub(" ", chunk if number else chunk.lstrip()))
        yield from (element for _, element in parser.read_events())
    parser.close()
    yield from (element for _, element in parser.read_events())


def _note(name: str, number: int, note: Element) -> Note:
    title = " ".join(note.findtext("title", "").split())
    tags = [tag.text for tag in note.iterfind("tag") if tag.text]
    tasks = [
        task(text, ticked=each.findtext("taskStatus") == "completed")
        for each in note.iterfind("task")
        if (text := each.findtext("title"))
    ]
    # The content is ENML, which is XHTML with a few more tags.
    content = note.find("content")
    body = page_text("" if content is None else " ".join(content.itertext())).body
    created = re.sub(r"(\d{4})(\d\d)(\d\d)T.*", r"\1-\2-\3", note.findtext("created", ""))
    metadata = as_metadata([("tags", tags), ("created", created)]) | {"title": title}
    text = "\n".join([titled(title, body), *tasks, *tags])
    details = as_details((e.tag, e.text) for e in (*note, *note.iterfind("note-attributes/*")))
    return Note(f"{name}, note {number}", f"{name}:{number}", text, metadata, details)
