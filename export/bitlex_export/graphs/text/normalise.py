"""Unicode normalisation, as `fold` does it: a table maps each character, then pairs compose."""

import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import chain

import numpy as np

from bitlex.arrays import Array
from bitlex.text.normalise import fold
from bitlex_export.graphs.builder.lookup import HashMap, gather, gather_paged
from bitlex_export.graphs.builder.sequences import after, before, join_runs, owners
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    repeat_while,
    where,
)
from bitlex_export.graphs.text import hashing, utf8

CHARACTERS = 0x30000  # no later code point folds, composes or is a digit

# Hangul's syllables come in runs: one with no final consonant, and then one with each in turn.
_SYLLABLES, _FINALS = range(0xAC00, 0xD7A4), 28
_NO_FINAL = 0x11A7  # the code point before the first final consonant
_GREEK = range(ord("ΐ"), ord("ώ") + 1)
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_CAPITALS = range(ord("A"), ord("Z") + 1)


class Translation:
    """It does what `str.translate` does, to code points."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        numbers = {to: number for number, to in enumerate(sorted({*replacements.values()}), 1)}
        self._numbers = np.zeros(ord(max(replacements)) + 2, np.int32)  # by code point; 0: itself
        self._numbers[list(map(ord, replacements))] = [numbers[x] for x in replacements.values()]
        self._bounds = np.cumsum([0, 0, *map(len, numbers)])
        self._points = hashing.code_points("".join(numbers) or "\0")  # no tensor may be empty

    def __call__(self, points: Tensor, kept: Tensor | int = 1) -> tuple[Tensor, Tensor]:
        """Returns the new text, and each character's size in it: `kept`, if it is not replaced."""
        number = gather_paged(self._numbers, points)
        start, end = gather(self._bounds, number), gather(self._bounds, number + 1)
        unchanged = number == 0
        # Each character is a run of the replacements, or else of the text, which follows them.
        starts = where(unchanged, len(self._points) + np.arange(len(points)), start)
        sizes = where(unchanged, kept, end - start)
        return join_runs(concatenate([self._points, points]), starts, sizes, len(points)), sizes


def fold_ascii(data: Tensor) -> Tensor:
    return where(_between(data, _CAPITALS), data + (ord("a") - ord("A")), data)


def fold_utf8(data: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the first n folded code points of int32[n] bytes, and bool[1]: there were more."""
    points, continuing = utf8.decode(data)
    folded, sizes = _folding()(points, (~continuing).astype(np.int32))
    overflows = ((sizes.cumsum() > len(data)) & (points != 0)).any()
    return _lower_sigmas(_compose(folded)[0]), overflows


def alignment(data: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the bytes at which each folded character starts and ends, and bool[n]: capitals.

    A typed character that folds to nothing, composes or is a skin tone belongs to the one before.
    """
    size, (points, continuing) = len(data), utf8.decode(data)
    folded, sizes = _folding()(points, (~continuing).astype(np.int32))
    composed, sources = _compose(folded, owners(sizes, size))
    is_source = bincount(where(composed != 0, sources, size), size + 1)[:size] > 0
    is_blank = (points == 0) & ~continuing  # padding, or invalid UTF-8
    is_first = (is_source & ~_between(points, _SKIN_TONES)) | is_blank | (np.arange(size) == 0)
    clusters, firsts = concatenate([is_first.cumsum(), size])[sources], owners(is_first, size + 1)
    characters = points[owners(~continuing, size) % size][(~continuing).cumsum() - 1]
    return firsts[clusters - 1], firsts[clusters], gather_paged(_capitals(), characters) > 0


@cache
def _capitals() -> Array:
    return np.array([chr(point).isupper() for point in range(CHARACTERS)], int)


@cache
def _folding() -> Translation:
    characters = [chr(point) for point in range(1, CHARACTERS)]
    folds = dict(zip(characters, fold("\0".join(characters)).split("\0"), strict=True))
    folds["Σ"] = "Σ"  # its small form depends on its neighbours
    return Translation({character: to for character, to in folds.items() if to != character})


def _compose(points: Tensor, *carried: Tensor) -> State:
    """Joins pairs of neighbours for as long as any make one character, as in e + ◌̂ + ◌̣.

    It returns the new text, and the `carried` numbers of the characters that stay.
    """
    pairs, positions = _compositions(), constant(np.arange(len(points)), np.int32)
    composed = hashing.code_points("".join(pairs.values()))
    table = HashMap(hashing.hash_strings(list(pairs)), composed, missing=0)

    def composites(points: Tensor) -> Tensor:
        """Returns what each character composes to with the next, or 0."""
        values, (first, second) = hashing.character_values(points), hashing.MULTIPLIERS[:2]
        listed = table[values * first + after(values) * second]
        final = after(points) - _NO_FINAL
        is_open = _between(points, _SYLLABLES) & (points % _FINALS == _SYLLABLES.start % _FINALS)
        return where(is_open & _between(final, range(1, _FINALS)), points + final, listed)

    def join(found: Tensor, points: Tensor, *carried: Tensor) -> State:
        joins = (found != 0) & (before(found) == 0)
        kept = (~before(joins)).astype(np.int32)
        columns = where(joins, found, points), *carried
        joined = [join_runs(column, positions, kept, len(points)) for column in columns]
        return composites(joined[0]), *joined

    state = composites(points), points, *carried
    return repeat_while(lambda found, *_: (found != 0).any(), join, *state)[1:]


@cache
def _compositions() -> dict[str, str]:
    """Returns each pair of folded characters that NFC composes, but for Hangul's finals."""
    others = (point for point in range(CHARACTERS) if point not in _SYLLABLES)
    pairs = {}
    for composite in map(chr, chain(others, _SYLLABLES[::_FINALS])):
        parts = unicodedata.normalize("NFD", composite)
        for at in range(1, len(parts)):  # any of its marks may be typed last
            pair = unicodedata.normalize("NFC", parts[:at] + parts[at + 1 :]) + parts[at]
            if len(pair) == 2 and fold(pair) == composite:
                pairs[pair] = composite
    return pairs


def _lower_sigmas(points: Tensor) -> Tensor:
    """Σ is ς at the end of a word, and σ elsewhere."""
    greek = _between(points, _GREEK)
    final = before(greek) & ~after(greek)
    return where(points == ord("Σ"), where(final, constant(ord("ς"), np.int32), ord("σ")), points)


def _between(values: Tensor, bounds: range) -> Tensor:
    return (values >= bounds.start) & (values < bounds.stop)
