"""Changes that a request makes to a note or a list in one step, each of which can be undone."""

from collections.abc import Iterable
from typing import NamedTuple

from bitlex_app.logic.notes import checklist, markdown, names
from bitlex_app.logic.notes.checklist import Edit
from bitlex_app.logic.notes.due import Due
from bitlex_app.logic.notes.note import Note
from bitlex_app.logic.notes.notebook import Draft, Notebook


class Change(NamedTuple):
    id: int  # of the note
    title: str
    is_new: bool = False  # the change made the note
    items: tuple[str, ...] = ()  # those that it changed, as the list spells them
    skipped: tuple[str, ...] = ()  # those that were so already, or were not found
    edits: tuple[Edit, ...] = ()


class Changes:
    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._made: dict[int, Note] = {}  # each note that a change made, without its items
        self._standing: list[Change] = []  # those that have not been undone

    def add_note(self, text: str, due: Due | None = None) -> Change:
        if not text.strip():
            raise ValueError("expected the text of a note")
        return self._apply(Draft(due=due), text.split("\n"), [], [])

    def find_list(self, name: str) -> int | None:
        """Returns the note with that title, or else the latest checklist whose title is like it.

        "My list", which names none, is the latest checklist.
        """
        lists = self._notebook.titles(checklists=True)
        if not names.words(name):
            return next(iter(lists), None)
        if not (found := names.same(name, lists)):
            found = names.same(name, self._notebook.titles(checklists=False, like=name))
        return next(iter(found or names.alike(name, lists)), None)

    def list_with(self, item: str) -> int | None:
        """Returns the latest checklist that has an item, for a request that names no list."""
        lists = self._notebook.titles(checklists=True)
        return next((id for id in lists if _places(item, self._lines(id))), None)

    def add_items(self, name: str, items: Iterable[str]) -> Change:
        """Adds items to the list of that name, which is made if there is none."""
        id = self.find_list(name)
        return self.append(id, items) if id else self._add(Draft(), [names.as_title(name)], items)

    def append(self, id: int, items: Iterable[str]) -> Change:
        """Adds items to a note. One that is there is skipped, or unticked if it is ticked."""
        return self._add(Draft(id), self._lines(id), items)

    def tick_items(self, id: int, items: Iterable[str], *, ticked: bool = True) -> Change:
        lines = self._lines(id)
        pending = [line * (checklist.is_ticked(line) != ticked) for line in lines]
        edits, skipped = {}, []
        for item in items:
            if places := [at for at in _places(item, lines) if pending[at] and at not in edits]:
                at = places[0]
                edits[at] = Edit(at, lines[at], checklist.task(lines[at], ticked=ticked))
            else:
                skipped.append(item)
        return self._apply(Draft(id), lines, [*edits.values()], skipped)

    def remove_items(self, id: int, items: Iterable[str]) -> Change:
        lines = self._lines(id)
        left, edits, skipped = [*lines], [], []
        for item in items:
            if places := _places(item, left):
                edits.append(Edit(places[0], left.pop(places[0]), None))
            else:
                skipped.append(item)
        return self._apply(Draft(id), lines, edits, skipped)

    def undo(self, change: Change) -> bool:
        """Takes back what a change did, but nothing that the user has done since.

        Returns False if some of it stays for that reason. A note that a change made is deleted for
        good when its last change is undone, unless the user has changed it.
        """
        if change not in self._standing or not self._notebook.exists(change.id):
            return True
        note, made = self._notebook.note(change.id), self._made.get(change.id)
        text, whole = checklist.reverted(note.text, change.edits)
        is_last = sum(other.id == change.id for other in self._standing) == 1
        if is_last and made and made == note._replace(text=text, edited=made.edited):
            self._notebook.delete(Draft(change.id))
            self._notebook.purge([change.id])
        elif change.edits:
            self._notebook.write(Draft(change.id), text)
        elif change.is_new:
            whole = False
        self._standing.remove(change)
        return whole

    def _lines(self, id: int) -> list[str]:
        return self._notebook.text(Draft(id)).split("\n")

    def _add(self, draft: Draft, lines: list[str], items: Iterable[str]) -> Change:
        known, end = checklist.items(lines), checklist.end_of_list(lines)
        unticked, added, skipped = list[Edit](), list[Edit](), []
        unique = {names.key(item): " ".join(item.split()) for item in items if item.strip()}
        if not unique:
            raise ValueError("expected an item")
        for item in unique.values():
            if not (places := names.same(item, known)):
                added.append(Edit(end + len(added), None, checklist.task(item)))
            elif all(checklist.is_ticked(lines[at]) for at in places):
                unticked.append(Edit(places[0], lines[places[0]], checklist.task(lines[places[0]])))
            else:
                skipped.append(item)
        return self._apply(draft, lines, unticked + added, skipped)

    def _apply(
        self, draft: Draft, lines: list[str], edits: list[Edit], skipped: list[str]
    ) -> Change:
        items = tuple(markdown.plain(edit.new or edit.old or "") for edit in edits)
        if not any(map(str.strip, checklist.applied(lines, edits))):  # which would not be saved
            edits = [*edits, Edit(0, None, names.as_title(""))]
        is_new, text = draft.id is None, "\n".join(checklist.applied(lines, edits))
        self._notebook.write(draft, text)
        id = draft.id or 0
        if is_new:
            note = self._notebook.note(id)
            self._made[id] = note._replace(text="\n".join(lines)) if edits else note
        change = Change(id, markdown.title(text), is_new, items, (*skipped,), (*edits,))
        self._standing += [change] if is_new or edits else []
        return change


def _places(item: str, lines: list[str]) -> list[int]:
    """Returns the lines that are this item, or else the only task that has all its words."""
    items = checklist.items(lines)
    if same := names.same(item, items):
        return same
    alike = names.alike(
        item, {at: text for at, text in items.items() if checklist.TASK.match(lines[at])}
    )
    alike = [at for at in alike if not checklist.is_ticked(lines[at])] or alike
    return alike if len(alike) == 1 else []
