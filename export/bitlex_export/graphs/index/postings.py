"""The inverted index. A posting is a page, and roughly how often the term occurs on it."""

import numpy as np

from bitlex.arrays import Ints
from bitlex.index import ranking
from bitlex.kernel import runs
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import run_places
from bitlex_export.graphs.builder.tensor import Tensor, bincount, concatenate

_COUNTS = np.array([1, 2, 3, 6])  # a count is rounded down to one of these


class Postings:
    def __init__(self, ranker: ranking.Ranker, numbers: Ints) -> None:
        store, lengths = ranker.store, np.diff(ranker.store.page_bounds)
        pairs = numbers[store.term_ids.values] * len(store) + np.arange(len(store)).repeat(lengths)
        pairs, counts = np.unique(pairs, return_counts=True)
        levels = _COUNTS.searchsorted(counts, "right") - 1
        self._postings = levels * len(store) + pairs % len(store)
        self._offsets = runs.bounds_of(np.append(np.sort(store.frequencies), 0))
        # What a word adds to a page's score, over its boost: [counts, pages].
        saturated = _COUNTS[:, None] / (_COUNTS[:, None] + ranker.length_norm(lengths))
        self._factors = ranking.RECALL + ranking.BM25 * saturated

    def frequencies(self, terms: Tensor) -> Tensor:
        return gather(self._offsets, terms + 1) - gather(self._offsets, terms)

    def accumulate(self, terms: Tensor, gains: Tensor, budget: int) -> tuple[Tensor, Tensor]:
        """Returns float32[pages]: BM25 and recall, with these gains. Then bool[n]: who was read.

        It reads the terms in turn, for as long as all of their postings fit the budget.
        """
        sizes = self.frequencies(terms)
        fits = sizes.cumsum() <= budget
        starts, last = gather(self._offsets, terms), len(self._postings) - 1
        places, owners = run_places(starts, sizes * fits.astype(np.int32), budget, last)
        weights = concatenate([gains, 0])[owners]
        sums = bincount(gather(self._postings, places), self._factors.size, weights)
        return (sums.reshape(*self._factors.shape) * self._factors).sum().reshape(-1), fits
