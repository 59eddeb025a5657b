"""Finds the words that a misspelling may stand for. `text.typos` prices the edits."""

from collections.abc import Iterator

import numpy as np

from bitlex.arrays import Array
from bitlex.text.language import Language
from bitlex.text.oov import RANK_OFFSET, Line
from bitlex.text.typos import PER_EDIT, edit_distances

_LENGTHS = range(3, 25)  # of a misspelling, in bytes
_LONGER = 2  # bytes by which the word may be longer or shorter
# It rises with the misspelling's length. Tuned with the edits' costs; 2% of random strings pass.
_MAX_DISTANCE = Line(slope=1.0, intercept=7.0)


def candidates(language: Language, typed: str) -> Iterator[str]:
    """Yields words for a folded misspelling, likeliest first.

    Those one edit away are the guesser's. The others have its first letter, and are scanned for.
    """
    encoded = typed.encode(errors="replace")
    typed, size = encoded.decode(), len(encoded)  # without lone surrogates
    if size not in _LENGTHS or typed.isdigit():
        return
    by_layer = zip(*_keys_like(language, typed[0], size), strict=True)
    rows, keys, lengths = (np.concatenate(arrays, axis=-1) for arrays in by_layer)
    distances = edit_distances(encoded, keys)[lengths, np.arange(len(rows))]
    close = distances <= _MAX_DISTANCE.slope * size + _MAX_DISTANCE.intercept
    costs = distances[close] + np.log(language.ranks[rows[close]] + RANK_OFFSET)
    found = [*zip(costs.tolist(), rows[close].tolist(), strict=True)]
    found += [(cost + PER_EDIT, row) for cost, _, (row,) in language.guesser.spellings(typed)]
    for row in dict.fromkeys(row for _, row in sorted(found)):
        yield language.vocabulary.words[row]


def _keys_like(language: Language, initial: str, size: int) -> Iterator[tuple[Array, Array, Array]]:
    """Yields each layer's rows of about this size, their keys as [place, row], and their sizes."""
    rows, first = language.vocabulary.starting_with(initial).astype(np.int64), 0
    for layer in language.layers:
        keys, own = layer.spellings.keys, rows[(rows >= first) & (rows < first + layer.count)]
        starts, ends = (keys.offsets[own - first + side].astype(np.int64) for side in (0, 1))
        kept = abs(ends - starts - size) <= _LONGER
        places = starts[kept] + np.arange(size + _LONGER)[:, None]
        yield own[kept], keys.data.take(places, mode="clip"), (ends - starts)[kept]
        first += layer.count
