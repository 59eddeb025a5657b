"""The editor's parts for a checklist: its rows, and a field in which Enter continues it."""

from functools import lru_cache
from typing import Any

from kivy.metrics import dp
from kivy.properties import AliasProperty, ObjectProperty

from bitlex_app.logic.notes import checklist
from bitlex_app.logic.notes.checklist import Line
from bitlex_app.ui.text.input import Input
from bitlex_app.ui.text.painting import Style
from bitlex_app.ui.text.wrapping import wrapped
from bitlex_app.ui.theme import theme
from bitlex_app.ui.widgets import Pressable

_TARGET = 48  # dp: the least height of a row, and the width of a checkbox and of a button
_MARGIN = 16  # dp: of prose, and of each level of a nested item


class NoteInput(Input):
    def insert_text(self, substring: str, from_undo: bool = False) -> Any:
        if substring == "\n" and not from_undo:
            text, at = self.text, self.cursor_index()
            start = text.rfind("\n", 0, at) + 1
            found = checklist.TASK.match(text, start)
            if found and not found["text"]:  # Enter on an empty item ends the list
                self.select_text(start, found.end())
                return self.delete_selection()
            if found and at >= found.start("text"):
                substring += f"{found['bullet']}[ ] "
        return super().insert_text(substring, from_undo)


class LineRow(Pressable):
    line = ObjectProperty(Line(), rebind=True)
    screen = ObjectProperty()
    indent = AliasProperty(lambda self: _indent(self.line), bind=["line"])
    points = 17
    max_lines = 40  # so that the longest paragraph fits a texture


def row_height(line: Line, width: float) -> int:
    """Returns the height of a line's row, without making the row."""
    room = width - _indent(line) - dp(2 * _TARGET if line.is_task else _MARGIN)
    style = Style(round(LineRow.points * theme.sp), line.is_heading)
    return int(
        max(dp(_TARGET), text_height(line.text, room, LineRow.max_lines, style) + dp(_MARGIN))
    )


def _indent(line: Line) -> float:
    return float(dp(_MARGIN * (line.depth if line.is_task else 1)))


@lru_cache(8192)
def text_height(text: str, width: float, max_lines: int, style: Style) -> int:
    return len(wrapped(text, width, max_lines, style.width)) * style.line_spacing
