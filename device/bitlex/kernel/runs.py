"""Ragged arrays: run i of an array lies between `bounds[i]` and `bounds[i + 1]`."""

import numpy as np

from bitlex.arrays import Array, Ints


def places(starts: Ints, ends: Ints) -> Ints:
    """Returns `range(start, end)` for each run, end to end."""
    sizes = (ends - starts).astype(np.intp, copy=False)  # `repeat` takes no wider type
    return np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)


def bounds_of(sizes: Array) -> Ints:
    """Returns int64[n + 1]: the bounds of runs of these sizes, laid end to end."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def select(bounds: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Returns the places of some runs, end to end, and each run's bounds in those."""
    starts, ends = bounds[rows], bounds[rows + 1]
    return places(starts, ends), bounds_of(ends - starts)
