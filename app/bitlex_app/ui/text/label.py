"""The text label."""

from collections.abc import Iterator
from typing import Any
from weakref import WeakSet

from kivy.clock import Clock
from kivy.graphics import Color, InstructionGroup, PopMatrix, PushMatrix, Rectangle, Translate
from kivy.properties import AliasProperty, NumericProperty, ObjectProperty, StringProperty
from kivy.uix.label import Label

from bitlex_app.ui.text.painting import Style
from bitlex_app.ui.text.wrapping import Line, wrapped
from bitlex_app.ui.theme import theme

_ALIGNED = {"left": 0, "right": 1}  # the share of the spare width that lies at the left
_texts: "WeakSet[Text]" = WeakSet()


class Text(Label):
    """It shows `text` as it is, within the width of `text_size` and in up to `max_lines`.

    It has no kv rule, whose bindings would cost 7 KB and double the time to make one.
    """

    tone = StringProperty("text")  # a colour of the theme
    points = NumericProperty(16)  # its size, before the user's choice scales it
    spans = ObjectProperty(())  # of `text`, which are marked
    line_spacing = AliasProperty(lambda self: self.style.line_spacing, bind=["font_size"])

    @property
    def style(self) -> Style:
        return Style(round(self.font_size), self.bold)

    def __init__(self, **options: Any) -> None:
        self._trigger_texture = Clock.create_trigger(self.texture_update, -1)
        self._origin, self._marks, self._ink = (
            Translate(),
            InstructionGroup(),
            Rectangle(size=(0, 0)),
        )
        # Not Label's own, which binds forty properties to a renderer that is never used here.
        super(Label, self).__init__(**options)
        for name in ("text", "font_size", "bold", "color", "text_size", "max_lines", "spans"):
            self.fbind(name, self._trigger_texture)
        for step in (PushMatrix(), self._origin, self._marks, Color(), self._ink, PopMatrix()):
            self.canvas.add(step)
        self.restyle()
        self._trigger_texture()
        _texts.add(self)

    def restyle(self, *_: object) -> None:
        self.color, self.font_size = theme.colours[self.tone], round(self.points * theme.sp)

    def place(self, *_: object) -> None:
        spare = (self.width - self.texture_size[0]) * _ALIGNED.get(self.halign, 0.5)
        below = (self.height - self.texture_size[1]) / 2
        self._origin.xy = int(self.x + self.padding[0] + spare), int(self.y + below)

    on_tone = on_points = restyle
    on_pos = on_size = on_padding = on_halign = place

    def texture_update(self, *_: object) -> None:
        self._trigger_texture.cancel()
        style, max_width, text = self.style, self.text_size[0] or float("inf"), self.text
        keep = range(*self.spans[0]) if self.spans else range(0)
        lines = wrapped(text, max_width, self.max_lines, style.width, keep) if text else []
        widths = [style.width(line.text, line.rtl) for line in lines]
        # Right-to-left text starts at the right of a box, unless the box takes its size from it.
        boxed = self.size_hint_x is not None and any(line.rtl for line in lines)
        whole = int(self.text_size[0] or 0) if boxed else 0
        whole = max([whole, *widths])
        lefts = [(whole - width) * line.rtl for line, width in zip(lines, widths, strict=True)]
        placed = [(line.text, line.rtl, left) for line, left in zip(lines, lefts, strict=True)]
        self.texture = style.texture(placed, whole, tuple(self.color)) if lines else None
        self.texture_size = self.texture.size if self.texture else (0, 0)
        self._ink.texture, self._ink.size = self.texture, self.texture_size
        self.place()
        self._marks.clear()
        for box in self._highlighted(lines, lefts):
            self._marks.add(Color(*theme.mark))
            self._marks.add(Rectangle(**box))

    def _highlighted(self, lines: list[Line], lefts: list[int]) -> Iterator[dict[str, Any]]:
        """Yields the boxes of the spans, from the texture's bottom left."""
        for row, (line, left) in enumerate(zip(lines, lefts, strict=True), 1):
            for start, end in self.spans:
                within = (start - line.start, end - line.start)
                for a, b in self.style.x_ranges(line.text, line.rtl, *within):
                    y = (len(lines) - row) * self.line_spacing + 1
                    if a < b:
                        yield {"pos": (left + a - 1, y), "size": (b - a + 2, self.line_spacing - 2)}


def _restyle_all(*_: object) -> None:
    for text in [*_texts]:
        text.restyle()


theme.bind(colours=_restyle_all, sp=_restyle_all)
