"""Text to tokens, the same in training and on the phone. docs/format.md specifies the rules."""

import re
import unicodedata
from functools import cache
from itertools import accumulate

import numpy as np

from bitlex.arguments import MAX_TEXT, as_text
from bitlex.arrays import Array, Ints
from bitlex.errors import BitlexError
from bitlex.kernel import text as kernel
from bitlex.kernel.text import LETTER, SEPARATOR, SINGLE

WORDS, PHRASES = "words-1", "words-2"  # the second also joins tokens into the table's phrases

_APOSTROPHES = "\u00b4\u02bc\u2018\u2019"
# Soft hyphen, joiners, direction marks, variation selectors, byte order mark.
_INVISIBLE = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"
_PLAIN = [(c, "'") for c in _APOSTROPHES] + [(c, "") for c in _INVISIBLE]

_WIDEST_FOLD = 18  # characters that NFKC makes of U+FDFA
_PIECE = 64  # characters that are quick to normalise, whatever they are
_MARK = r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f])"  # all that decompose to combining marks, and more
_TWO_MARKS, _MANY_MARKS = re.compile(_MARK * 2), re.compile(f"{_MARK}{{{_PIECE},}}+")

# Kana and Han are written without spaces, so each of their characters is a token.
_UNSPACED = [(0x3041, 0x30FF), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)]
_EMOJI = (0x1F300, 0x1FAFF)  # the whole blocks, so that emoji still to come are tokens too


def fold(text: str) -> str:
    """One spelling for text that looks the same: NFKC, lower case and straight apostrophes."""
    if not text.isascii():
        for character, plain in _PLAIN:
            text = text.replace(character, plain)
        if len(text) > _PIECE and _TWO_MARKS.search(text[::_PIECE]):
            text = _MANY_MARKS.sub(_in_canonical_order, text)
        text = unicodedata.normalize("NFKC", text)
    return text.lower()


def folded_bytes(text: str) -> bytes:
    """A user's text as the kernels take it. The limit on its length holds for this form too."""
    if as_text(text).isascii():
        return text.lower().encode()
    if _outgrows_memory(text) or len(text := fold(text)) > MAX_TEXT:
        raise BitlexError(f"a text may have {MAX_TEXT:,} characters, found more once normalised")
    return text.encode(errors="replace")


def _outgrows_memory(text: str) -> bool:
    """Whether NFKC would take a text far past the limit, found out a piece at a time."""
    if len(text) * _WIDEST_FOLD <= 2 * MAX_TEXT:
        return False
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    sizes = accumulate(len(unicodedata.normalize("NFKC", piece)) for piece in pieces)
    return any(size > 2 * MAX_TEXT for size in sizes)


def _in_canonical_order(marks: re.Match[str]) -> str:
    """NFKD, with a sort in place of `unicodedata`'s, whose time grows with the square of a run."""
    run = marks[0].translate({ord(c): unicodedata.normalize("NFKD", c) for c in set(marks[0])})
    classes = np.fromiter(map(unicodedata.combining, run), np.uint8, len(run))
    order = np.lexsort((classes, np.cumsum(classes == 0)))
    points = np.frombuffer(run.encode("utf-32-le", "surrogatepass"), np.uint32)
    return points[order].tobytes().decode("utf-32-le", "surrogatepass")


class Tokenizer:
    """Splits by stored character classes, so that no Python's Unicode tables get a say."""

    def __init__(self, ranges: Array) -> None:
        self.ranges = ranges  # uint32[n, 2]: the first code point of a run, and its class

    @classmethod
    @cache
    def default(cls) -> "Tokenizer":
        """The rules for a new table, from this Python's Unicode tables."""
        classes = np.array([_class_of(chr(point)) for point in range(0x20000)] + [0] * 0x20000)
        for first, last in (*_UNSPACED, _EMOJI):
            classes[first : last + 1] = SINGLE
        classes[0x30FB] = SEPARATOR  # the katakana middle dot
        classes[0x1F3FB:0x1F400] = SEPARATOR  # skin tones
        starts = np.flatnonzero(np.diff(classes, prepend=-1))
        return cls(np.column_stack([starts, classes[starts]]).astype(np.uint32))

    def spans(self, folded: bytes) -> Ints:
        """int32[n, 2]: the byte at which each token starts, and the byte after it."""
        return kernel.split(self.ranges, folded)

    def __call__(self, text: str) -> list[str]:
        folded = folded_bytes(text)
        if folded.isalnum():  # one word of ASCII, which every table reads alike
            return [folded.decode()]
        return [token.decode() for token in kernel.pieces(folded, self.spans(folded))]


def ascends(ranges: Array) -> bool:
    """Whether stored ranges can be searched: they start at zero, and rise."""
    return bool(len(ranges) and ranges[0, 0] == 0 and (ranges[1:, 0] > ranges[:-1, 0]).all())


def _class_of(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] in "LMN":
        return LETTER
    return SINGLE if category in ("Sc", "So") else SEPARATOR
