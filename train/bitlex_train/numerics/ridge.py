"""Ridge regression, dense and sparse."""

import numpy as np
from scipy import sparse

from bitlex.arrays import Floats


def affine(inputs: Floats, targets: Floats, penalty: float) -> Floats:
    """Fit the affine map that best predicts the targets, with its bias as the last row."""
    mean, target_mean = inputs.mean(axis=0), targets.mean(axis=0)
    inputs = inputs - mean
    coefficients = solve(inputs.T @ inputs, inputs.T @ targets, penalty)
    return np.vstack([coefficients, target_mean - mean @ coefficients]).astype(np.float32)


def solve(gram: Floats, products: Floats, penalty: float) -> Floats:
    """Solve the normal equations. The penalty is relative to the mean of their diagonal."""
    ridge = np.eye(len(gram)) * (penalty * gram.diagonal().mean() + 1e-9)
    return np.linalg.solve(gram + ridge, products).astype(np.float32)


def sparse_solve(a: sparse.csr_array, targets: Floats, penalty: float, steps: int) -> Floats:
    """Solve by preconditioned conjugate gradients, for all the targets' columns at once."""
    transposed = sparse.csr_array(a.T)
    preconditioner = (1 / (transposed.power(2).sum(axis=1) + penalty))[:, None].astype(np.float32)
    residual = transposed @ targets
    x, direction = np.zeros_like(residual), preconditioner * residual
    norm = np.vdot(residual, direction)
    for _ in range(steps):
        if norm < 1e-9:
            break
        product = transposed @ (a @ direction) + penalty * direction
        step = norm / np.vdot(direction, product)
        x += step * direction
        residual -= step * product
        norm, previous_norm = np.vdot(residual, preconditioner * residual), norm
        direction = preconditioner * residual + norm / previous_norm * direction
    return x
