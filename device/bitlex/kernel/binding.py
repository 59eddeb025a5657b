"""The one binding of the C library: how it is found, its functions, and how arrays reach them."""

import ctypes
import os
import sys
from functools import cache
from importlib.util import find_spec
from typing import Any

from bitlex.arrays import Array
from bitlex.errors import warn

_AT_HWCAP = 16
_TYPES: dict[str, Any] = {
    "i": ctypes.c_int32,
    "n": ctypes.c_ssize_t,
    "q": ctypes.c_int64,
    "p": ctypes.c_void_p,  # takes bytes, a `Struct`, a `pointer`, an address or None
    "s": ctypes.c_char_p,
    "": None,
}
# Each function's arguments, and after the colon its result.
_SIGNATURES = {
    "bitlex_multiply": "ppqqqpi:",
    "bitlex_classify": "ppppni:i",
    "bitlex_fill_filter": "p:",
    "bitlex_filtered_row": "ppi:i",
    "bitlex_near": "ppippp:i",
    "hamming_kernels": "p:n",
    "hamming_kernel_name": "p:s",
    "hamming_scratch": "pnn:n",
    "hamming_distances": "ppnnpp:",
    "hamming_search": "ppnnpnnppp:",
    "hamming_sort": "ppnnpnnppp:",
    "bitlex_tally": "pppippp:",
    "bitlex_accumulate": "ppppqpppp:q",
    "bitlex_containing": "ppqpqpi:q",
    "bitlex_totals": "ppqppp:",
    "bitlex_score": "ppppippqpqppi:",
    "bitlex_project": "pppipi:",
    "bitlex_scan": "pppqppi:",
    "bitlex_read": "pppipi:i",
    "bitlex_features": "pppppnip:",
    "bitlex_clauses": "ppppnip:i",
    "bitlex_tag": "ppnpiiipp:i",
    "bitlex_split": "ppip:i",
    "bitlex_row": "ppi:i",
    "bitlex_find": "pppqp:",
    "bitlex_encode_tokens": "ppnipiip:",
    "bitlex_encode_texts": "ppppnp:",
    "bitlex_run_texts": "pppppnp:",
    "dense_kernels": "pn:n",
    "dense_kernel_name": "p:s",
    "bitlex_binarize": "piip:",
}


@cache
def library() -> ctypes.CDLL | None:
    """The compiled kernels, or None where their numpy twins must serve.

    Each call releases the GIL. `BITLEX_KERNEL=numpy` turns the library off.
    """
    if os.environ.get("BITLEX_KERNEL") == "numpy":
        return None
    cause = "it was not compiled at install time"
    # Chaquopy and Briefcase unpack a library only if it is looked up as a module.
    if (spec := find_spec("bitlex.kernel._native")) and spec.origin:
        try:
            return _declared(ctypes.CDLL(spec.origin))
        except OSError as error:
            cause = str(error)
    warn(
        f"using the slower numpy path, because the C kernel did not load ({cause}); "
        "install a C compiler, then reinstall bitlex"
    )
    return None


def hardware_capabilities() -> int:
    """Returns Linux's AT_HWCAP, or 0. On ARM the library cannot ask the CPU, and has no libc."""
    getauxval = sys.platform != "win32" and getattr(ctypes.CDLL(None), "getauxval", None)
    return getauxval(_AT_HWCAP) if getauxval else 0


class Struct:
    """A C struct whose fields are all pointers or `intptr_t`, in the order of its declaration.

    An array or another struct is a pointer, and is kept alive. Arrays must be contiguous.
    """

    def __init__(self, *fields: "Array | Struct | int | None") -> None:
        self._fields = fields
        words = (ctypes.c_void_p * len(fields))(*map(_word, fields))
        self._words, self.address = words, ctypes.addressof(words)
        self._as_parameter_ = ctypes.byref(words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Struct, self._fields  # a copy's arrays have other addresses


def pointer(memory: "Array | bytearray") -> object:
    """Points to writable memory that is not empty. It is quicker than `array.ctypes`."""
    return _byref(_first_byte(memory))  # type: ignore[arg-type, unused-ignore]


_byref, _first_byte = ctypes.byref, ctypes.c_char.from_buffer


def _declared(native: ctypes.CDLL) -> ctypes.CDLL:
    for name, signature in _SIGNATURES.items():
        arguments, result = signature.split(":")
        function = getattr(native, name)
        function.argtypes, function.restype = [*map(_TYPES.get, arguments)], _TYPES[result]
    return native


def _word(field: "Array | Struct | int | None") -> int | None:
    if isinstance(field, Struct):
        return field.address
    return field if field is None or isinstance(field, int) else field.ctypes.data
