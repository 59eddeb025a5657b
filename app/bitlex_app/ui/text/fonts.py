"""Picks a font for characters that Roboto lacks, since Kivy's text renderer has no fallback."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain, groupby, pairwise
from pathlib import Path

DEFAULT = "Roboto"
WIDE = "data/fonts/DejaVuSans.ttf"  # comes with Kivy: symbols, some emoji, a dozen more scripts
SYSTEM = (Path("/system/fonts"), Path("/usr/share/fonts"))

_ROBOTO = ((0, 0x17F), (0x384, 0x3CE), (0x400, 0x513), (0x1EA0, 0x1EF9), (0x2013, 0x2026))
_EAST_ASIAN = {"CJK", "FULLWIDTH", "HALFWIDTH", "HANGUL", "HIRAGANA", "IDEOGRAPHIC", "KATAKANA"}


def font_of(text: str) -> str:
    """For a widget that takes one font: the one that most of the unusual characters need."""
    needed = [] if text.isascii() else [font for font in map(_font, text) if font != DEFAULT]
    return max(set(needed), key=needed.count, default=DEFAULT)


def marked_up(text: str, spans: Sequence[tuple[int, int]] = (), colour: str = "") -> str | None:
    """Kivy markup that shows the text as it is, or None if it needs none.

    The `spans`, in order and apart, are in bold and in `colour`, such as "#4338ca".
    """
    if not spans and font_of(text) == DEFAULT:
        return None
    cuts = [0, *chain.from_iterable(spans), len(text)]
    pieces = [_in_fonts(text[start:end]) for start, end in pairwise(cuts)]
    pieces[1::2] = [f"[b][color={colour}]{piece}[/color][/b]" for piece in pieces[1::2]]
    return "".join(pieces)


def _in_fonts(text: str) -> str:
    runs = ((font, "".join(run)) for font, run in groupby(text, _font))
    return "".join(f"[font={font}]{_escaped(run)}[/font]" for font, run in runs)


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("[", "&bl;").replace("]", "&br;")


@cache
def _font(character: str) -> str:
    if character == "€" or any(first <= ord(character) <= last for first, last in _ROBOTO):
        return DEFAULT
    # A character's name starts with its script, and so does the name of its Noto font.
    script = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    family = "CJK" if script in _EAST_ASIAN else script
    return _installed().get(family.lower(), WIDE)


@cache
def _installed() -> dict[str, str]:
    """Noto's fonts by script, the regular weight before any other."""
    paths = [
        path
        for folder in SYSTEM
        for style in ("Sans", "Naskh")
        for path in folder.rglob(f"Noto{style}?*-*.[ot]t[fc]")
    ]
    paths.sort(key=lambda path: ("Regular" in path.name, "VF" in path.name, path.name))
    families = (path.name.partition("-")[0].lower() for path in paths)
    scripts = (name.removeprefix("notosans").removeprefix("notonaskh") for name in families)
    return dict(zip(scripts, map(str, paths), strict=True))
