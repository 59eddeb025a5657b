"""Imports text and Markdown files, each as one note."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

from bitlex.charset import guess_encoding
from bitlex_app.logic.errors import UserError, user_message
from bitlex_app.logic.files.documents import TEXT_SUFFIXES, Document
from bitlex_app.logic.notes.note import Note
from bitlex_app.logic.notes.search import MAX_CHARACTERS
from bitlex_app.logic.session import Session
from bitlex_app.logic.wording import counted, quoted

_MAX_CHARACTER_BYTES = 4  # in any encoding


def add_files(session: Session, documents: Sequence[Document]) -> str:
    """Adds a note for each file. Among several, an unreadable one is skipped and reported."""
    found, failures = [], []
    for document in documents:
        try:
            found.append(_titled(Path(document.name).stem, _read(document)))
        except (UserError, OSError) as error:
            if len(documents) == 1:
                raise
            failures.append(user_message(error))
    if failures:
        session.folder.notices.append(failures[0])
    return add(session, found) + f"; {len(failures):,} could not be read" * bool(failures)


def add(session: Session, texts: Sequence[str]) -> str:
    added, _ = session.notebook.merge([*map(Note.new, dict.fromkeys(texts))])
    known = len(texts) - added
    return f"Added {counted(added, 'note')}" + f"; the app has {known:,} already" * bool(known)


def _read(document: Document) -> str:
    name = quoted(document.name)
    if document.suffix not in (*TEXT_SUFFIXES, ""):
        raise UserError(f"{name} is not a text or Markdown file, so import it by itself.")
    with document.open() as file:
        data = file.read(_MAX_CHARACTER_BYTES * (MAX_CHARACTERS + 2))
    decoded = io.TextIOWrapper(io.BytesIO(data), guess_encoding(data), "replace")
    text = decoded.read().lstrip("\ufeff")
    if text.count("\0") > 1 + len(text) // 100:
        raise UserError(f"{name} does not hold text, so pick another file.")
    if len(text) > MAX_CHARACTERS:
        raise UserError(
            f"{name} has over {MAX_CHARACTERS:,} characters, so split it and try again."
        )
    return text.replace("\0", "")


def _titled(name: str, text: str) -> str:
    """The file's name is the title, unless the text starts with a heading or with that name."""
    first = text.lstrip().partition("\n")[0].strip()
    has_title = re.match(r"# +\S", first) or first.casefold() == name.casefold()
    return text.strip() if has_title else f"{name}\n{text}".strip()
