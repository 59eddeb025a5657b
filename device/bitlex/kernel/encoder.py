"""The calls into encoder.c, and the numpy twin of its weighted sum."""

import ctypes
from ctypes import Structure, c_int32, c_void_p
from typing import Any

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.kernel.binding import library, pointer
from bitlex.kernel.context import Packed, Window


class Workspace(Structure):
    """`Encoder` in encoder.c. It serves one thread, and C takes it as `address`."""

    _fields_ = (("window", c_void_p), ("width", c_int32), ("add_sum", c_int32))

    def __init__(self, bits: int, context: Packed | None, add_sum: bool) -> None:
        self._window = context and Window(context)
        super().__init__(self._window and ctypes.addressof(self._window), bits // 8, add_sum)
        self.address = c_void_p(ctypes.addressof(self))

    def vectors(self, codes: Codes, weights: Array, bounds: Ints) -> Ints:
        """int32[texts, bits]. Text i is rows `bounds[i]` to `bounds[i + 1]` of the other two."""
        vectors = np.zeros((len(bounds) - 1, 8 * self.width), np.int32)
        if len(weights) and len(vectors):
            native: Any = library()
            tokens = (np.asarray(array, np.uint8).tobytes() for array in (codes, weights))
            texts = (bounds.astype(np.int64).tobytes(), len(vectors), pointer(vectors))
            native.bitlex_encode_texts(self.address, *tokens, *texts)
        return vectors


def weighted_sum_numpy(codes: Codes, weights: Array, bounds: Ints) -> Ints:
    sums = np.zeros((len(bounds) - 1, 8 * codes.shape[1]), np.int32)
    for total, first, last in zip(sums, bounds[:-1], bounds[1:], strict=True):
        for start in range(first, last, 4096):  # a long text is not unpacked all at once
            words = slice(start, min(start + 4096, last))
            signs = 2 * np.unpackbits(codes[words], axis=1).astype(np.int32) - 1
            total += weights[words].astype(np.int32) @ signs
    return sums
