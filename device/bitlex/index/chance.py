"""The null distribution of a table's cosines: how alike its unrelated words are."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from bitlex.kernel import hamming
from bitlex.stack import Stack

_SAMPLE, _COMMONEST = 96, 20_000  # words
# As a z-score: a line near the expected best of n draws, for n up to a million.
_BEST_OF_ONE, _BEST_GROWTH = 2.3, 0.3


class Chance(NamedTuple):
    mean: float
    std: float

    def at(self, z_score: float) -> float:
        return self.mean + self.std * z_score

    def best_of(self, tries: int) -> float:
        """Returns a cosine that the best of so many unrelated pairs seldom reaches."""
        return self.at(_BEST_OF_ONE + _BEST_GROWTH * math.log(tries))


_measured: "WeakKeyDictionary[Stack, Chance]" = WeakKeyDictionary()


def of(stack: Stack) -> Chance:
    return _measured.get(stack) or _measured.setdefault(stack, _measure(stack))


def _measure(stack: Stack) -> Chance:
    rows = np.linspace(0, min(stack.language.count, _COMMONEST) - 1, _SAMPLE).astype(np.int64)
    sample = stack.language.codes[rows]
    distances, _ = hamming.search(hamming.Rows(sample), sample, _SAMPLE)
    cosines = np.sort(1 - 2 * distances[:, 1:] / stack.bits, axis=None)  # the nearest is itself
    # A tiny table may be all of one subject, and says little about chance. So both figures stay
    # near those of random bits.
    random = stack.bits**-0.5
    mean = np.clip(cosines[len(cosines) // 2], -random, 4 * random)
    return Chance(float(mean), float(np.clip(cosines.std(), random, 1.5 * random)))
