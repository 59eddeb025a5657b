"""Unicode normalisation: the folded form that tables hold, and the way back to the typed text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np

from bitlex.arguments import MAX_TEXT, as_text
from bitlex.arrays import Ints
from bitlex.errors import BitlexError

_APOSTROPHES = "\u00b4\u02bc\u2018\u2019"
# Soft hyphen, joiners, direction marks, variation selectors, byte order mark.
_INVISIBLE = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"
_PLAIN = [(c, "'") for c in _APOSTROPHES] + [(c, "") for c in _INVISIBLE]
# Marks that writers leave out: accents, Hebrew points, Arabic vowels and hamzas, and the tatweel.
# Those of Hindi, Thai or Japanese make another letter, and stay.
_DIACRITICS = "[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670]"
_SURROGATES = "[\ud800-\udfff]"
_SKIN_TONE = "[\U0001f3fb-\U0001f3ff]"

_WIDEST_FOLD = 18  # characters that NFKC makes of U+FDFA
_PIECE = 64  # characters that are quick to normalise, whatever they are
_MARK = r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f])"  # all that decompose to combining marks, and more


def fold(text: str) -> str:
    """Returns one spelling for text that looks the same: NFKC, lower case, straight apostrophes."""
    if not text.isascii():
        for character, plain in _PLAIN:
            text = text.replace(character, plain)
        if len(text) > _PIECE and re.search(_MARK * 2, text[::_PIECE]):
            text = re.sub(f"{_MARK}{{{_PIECE},}}+", _in_canonical_order, text)
        text = unicodedata.normalize("NFKC", text)
    return text.lower()


def folded_bytes(text: str) -> bytes:
    """Returns a user's text as the kernels take it. The limit on its length holds for this too."""
    if as_text(text).isascii():
        return text.lower().encode()
    if _outgrows_memory(text) or len(text := fold(text)) > MAX_TEXT:
        raise BitlexError(f"a text may have {MAX_TEXT:,} characters, found more once normalised")
    return re.sub(_SURROGATES, "\0", text).encode()  # as a graph reads a broken byte


def unaccented(text: str) -> str:
    """Returns the text in NFD, without the diacritics that people leave out when they search."""
    return text if text.isascii() else re.sub(_DIACRITICS, "", unicodedata.normalize("NFD", text))


def alignment(text: str) -> Ints:
    """Returns int[n, 2]: for each character of `fold(text)`, the span of `text` that it is from."""
    if len(fold(text)) == len(text) and all(map(_stays_one, set(text))):
        return np.add.outer(*(np.arange(n, dtype=np.int32) for n in (len(text), 2)))
    spans = (span for span in _clusters(text) for _ in fold(text[slice(*span)]))
    return np.fromiter(chain.from_iterable(spans), np.int32).reshape(-1, 2)


@lru_cache(1 << 13)
def _stays_one(character: str) -> bool:
    return len(fold(character)) == 1 and not re.match(_SKIN_TONE, character)


def _outgrows_memory(text: str) -> bool:
    """Finds out, a piece at a time, whether NFKC would take a text far past the limit."""
    if len(text) * _WIDEST_FOLD <= 2 * MAX_TEXT:
        return False
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    sizes = accumulate(len(unicodedata.normalize("NFKC", piece)) for piece in pieces)
    return any(size > 2 * MAX_TEXT for size in sizes)


def _in_canonical_order(marks: re.Match[str]) -> str:
    """Returns NFKD by a sort of our own, since `unicodedata`'s takes quadratic time on a run."""
    run = marks[0].translate({ord(c): unicodedata.normalize("NFKD", c) for c in set(marks[0])})
    classes = np.fromiter(map(unicodedata.combining, run), np.uint8, len(run))
    order = np.lexsort((classes, np.cumsum(classes == 0)))
    points = np.frombuffer(run.encode("utf-32-le", "surrogatepass"), np.uint32)
    return points[order].tobytes().decode("utf-32-le", "surrogatepass")


def _clusters(text: str) -> Iterator[tuple[int, int]]:
    """Yields the shortest pieces that fold alone as they do in the text, each with its marks."""
    start = 0
    for at in range(1, len(text)):
        if text[at].isascii() or not _joins(text, start, at):
            yield start, at
            start = at
    yield start, len(text)


def _joins(text: str, start: int, at: int) -> bool:
    """Tells whether the character at `at` belongs to the cluster that began at `start`."""
    if unicodedata.category(text[at])[0] == "M" or re.match(_SKIN_TONE, text[at]):
        return True
    size = len(fold(text[at]))
    return not size or len(fold(text[start : at + 1])) != len(fold(text[start:at])) + size
