"""The notes' table in SQLite. Each method that changes it is one transaction."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bitlex_app.logic.notes.database import HAS_BOX
from bitlex_app.logic.notes.note import Note

BIN_DAYS = 30  # for which deleted notes and earlier versions are kept
DAY = 24 * 60 * 60
_MAX_VERSIONS = 30  # of one note

_NOTE = ", ".join(Note._fields)


class Stored(NamedTuple):
    id: int
    binned: float | None
    note: Note


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def close(self) -> None:
        self._database.close()

    def note(self, id: int) -> Note:
        return self.stored(id).note

    def notes(self) -> list[Note]:
        """Returns the notes that are not in the bin, oldest first."""
        return [stored.note for stored in self._select("binned IS NULL ORDER BY id")]

    def texts(self) -> Iterator[tuple[int, str]]:
        return self._execute("SELECT id, text FROM notes WHERE +binned IS NULL")  # + reads in order

    def starts(self, length: int, *, with_boxes: bool) -> Iterator[tuple[int, str]]:
        """Yields how the notes with a checkbox, or those without one, start, latest first."""
        kind = HAS_BOX if with_boxes else f"NOT {HAS_BOX}"
        where = f"+binned IS NULL AND {kind} ORDER BY edited DESC, id DESC"
        return self._execute(f"SELECT id, substr(text, 1, ?) FROM notes WHERE {where}", length)

    def stored(self, id: int) -> Stored:
        return self._select("id = ?", id)[0]

    def latest(self, limit: int) -> list[Stored]:
        """Returns the most recently edited notes, with the pinned ones first."""
        order = "ORDER BY pinned DESC, edited DESC, id DESC"
        return self._select(f"binned IS NULL {order} LIMIT ?", limit)

    def due(self, done_since: float) -> list[Stored]:
        """Returns the notes that are due, soonest first, and then those done since a time."""
        where = "due IS NOT NULL AND +binned IS NULL AND (NOT done OR planned >= ?)"
        return self._select(f"{where} ORDER BY done, due, id", done_since)

    def count_due(self, before: str) -> int:
        where = "due < ? AND +binned IS NULL AND NOT done"
        return int(self._fetch_one(f"SELECT count(*) FROM notes WHERE {where}", before)[0])

    def binned(self) -> list[Stored]:
        return self._select("binned IS NOT NULL ORDER BY binned DESC")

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

    def plan(self, id: int, due: str | None, done: bool) -> None:
        with self._database:
            self._plan(id, due, done, time.time())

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

        A text and a due date each go by their own time of change. A note is left out if one with
        its text is here, unless it is due at another time. Returns the counts added and updated.
        """
        live = self._contents()
        added = updated = 0
        with self._database:
            for note in notes:
                query = "SELECT id, edited, binned, planned FROM notes WHERE uid = ?"
                if existing := self._fetch_one(query, note.uid):
                    id, edited, binned, planned = existing
                    newer = note.edited > max(edited, note.created)  # and not just migrated later
                    if rewritten := newer and not binned and (note.text, None) not in live:
                        self._replace(id, note.text, note.edited, True)
                    if replanned := note.planned > planned and not binned:
                        self._plan(id, note.due, note.done, note.planned)
                    updated += rewritten or replanned
                elif (note.text, note.due) in live:
                    self._execute("INSERT OR IGNORE INTO gone VALUES (?)", note.uid)
                elif not self._fetch_one("SELECT 1 FROM gone WHERE uid = ?", note.uid):
                    self._insert(note)
                    added += 1
        return added, updated

    def deleted(self, notes: Sequence[Note]) -> list[Note]:
        """Returns those that are in the bin or purged here, unless a live note has their text."""
        live = self._contents()
        query = "SELECT uid FROM gone UNION SELECT uid FROM notes WHERE binned NOT NULL"
        uids = {uid for (uid,) in self._execute(query)}
        return [note for note in notes if note.uid in uids and (note.text, note.due) not in live]

    def undelete(self, notes: Sequence[Note]) -> None:
        """Takes notes out of the bin, and adds again those that were purged."""
        with self._database:
            for note in notes:
                self._execute("DELETE FROM gone WHERE uid = ?", note.uid)
                update = self._execute("UPDATE notes SET binned = NULL WHERE uid = ?", note.uid)
                if not update.rowcount:
                    self._insert(note)

    def _insert(self, note: Note) -> int:
        cursor = self._execute(
            f"INSERT INTO notes ({_NOTE}) VALUES (?{', ?' * (len(note) - 1)})", *note
        )
        return cursor.lastrowid or 0

    def _plan(self, id: int, due: str | None, done: bool, planned: float) -> None:
        change = "due = ?, done = ?, planned = max(?, planned + 0.001)"
        self._execute(f"UPDATE notes SET {change} WHERE id = ?", due, done, planned, id)

    def _contents(self) -> set[tuple[str, str | None]]:
        """Returns each live note's text, both with its due date and with None."""
        rows = self._execute("SELECT text, due FROM notes WHERE binned IS NULL")
        return {(text, each) for text, due in rows for each in (due, None)}

    def _select(self, where: str, *values: object) -> list[Stored]:
        rows = self._execute(f"SELECT id, binned, {_NOTE} FROM notes WHERE {where}", *values)
        return [Stored(id, binned, Note(*note)) for id, binned, *note in rows]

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
