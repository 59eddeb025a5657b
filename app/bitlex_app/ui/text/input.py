"""The text field. It keeps Kivy's editing, and takes our measuring and drawing."""

from functools import lru_cache
from typing import Any

from kivy.app import App
from kivy.clock import Clock
from kivy.graphics.texture import Texture
from kivy.uix.textinput import TextInput

from bitlex_app.ui.text.painting import Style
from bitlex_app.ui.text.runs import is_rtl
from bitlex_app.ui.theme import theme

_MAX_LINE = 500  # characters in a field of one line


class Input(TextInput):
    scroll_x: float

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        theme.bind(colours=self._repaint)

    @property
    def style(self) -> Style:
        return Style(round(self.font_size))

    def insert_text(self, substring: str, from_undo: bool = False) -> Any:
        remaining = None if self.multiline else max(_MAX_LINE - len(self.text), 0)
        return super().insert_text(substring[:remaining], from_undo)

    def cursor_offset(self) -> int:
        return self._x_of(self.cursor_col, self.cursor_row)

    def get_cursor_from_xy(self, x: float, y: float) -> tuple[int, int]:
        column, row = super().get_cursor_from_xy(x, y)
        if not self._lines[row].isascii():  # its characters may not lie from left to right
            target = x - self.x - self.padding[0] + self.scroll_x
            columns = range(len(self._lines[row]) + 1)
            column = min(columns, key=lambda column: abs(self._x_of(column, row) - target))
        return column, row

    def on_text(self, *_: object) -> None:
        Clock.schedule_once(self._rewind)

    def on_focus(self, _: object, focused: bool) -> None:
        App.get_running_app().typing_in(self, focused)
        Clock.schedule_once(self._rewind)

    def _get_text_width(self, text: str, tab_width: int, _: object) -> int:
        return self.style.width(text.replace("\t", " " * tab_width))

    def _create_line_label(self, text: str, hint: bool = False) -> Texture:
        self._get_line_options()  # which Kivy needs to have been called
        colour = theme.muted if hint else theme.text
        return _line(text.replace("\t", " " * self.tab_width), self.style, tuple(colour))

    def _x_of(self, column: int, row: int) -> int:
        line = self._lines[row] if row < len(self._lines) else ""
        at = len(line[:column].replace("\t", " " * self.tab_width))
        line = line.replace("\t", " " * self.tab_width)
        return next(self.style.x_ranges(line, is_rtl(line), at, at), (0, 0))[0]

    def _repaint(self, *_: object) -> None:
        self._trigger_refresh_text()
        self._refresh_hint_text()

    def _rewind(self, _: float) -> None:
        """Kivy leaves a line scrolled sideways, even once it is short again."""
        if not self.focus or self.cursor_offset() < self.width / 2:
            self.scroll_x = 0


@lru_cache(32)
def _line(text: str, style: Style, colour: tuple[float, ...]) -> Texture:
    rtl = is_rtl(text)
    return style.texture([(text, rtl, 0)], style.width(text, rtl), colour)
