"""The notes that have a due date: those overdue, today's, and those to come."""

from functools import partial
from itertools import pairwise

from kivy.metrics import dp
from kivy.properties import NumericProperty, ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from bitlex_app.logic.notes.rows import Row
from bitlex_app.ui.screens.checklist import text_height
from bitlex_app.ui.screens.note_list import NoteList
from bitlex_app.ui.text.painting import Style
from bitlex_app.ui.theme import theme


class DueRow(BoxLayout):
    note = ObjectProperty(Row(), rebind=True)
    heading = StringProperty()  # above the first of its group
    screen = ObjectProperty()
    tile_height = NumericProperty(0)


class TodayScreen(NoteList):
    notes = ObjectProperty(None, rebind=True)  # None until they have been read

    def refresh(self) -> None:
        self.ask(lambda: self.session.notebook.today(), self._show)

    def tick(self, note: Row) -> None:
        def mark(done: bool) -> None:
            self.change(lambda: self.session.notebook.set_done(note.id, done))

        mark(not note.done)
        if not note.done:
            self.app.root.show_message("Marked done", partial(mark, False))

    def _show(self, notes: list[Row]) -> None:
        self.notes, data = notes, []
        room, style = self.ids.rows.width - dp(2 * 48), Style(round(16 * theme.sp), bold=True)
        for above, note in pairwise([Row(), *notes]):
            heading = note.group if note.group != above.group else ""
            tile = int(dp(26) + 22 * theme.sp) + text_height(note.title.text, room, 2, style)
            height = tile + bool(heading) * int(dp(12) + 22 * theme.sp)
            sizes = {"tile_height": tile, "row_height": height}
            data.append({"note": note, "heading": heading, "screen": self, **sizes})
        self.ids.rows.show(data, from_top=False)
