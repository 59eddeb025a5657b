"""The Hamming kernels: which one runs, the calls into C, and their numpy twin."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np

from bitlex.arrays import Codes, Ints
from bitlex.errors import BitlexError, quoted
from bitlex.kernel import library

WIDEST = 1 << 20  # bytes in a code

_forced: str | None = None


class Rows:
    """Contiguous uint8[n, bytes] with their address, which is slow to ask numpy for."""

    def __init__(self, codes: Codes) -> None:
        self.codes = codes
        self.address = codes.ctypes.data

    def __reduce__(self) -> tuple[type["Rows"], tuple[Codes]]:
        return Rows, (self.codes,)  # a copy has another address


def available() -> list[str]:
    """The kernels that this CPU and this build can run, fastest first."""
    return ["plain", "numpy"] if _native() else ["numpy"]


def active() -> str:
    """The kernel that searches use: the fastest, unless `forced` or BITLEX_KERNEL names another."""
    return _forced or _default()


@contextmanager
def forced(name: str) -> Iterator[None]:
    """Use one kernel in every thread until the block ends. For tests and benchmarks."""
    global _forced
    before, _forced = _forced, _checked(name, "the kernel")
    try:
        yield
    finally:
        _forced = before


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


@cache
def _native() -> ctypes.CDLL | None:
    native = library()
    if native:
        p, n = ctypes.c_void_p, ctypes.c_size_t
        native.hamming_distances.argtypes = [p, n, n, p, p]
    return native


def distances(rows: Rows, code: Codes) -> Ints:
    native = _native()
    if active() == "numpy" or not native:
        return np.unpackbits(rows.codes ^ code, axis=1).sum(axis=1, dtype=np.int32)
    found = np.empty(len(rows.codes), np.int32)
    native.hamming_distances(rows.address, *rows.codes.shape, code.tobytes(), found.ctypes.data)
    return found


def search(rows: Rows, queries: Codes, k: int) -> tuple[Ints, Ints]:
    found, ids = np.empty((len(queries), k), np.int32), np.empty((len(queries), k), np.int64)
    for row, query in enumerate(queries if k else ()):
        every = distances(rows, query)
        near = np.flatnonzero(every <= np.partition(every, k - 1)[k - 1])
        ids[row] = near[np.argsort(every[near], kind="stable")[:k]]
        found[row] = every[ids[row]]
    return found, ids
