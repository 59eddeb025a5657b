"""The inverted index, in two segments: a large one, and a small one for the newest pages."""

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.kernel import inverted
from bitlex.sharing import lazy


class Segment:
    """It covers the pages from `first` to `end`, dead or alive, and the terms of its time.

    The first search lists the pages of its own terms alone, which is several times as quick as
    listing all. An index is often searched just once, by a command or between two changes.
    """

    def __init__(self, term_ids: Ints, bounds: Ints, terms: int, first: int = 0) -> None:
        """`bounds` are those of the pages in `term_ids`."""
        self.first, self.end = first, first + len(bounds) - 1
        self._pages = (term_ids, bounds[:-1], bounds[1:])
        self._terms, self._searched = terms, False

    @lazy
    def frequencies(self) -> Ints:
        """int64[terms]: each term's document frequency."""
        return inverted.frequencies(*self._pages, self._terms)

    def best(self, gains: dict[int, float], factors: Floats, count: int) -> list[int]:
        """Returns the pages with the greatest sum of their terms' gains, times their factor."""
        gains = {term: gain for term, gain in gains.items() if term < self._terms}
        postings = self._all_postings if self._searched else self._postings_of(list(gains))
        self._searched = True
        pages, scores = inverted.accumulate(*postings, gains, factors[self.first :])
        if len(pages) > count:
            # Positive floats order as their bits do. Ties go to the earlier page, on every CPU.
            keys = (scores.view(np.int32).astype(np.int64) << 32) - pages
            pages = pages[keys.argpartition(-count)[-count:]]
        return [self.first + page for page in pages.tolist()]

    @lazy
    def _all_postings(self) -> tuple[Ints, Ints]:
        return inverted.invert(*self._pages, self.frequencies)

    def _postings_of(self, terms: list[int]) -> tuple[Ints, Ints]:
        counts = np.zeros_like(self.frequencies)
        counts[terms] = self.frequencies[terms]
        return inverted.invert(*self._pages, counts)
