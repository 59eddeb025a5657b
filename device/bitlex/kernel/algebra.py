"""Linear algebra that is quick without BLAS, which a phone's numpy lacks."""

import numpy as np

from bitlex.arrays import Floats
from bitlex.kernel import hamming
from bitlex.kernel.binding import library

_ROWS, _COLUMNS = 4, 8  # a tile, as in algebra.c
_THIN = 3  # below this, laying a matrix out in tiles takes longer than the product
_SMALL = 32  # rows, up to which numpy's own solver is quick enough anywhere


def multiply(a: Floats, b: Floats) -> Floats:
    """Returns `a @ b` for finite matrices, in float64. A triangular `a` takes half the time."""
    if not (native := library()):
        return np.matmul(a, b, dtype=np.float64)
    (rows, depth), columns = a.shape, b.shape[1]
    if min(rows, depth, columns) < _THIN:
        return np.einsum("ij,jk->ik", a, b, dtype=np.float64)
    out = np.empty((rows + -rows % _ROWS, columns + -columns % _COLUMNS))
    left, right = np.zeros((len(out), depth)), np.zeros((depth, out.shape[1]))
    left[:rows], right[:, :columns] = a, b
    strips = right.reshape(depth, out.shape[1] // _COLUMNS, _COLUMNS).swapaxes(0, 1).copy()
    sizes = (len(out), depth, out.shape[1])
    native.bitlex_multiply(
        left.ctypes.data, strips.ctypes.data, *sizes, out.ctypes.data, hamming.has_avx2()
    )
    return out[:rows, :columns]


def inverse_cholesky(matrix: Floats) -> Floats:
    """Returns the inverse W of a positive definite matrix's Cholesky factor.

    So `W.T @ W` is the matrix's inverse. It recurses on a Schur complement, so most work is in
    products.
    """
    if len(matrix) <= _SMALL:
        return np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
    half, factor = len(matrix) // 2, np.zeros(matrix.shape)
    top = factor[:half, :half] = inverse_cholesky(matrix[:half, :half])
    across = multiply(top, matrix[:half, half:])
    bottom = inverse_cholesky(matrix[half:, half:] - multiply(across.T, across))
    factor[half:, half:] = bottom
    factor[half:, :half] = -multiply(bottom, multiply(top.T, across).T)
    return factor
