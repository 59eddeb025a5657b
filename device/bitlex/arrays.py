"""Names for the array types in signatures, and a lighter `np.unique`."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Codes: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]  # bits, as numpy.packbits packs them
Floats: TypeAlias = np.ndarray[Any, np.dtype[np.floating[Any]]]
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.integer[Any]]]


def distinct(values: Ints) -> Ints:
    """Returns what `np.unique` does. Without counts, that imports numpy.ma, which takes 1.3 MB."""
    return np.unique(values, return_counts=True)[0]
