"""Has glibc give back the megabytes that numpy frees. Android's allocator does so unasked."""

import ctypes
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def use_one_heap() -> None:
    """`trim` cannot shrink a second thread's own heap, so this comes before any thread starts."""
    _glibc("mallopt", _M_ARENA_MAX, 1)


def trim() -> None:
    _glibc("malloc_trim", 0)


def _glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # it is another C library
            ctypes.CDLL(None)[function](*arguments)
