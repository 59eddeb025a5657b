"""The Hamming kernels: which one runs, the calls into C, and their numpy twin.

Callers pass checked arguments; `bitlex.hamming` is the module that checks them.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.errors import BitlexError, quoted
from bitlex.kernel.binding import library, pointer

WIDEST = 1 << 20  # bytes in a code: a distance and an id share 64 bits in the heap
OVERREAD = bytes(64)  # follows the queries, so that a kernel can load a whole vector of one


class Rows:
    """Contiguous uint8[n, bytes] with their address, which is slow to ask numpy for."""

    def __init__(self, codes: Codes) -> None:
        self.codes = codes
        self.address = codes.ctypes.data

    def __reduce__(self) -> tuple[type["Rows"], tuple[Codes]]:
        return Rows, (self.codes,)  # a copy has another address


class _Compiled(NamedTuple):
    native: Any
    kernel: int  # the address of its table of functions


_forced: str | None = None


def available() -> list[str]:
    """Returns the kernels that this CPU and this build can run, fastest first."""
    return [*_compiled(), "numpy"]


def active() -> str:
    """Returns the kernel in use: the fastest, unless `forced` or BITLEX_KERNEL names another."""
    return _forced or _default()


def has_avx2() -> bool:
    """Tells whether the other kernels may use AVX2, as the active Hamming kernel does."""
    return active() in ("avx2", "avx512")


@contextmanager
def forced(name: str) -> Iterator[None]:
    """Use one kernel in every thread until the block ends. For tests and benchmarks."""
    global _forced
    before, _forced = _forced, _checked(name, "the kernel")
    try:
        yield
    finally:
        _forced = before


def distances(rows: Rows, code: Codes) -> Ints:
    """Returns the distance from a code to each row, as int32[n]."""
    compiled = _compiled().get(active())
    if not compiled:
        return _numpy_distances(rows.codes, code)
    count, width = rows.codes.shape
    found = np.empty(count, np.int32)
    if count:
        compiled.native.hamming_distances(
            compiled.kernel, rows.address, count, width, code.tobytes() + OVERREAD, pointer(found)
        )
    return found


def search(rows: Rows, queries: Codes, k: int) -> tuple[Ints, Ints]:
    """Returns the distances and ids of the k <= n nearest rows to each of uint8[q, bytes]."""
    count, width = rows.codes.shape
    batch = len(queries)
    found, ids = np.empty((batch, k), np.int32), np.empty((batch, k), np.int64)
    compiled = _compiled().get(active())
    if not compiled:
        for row, query in enumerate(queries if k else ()):
            found[row], ids[row] = _numpy_nearest(rows.codes, query, k)
    elif batch and k:
        native, kernel = compiled
        if k > 32 + count // 256:  # where sorting every distance overtakes a heap
            run, size = native.hamming_sort, 8 * (8 * width + 1) + 4 * count
        else:
            run = native.hamming_search
            size = native.hamming_scratch(kernel, width, batch) if batch > 1 else 0
        scratch = pointer(np.empty(size // 8 + 1, np.uint64)) if size else None
        padded = queries.tobytes() + OVERREAD
        results = (pointer(found), pointer(ids))
        run(kernel, rows.address, count, width, padded, batch, k, *results, scratch)
    return found, ids


@cache
def _compiled() -> dict[str, _Compiled]:
    native = library()
    if native is None:
        return {}
    kernels = np.zeros(3, np.uintp)
    addresses = kernels[: native.hamming_kernels(pointer(kernels))].tolist()
    return {native.hamming_kernel_name(at).decode(): _Compiled(native, at) for at in addresses}


@cache
def _default() -> str:
    return _checked(os.environ.get("BITLEX_KERNEL") or available()[0], "BITLEX_KERNEL")


def _checked(name: str, source: str) -> str:
    if name not in available():
        raise BitlexError(
            f"expected {source} to be one that runs here ({', '.join(available())}), "
            f"found {quoted(name)}"
        )
    return name


def _numpy_nearest(codes: Codes, query: Codes, k: int) -> tuple[Ints, Ints]:
    every = _numpy_distances(codes, query)
    furthest = np.searchsorted(np.bincount(every).cumsum(), k)
    near = np.flatnonzero(every <= furthest)
    # numpy sorts 8-bit and 16-bit numbers in linear time.
    order = every[near].astype(np.min_scalar_type(furthest)).argsort(kind="stable")
    ids = near[order[:k]]
    return every[ids], ids


def _numpy_distances(codes: Codes, code: Codes) -> Ints:
    count, width = codes.shape
    block = max(1, min(count, (1 << 17) // width))  # rows whose temporaries stay in the cache
    # numpy is slow along short rows, so the code is repeated and the sum goes column by column.
    repeated = np.tile(code, (block, 1))
    differing = np.zeros((block, -(-width // 8) * 8), np.uint8)  # padded to whole words
    found = np.empty(count, np.int32)
    for start in range(0, count, block):
        rows = codes[start : start + block]
        size = len(rows)
        np.bitwise_xor(rows, repeated[:size], out=differing[:size, :width])
        ones = _word_ones(differing[:size].view(np.uint64))
        ones.T.astype(np.int32, order="C").sum(axis=0, out=found[start : start + size])
    return found


def _word_ones(words: Array) -> Array:
    if hasattr(np, "bitwise_count"):  # numpy 2
        return np.bitwise_count(words)
    words = words - (words >> 1 & 0x5555555555555555)
    words = (words & 0x3333333333333333) + (words >> 2 & 0x3333333333333333)
    return (words + (words >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56
