"""Which passages hold each term."""

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.index.columns import distinct, runs

_RECENT = 1 << 14  # postings, past which the short list joins the long one
_NONE: Array = np.empty(0, np.int64)


class Postings:
    """Sorted numbers `term << 32 | passage`, in a long list and a short one for additions."""

    def __init__(self) -> None:
        self._settled = self._recent = _NONE

    def add(self, postings: Array) -> None:
        self._recent = _merged(self._recent, postings)
        if len(self._recent) > _RECENT:
            self._settled, self._recent = _merged(self._settled, self._recent), _NONE

    def find(self, terms: Ints) -> tuple[Ints, Ints]:
        """Each passage, dead or alive, that holds one of the terms, and which of them it holds."""
        keys = terms.astype(np.int64) << 32
        passages, which = [_NONE], [_NONE]
        for postings in (self._settled, self._recent):
            if len(postings):
                starts, ends = postings.searchsorted(keys), postings.searchsorted(keys + (1 << 32))
                passages.append(postings[runs(starts, ends)[0]] & 0xFFFFFFFF)
                which.append(np.arange(len(terms)).repeat(ends - starts))
        return np.concatenate(passages), np.concatenate(which)


def postings_of(passages: Ints, terms: Ints, bounds: Ints) -> Array:
    """For passages of which number i holds `terms[bounds[i]:bounds[i + 1]]`."""
    return distinct(terms.astype(np.int64) << 32 | passages.repeat(np.diff(bounds)))


def _merged(a: Array, b: Array) -> Array:
    return np.sort(np.concatenate([a, b]), kind="stable")  # linear on two sorted runs
