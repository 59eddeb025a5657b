"""What the tests read out of a session."""

from pathlib import Path

from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.files.importing import receive


def titles(session, query=""):
    return [row.title.text for row in session.notebook.listing(query, 99).rows]


def texts(session):
    return [note.text for note in session.notebook.notes()]


def imported(session, *paths):
    return receive(session, [*map(Document.at, paths)])


def holders(session, text):
    files = filter(Path.is_file, session.folder.path.rglob("*"))
    return {path.name for path in files if text.encode() in path.read_bytes()}
