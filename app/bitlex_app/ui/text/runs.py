"""Cuts a line into runs of one font and one direction, and puts them in the order they are seen.

The order follows Unicode's bidirectional algorithm (UAX 9), without embeddings or paired brackets.
"""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from bitlex_app.ui.text.fonts import DEFAULT, Font, emoji_font, font_of

_AS_EMOJI, _JOINER = "\ufe0f", "\u200d"
_SKIN_TONES, _FLAG_LETTERS = range(0x1F3FB, 0x1F400), range(0x1F1E6, 0x1F200)
_LATIN = re.compile("[\0-\x7f·À-ÿ–—‘’“”…]*")  # one run of the default font, as most lines are
_KINDS = {
    "L": "L",
    "R": "R",
    "AL": "R",
    "EN": "1",
    "AN": "1",
    "ES": ",",
    "CS": ",",
    "ET": "%",
    "NSM": "^",
    "BN": "^",
}


class Run(NamedTuple):
    start: int
    end: int
    font: Font
    rtl: bool


def runs(line: str, rtl: bool) -> list[Run]:
    """Returns a line's runs from left to right. `rtl` is the direction of its paragraph."""
    if not rtl and _LATIN.fullmatch(line):
        return [Run(0, len(line), DEFAULT, False)]
    found, start = [], 0
    for (font, level), same in groupby(zip(_fonts(line), _levels(line, rtl), strict=True)):
        end = start + len([*same])
        found.append((level, Run(start, end, font, level == 1)))
        start = end
    for least in (2, 1):
        parts = groupby(found, lambda each, least=least: each[0] >= least)  # type: ignore[misc]
        found = [each for deep, part in parts for each in [*part][:: -1 if deep else 1]]
    return [run for _, run in found]


def is_rtl(text: str) -> bool:
    """Returns the direction of a text's first strong character."""
    kinds = (_KINDS.get(unicodedata.bidirectional(character)) for character in text)
    return next((kind for kind in kinds if kind in ("L", "R")), "L") == "R"


def continues_cluster(text: str, at: int) -> bool:
    """Returns whether this character belongs to the grapheme cluster before it."""
    if not 0 < at < len(text):
        return False
    if ord(text[at]) in _FLAG_LETTERS:
        before = text[max(at - 64, 0) : at]
        return (len(before) - len(before.rstrip("".join(map(chr, _FLAG_LETTERS))))) % 2 == 1
    mark = unicodedata.category(text[at]) in ("Mn", "Mc", "Me", "Cf")
    return mark or ord(text[at]) in _SKIN_TONES or text[at - 1] == _JOINER


def _fonts(line: str) -> list[Font]:
    fonts: list[Font] = []
    for at, character in enumerate(line):
        following = line[at + 1 : at + 2] or " "
        as_emoji = following == _AS_EMOJI or ord(following) in _SKIN_TONES
        if as_emoji and (emoji := emoji_font(character)):
            fonts.append(emoji)
        elif continues_cluster(line, at) or (character == " " and at and not fonts[-1].emoji):
            fonts.append(fonts[-1])
        else:
            fonts.append(font_of(character))
    return fonts


def _levels(line: str, rtl: bool) -> list[int]:
    """Returns the embedding levels: 1 runs from right to left, and 0 and 2 the other way."""
    base = "R" if rtl else "L"
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(character), " ") for character in line)
    kinds = re.sub(r"(.)\^+", lambda mark: mark[1] * len(mark[0]), base + kinds)
    kinds = re.sub(r"(?<!%)%*1+(?:,1+)*%*", lambda number: "1" * len(number[0]), kinds)
    kinds = re.sub(r"L[^R]*", lambda latin: latin[0].replace("1", "L"), kinds) + base

    def between(gap: re.Match[str]) -> str:
        sides = {kinds[gap.start() - 1], kinds[gap.end()]}
        return ("L" if sides == {"L"} else base if "L" in sides else "R") * len(gap[0])

    levels = {"L": 2 * rtl, "R": 1, "1": 2}
    return [levels[kind] for kind in re.sub(r"[^LR1]+", between, kinds)[1:-1]]
