"""How alike two words of a table are when they have nothing to do with each other."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bitlex.kernel import hamming
from bitlex.stack import Stack

_SAMPLE, _COMMONEST = 96, 20_000  # words
# In spreads above the mean: a line near the expected best of n draws, for n up to a million.
_BEST_OF_ONE, _BEST_GROWTH = 2.3, 0.3


class Chance(NamedTuple):
    """Of the cosine."""

    mean: float
    spread: float

    def above(self, spreads: float) -> float:
        return self.mean + self.spread * spreads

    def beaten_by(self, tries: int) -> float:
        """A cosine that the best of so many unrelated pairs seldom reaches."""
        return self.above(_BEST_OF_ONE + _BEST_GROWTH * math.log(tries))


_measured: "WeakKeyDictionary[Stack, Chance]" = WeakKeyDictionary()


def of(stack: Stack) -> Chance:
    if stack not in _measured:
        _measured[stack] = _measure(stack)
    return _measured[stack]


def _measure(stack: Stack) -> Chance:
    rows = np.linspace(0, min(stack.language.count, _COMMONEST) - 1, _SAMPLE).astype(np.int64)
    sample = stack.language.codes[rows]
    apart, _ = hamming.search(hamming.Rows(sample), sample, _SAMPLE)
    cosines = np.sort(1 - 2 * apart[:, 1:] / stack.bits, axis=None)  # the nearest is itself
    # A tiny table may be all of one subject, and says little about chance. So both figures stay
    # near those of random bits.
    random = stack.bits**-0.5
    mean = np.clip(cosines[len(cosines) // 2], -random, 4 * random)
    return Chance(float(mean), float(np.clip(cosines.std(), random, 1.5 * random)))
