"""The export: notes, examples and starred words in one JSON file. docs/app.md specifies it."""

import time
from pathlib import Path
from typing import Any

from bitlex_app.logic import lessons
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.folder import as_json, read_json, texts
from bitlex_app.logic.notes.note import Note, unnamed
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import TAUGHT
from bitlex_app.logic.wording import counted, listed, quoted

NAME = "bitlex-notes.json"

_LAST_DATE = 32e9  # some time in the year 2984; every system can show those before it


def export(session: Session, document: Document) -> str:
    notes, examples = session.notebook.notes(), session.lessons.examples
    starred = session.word_lists.starred
    details = [
        {"uid": n.uid, "created": n.created, "edited": n.edited, "pinned": bool(n.pinned)}
        for n in notes
    ]
    fields = {"notes": [note.text for note in notes], "details": details}
    content = as_json(fields | {"examples": examples, "starred": starred})
    with session.folder.exporting(document.path) if document.path else document.open() as file:
        file.write(content)
    counts = _counts(len(notes), _size(examples), len(starred)) or "nothing"
    return f"Exported {counts} to {quoted(document.name)}"


def restore(session: Session, path: Path) -> str:
    """Raises ValueError, and changes nothing, for a file that is no export."""
    saved = read_json(path)
    notes, starred = _notes(saved), texts(saved.get("starred", []))
    before = _size(session.lessons.examples)
    new = session.lessons.unseen(lessons.checked(saved.get("examples", {})))
    examples = session.lessons.merged(new)  # it may be refused, so nothing is kept before it
    added, updated = session.notebook.merge(notes)
    session.lessons.keep(examples)
    if taught := _size(examples) - before:
        session.choose_model(TAUGHT)
    news = _counts(added, taught, session.word_lists.star(starred))
    parts = [f"added {news}"] * bool(news) + [f"updated {counted(updated, 'note')}"] * bool(updated)
    return ", and ".join(parts).capitalize() or "Added nothing, as the app has had it all before"


def _notes(saved: dict[str, Any]) -> list[Note]:
    notes, details = texts(saved.get("notes")), saved.get("details")
    if not isinstance(details, list) or len(details) != len(notes):  # as once edited by hand
        return unnamed(notes, time.time())
    return [_note(text, each) for text, each in zip(notes, details, strict=True)]


def _note(text: str, details: Any) -> Note:
    match details:
        case {
            "uid": str(uid),
            "created": int(created) | float(created),
            "edited": int(edited) | float(edited),
            "pinned": bool(pinned),
        } if 0 <= created < _LAST_DATE and 0 <= edited < _LAST_DATE:
            return Note(uid, created, edited, pinned, text)
    raise ValueError("expected a uid, two dates and a pin for each note")


def _size(examples: lessons.Examples) -> int:
    return sum(map(len, examples.values()))


def _counts(notes: int, examples: int, words: int) -> str:
    numbers = {"note": notes, "example": examples, "starred word": words}
    counts = [counted(number, noun) for noun, number in numbers.items() if number]
    return listed(counts) if counts else ""
