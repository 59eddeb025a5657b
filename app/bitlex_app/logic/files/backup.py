"""The export: all that the user has made, in one JSON file. docs/app.md specifies it."""

import json
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bitlex_app.logic import teaching
from bitlex_app.logic.ask import corrections
from bitlex_app.logic.ask.corrections import Correction
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.folder import PARSE_ERRORS, as_json, read_json, texts
from bitlex_app.logic.notes import due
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
    fields = {"notes": [note.text for note in notes], "details": [*map(_details, notes)]}
    corrected = [each._asdict() for each in _of_notes(session.corrections.kept.values(), notes)]
    content = as_json(fields | {"examples": examples, "starred": starred, "corrections": corrected})
    with session.folder.exporting(document.path) if document.path else document.open() as file:
        file.write(content)
    counts = _counts(
        notes=len(notes), examples=_size(examples), words=len(starred), corrected=len(corrected)
    )
    return f"Exported {counts or 'nothing'} to {quoted(document.name)}"


def is_export(document: Document) -> bool:
    """Tells this app's JSON from another's, whose "notes" would be records, if it has any."""
    if document.suffix != ".json":
        return False
    with document.open() as file:
        try:
            saved = json.load(file)
        except PARSE_ERRORS:
            return False
    match saved:
        case {"notes": [dict(), *_] | str()}:
            return False
    return isinstance(saved, dict) and "notes" in saved


def merge(session: Session, path: Path) -> str | Offer:
    """Imports an export. Raises ValueError, and changes nothing, for any other file."""
    saved = read_json(path)
    notes, starred = _notes(saved), texts(saved.get("starred", []))
    examples, training_set = teaching.validated(saved.get("examples", {})), session.training_set
    corrected = corrections.validated(saved.get("corrections", []))
    before = _size(training_set.examples)
    merged = training_set.merged(training_set.unseen(examples))  # it may refuse, so first
    added, updated = session.notebook.merge(notes)
    training_set.save(merged)
    if taught := _size(merged) - before:
        session.choose_model(TAUGHT)
    kept = session.corrections.merge(_of_notes(corrected, session.notebook.notes()))
    new = _counts(
        notes=added, examples=taught, words=session.word_lists.star(starred), corrected=kept
    )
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


def _of_notes(some: Iterable[Correction], notes: list[Note]) -> list[Correction]:
    """Leaves out the corrections that hold the words of any other note, which was deleted."""
    uids = {"", *(note.uid for note in notes)}
    return [each for each in some if each.note in uids]


def _details(note: Note) -> dict[str, Any]:
    times = {"created": note.created, "edited": note.edited}
    plan = {"due": note.due, "done": bool(note.done), "planned": note.planned}
    return {"uid": note.uid, **times, "pinned": bool(note.pinned), **(plan if note.planned else {})}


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
            return Note(uid, created, edited, pinned, text, *_plan(details))
    raise ValueError("expected a uid, two dates and a pin for each note")


def _plan(details: dict[str, Any]) -> tuple[str | None, bool, float]:
    """An export without these keys, as of release 1.1.0, changes no due date."""
    planned = details["edited"] if details.get("due") else 0
    match details.get("due"), details.get("done", False), details.get("planned", planned):
        case str() | None as iso, bool(done), int() | float() as at if 0 <= at < _MAX_TIMESTAMP:
            return due.to_iso(due.from_iso(iso)) if iso else None, done, at
    raise ValueError("expected a due date, whether it is done, and when that was set")


def _size(examples: teaching.Examples) -> int:
    return sum(map(len, examples.values()))


def _counts(
    *, notes: int, examples: int, labels: int = 0, words: int = 0, corrected: int = 0
) -> str:
    numbers = {"note": notes, "label": labels, "example": examples, "starred word": words}
    numbers["correction"] = corrected
    return listed([counted(number, noun) for noun, number in numbers.items() if number])
