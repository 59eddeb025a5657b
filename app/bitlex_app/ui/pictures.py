"""Widgets that draw: icons, bars and bits."""

from functools import cache
from math import hypot
from typing import Any

from kivy.core.text import Label as CoreLabel
from kivy.factory import Factory
from kivy.graphics import BorderImage
from kivy.graphics.texture import Texture
from kivy.metrics import dp
from kivy.properties import ColorProperty, NumericProperty, ObjectProperty, StringProperty
from kivy.uix.widget import Widget

from bitlex_app.ui.icons import FONT, GLYPHS
from bitlex_app.ui.theme import theme


def texture_of(data: bytes, width: int) -> Texture:
    """Makes a texture from RGBA pixels, top row first."""
    texture = Texture.create(size=(width, len(data) // 4 // width))
    texture.mag_filter = texture.min_filter = "nearest"
    texture.flip_vertical()

    def fill(texture: Texture) -> None:
        texture.blit_buffer(data, colorfmt="rgba")

    fill(texture)
    texture.add_reload_observer(fill)  # Android may drop the GL context during a pause
    return texture


@cache
def icon(name: str) -> CoreLabel:
    """Draws an icon in white. The label is kept, as it redraws a texture that Android has lost."""
    glyph = GLYPHS[name] if name else " "
    label = CoreLabel(text=glyph, font_name=str(FONT), font_size=round(dp(24)), font_hinting=None)
    label.refresh()
    return label


class Rounded(BorderImage):
    """A box with smooth round corners, in one draw call where Kivy's own takes several."""

    def _set_radius(self, radius: float) -> None:
        self.texture, self.border = _disc(round(radius)), [round(radius)] * 4

    radius = property(fset=_set_radius)


@cache
def _disc(radius: int) -> Texture:
    """Makes a nine-patch disc, with two straight pixels between its quarters."""
    offsets = [max(abs(at - radius - 0.5) - 1, 0) for at in range(2 * radius + 2)]
    cover = (min(max(radius + 0.5 - hypot(x, y), 0), 1) for y in offsets for x in offsets)
    return texture_of(b"".join(bytes([255, 255, 255, int(255 * c)]) for c in cover), len(offsets))


Factory.register("Rounded", cls=Rounded)


class Icon(Widget):
    name = StringProperty()
    color = ColorProperty()


class Meter(Widget):
    fraction = NumericProperty(0)


class Bits(Widget):
    """A code as a stripe, or as a grid of square cells. Bits that differ stand out."""

    bits = ObjectProperty(b"")  # as `logic.bits` marks them
    columns = NumericProperty(0)  # 0 for a stripe
    texture = ObjectProperty(None, allownone=True, rebind=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.bind(bits=self._paint, columns=self._paint)
        theme.bind(colours=self._paint)

    def _paint(self, *_: object) -> None:
        import numpy as np  # not before the first frame

        marks = np.frombuffer(self.bits, np.uint8)
        one = (np.array(theme.tint) + theme.accent) / 2
        colours = (255 * np.array([theme.tint, one, theme.differ, theme.differ])).astype(np.uint8)
        if not len(marks):
            self.texture = None
        elif self.columns:
            cells = np.pad(colours[marks], ((0, -len(marks) % self.columns), (0, 0)))
            pixels = cells.reshape(-1, self.columns, 4).repeat(8, axis=0).repeat(8, axis=1)
            pixels[7::8, :, 3] = pixels[:, 7::8, 3] = 0  # gaps between the cells
            self.texture = texture_of(pixels.tobytes(), 8 * self.columns)
        else:
            self.texture = texture_of(colours[marks].tobytes(), len(marks))
