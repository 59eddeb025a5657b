"""The Notes screens' logic. A change is on disk when its method returns, or else at `save`."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import bitlex
from bitlex_app.logic.bits import remark
from bitlex_app.logic.folder import FIRST_NOTES, INDEX, Folder
from bitlex_app.logic.notes import database, due, markdown, names
from bitlex_app.logic.notes.due import Due
from bitlex_app.logic.notes.note import Note, from_texts, without_surrogates
from bitlex_app.logic.notes.rows import Row, row
from bitlex_app.logic.notes.search import Search
from bitlex_app.logic.notes.store import BIN_DAYS, DAY, Store
from bitlex_app.logic.wording import when

EXAMPLES = (
    "Shopping\n- [ ] Oat milk\n- [x] Eggs\n- [ ] Bread",
    "Thursday\nCall the dentist to move the check-up",
    "Lisbon\nFlight on Friday, gate closes at 9:40",
    "Renew the car insurance before March",
    "Gym locker code is 4471",
    "Pasta for four 🍝\nGarlic, basil, tomatoes",
    "Fix the leaking kitchen tap",
)
QUERIES = ("tooth doctor", "groceries", "airport")  # none shares a word with its example

_TITLE_LENGTH = 400  # characters at a note's start, in which a list's name is looked for
_UNDO_PAUSE = 5  # seconds without a change, after which Undo has a new step
_UNDO_DELETION = 20  # characters whose loss is a step of its own


class Listing(NamedTuple):
    rows: list[Row]
    remark: str = ""
    suggestions: tuple[str, ...] = ()
    due: int = 0  # notes that are overdue or due today


class Status(NamedTuple):
    """What the editor shows about its note."""

    details: str = ""
    pinned: bool = False
    can_undo: bool = False
    due: Due | None = None
    is_saved: bool = False


@dataclass(eq=False)
class Draft:
    """A note that is open for writing. A new one gets its id when it is first saved."""

    id: int | None = None
    saved: float = 0
    due: Due | None = None  # of a new note, until it is saved


class Notebook:
    def __init__(
        self,
        folder: Folder,
        table: Callable[[], "bitlex.Table"],
        forget: Callable[[list[str]], None],
    ) -> None:
        """`forget` is given the uids of notes that are about to be deleted for good."""
        self._index_path, self._table, self._forget = folder.path / INDEX, table, forget
        self._store = Store(database.connect(folder))
        self._unsaved: dict[Draft, str] = {}
        self._migrate(folder)
        self._expire()

    def close(self) -> None:
        self._store.close()

    def listing(self, query: str, limit: int) -> Listing:
        """Returns the matching notes, best first; without a query, the pinned and the latest."""
        count = self._store.count_due((due.now().date() + timedelta(1)).isoformat())
        if not query.strip():
            notes = self._store.latest(limit)
            sample = set(EXAMPLES[:3]) <= {stored.note.text for stored in notes}
            return Listing([*map(row, notes)], "", QUERIES if sample else (), count)
        hits = self.search.index.search(query, limit)
        # A word that the best note spells out, or finishes, needs no explaining.
        best = hits[0].passage.lower() if hits else ""
        others = " ".join(word for word in query.split() if word.lower() not in best)
        rows = [row(self._store.stored(int(hit.id)), hit) for hit in hits]
        return Listing(rows, remark(self._table(), others), due=count)

    def today(self) -> list[Row]:
        """Returns the notes that have a due date, soonest first, and then those done today."""
        midnight = due.now().replace(hour=0, minute=0, second=0, microsecond=0)
        rows = map(row, self._store.due(midnight.timestamp()))
        return sorted(rows, key=lambda row: due.GROUPS.index(row.group))

    def titles(self, *, checklists: bool, like: str = "") -> dict[int, str]:
        """Returns the titles of the checklists, or of the other notes. The latest is first.

        It may leave out those that cannot be the name `like`.
        """
        self._flush()
        starts = self._store.starts(_TITLE_LENGTH, with_boxes=checklists)
        return {id: markdown.title(start) for id, start in starts if names.occurs(like, start)}

    def exists(self, id: int) -> bool:
        return self._store.exists(id)

    def note(self, id: int) -> Note:
        self._flush()
        return self._store.note(id)

    def bin(self) -> list[Row]:
        self._expire()
        return [*map(row, self._store.binned())]

    def notes(self) -> list[Note]:
        return self._store.notes()

    def text(self, draft: Draft) -> str:
        """Returns a note's text, including any change that could not be written yet."""
        waiting = [text for other, text in self._unsaved.items() if other.id == draft.id]
        return waiting[-1] if waiting else self._store.note(draft.id).text if draft.id else ""

    def status(self, draft: Draft) -> Status:
        if draft.id is None:
            return Status(due=draft.due)
        note = self._store.note(draft.id)
        dates = f"Created {when(note.created)} · Edited {when(note.edited)}"
        details = "Pinned · " * note.pinned + "Marked done · " * note.done + dates
        moment = due.from_iso(note.due) if note.due else None
        return Status(details, bool(note.pinned), self._store.has_versions(draft.id), moment, True)

    def write(self, draft: Draft, text: str, *, step: bool = False) -> None:
        """A blank text is not saved, so a note is only lost through the bin.

        With `step`, Undo takes this change back by itself, however soon it follows the last.
        """
        if step:
            draft.saved = 0
        if text.strip():
            self._unsaved.pop(draft, None)
            self._unsaved[draft] = without_surrogates(text)
        self._flush()

    def undo(self, draft: Draft, *, unsaved: bool = False) -> str:
        """Undoes the latest step of an edit, unless that is `unsaved`. Returns the text."""
        self._flush()
        if draft.id is None:
            return ""
        if not unsaved:
            self._store.undo(draft.id)
        draft.saved = 0  # the next change is a step of its own
        return self._indexed(draft.id)

    def pin(self, draft: Draft, pinned: bool) -> None:
        if draft.id is not None:
            self._store.pin(draft.id, pinned)

    def set_due(self, draft: Draft, moment: Due | None) -> None:
        draft.due = moment
        if draft.id is not None:
            self._store.plan(draft.id, due.to_iso(moment), False)

    def set_done(self, id: int, done: bool) -> None:
        self._store.plan(id, self._store.note(id).due, done)

    def delete(self, draft: Draft) -> bool:
        """Moves a note to the bin. Returns False if it was never saved."""
        self._flush()
        if draft.id is not None:
            self._store.set_binned(draft.id, time.time())
            if self._open_search:
                self._open_search.drop(draft.id)
        return draft.id is not None

    def restore(self, draft: Draft) -> None:
        if draft.id is not None and self._store.exists(draft.id):
            self._store.set_binned(draft.id, None)
            self._indexed(draft.id)

    def purge(self, ids: Sequence[int]) -> None:
        """Deletes notes that are in the bin, from every file."""
        self._index_path.unlink(missing_ok=True)  # first, so that no kill leaves their texts in it
        if self._open_search:
            self._open_search.forget_file()
        self._forget([self._store.note(id).uid for id in ids if self._store.exists(id)])
        self._store.purge(ids)

    def merge(self, notes: Sequence[Note]) -> tuple[int, int]:
        """Merges all of the notes or none, as `Store.merge` does."""
        self._flush()
        vars(self).pop("search", None)
        return self._store.merge(notes)

    def deleted(self, notes: Sequence[Note]) -> list[Note]:
        return self._store.deleted(notes)

    def undelete(self, notes: Sequence[Note]) -> None:
        self._store.undelete(notes)
        self.merge(notes)  # an export may have a later edit than the bin had

    def add_examples(self) -> None:
        self.merge([*map(Note.new, reversed(EXAMPLES))])

    def table_changed(self) -> None:
        vars(self).pop("search", None)
        self._index_path.unlink(missing_ok=True)

    def save(self) -> None:
        """The app is about to pause or stop."""
        self._flush()
        if self._open_search:
            self._open_search.save()

    @cached_property
    def search(self) -> Search:
        return Search(self._index_path, self._table(), self._store.texts())

    @property
    def _open_search(self) -> Search | None:
        """Returns the index if it is open. One that is not catches up when it opens."""
        return vars(self).get("search")

    def _flush(self) -> None:
        """Writes the pending edits. One that fails, as on a full disk, is retried with the next."""
        for draft, text in list(self._unsaved.items()):
            if draft.id is None:
                draft.id = self._store.add(Note.new(text, due.to_iso(draft.due)))
            elif text != (old := self._store.note(draft.id).text):
                paused = time.time() - draft.saved > _UNDO_PAUSE
                step = paused or _deleted_length(old, text) > _UNDO_DELETION
                self._store.edit(draft.id, text, keep_version=step)
            draft.saved = time.time()
            del self._unsaved[draft]
            self._indexed(draft.id)

    def _indexed(self, id: int) -> str:
        _, binned, note = self._store.stored(id)
        if self._open_search and not binned:
            self._open_search.put(id, note.text)
        return note.text

    def _expire(self) -> None:
        before = time.time() - BIN_DAYS * DAY
        self._store.drop_versions(before)
        if old := [note.id for note in self._store.binned() if (note.binned or 0) < before]:
            self.purge(old)

    def _migrate(self, folder: Folder) -> None:
        """Moves version 1's notes into the database. It is idempotent, so a kill does no harm."""
        index = folder.read(FIRST_NOTES, lambda path: bitlex.TextIndex.load(path, self._table()))
        if index is not None:
            path = folder.path / FIRST_NOTES
            items = sorted(index.items(), key=lambda item: (isinstance(item[0], int), item[0]))
            self.merge(from_texts((text for _, text in items), path.stat().st_mtime))
            path.unlink()


def _deleted_length(old: str, new: str) -> int:
    """Counts the characters of `old` between its common prefix and suffix with `new`."""
    start = _prefix_length(old, new)
    return len(old) - start - _prefix_length(old[start:][::-1], new[start:][::-1])


def _prefix_length(a: str, b: str) -> int:
    return sum(takewhile(bool, map(eq, a, b)))
