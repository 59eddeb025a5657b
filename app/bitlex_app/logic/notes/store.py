"""The notes' table in SQLite. Each method that changes it is one transaction."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bitlex_app.logic.notes.note import Note

BIN_DAYS = 30  # for which deleted notes and earlier versions are kept
DAY = 24 * 60 * 60
_MAX_VERSIONS = 30  # of one note
_PREVIEW_LENGTH = 400  # characters: more than a row of the list can show

_NOTE = "uid, created, edited, pinned, text"
_SUMMARY = f"SELECT id, edited, pinned, binned, substr(text, 1, {_PREVIEW_LENGTH}) FROM notes"


class Summary(NamedTuple):
    id: int
    edited: float
    pinned: bool
    binned: float | None
    start: str  # of its text


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def close(self) -> None:
        self._database.close()

    def note(self, id: int) -> Note:
        return Note(*self._fetch_one(f"SELECT {_NOTE} FROM notes WHERE id = ?", id))

    def notes(self) -> list[Note]:
        """Returns the notes that are not in the bin, oldest first."""
        rows = self._execute(f"SELECT {_NOTE} FROM notes WHERE binned IS NULL ORDER BY id")
        return [*map(Note._make, rows)]

    def texts(self) -> Iterator[tuple[int, str]]:
        return self._execute("SELECT id, text FROM notes WHERE +binned IS NULL")  # + reads in order

    def summary(self, id: int) -> Summary:
        return Summary(*self._fetch_one(f"{_SUMMARY} WHERE id = ?", id))

    def latest(self, limit: int) -> list[Summary]:
        """Returns the most recently edited notes, with the pinned ones first."""
        order = "ORDER BY pinned DESC, edited DESC, id DESC LIMIT ?"
        rows = self._execute(f"{_SUMMARY} WHERE binned IS NULL {order}", limit)
        return [*map(Summary._make, rows)]

    def binned(self) -> list[Summary]:
        rows = self._execute(f"{_SUMMARY} WHERE binned IS NOT NULL ORDER BY binned DESC")
        return [*map(Summary._make, rows)]

    def exists(self, id: int) -> bool:
        return bool(self._fetch_one("SELECT 1 FROM notes WHERE id = ?", id))

    def has_versions(self, id: int) -> bool:
        return bool(self._fetch_one("SELECT 1 FROM versions WHERE note = ?", id))

    def add(self, note: Note) -> int:
        with self._database:
            return self._insert(note)

    def edit(self, id: int, text: str, *, keep_version: bool) -> None:
        with self._database:
            self._replace(id, text, time.time(), keep_version)

    def undo(self, id: int) -> None:
        """Reverts to the previous version, if there is one."""
        query = "SELECT id, text FROM versions WHERE note = ? ORDER BY -id"
        with self._database:
            if last := self._fetch_one(query, id):
                self._execute("DELETE FROM versions WHERE id = ?", last[0])
                self._replace(id, last[1], time.time(), False)

    def pin(self, id: int, pinned: bool) -> None:
        with self._database:
            self._execute("UPDATE notes SET pinned = ? WHERE id = ?", pinned, id)

    def set_binned(self, id: int, binned: float | None) -> None:
        with self._database:
            self._execute("UPDATE notes SET binned = ? WHERE id = ?", binned, id)

    def purge(self, ids: Sequence[int]) -> None:
        """Deletes notes that are in the bin. Their uids stay, as tombstones for an import."""
        where = "FROM notes WHERE id = ? AND binned IS NOT NULL"
        with self._database:
            for id in ids:
                self._execute(f"INSERT OR IGNORE INTO gone SELECT uid {where}", id)
                self._execute(f"DELETE {where}", id)

    def drop_versions(self, before: float) -> None:
        with self._database:
            self._execute("DELETE FROM versions WHERE replaced < ?", before)

    def merge(self, notes: Sequence[Note]) -> tuple[int, int]:
        """Adds the notes that have never been here, and takes the later edits of those that are.

        A note is left out if one with its text is here. Returns the counts added and updated.
        """
        live = {text for _, text in self.texts()}
        added = updated = 0
        with self._database:
            for note in notes:
                query = "SELECT id, edited, binned FROM notes WHERE uid = ?"
                if existing := self._fetch_one(query, note.uid):
                    id, edited, binned = existing
                    newer = note.edited > max(edited, note.created)  # and not just migrated later
                    if newer and not binned and note.text not in live:
                        self._replace(id, note.text, note.edited, True)
                        updated += 1
                elif note.text in live:
                    self._execute("INSERT OR IGNORE INTO gone VALUES (?)", note.uid)
                elif not self._fetch_one("SELECT 1 FROM gone WHERE uid = ?", note.uid):
                    self._insert(note)
                    added += 1
        return added, updated

    def deleted(self, notes: Sequence[Note]) -> list[Note]:
        """Returns those that are in the bin or purged here, unless a live note has their text."""
        live = {text for _, text in self.texts()}
        query = "SELECT uid FROM gone UNION SELECT uid FROM notes WHERE binned NOT NULL"
        uids = {uid for (uid,) in self._execute(query)}
        return [note for note in notes if note.uid in uids and note.text not in live]

    def undelete(self, notes: Sequence[Note]) -> None:
        """Takes notes out of the bin, and adds again those that were purged."""
        with self._database:
            for note in notes:
                self._execute("DELETE FROM gone WHERE uid = ?", note.uid)
                update = self._execute("UPDATE notes SET binned = NULL WHERE uid = ?", note.uid)
                if not update.rowcount:
                    self._insert(note)

    def _insert(self, note: Note) -> int:
        cursor = self._execute(f"INSERT INTO notes ({_NOTE}) VALUES (?, ?, ?, ?, ?)", *note)
        return cursor.lastrowid or 0

    def _replace(self, id: int, text: str, edited: float, keep_version: bool) -> None:
        if keep_version:
            source = "SELECT id, ?, text FROM notes WHERE id = ?"
            self._execute(f"INSERT INTO versions (note, replaced, text) {source}", time.time(), id)
            oldest = "SELECT id FROM versions WHERE note = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
            self._execute(f"DELETE FROM versions WHERE id IN ({oldest})", id, _MAX_VERSIONS)
        # An edit is later than the one before it, even if the clock has been put back.
        change = "text = ?, edited = max(?, edited + 0.001)"
        self._execute(f"UPDATE notes SET {change} WHERE id = ?", text, edited, id)

    def _execute(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(statement, values)

    def _fetch_one(self, query: str, *values: object) -> tuple[Any, ...]:
        """Returns the first row, or an empty tuple."""
        return self._execute(f"{query} LIMIT 1", *values).fetchone() or ()
