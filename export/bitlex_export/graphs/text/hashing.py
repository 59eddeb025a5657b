"""The hash that stands for a string in a graph: Σ value(character) × MULTIPLIERS[its position].

Being a sum, it gives the hash of any edit of a word from the word's own prefix sums. Two strings
agree about once in 2^50 times. No sum overflows: 26 bits of a value, 24 of a multiplier and 12 of
the number of terms make 62, which an int64 holds.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from bitlex.arrays import Array
from bitlex_export.graphs.builder.tensor import Tensor

MAX_LENGTH = 1 << 12  # characters
MULTIPLIERS = np.random.default_rng(0).integers(-(1 << 24), 1 << 24, MAX_LENGTH)

_PRIME = (1 << 26) - 5
_OFFSET = 41_475_557  # the prime over the golden ratio, which spreads neighbours evenly

_Points = TypeVar("_Points", Tensor, Array)


def character_values(points: _Points) -> _Points:
    """Returns a distinct int64 for each code point. Zero stays zero, so padding adds nothing."""
    wide = points.astype(np.int64)
    return wide * (wide + _OFFSET) % _PRIME


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def hash_strings(strings: Sequence[str]) -> Array:
    """Returns int64[n]: the hash that a graph computes for each string."""
    lengths = np.array([len(string) for string in strings], np.int64)
    starts, points = lengths.cumsum() - lengths, code_points("".join(strings))
    positions = np.arange(len(points)) - starts.repeat(lengths)
    terms = character_values(points) * MULTIPLIERS.take(positions, mode="wrap")
    sums = np.concatenate([[0], terms.cumsum()])
    return sums[starts + lengths] - sums[starts]
