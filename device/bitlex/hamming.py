"""Exact nearest-neighbour search among binary codes."""

import numpy as np

from bitlex.arguments import as_count
from bitlex.arrays import Codes, Ints
from bitlex.errors import BitlexError
from bitlex.kernel import hamming as kernel


class HammingIndex:
    """Exact search among `codes`, any uint8[n, bytes]. Contiguous codes are not copied.

    A search changes nothing in the index, so threads can share one.

    Raises:
        BitlexError: The codes are of another type or shape.
    """

    def __init__(self, codes: Codes) -> None:
        self._rows = kernel.Rows(_table(codes))

    def __len__(self) -> int:
        return len(self._rows.codes)

    def __repr__(self) -> str:
        return (
            f"<bitlex.HammingIndex of {len(self):,} codes of {8 * self._rows.codes.shape[1]} bits>"
        )

    def search(self, queries: Codes, k: int = 10) -> tuple[Ints, Ints]:
        """Find the `k` nearest codes to each of `queries`: uint8[q, bytes], or one code.

        Returns:
            int32 distances and int64 ids, each [q, min(k, len(self))]. The nearest comes first,
            and of equals the lower id.

        Raises:
            BitlexError: The queries are not uint8 of the codes' width, or `k` is negative.
        """
        count, width = self._rows.codes.shape
        queries = _bytes(queries, "queries")
        if queries.ndim not in (1, 2) or queries.shape[-1] != width:
            raise BitlexError(
                f"expected queries of shape ({width},) or (n, {width}) for codes of "
                f"{8 * width} bits, found shape {queries.shape}"
            )
        return kernel.search(self._rows, queries.reshape(-1, width), min(as_count("k", k), count))


def distances(codes: Codes, code: Codes) -> Ints:
    """Returns the distance from one code to each row of `codes`, as int32[n]."""
    codes, code = _table(codes), _bytes(code, "the code")
    if code.shape != codes.shape[1:]:
        raise BitlexError(f"expected a code of shape {codes.shape[1:]}, found shape {code.shape}")
    return kernel.distances(kernel.Rows(codes), code)


def _table(codes: Codes) -> Codes:
    codes = _bytes(codes, "codes")
    if codes.ndim != 2 or not 0 < codes.shape[1] <= kernel.WIDEST:
        raise BitlexError(
            f"expected codes of shape (n, bytes) with 1 to {kernel.WIDEST:,} bytes each, "
            f"found shape {codes.shape}"
        )
    return np.ascontiguousarray(codes)


def _bytes(array: object, name: str) -> Codes:
    # Casting would read floats or unpacked bits as bytes, and answer wrongly without a word.
    if isinstance(array, np.ndarray) and array.dtype == np.uint8:
        return np.asarray(array)
    found = f"an array of {array.dtype}" if isinstance(array, np.ndarray) else type(array).__name__
    raise BitlexError(
        f"expected {name} as a numpy array of uint8, found {found}; "
        "numpy.packbits(bits, axis=-1) packs bits into bytes"
    )
