"""Text to tokens, the same in training and on the phone. docs/format.md specifies the rules."""

import unicodedata
from functools import cache

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel import text as kernel
from bitlex.kernel.text import LETTER, SEPARATOR, SINGLE
from bitlex.text.normalise import folded_bytes

WORDS, PHRASES = "words-1", "words-2"  # the second also joins tokens into the table's phrases

# Kana and Han are written without spaces, so each of their characters is a token.
_UNSPACED = [(0x3041, 0x30FF), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)]
_EMOJI = (0x1F300, 0x1FAFF)  # the whole blocks, so that emoji still to come are tokens too


class Tokenizer:
    """Splits by stored character classes, so that no Python's Unicode tables get a say."""

    def __init__(self, ranges: Array) -> None:
        self.ranges = ranges  # uint32[n, 2]: the first code point of a run, and its class
        self.classes = kernel.Ranges(np.ascontiguousarray(ranges))

    @classmethod
    @cache
    def default(cls) -> "Tokenizer":
        """Returns the rules for a new table, from this Python's Unicode tables."""
        classes = np.array([_class_of(chr(point)) for point in range(0x20000)] + [0] * 0x20000)
        for first, last in (*_UNSPACED, _EMOJI):
            classes[first : last + 1] = SINGLE
        classes[0x30FB] = SEPARATOR  # the katakana middle dot
        classes[0x1F3FB:0x1F400] = SEPARATOR  # skin tones
        starts = np.flatnonzero(np.diff(classes, prepend=-1))
        return cls(np.column_stack([starts, classes[starts]]).astype(np.uint32))

    def spans(self, folded: bytes) -> Ints:
        """Returns int32[n, 2]: the byte at which each token starts, and the byte after it."""
        return kernel.split(self.classes, folded)

    def __call__(self, text: str) -> list[str]:
        folded = folded_bytes(text)
        if folded.isalnum():  # one word of ASCII, which every table reads alike
            return [folded.decode()]
        return [token.decode() for token in kernel.pieces(folded, self.spans(folded))]


def ascends(ranges: Array) -> bool:
    """Tells whether stored ranges can be searched: they start at zero, and rise."""
    return bool(len(ranges) and ranges[0, 0] == 0 and (ranges[1:, 0] > ranges[:-1, 0]).all())


def _class_of(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] in "LMN":
        return LETTER
    return SINGLE if category in ("Sc", "So") else SEPARATOR
