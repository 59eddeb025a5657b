"""`tokenizer.fold`: each character is folded by a table, and then accents join their letters."""

import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import chain

import numpy as np

from bitlex.arrays import Array
from bitlex.text.normalise import fold
from bitlex_export.graphs.builder.lookup import HashMap, gather, gather_paged
from bitlex_export.graphs.builder.sequences import after, before, join_runs
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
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
_CAPITALS = range(ord("A"), ord("Z") + 1)


def fold_ascii(data: Tensor) -> Tensor:
    return where(_between(data, _CAPITALS), data + (ord("a") - ord("A")), data)


def fold_utf8(data: Tensor) -> tuple[Tensor, Tensor]:
    """The folded code points of int32[n] bytes, [n], and bool[1]: whether more were left over."""
    points, continuing = utf8.decode(data)
    folded, counts = _substitute(*_folds(), points, (~continuing).astype(np.int32))
    left_over = ((counts.cumsum() > len(data)) & (points != 0)).any()
    return _lower_sigmas(_compose(folded)), left_over


def respell(letters: Mapping[int, str], points: Tensor) -> tuple[Tensor, Tensor]:
    """`str.translate`, and the number of characters that each has become."""
    return _substitute(*_tables({chr(point): to for point, to in letters.items()}), points, 1)


def _substitute(
    numbers: Array, bounds: Array, expansions: Array, points: Tensor, kept: Tensor | int
) -> tuple[Tensor, Tensor]:
    """A character that the tables leave alone stays `kept` times."""
    number = gather_paged(numbers, points)
    start, end, unchanged = gather(bounds, number), gather(bounds, number + 1), number == 0
    # Each character is a run of the expansions, or else of the text itself, which follows them.
    starts = where(unchanged, len(expansions) + np.arange(len(points)), start)
    counts = where(unchanged, kept, end - start)
    return join_runs(concatenate([expansions, points]), starts, counts, len(points)), counts


@cache
def _folds() -> tuple[Array, Array, Array]:
    characters = [chr(point) for point in range(1, CHARACTERS)]
    folds = dict(zip(characters, fold("\0".join(characters)).split("\0"), strict=True))
    folds["Σ"] = "Σ"  # its small form depends on its neighbours
    return _tables({character: to for character, to in folds.items() if to != character})


def _tables(changed: dict[str, str]) -> tuple[Array, Array, Array]:
    """Each code point's substitute by its number, 0 for itself; their bounds; and their points."""
    distinct = {folded: number for number, folded in enumerate(sorted({*changed.values()}), 1)}
    numbers = np.zeros(ord(max(changed)) + 2, np.int32)
    numbers[list(map(ord, changed))] = [distinct[folded] for folded in changed.values()]
    points = hashing.code_points("".join(distinct) or "\0")  # no tensor may be empty
    return numbers, np.cumsum([0, 0, *map(len, distinct)]), points


def _compose(points: Tensor) -> Tensor:
    """Joins pairs of neighbours for as long as any make one character, as in e + ◌̂ + ◌̣."""
    pairs, places = _compositions(), constant(np.arange(len(points)), np.int32)
    composed = hashing.code_points("".join(pairs.values()))
    table = HashMap(hashing.hash_strings(list(pairs)), composed, missing=0)

    def composites(points: Tensor) -> Tensor:
        """What each character makes with the next, or 0."""
        values, (first, second) = hashing.character_values(points), hashing.MULTIPLIERS[:2]
        listed = table[values * first + after(values) * second]
        final = after(points) - _NO_FINAL
        is_open = _between(points, _SYLLABLES) & (points % _FINALS == _SYLLABLES.start % _FINALS)
        return where(is_open & _between(final, range(1, _FINALS)), points + final, listed)

    def join(points: Tensor, found: Tensor) -> State:
        joins = (found != 0) & (before(found) == 0)
        kept = (~before(joins)).astype(np.int32)
        joined = join_runs(where(joins, found, points), places, kept, len(points))
        return joined, composites(joined)

    return repeat_while(lambda _, found: (found != 0).any(), join, points, composites(points))[0]


@cache
def _compositions() -> dict[str, str]:
    """Each pair of folded characters that NFC makes one, but for Hangul's final consonants."""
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
