"""Measures and draws lines, a run at a time, with Kivy's SDL renderer."""

import struct
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from io import BytesIO
from math import ceil
from typing import Any, NamedTuple

from kivy.core.image.img_sdl2 import ImageLoaderSDL2
from kivy.core.text import Label as CoreLabel
from kivy.graphics.texture import Texture

from bitlex_app.ui.text.fonts import Font
from bitlex_app.ui.text.runs import Run, runs

# In font sizes. They leave room for Arabic's and Devanagari's marks.
_LINE_SPACING, _BASELINE, _EMOJI = 1.4, 1.02, 1.25
_MAX_TEXTURE = 8192  # pixels, which a phone's textures can have
_UNPRINTABLE = dict.fromkeys([*range(32), 0x7F, 0x85, 0x2028, 0x2029], " ") | dict.fromkeys(
    range(0xD800, 0xE000), "\ufffd"
)


class Style(NamedTuple):
    size: int  # in pixels
    bold: bool = False

    @property
    def line_spacing(self) -> int:
        """The distance between two baselines."""
        return ceil(_LINE_SPACING * self.size)

    @property
    def emoji_height(self) -> int:
        return int(_EMOJI * self.size)

    def width(self, line: str, rtl: bool = False) -> int:
        return sum(width for _, _, width in self._placed(line, rtl))

    def x_ranges(self, line: str, rtl: bool, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yields the range of x in which some characters of a line are drawn, for each run."""
        for run, x, width in self._placed(line, rtl):
            if (first := max(start, run.start)) <= (last := min(end, run.end)):
                a, b = (self._width(line[run.start : at], run) for at in (first, last))
                yield (x + width - b, x + width - a) if run.rtl else (x + a, x + b)

    def texture(self, lines: Sequence[tuple[str, bool, int]], width: int, colour: Any) -> Texture:
        """Makes a texture of lines, each with its direction and x. It is drawn when first shown."""
        size = (min(max(width, 2), _MAX_TEXTURE), self.line_spacing * len(lines))

        def fill(texture: Texture) -> None:
            texture.blit_buffer(self._pixels(lines, size, colour), colorfmt="rgba")

        texture = Texture.create(size=size, callback=fill)
        texture.mag_filter = texture.min_filter = "nearest"  # sharp between pixels too
        texture.flip_vertical()
        texture.add_reload_observer(fill)  # Android may drop the GL context during a pause
        return texture

    def _placed(self, line: str, rtl: bool) -> Iterator[tuple[Run, int, int]]:
        x = 0
        for run in runs(line, rtl):
            yield run, x, (width := self._width(line[run.start : run.end], run))
            x += width

    def _width(self, text: str, run: Run) -> int:
        if run.font.emoji:
            return sum(_scaled_width(png, self.emoji_height) for png in run.font.emoji.pngs(text))
        return _text_width(text, run.font, run.rtl, self)

    def _pixels(self, lines: Sequence[tuple[str, bool, int]], size: Any, colour: Any) -> bytearray:
        renderer, emoji, height = _renderer(), [], self.emoji_height
        renderer.begin(size, colour)
        for row, (line, rtl, left) in enumerate(lines):
            for run, x, _ in self._placed(line, rtl):
                text, top = line[run.start : run.end], row * self.line_spacing
                if run.font.emoji:
                    for png in [*run.font.emoji.pngs(text)][:: -1 if run.rtl else 1]:
                        emoji.append((png, left + x, top + (self.line_spacing - height) // 2))
                        x += _scaled_width(png, height)
                else:
                    renderer.use(run.font, run.rtl, self)
                    baseline = top + round(_BASELINE * self.size)
                    renderer.write(text, left + x, baseline - renderer.get_ascent())
        pixels = bytearray(renderer.end())
        for png, x, y in emoji:
            for row, rgba in enumerate(_scaled(png, height)[:, : max(size[0] - x, 0)], y):
                at = 4 * (row * size[0] + x)
                pixels[at : at + rgba.size] = bytes(rgba)
        return pixels


class _Renderer(CoreLabel):
    """Uses the steps that every one of Kivy's text providers has, and leaves out their layout."""

    def use(self, font: Font, rtl: bool, style: Style) -> None:
        self.options.update(
            font_name=font.name,
            font_size=style.size,
            bold=style.bold,
            font_script_name=font.script,
            font_direction="rtl" if rtl else "ltr",
        )
        self.resolve_font_name()

    def begin(self, size: tuple[int, int], colour: Any) -> None:
        self._size, self.options["color"] = size, colour
        self._render_begin()

    def write(self, text: str, x: int, y: int) -> None:
        self._render_text(text.translate(_UNPRINTABLE), x, y)

    def end(self) -> Any:
        return self._render_end().data


@cache
def _renderer(use: str = "drawing") -> _Renderer:
    return _Renderer()


@lru_cache(512)
def _text_width(text: str, font: Font, rtl: bool, style: Style) -> int:
    ruler = _renderer("ruler")
    ruler.use(font, rtl, style)
    if font.script != "Latn":  # Kivy tells SDL of a script and a direction only when it draws
        ruler.begin((1, 1), (0, 0, 0, 0))
        ruler.write(" ", 0, 0)
    return ruler.get_extents(text.translate(_UNPRINTABLE))[0]


def _scaled_width(png: bytes, height: int) -> int:
    own_width, own_height = struct.unpack_from(">II", png, 16)  # in its IHDR chunk
    return ceil(own_width * height / own_height)


@lru_cache(64)
def _scaled(png: bytes, height: int) -> Any:
    """Returns uint8[height, width, 4], scaled by a box filter on premultiplied alpha."""
    import numpy as np  # not before the first frame

    (image,) = ImageLoaderSDL2("emoji", inline=True, rawdata=BytesIO(png), ext="png")._data
    pixels = np.frombuffer(image.data, np.uint8).reshape(image.height, -1, 4).astype(np.float32)
    pixels[..., :3] *= pixels[..., 3:]
    for axis, new in enumerate((height, _scaled_width(png, height))):
        old = pixels.shape[axis]
        edges = np.arange(new) * old // new
        counts = np.diff(edges, append=old).clip(1).reshape(-1, *[1] * (2 - axis))
        pixels = np.add.reduceat(pixels, edges, axis) / counts
    pixels[..., :3] /= pixels[..., 3:].clip(1)
    return pixels.astype(np.uint8)
