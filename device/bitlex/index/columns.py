"""Arrays that grow at the end, and runs of rows taken from them."""

import numpy as np

from bitlex.arrays import Array, Ints


class Column:
    """`values` is a view of a larger array, so that appending seldom copies."""

    def __init__(self, values: Array) -> None:
        self.values = self._room = np.array(values)  # a copy, since a file's arrays are read-only

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, values: Array) -> None:
        old, new = len(self.values), len(self.values) + len(values)
        if new > len(self._room):
            self._room = np.empty((new + old // 2, *self.values.shape[1:]), self.values.dtype)
            self._room[:old] = self.values
        self._room[old:new] = values
        self.values = self._room[:new]


def bounds_of(sizes: Array) -> Ints:
    """int64[n + 1]: where runs of these sizes start and end, when laid end to end."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def runs(starts: Array, ends: Array) -> tuple[Ints, Ints]:
    """Every `range(start, end)`, end to end, and the bounds of each in the result."""
    sizes = ends - starts
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(sizes), bounds


def firsts(ordered: Array) -> Ints:
    """Where each distinct value of a sorted array starts."""
    new = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    return new.nonzero()[0]


def distinct(values: Array) -> Array:
    """What `np.unique` gives, several times as fast."""
    ordered = np.sort(values)
    return ordered[firsts(ordered)]
