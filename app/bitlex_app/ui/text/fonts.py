"""Picks a font for each character, since Kivy's text renderer has no fallback."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bitlex_app.ui.text.emoji import EmojiFont

SYSTEM = (Path("/system/fonts"), Path("/usr/share/fonts"))

_ROBOTO = ((0, 0x17F), (0x384, 0x3CE), (0x400, 0x513), (0x1EA0, 0x1EF9), (0x2013, 0x2026))
_EMOJI, _EAST_ASIAN_MARKS = range(0x1F000, 0x1FB00), range(0x3000, 0x3040)
_EAST_ASIAN = {"CJK", "FULLWIDTH", "HALFWIDTH", "HANGUL", "HIRAGANA", "IDEOGRAPHIC", "KATAKANA"}
# ISO 15924's names for the scripts whose letters join or change places.
_SHAPED = {
    "ARABIC": "Arab",
    "BENGALI": "Beng",
    "DEVANAGARI": "Deva",
    "GUJARATI": "Gujr",
    "GURMUKHI": "Guru",
    "HEBREW": "Hebr",
    "KANNADA": "Knda",
    "KHMER": "Khmr",
    "LAO": "Laoo",
    "MALAYALAM": "Mlym",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "THAI": "Thai",
}


class Font(NamedTuple):
    name: str  # or path
    script: str = "Latn"
    emoji: EmojiFont | None = None  # SDL is never given such a font


DEFAULT = Font("Roboto")
FALLBACK = Font("data/fonts/DejaVuSans.ttf")  # comes with Kivy: symbols, and a dozen more scripts


@cache
def font_of(character: str) -> Font:
    point = ord(character)
    if character == "€" or any(first <= point <= last for first, last in _ROBOTO):
        return DEFAULT
    # A character's name starts with its script, and so does the name of its Noto font.
    script = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    if script in _EAST_ASIAN or point in _EAST_ASIAN_MARKS:
        script = "CJK"
    elif point in _EMOJI or (
        unicodedata.category(character) == "So" and unicodedata.east_asian_width(character) == "W"
    ):
        return emoji_font(character) or FALLBACK
    return Font(_installed().get(script.lower(), FALLBACK.name), _SHAPED.get(script, "Latn"))


def emoji_font(character: str) -> Font | None:
    found = (Font(str(font.path), emoji=font) for font in _emoji_fonts() if character in font)
    return next(found, None)


@cache
def _emoji_fonts() -> list[EmojiFont]:
    """Opens Noto's bitmap emoji fonts, the one for flags last. Android 13's own holds vectors."""
    paths = [path for folder in SYSTEM for path in folder.rglob("NotoColorEmoji*.ttf")]
    fonts = []
    for path in sorted(paths, key=lambda path: "Flags" in path.name):
        with path.open("rb") as file:
            if b"CBDT" in file.read(512):  # in the table directory
                fonts.append(EmojiFont(path))
    return fonts


@cache
def _installed() -> dict[str, str]:
    """Maps scripts to Noto's fonts. It prefers the regular weight, and Sans to Naskh."""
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
