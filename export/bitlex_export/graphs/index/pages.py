"""The forward index: each page's passages, and each passage's terms."""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Ints
from bitlex.index.passages import PAGE
from bitlex.index.store import Store
from bitlex.kernel import runs
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import run_places
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    concatenate,
    constant,
    minimum,
    top_k,
    where,
    zeros,
)

_WHOLE, _SHORTEST = 98, 24  # percent of the passages fit one row, and all of so few terms
# For each hit, it reads the rows of so many long pages, or so many terms if that is more. These
# trade time against the hits that scoring every page would give.
_PAGES, _CELLS = 1.25, 140
_TAUGHT = 0.65  # of those, where a teacher's codes have chosen the pages


class Candidates(NamedTuple):
    """It holds some pages' rows, in order, for as long as there is room."""

    term_ids: Tensor  # int32[length, rows], padded with the missing term
    most_terms: int  # the distinct ones among those seldom pass it
    norms: Tensor  # float32[rows]
    passages: Tensor  # int32[rows]
    rows: Tensor  # int32[pages, any]: each page's, padded with the number of rows
    lengths: Tensor  # int32[pages]: terms
    has_words: Tensor  # bool[pages]: some of its terms were read

    def by_page(self, values: Tensor) -> Tensor:
        """Groups [rows, ...] as [pages, any, ...], padded with zeros."""
        return concatenate([values, zeros(1, *values.shape[1:], dtype=values.dtype)])[self.rows]

    def best_passages(self, scores: Tensor) -> Tensor:
        """Returns int32[pages]: the first passage of each with its highest of float32[rows]."""
        count, most = self.rows.shape
        best = top_k(self.by_page(scores), 1).reshape(-1) + most * np.arange(count)
        return self.by_page(self.passages).reshape(-1)[best]


def grouped(counts: Tensor, most: int, size: int) -> Tensor:
    """Returns int32[n, most]: the places of n runs laid end to end, cut and padded with `size`."""
    places = minimum((counts.cumsum() - counts).reshape(-1, 1) + np.arange(most), size)
    return where(counts.reshape(-1, 1) > np.arange(most), places, size)


class Pages:
    """It lays passages out as rows of one length. The longest take several, and count as such."""

    def __init__(self, store: Store, numbers: Ints, k: int) -> None:
        bounds = store.passages.values
        sizes = np.diff(bounds)
        self._length = length = max(int(np.percentile(sizes[sizes > 0], _WHOLE)), _SHORTEST)
        counts = np.maximum(-(-sizes // length), 1)
        firsts, passages = runs.bounds_of(counts), np.arange(len(sizes)).repeat(counts)
        starts = bounds[passages] + length * (np.arange(len(passages)) - firsts[passages])
        shares = np.diff(starts, append=bounds[-1]) / np.maximum(sizes, 1)[passages]
        # One more row, of no terms, is the padding.
        self._passages, self._starts = np.append(passages, 0), np.append(starts, [bounds[-1]] * 2)
        self._norms = np.append(store.norms.values[passages] * np.sqrt(shares), 0)
        self._term_ids = np.append(numbers[store.term_ids.values], len(numbers))
        self._pages = firsts[store.pages.values]

        rows = np.diff(self._pages)
        long_page = (rows * rows).sum() / rows.sum()  # that of a row drawn at random
        each = max(_PAGES * long_page, _CELLS / length, 2) * (_TAUGHT if store.dense else 1)
        self._rows = min(int(k * each) + PAGE, len(passages))
        self._longest, self.count = int(rows.max()), min(self._rows, 4 * k, len(store.notes) - 1)
        absent = (1 - store.frequencies / len(store)) ** (self._rows / rows.mean())
        self._most_terms = min(int((1 - absent).sum()) + 2 * length, len(numbers)) + 1

    def read(self, pages: Tensor) -> Candidates:
        first, end = gather(self._pages, pages), gather(self._pages, pages + 1)
        counts, lengths = end - first, gather(self._starts, end) - gather(self._starts, first)
        rows, _ = run_places(first, counts, self._rows, len(self._passages) - 1)
        places = gather(self._starts, rows) + np.arange(self._length)[:, None]
        places = where(places < gather(self._starts, rows + 1), places, len(self._term_ids) - 1)
        return Candidates(
            gather(self._term_ids, places),
            self._most_terms,
            constant(self._norms, np.float32)[rows],
            gather(self._passages, rows),
            grouped(counts, self._longest, self._rows),
            lengths,
            (counts.cumsum() - counts < self._rows) & (lengths > 0),
        )
