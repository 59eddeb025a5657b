"""Controlled negative sampling: finds the negatives that are a word's partners."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bitlex.arrays import Array
from bitlex_train.dict2vec.simd import prefetch
from bitlex_train.numerics.jit import compiled

_PARTNERS_PER_CELL = 4  # 16 bits each, of which three are set


class Partners(NamedTuple):
    """A Bloom filter for each word: word w's is `cells[starts[w]:starts[w + 1]]`.

    It never misses a pair. It takes about one other word in a hundred for a partner, which only
    costs that negative sample.
    """

    starts: Array  # int64[words + 1]
    cells: Array  # uint64

    @classmethod
    def of(cls, pairs: sparse.csr_array) -> "Partners":
        starts = np.concatenate([[0], np.cumsum(np.diff(pairs.indptr) // _PARTNERS_PER_CELL + 1)])
        partners = cls(starts, np.zeros(starts[-1], np.uint64))
        _fill(*partners, pairs.indptr, pairs.indices)
        return partners


@compiled
def partner_mask(
    partners: Partners, words: Array, windows: Array, rows: Array, window: int
) -> Array:
    """Returns bool[n, 2 * window, targets]: which negatives are each context word's partners.

    The first column of `rows` is the token itself, and is never masked.
    """
    starts, cells = partners
    found = np.zeros((len(words), 2 * window, rows.shape[1]), np.bool_)
    positions, bits = np.empty(rows.shape[1], np.int64), np.empty(rows.shape[1], np.uint64)
    for t in range(len(words)):
        if t + window + 2 < len(words):  # a small filter is one cache line
            prefetch(cells.ctypes.data + 8 * starts[words[t + window + 2]])
        for j in range(1, rows.shape[1]):
            positions[j], bits[j] = _probe(rows[t, j])
        for i in range(windows[t, 1] - windows[t, 0] - 1):
            word = words[windows[t, 0] + i + (windows[t, 0] + i >= t)]
            start, end = starts[word], starts[word + 1]
            for j in range(1, rows.shape[1]):
                found[t, i, j] = cells[_cell(start, end, positions[j])] & bits[j] == bits[j]
    return found


@compiled
def _probe(word: int) -> tuple[int, np.uint64]:
    """Hash a word to a position in any filter, out of 2²⁴, and three bits of the cell there."""
    hashed = np.uint64(word + 1) * np.uint64(0x9E3779B97F4A7C15)  # SplitMix64's multipliers
    hashed = (hashed ^ hashed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = np.uint64(0)
    for shift in (22, 28, 34):
        bits |= np.uint64(1) << (hashed >> np.uint64(shift) & np.uint64(63))
    return int(np.int64(hashed >> np.uint64(40))), bits


@compiled
def _cell(start: int, end: int, position: int) -> int:
    return start + (position * (end - start) >> 24)


@compiled
def _fill(starts: Array, cells: Array, bounds: Array, others: Array) -> None:
    for word in range(len(starts) - 1):
        for other in others[bounds[word] : bounds[word + 1]]:
            position, bits = _probe(other)
            cells[_cell(starts[word], starts[word + 1], position)] |= bits
