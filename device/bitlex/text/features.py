"""What a token network knows of a token beside its code: hashes, punctuation, shape and capitals.

Each is one column of uint32. Those that are classes are small numbers, which differ from column to
column and stay below 256. kernel/features.c computes them, and docs/format.md specifies them.
"""

from collections.abc import Iterable
from itertools import repeat
from zlib import crc32

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel.binding import library, pointer
from bitlex.kernel.text import Ranges, pieces
from bitlex.text.tokens import Tokens

WORD, BEFORE, AFTER, MEANT, STEM, ENDING, SHAPE, CASE = range(COLUMNS := 8)
FIRST_BEFORE, FIRST_AFTER, FIRST_SHAPE, FIRST_CASE = 0, 64, 128, 200  # each column's lowest number
CLASS_NUMBERS = 204  # in all

# Classes of folded characters. NFKC has made ASCII of the full-width forms, and "..." of "…".
CLASSES = {
    "space": " \0\t\v\f\u1680\u200b",
    "digit": "".join(chr(zero + n) for zero in (0x30, 0x660, 0x6F0, 0x966) for n in range(10)),
    "other": "",
    "comma": ",、،",
    "period": ".。।॥۔",
    "semicolon": ";؛",
    "colon": ":",
    "exclamation": "!",
    "question": "?؟",
    "inverted": "¿¡",
    "quote": '"“”„‟«»‹›‚「」『』《》',
    "apostrophe": "'",
    "possessive": "s",  # the one letter that a gap can hold
    "dash": "-‐‒–—―−",
    "opening": "([{【",
    "closing": ")]}】",
    "slash": "/",
    "percent": "%‰٪",
    "sign": "#@+",
    "line": "\n\r\x85\u2028\u2029",
}
CLASS = {name: number for number, name in enumerate(CLASSES)}
TIGHT, SPACED, EDGE = range(SPACINGS := 3)  # a gap has no space, has one, or is at a text's end

STEM_BYTES, STEM_SEED, ENDING_BYTES, ENDING_SEED = 5, 1, 3, 2
MOST_DIGITS, MOST_LETTERS = 5, 3  # that a shape counts

_ZEROED = bytes.maketrans(b"123456789", b"000000000")


def _ranges() -> Ranges:
    listed = {ord(each): CLASS[name] for name, characters in CLASSES.items() for each in characters}
    runs = dict.fromkeys([0, *(point + 1 for point in listed)], CLASS["other"]) | listed
    return Ranges(np.array(sorted(runs.items()), np.uint32))


RANGES = _ranges()


def gap(mark: str, spacing: int = SPACED) -> int:
    """Returns a gap's number, to which `FIRST_BEFORE` or `FIRST_AFTER` is added."""
    return SPACINGS * CLASS[mark] + spacing


def token_features(tokens: Tokens, *, capitals: bool = False) -> Array:
    """Returns uint32[tokens, COLUMNS].

    - `WORD`, `STEM` and `ENDING` hash the folded token, its first bytes and its last.
    - `MEANT` hashes its translation or its correction, or else is `WORD`.
    - `BEFORE` and `AFTER` hold the nearest mark in the gap on that side, and the gap's spacing.
    - `SHAPE` counts its digits and letters, and says if it is unknown or goes on a phrase.
    - `CASE` says if its first and its last letter were capitals. Without `capitals` none were.
    """
    features = np.empty((tokens.count, COLUMNS), np.uint32)
    if tokens.count:
        cased = cased_text(tokens) if capitals else tokens.text
        if not (native := library()):
            return features_numpy(tokens, cased)
        texts = (tokens.text, cased, tokens.ends)
        records = (tokens.address, tokens.dtype.itemsize, tokens.count)
        native.bitlex_features(RANGES.address, *texts, *records, pointer(features))
    return features


def cased_text(tokens: Tokens) -> bytes:
    """Returns the folded text, changed where a token starts or ends with a capital."""
    if (typed := "\n".join(tokens.typed)).isascii():
        return typed.encode()
    starts = np.cumsum([0, *(len(text) + 1 for text in tokens.typed[:-1])])
    places = tokens.offsets + starts.repeat(np.diff(tokens.bounds))[:, None] - [0, 1]
    letters = np.frombuffer(typed.encode("utf-32-le", "surrogatepass"), "<U1")[places]
    cased = np.frombuffer(tokens.text, np.uint8).copy()
    cased[(tokens.spans - [0, 1])[np.char.isupper(letters)]] = 0
    return cased.tobytes()


def word_hashes(tokens: Tokens) -> tuple[Array, Array, Array]:
    """Returns the columns `WORD`, `MEANT` and `STEM`, which a classifier has too."""
    typed = _hashes(pieces(tokens.text, tokens.spans), 0)
    stems = _hashes((word[:STEM_BYTES] for word in _zeroed(tokens)), STEM_SEED)
    return typed, np.where(tokens.lemmas, tokens.lemmas, typed), stems


def features_numpy(tokens: Tokens, cased: bytes) -> Array:
    """The twin of features.c."""
    features = np.empty((tokens.count, COLUMNS), np.uint32)
    features[:, WORD], features[:, MEANT], features[:, STEM] = word_hashes(tokens)
    features[:, ENDING] = _hashes((word[-ENDING_BYTES:] for word in _zeroed(tokens)), ENDING_SEED)
    starts, ends = tokens.spans.T
    changed = np.frombuffer(cased, np.uint8) != np.frombuffer(tokens.text, np.uint8)
    features[:, CASE] = FIRST_CASE + changed[starts] + 2 * changed[ends - 1]

    points = np.frombuffer(tokens.text.decode().encode("utf-32-le"), np.uint32)
    classes = RANGES.values(points).astype(np.uint8)
    starts, ends = tokens.in_characters(tokens.spans).T
    digits = _counts(classes == CLASS["digit"], starts, ends)
    letters = (ends - starts - digits).clip(max=MOST_LETTERS)
    kinds = (-tokens.rows).clip(0) * (MOST_LETTERS + 1) + letters
    features[:, SHAPE] = FIRST_SHAPE + kinds * (MOST_DIGITS + 1) + digits.clip(max=MOST_DIGITS)

    text_ends = tokens.in_characters(np.frombuffer(tokens.ends, np.int32))
    texts = text_ends.searchsorted(starts, side="right")
    is_first, is_last = np.diff(texts, prepend=-1) != 0, np.diff(texts, append=-1) != 0
    lefts = np.where(is_first, np.append(np.int32(0), text_ends + 1)[texts], np.roll(ends, 1))
    rights = np.where(is_last, text_ends[texts], np.roll(starts, -1))
    features[:, AFTER] = FIRST_AFTER + _gaps(classes, ends, rights, is_last)
    backwards = classes[::-1], len(classes) - starts, len(classes) - lefts
    features[:, BEFORE] = FIRST_BEFORE + _gaps(*backwards, is_first)
    return features


def _zeroed(tokens: Tokens) -> Iterable[bytes]:
    return pieces(tokens.text.translate(_ZEROED), tokens.spans)


def _hashes(words: Iterable[bytes], seed: int) -> Array:
    return np.fromiter(map(crc32, words, repeat(seed)), np.uint32)


def _counts(flags: Array, starts: Ints, ends: Ints) -> Ints:
    sums = np.append(np.int32(0), flags.cumsum(dtype=np.int32))
    return sums[ends] - sums[starts]


def _gaps(classes: Array, starts: Ints, ends: Ints, is_edge: Array) -> Ints:
    """Returns the number of each gap, by its first mark."""
    is_space = classes == CLASS["space"]
    marks = np.append(np.flatnonzero(~is_space), len(classes))
    first = marks[marks.searchsorted(starts)]
    spacings = np.where(is_edge, EDGE, _counts(is_space, starts, ends) > 0)
    return SPACINGS * classes.take(first, mode="clip") * (first < ends) + spacings
