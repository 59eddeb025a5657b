"""Imports notes: text and Markdown files, and what other note apps export."""

import re
import shutil
import time
import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from bitlex import BitlexWarning
from bitlex_app.logic.errors import UserError, user_message
from bitlex_app.logic.files import backup
from bitlex_app.logic.files.documents import NOTE_SUFFIXES, Document, copied
from bitlex_app.logic.folder import INCOMING_NOTES
from bitlex_app.logic.notes import due
from bitlex_app.logic.notes.note import Note
from bitlex_app.logic.notes.search import MAX_CHARACTERS
from bitlex_app.logic.session import Session
from bitlex_app.logic.wording import counted, quoted

if TYPE_CHECKING:
    from bitlex_files.notes.note import Note as Found

_MAX_NAME = 60  # characters of a copy's name, each of up to 4 of the 255 bytes that it may have


def add_files(session: Session, documents: Sequence[Document]) -> str:
    """Adds the notes in some files. One that is unreadable is reported, and the others are read."""
    from bitlex_files.notes import read_notes  # only now, as few runs of the app need the readers

    failures: list[Exception] = []
    with ExitStack() as cleanup, warnings.catch_warnings(action="ignore", category=BitlexWarning):
        paths = []
        cleanup.callback(shutil.rmtree, copies := session.folder.path / INCOMING_NOTES, True)
        for document in documents:
            try:
                _check(document)
                copy = copied(document, _free_path(document, copies))
                paths.append(document.path or cleanup.enter_context(copy))
            except (UserError, OSError) as error:
                failures.append(error)
        found, unreadable, attachments = read_notes(paths)
    failures += [_refusal(Path(name).name, error) for name, error in unreadable.items()]
    notes = []
    for note in map(_note, found):
        if len(note.text) <= MAX_CHARACTERS:
            notes.append(note)
        else:
            problem = f"{quoted(note.text.splitlines()[0])} has over {MAX_CHARACTERS:,} characters"
            failures.append(UserError(f"{problem}, so split it and try again."))
    if failures and not notes:
        raise failures[0]
    session.folder.notices += map(user_message, failures[:1])
    unread = f"; {len(failures):,} could not be read" * bool(failures)
    left_out = f"; left out {counted(attachments, 'attachment')}" * bool(attachments)
    return _merge(session, notes) + unread + left_out


def add(session: Session, texts: Iterable[str]) -> str:
    return _merge(session, [*map(Note.new, texts)])


def _merge(session: Session, notes: Sequence[Note]) -> str:
    added, _ = session.notebook.merge([*{(note.text, note.due): note for note in notes}.values()])
    known = len(notes) - added
    return f"Added {counted(added, 'note')}" + f"; the app has {known:,} already" * bool(known)


def _check(document: Document) -> None:
    name = quoted(document.name)
    if document.suffix not in (*NOTE_SUFFIXES, ""):
        raise UserError(f"{name} is not a file of notes, so import it by itself.")
    if backup.is_export(document):
        raise UserError(f"{name} is an export of this app, so import it by itself.")


def _free_path(document: Document, folder: Path) -> Path:
    """Keeps a file's name, which may be its title, and by which an export's files go together."""
    name = Path(re.sub(r"[/\\\0]", " ", document.name))
    path = folder / ((name.stem[:_MAX_NAME].strip(".") or "Note") + name.suffix)
    while path.exists():
        path = path.parent / "again" / path.name
    return path


def _refusal(name: str, error: Exception) -> Exception:
    """The readers' own messages name paths and flags, so they are for the command line."""
    if isinstance(error.__cause__, OSError) and error.__cause__.errno:
        return error.__cause__
    advice = "check that it is whole, and that this app or another notes app made it"
    return UserError(f"The app cannot read {quoted(name)}, so {advice}.")


def _note(found: "Found") -> Note:
    """Keeps a note's dates, but for one in the future, which would hold it atop the list."""
    created, edited, moment, done, pinned = found.details
    note = Note.new(_titled(found.metadata.get("file_title"), found.text), due.to_iso(moment))
    created, edited = (t if t and 0 < t < time.time() else note.created for t in (created, edited))
    done, planned = done and bool(moment), edited if moment else 0
    return note._replace(created=created, edited=edited, pinned=pinned, done=done, planned=planned)


def _titled(name: object, text: str) -> str:
    """A file's name is the title, unless its text starts with a heading or with that name."""
    title = str(name or "")
    first = text.partition("\n")[0].strip()
    has_title = re.match(r"#+ +\S", first) or first.casefold() == title.casefold()
    return text if has_title else f"{title}\n{text}".strip()
