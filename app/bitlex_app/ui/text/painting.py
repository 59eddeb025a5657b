"""Measures and draws lines, a run at a time, with Kivy's SDL renderer."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import ceil
from typing import Any, NamedTuple

from kivy.core.text import Label as CoreLabel
from kivy.graphics.texture import Texture

from bitlex_app.ui.text.fonts import Font
from bitlex_app.ui.text.runs import Run, runs

# In font sizes. They leave room for Arabic's and Devanagari's marks.
_PITCH, _BASELINE, _EMOJI = 1.4, 1.02, 1.25
_EMOJI_SIZE = 109  # that Noto's pictures have
_WIDEST = 8192  # pixels, which a phone's textures can have
_UNSEEN = dict.fromkeys([*range(32), 0x7F, 0x85, 0x2028, 0x2029], " ") | dict.fromkeys(
    range(0xD800, 0xE000), "\ufffd"
)


class Style(NamedTuple):
    size: int  # in pixels
    bold: bool = False

    @property
    def pitch(self) -> int:
        """The height of a line."""
        return ceil(_PITCH * self.size)

    def width(self, line: str, rtl: bool = False) -> int:
        return sum(width for _, _, width in self._placed(line, rtl))

    def stretches(self, line: str, rtl: bool, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Where some characters of a line are drawn: from and to which x, in each run."""
        for run, x, width in self._placed(line, rtl):
            if (first := max(start, run.start)) <= (last := min(end, run.end)):
                a, b = (self._width(line[run.start : at], run) for at in (first, last))
                yield (x + width - b, x + width - a) if run.rtl else (x + a, x + b)

    def texture(self, lines: Sequence[tuple[str, bool, int]], width: int, colour: Any) -> Texture:
        """Of lines, each with its direction and its x. It is drawn when it is first shown."""
        size = (min(max(width, 2), _WIDEST), self.pitch * len(lines))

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
        width, height = _extents(text, run.font, run.rtl, self)
        return ceil(width * int(_EMOJI * self.size) / height) if run.font.pictures else width

    def _pixels(self, lines: Sequence[tuple[str, bool, int]], size: Any, colour: Any) -> bytearray:
        pen, pictures = _pen(), []
        pen.begin(size, colour)
        for row, (line, rtl, left) in enumerate(lines):
            for run, x, _ in self._placed(line, rtl):
                text, top = line[run.start : run.end], row * self.pitch
                if run.font.pictures:
                    side = int(_EMOJI * self.size)
                    pictures.append((text, run, side, left + x, top + (self.pitch - side) // 2))
                else:
                    pen.use(run.font, run.rtl, self)
                    pen.write(text, left + x, top + round(_BASELINE * self.size) - pen.get_ascent())
        pixels = bytearray(pen.end())
        for text, run, side, x, y in pictures:
            rows = _picture(text[:200], run.font, run.rtl, side)[:, : max(size[0] - x, 0)]
            for down, row_of_pixels in enumerate(map(bytes, rows)):
                at = 4 * ((y + down) * size[0] + x)
                pixels[at : at + len(row_of_pixels)] = row_of_pixels
        return pixels


class _Pen(CoreLabel):
    """Uses the steps that every one of Kivy's text providers has, and leaves out their layout."""

    def use(self, font: Font, rtl: bool, style: Style) -> None:
        self.options.update(
            font_name=font.name,
            font_size=_EMOJI_SIZE if font.pictures else style.size,
            bold=style.bold,
            font_script_name=font.script,
            font_direction="rtl" if rtl else "ltr",
        )
        self.resolve_font_name()

    def begin(self, size: tuple[int, int], colour: Any) -> None:
        self._size, self.options["color"] = size, colour
        self._render_begin()

    def write(self, text: str, x: int, y: int) -> None:
        self._render_text(text.translate(_UNSEEN), x, y)

    def end(self) -> Any:
        return self._render_end().data


@cache
def _pen(use: str = "drawing") -> _Pen:
    return _Pen()


@lru_cache(512)
def _extents(text: str, font: Font, rtl: bool, style: Style) -> tuple[int, int]:
    ruler = _pen("ruler")
    ruler.use(font, rtl, style)
    if font.script != "Latn":  # Kivy tells SDL of a script and a direction only when it draws
        ruler.begin((1, 1), (0, 0, 0, 0))
        ruler.write(" ", 0, 0)
    width, height = ruler.get_extents(text.translate(_UNSEEN))
    return width, max(height, 1)


@lru_cache(64)
def _picture(text: str, font: Font, rtl: bool, side: int) -> Any:
    """uint8[side, width, 4]. Each pixel is the mean of those it covers, weighted by opacity."""
    import numpy as np  # not before the first frame

    pen, style = _pen(), Style(_EMOJI_SIZE)
    width, height = _extents(text, font, rtl, style)
    if not width:
        return np.zeros((side, 0, 4), np.uint8)
    pen.use(font, rtl, style)
    pen.begin((width, height), (1, 1, 1, 1))
    pen.write(text, 0, 0)
    pixels = np.frombuffer(pen.end(), np.uint8).reshape(height, width, 4).astype(np.float32)
    pixels[..., :3] *= pixels[..., 3:]
    for axis, (old, new) in enumerate(((height, side), (width, ceil(width * side / height)))):
        edges = np.arange(new) * old // new
        counts = np.diff(edges, append=old).clip(1).reshape(-1, *[1] * (2 - axis))
        pixels = np.add.reduceat(pixels, edges, axis) / counts
    pixels[..., :3] /= pixels[..., 3:].clip(1)
    return pixels.astype(np.uint8)
