"""Pairs of words, laid out for the training loop to draw from and to test against."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bitlex.arrays import Array
from bitlex_train.jit import compiled


class Partners(NamedTuple):
    """Word w's partners are `rows[starts[w]:starts[w + 1]]`, in ascending order."""

    starts: Array  # int64[words + 1]
    rows: Array  # int32
    # A Bloom filter for each word, so that nearly every "no" costs one read.
    filter_starts: Array  # int64[words + 1]
    filters: Array  # uint64

    @classmethod
    def of(cls, pairs: sparse.csr_array) -> "Partners":
        pairs = pairs.sorted_indices()
        starts, rows = pairs.indptr.astype(np.int64), pairs.indices.astype(np.int32)
        filter_starts = np.concatenate([[0], np.cumsum(np.diff(starts) // 4 + 1)])
        partners = cls(starts, rows, filter_starts, np.zeros(filter_starts[-1], np.uint64))
        _fill_filters(partners)
        return partners


@compiled
def _probe(first: int, last: int, other: int) -> tuple[int, np.uint64]:
    """Which of a word's filter cells stands for `other`, and which two bits of it."""
    hashed = np.uint64(other + 1) * np.uint64(0x9E3779B97F4A7C15)
    cell = first + (np.int64(hashed >> np.uint64(40)) * (last - first) >> 24)
    one, six_bits = np.uint64(1), np.uint64(63)
    a, b = hashed >> np.uint64(34) & six_bits, hashed >> np.uint64(28) & six_bits
    return cell, one << a | one << b


@compiled
def _fill_filters(partners: Partners) -> None:
    starts, rows, filter_starts, filters = partners
    for word in range(len(starts) - 1):
        for other in rows[starts[word] : starts[word + 1]]:
            cell, bits = _probe(filter_starts[word], filter_starts[word + 1], other)
            filters[cell] |= bits


@compiled
def are_partners(partners: Partners, word: int, other: int) -> bool:
    cell, bits = _probe(partners.filter_starts[word], partners.filter_starts[word + 1], other)
    low, high = partners.starts[word], partners.starts[word + 1]
    if partners.filters[cell] & bits != bits:
        return False
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if partners.rows[middle] <= other else (low, middle)
    return partners.rows[low] == other
