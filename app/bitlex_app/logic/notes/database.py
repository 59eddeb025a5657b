"""Opens the notes' SQLite file, and salvages what it can of a damaged one."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from bitlex_app.logic.folder import NOTES, Folder, NewerVersionError

# SQLite uses the index of checklists only for a query that has these very words.
HAS_BOX = "(text LIKE '% [ ]%' OR text LIKE '% [x]%')"
# What each version of the data folder added. The first had no database.
_MIGRATIONS = {
    2: """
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
""",
    3: f"""
ALTER TABLE notes ADD COLUMN due TEXT;
ALTER TABLE notes ADD COLUMN done INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notes ADD COLUMN planned REAL NOT NULL DEFAULT 0;
CREATE INDEX by_due ON notes (due) WHERE due IS NOT NULL;
CREATE INDEX checklists ON notes (edited) WHERE {HAS_BOX};
""",
}
_VERSION = max(_MIGRATIONS)
_UNPLANNED = (None, 0, 0)  # the columns that version 2 lacks
# Small pages keep an edit small. The rollback journal is deliberate: a write-ahead log
# would hold on to deleted text.
_SETTINGS = """
PRAGMA page_size = 2048;
PRAGMA synchronous = EXTRA;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
"""
_CORRUPTION_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_MAX_GAP = 10_000  # ids in a row that cannot be read, after which salvaging stops


def connect(folder: Folder) -> sqlite3.Connection:
    if database := _open(folder.path / NOTES):
        return database
    damaged = folder.quarantine(NOTES)
    database = connect(folder)
    read_only = f"{damaged.resolve().as_uri()}?mode=ro"
    with database, closing(sqlite3.connect(read_only, uri=True)) as old:
        _salvage(old, database)
    return database


def _open(path: Path) -> sqlite3.Connection | None:
    """Returns None if the file is damaged."""
    database, intact = sqlite3.connect(path, check_same_thread=False), False
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            raise NewerVersionError
        database.executescript(_SETTINGS)
        checked = database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        if checked and version < _VERSION:  # in one transaction, which a kill rolls back
            steps = "".join(step for number, step in _MIGRATIONS.items() if number > version)
            database.executescript(f"BEGIN; {steps} PRAGMA user_version = {_VERSION}; COMMIT;")
        intact = checked
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in _CORRUPTION_CODES:
            raise
    finally:
        if not intact:
            database.close()
    return database if intact else None


def _salvage(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """Copies the notes one at a time, so that a bad page loses only those that are on it."""
    old.text_factory = lambda data: data.decode(errors="replace")
    with suppress(sqlite3.DatabaseError):
        old.execute("PRAGMA writable_schema = ON")  # or a file that is cut short is not read at all
    id = last = 0
    while (id := id + 1) - last < _MAX_GAP:
        with suppress(sqlite3.DatabaseError):
            row = old.execute("SELECT * FROM notes WHERE id >= ? LIMIT 1", [id]).fetchone()
            if not row:
                break
            new.execute(
                "INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (row + _UNPLANNED)[:10]
            )
            id = last = max(id, row[0])
