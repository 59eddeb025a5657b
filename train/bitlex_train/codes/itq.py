"""Iterative quantisation (Gong and others, 2013): the rotation whose signs lose the least.

It lowers ‖sign(XW) − XW‖² over orthogonal W. For given signs the best W is a Procrustes problem,
so the two are solved in turn, with no learning rate.
"""

import numpy as np

from bitlex.arrays import Floats
from bitlex_train.progress import Progress, silent

# Chosen, with no tuning on record.
_ITERATIONS = 30
_DAMPING = 1e-3  # of the last W, which settles the directions that the vectors leave open


def rotation(x: Floats, bits: int, rng: np.random.Generator, progress: Progress = silent) -> Floats:
    """Fit W, [dim, bits], to centred vectors, from a random rotation of the principal axes."""
    axes = np.linalg.eigh(x.T @ x)[1][:, ::-1][:, :bits]
    w = axes @ nearest_orthogonal(rng.standard_normal((axes.shape[1], bits), np.float32))
    for step in range(_ITERATIONS):
        w = nearest_orthogonal(x.T @ np.copysign(np.float32(1), x @ w) / len(x) + _DAMPING * w)
        progress("autoencoder", step / _ITERATIONS)  # W is a linear one, with tied weights
    return w


def nearest_orthogonal(matrix: Floats) -> Floats:
    """Returns the nearest matrix with orthonormal rows or columns: the polar factor."""
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return left @ right
