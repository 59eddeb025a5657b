"""The export: notes, examples and starred words in one JSON file. docs/app.md specifies it."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bitlex_app.logic import teaching
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.folder import as_json, read_json, texts
from bitlex_app.logic.notes.note import Note, from_texts
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import TAUGHT
from bitlex_app.logic.wording import counted, listed, quoted

NAME = "bitlex-notes.json"

_MAX_TIMESTAMP = 32e9  # some time in the year 2984; every system can show those before it


class Offer(NamedTuple):
    """An import found notes or examples that were deleted here, and the user may have them back."""

    message: str  # what the import has done so far
    question: str
    accept: Callable[[], str]


def export(session: Session, document: Document) -> str:
    notes, examples = session.notebook.notes(), session.training_set.examples
    starred = session.word_lists.starred
    details = [
        {"uid": n.uid, "created": n.created, "edited": n.edited, "pinned": bool(n.pinned)}
        for n in notes
    ]
    fields = {"notes": [note.text for note in notes], "details": details}
    content = as_json(fields | {"examples": examples, "starred": starred})
    with session.folder.exporting(document.path) if document.path else document.open() as file:
        file.write(content)
    counts = _counts(notes=len(notes), examples=_size(examples), words=len(starred))
    return f"Exported {counts or 'nothing'} to {quoted(document.name)}"


def merge(session: Session, path: Path) -> str | Offer:
    """Imports an export. Raises ValueError, and changes nothing, for any other file."""
    saved = read_json(path)
    notes, starred = _notes(saved), texts(saved.get("starred", []))
    examples, training_set = teaching.validated(saved.get("examples", {})), session.training_set
    before = _size(training_set.examples)
    merged = training_set.merged(training_set.unseen(examples))  # it may refuse, so first
    added, updated = session.notebook.merge(notes)
    training_set.save(merged)
    if taught := _size(merged) - before:
        session.choose_model(TAUGHT)
    new = _counts(notes=added, examples=taught, words=session.word_lists.star(starred))
    parts = [f"added {new}"] * bool(new) + [f"updated {counted(updated, 'note')}"] * bool(updated)
    message = ", and ".join(parts).capitalize()

    notes, examples = session.notebook.deleted(notes), training_set.deleted(examples)
    if not (notes or examples):
        return message or "Added nothing, as the app has it all already"
    live = {label.casefold() for label in training_set.examples}
    labels = sum(label.casefold() not in live for label in examples)
    counts = _counts(notes=len(notes), labels=labels, examples=_size(examples))
    question = f"The file has {counts} that you deleted from this app."
    restore = partial(_restore, session, notes, examples, counts)
    return Offer(message or "Added nothing", question, restore)


def _restore(session: Session, notes: list[Note], examples: teaching.Examples, counts: str) -> str:
    session.training_set.merge(examples)
    session.notebook.undelete(notes)
    return f"Restored {counts}"


def _notes(saved: dict[str, Any]) -> list[Note]:
    notes, details = texts(saved.get("notes")), saved.get("details")
    if not isinstance(details, list) or len(details) != len(notes):  # as once edited by hand
        return from_texts(notes, time.time())
    return [_note(text, each) for text, each in zip(notes, details, strict=True)]


def _note(text: str, details: Any) -> Note:
    match details:
        case {
            "uid": str(uid),
            "created": int(created) | float(created),
            "edited": int(edited) | float(edited),
            "pinned": bool(pinned),
        } if 0 <= created < _MAX_TIMESTAMP and 0 <= edited < _MAX_TIMESTAMP:
            return Note(uid, created, edited, pinned, text)
    raise ValueError("expected a uid, two dates and a pin for each note")


def _size(examples: teaching.Examples) -> int:
    return sum(map(len, examples.values()))


def _counts(*, notes: int, examples: int, labels: int = 0, words: int = 0) -> str:
    numbers = {"note": notes, "label": labels, "example": examples, "starred word": words}
    return listed([counted(number, noun) for noun, number in numbers.items() if number])
