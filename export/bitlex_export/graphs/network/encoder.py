"""From word codes to a text's vector, as `bitlex.network` does it, and from that to a code."""

import numpy as np

from bitlex.codec import BYTE_SIGNS, dither
from bitlex.network import Encoder
from bitlex_export.graphs.builder.tensor import ANY, Tensor, concatenate, constant, sqrt, zeros
from bitlex_export.graphs.network import context

_TINY = 1e-12  # under the root, so that a vector of zeros stays zeros


def vector(encoder: Encoder, codes: Tensor, weights: Tensor) -> Tensor:
    """Returns float32[1, bits], as `Encoder.vectors` does, from int32[n, bytes] and int32[n]."""
    if not encoder.context:
        return weighted_sum(codes, weights)
    in_context = context.vector(encoder.context, codes, weights)
    return in_context + weighted_sum(codes, weights) if encoder.add_sum else in_context


def weighted_sum(codes: Tensor, weights: Tensor) -> Tensor:
    """Returns float32[1, bits]: the sum of [n, bytes] read as ±1, times [n]."""
    signs = constant(BYTE_SIGNS)[codes.astype(np.int32)].reshape(-1, 8 * codes.shape[1])
    return sum_rows(signs * weights.astype(np.float32).reshape(-1, 1))


def sum_rows(rows: Tensor) -> Tensor:
    """Returns float32[1, width]. Runtimes disagree on a sum of no rows, so there is always one."""
    if rows.shape[0] == ANY:
        rows = concatenate([zeros(1, rows.shape[1], dtype=np.float32), rows])
    return rows.sum()


def unit(vector: Tensor) -> Tensor:
    """Returns float32[1, bits] at length one."""
    return vector / sqrt((vector * vector).sum(axis=1) + _TINY)


def binarize(vector: Tensor) -> Tensor:
    """Returns int32[1, bytes]: `codec.binarize` of float32[1, bits] that holds whole numbers."""
    bits = vector.shape[1]
    total = abs(vector).astype(np.int32).sum(axis=1)
    is_set = vector.astype(np.int32) > total // bits * dither(bits) // 128  # all clear for zeros
    by_byte = is_set.astype(np.int32).reshape(-1, 8) * (128 >> np.arange(8))
    return by_byte.sum(axis=1).reshape(1, -1)


def blend(codes: Tensor, weights: Tensor) -> Tensor:
    """Returns int32[1, bytes]: one code for several. A lone code stays as it is."""
    return binarize(weighted_sum(codes, weights))
