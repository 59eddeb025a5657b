"""Writing systems by their Unicode blocks: which ones a table covers, and which a token is in."""

from bisect import bisect_right
from collections.abc import Collection, Sequence

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel.text import Ranges
from bitlex.text.layers import Layer

# The first code point of each run, and its script. Digits and symbols have none.
RUNS = {
    0: "", 0x61: "Latin", 0x7B: "", 0xDF: "Latin", 0x250: "", 0x370: "Greek", 0x400: "Cyrillic",
    0x530: "Armenian", 0x590: "Hebrew", 0x600: "Arabic", 0x780: "", 0x900: "Devanagari",
    0x980: "Bengali", 0xA00: "Gurmukhi", 0xA80: "Gujarati", 0xB00: "Oriya", 0xB80: "Tamil",
    0xC00: "Telugu", 0xC80: "Kannada", 0xD00: "Malayalam", 0xD80: "Sinhala", 0xE00: "Thai",
    0xE80: "Lao", 0xF00: "Tibetan", 0x1000: "Myanmar", 0x10A0: "Georgian", 0x1100: "",
    0x1200: "Ethiopic", 0x1380: "", 0x1780: "Khmer", 0x1800: "", 0x1E00: "Latin", 0x1F00: "Greek",
    0x2000: "", 0x3040: "kana", 0x3100: "", 0x3400: "Han", 0xA000: "", 0xAC00: "Hangul", 0xD7B0: "",
}  # fmt: skip
LATIN = "Latin"
LETTERED = np.array(list(map(bool, RUNS.values())))  # by run
RANGES = Ranges(np.array([(first, run) for run, first in enumerate(RUNS)], np.uint32))
# The bundled language for each script. Japanese comes before Chinese, since it has Han too.
LANGUAGES = {"kana": "ja", "Han": "zh", "Cyrillic": "ru", "Arabic": "ar", "Devanagari": "hi"}

_FIRSTS, _NAMES = list(RUNS), list(RUNS.values())
_SPANS = list(zip(_FIRSTS, _FIRSTS[1:], _NAMES, strict=False))
# UTF-8 sorts as code points do, so a token's first three bytes tell its run.
_PREFIXES = np.array([int.from_bytes(chr(first).encode().ljust(3, b"\0")) for first in RUNS])
# english-1 has 181 Han characters from Wikipedia, and knows only that they are all Chinese.
_ENOUGH_WORDS, _ENOUGH_SHARE = 500, 0.005


def covered(layers: Sequence[Layer]) -> frozenset[str]:
    """Returns the scripts in which one of the layers has more than stray words."""
    return frozenset(
        script
        for layer in layers
        for first, end, script in _SPANS
        if len(layer.keys().between(chr(first).encode(), chr(end).encode()))
        >= min(_ENOUGH_WORDS, _ENOUGH_SHARE * layer.count)
    ) - {""}


def runs_of(text: bytes, starts: Ints) -> Ints:
    """Returns the place in `RUNS` of the character at each of some bytes."""
    data = np.frombuffer(text + b"\0\0", np.uint8)
    first, second, third = (data[starts + at].astype(np.int32) for at in range(3))
    return _PREFIXES.searchsorted(first << 16 | second << 8 | third, "right") - 1


def by_run(scripts: Collection[str]) -> Array:
    """Returns bool[runs]: which runs are of these scripts."""
    return np.array([script in scripts for script in RUNS.values()])


def used_in(folded: str) -> set[str]:
    """Returns the scripts of a text's characters."""
    return {_NAMES[bisect_right(_FIRSTS, point) - 1] for point in map(ord, set(folded))} - {""}
