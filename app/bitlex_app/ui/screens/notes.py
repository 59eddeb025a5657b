"""Notes: the list and its search, and the bin."""

from functools import partial

from kivy.properties import BooleanProperty, ObjectProperty

from bitlex_app.logic.notes.notebook import Draft, Listing
from bitlex_app.logic.notes.rows import Row
from bitlex_app.logic.wording import counted
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.editor import EditorScreen
from bitlex_app.ui.screens.note_list import NoteList
from bitlex_app.ui.screens.today import TodayScreen
from bitlex_app.ui.widgets import Choices, Sheet

_FIRST_ROWS = 10  # about a screen of them; twice as many are asked for whenever the last is near
_MAX_HITS = 160


class NotesScreen(NoteList):
    listing = ObjectProperty(None, rebind=True)  # None until the notes have been read
    searching = BooleanProperty(False)
    typing = BooleanProperty(False)  # it outlasts the focus, or rows would move under a tap
    preparing = BooleanProperty(False)  # the search, which takes a while after a large import

    def __init__(self) -> None:
        self._query, self._limit = "", _FIRST_ROWS
        super().__init__()

    def refresh(self) -> None:
        query, limit = self.ids.field.text, self._limit
        if fresh := query != self._query:
            limit = _FIRST_ROWS
        show = partial(self._show, query, limit, fresh)
        self.ask(lambda: self.session.notebook.listing(query, limit), show)

    def prepare_search(self) -> None:
        self.typing = self.preparing = True
        self.worker.do(lambda: self.session.notebook.search)
        self.worker.do(lambda: False, self.shows("preparing"))  # whether or not that failed

    def leave(self) -> None:
        self.typing = False

    def show_more(self) -> None:
        at_limit = self.searching and self._limit >= _MAX_HITS
        if len(self.listing.rows) == self._limit and not at_limit:
            self._limit *= 2
            self.refresh()

    def show_latest(self) -> None:
        self.ids.field.text, self.ids.rows.scroll_y = "", 1

    def act(self) -> None:
        self.show_latest()
        self.app.root.open(EditorScreen(Draft(), ""))

    def open_today(self) -> None:
        self.app.root.open(TodayScreen())

    def open_bin(self) -> None:
        self.app.root.open(BinScreen())

    def add_examples(self) -> None:
        self.change(lambda: self.session.notebook.add_examples())

    def back(self) -> bool:
        searching, self.ids.field.text = bool(self.ids.field.text), ""
        return searching

    def _show(self, query: str, limit: int, fresh: bool, listing: Listing) -> None:
        self._query, self._limit = query, limit
        self.listing, self.searching = listing, bool(query.strip())
        shared = {"screen": self, "lines": 1 + self.searching}
        self.ids.rows.show([{"note": row, **shared} for row in listing.rows], from_top=fresh)


class BinScreen(Screen):
    notes = ObjectProperty(())

    def refresh(self) -> None:
        self.ask(lambda: self.session.notebook.bin(), self._show)

    def offer(self, note: Row) -> None:
        def restore() -> None:
            job = partial(self.session.notebook.restore, Draft(note.id))
            self.change(job, lambda _: self.app.root.show_message("Restored"))

        sheet = Sheet(title=note.title.text, body=note.excerpt.text)
        choices: Choices = {"Restore": restore, "Delete for good": partial(self._confirm, [note])}
        sheet.offer(choices, danger="Delete for good")

    open_note = offer

    def act(self) -> None:
        self._confirm(self.notes)

    def _confirm(self, notes: list[Row]) -> None:
        purge = partial(self.session.notebook.purge, [note.id for note in notes])
        question = f"Delete {counted(len(notes), 'note')} for good?"
        choices = {"Keep": None, "Delete": partial(self.change, purge)}
        Sheet(title=question, body="This cannot be undone.").offer(choices, danger="Delete")

    def _show(self, notes: list[Row]) -> None:
        self.notes = notes
        data = [{"note": row, "screen": self, "lines": 1} for row in notes]
        self.ids.rows.show(data, from_top=False)
