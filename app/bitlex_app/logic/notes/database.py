"""Opens the notes' SQLite file, and saves what it can of a damaged one."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from bitlex_app.logic.folder import NOTES, Folder, NewerError

_VERSION = 2  # of the data folder. The first had no database.
_SCHEMA = f"""
BEGIN;
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    created REAL NOT NULL,
    edited REAL NOT NULL,
    pinned INTEGER NOT NULL,
    binned REAL,
    text TEXT NOT NULL
);
CREATE INDEX listed ON notes (binned, pinned, edited);
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    replaced REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX versions_of_note ON versions (note);
CREATE TABLE gone (uid TEXT PRIMARY KEY) WITHOUT ROWID;
PRAGMA user_version = {_VERSION};
COMMIT;
"""
# Small pages keep an edit small. The rollback journal is kept for its own sake: a write-ahead log
# would hold on to deleted text.
_SETTINGS = """
PRAGMA page_size = 2048;
PRAGMA synchronous = EXTRA;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_GAP = 10_000  # ids in a row that cannot be read, after which a rescue gives up


def connect(folder: Folder) -> sqlite3.Connection:
    if database := _open(folder.path / NOTES):
        return database
    damaged = folder.set_aside(NOTES)
    database = connect(folder)
    with (
        database,
        closing(sqlite3.connect(f"{damaged.resolve().as_uri()}?mode=ro", uri=True)) as old,
    ):
        _rescue(old, database)
    return database


def _open(path: Path) -> sqlite3.Connection | None:
    """None if the file is damaged."""
    database, sound = sqlite3.connect(path, check_same_thread=False), False
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            raise NewerError
        database.executescript(_SETTINGS + ("" if version else _SCHEMA))
        sound = database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in _DAMAGE:
            raise
    finally:
        if not sound:
            database.close()
    return database if sound else None


def _rescue(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """One at a time, so that a bad page costs only the notes that are on it."""
    old.text_factory = lambda data: data.decode(errors="replace")
    with suppress(sqlite3.DatabaseError):
        old.execute("PRAGMA writable_schema = ON")  # or a file that is cut short is not read at all
    id = last = 0
    while (id := id + 1) - last < _GAP:
        with suppress(sqlite3.DatabaseError):
            row = old.execute("SELECT * FROM notes WHERE id >= ? LIMIT 1", [id]).fetchone()
            if not row:
                break
            new.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            id = last = max(id, row[0])
