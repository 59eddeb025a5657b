"""Runs of consecutive places in an array."""

import numpy as np

from bitlex.arrays import Ints


def places(starts: Ints, ends: Ints) -> Ints:
    """`range(start, end)` for each run, end to end."""
    sizes = (ends - starts).astype(np.intp, copy=False)  # `repeat` takes no wider type
    return np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)
