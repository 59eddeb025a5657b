"""What the lists of notes share: a note's row, and what a tap on it does."""

import time
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.properties import NumericProperty, ObjectProperty

from bitlex_app.logic.notes.notebook import Draft
from bitlex_app.logic.notes.rows import Row
from bitlex_app.ui import rows  # noqa: F401  the layout names its widgets
from bitlex_app.ui.screens import Screen
from bitlex_app.ui.screens.due import DueScreen
from bitlex_app.ui.screens.editor import delete, offer_actions, open_note
from bitlex_app.ui.widgets import Tile


class NoteRow(Tile):
    note = ObjectProperty(Row(), rebind=True)
    screen = ObjectProperty()
    lines = NumericProperty(1)  # of its excerpt


class NoteList(Screen):
    """It refreshes each minute, since what is overdue, or today's, changes with the clock."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._minute = time.time() // 60
        Clock.schedule_interval(self._watch_clock, 1)  # Kivy's own clock stops while a phone sleeps

    def open_note(self, note: Row) -> None:
        open_note(self, note.id)

    def offer(self, note: Row) -> None:
        draft = Draft(note.id)
        own = {"Due date": lambda: self.app.root.open(DueScreen(draft))}
        offer_actions(self, draft, note.title.text, note.pinned, own, partial(delete, self, draft))

    def _watch_clock(self, _: float) -> None:
        before, self._minute = self._minute, time.time() // 60
        if self.parent and before != self._minute:
            self.refresh()
