"""Fits a linear map from finished codes back to their vectors."""

import numpy as np

from bitlex.arrays import Codes, Floats
from bitlex.codec import signs
from bitlex_train.codes.itq import nearest_orthogonal
from bitlex_train.numerics import ridge

# Chosen, with no tuning on record.
_PENALTY = 1e-3
_VARIANCE_FLOOR = 1e-4  # of the largest variance
_WHITENING_POWER = 0.2  # a direction's variance is divided by this power of itself
_ORTHOGONAL_SHARE = 0.8


def fit_decoder(codes: Codes, vectors: Floats) -> Floats:
    """Fit [bits + 1, dim] by least squares, and restore each principal axis's variance.

    Least squares shrinks the weak directions most, and they are what separates near words. A
    slight whitening scores better still.
    """
    bits = signs(codes)
    gram = bits.T @ bits
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    coefficients = ridge.solve(gram, bits.T @ vectors @ axes, _PENALTY)
    floor = _VARIANCE_FLOOR * variances.max()
    target_variances = variances.clip(0) * (variances.clip(0) + floor) ** -_WHITENING_POWER
    target_variances *= len(vectors) / target_variances.sum()
    explained = np.sum(coefficients * (gram @ coefficients), axis=0)
    matrix = coefficients * np.sqrt(target_variances / (explained + floor)) @ axes.T
    if len(matrix) <= len(axes) < len(vectors):
        # An orthogonal decoder keeps every similarity that the bits were fitted for.
        orthogonal = _ORTHOGONAL_SHARE * nearest_orthogonal(matrix) * np.linalg.norm(matrix)
        matrix = orthogonal / len(matrix) ** 0.5 + (1 - _ORTHOGONAL_SHARE) * matrix
    return np.vstack([matrix, np.zeros(len(axes), np.float32)])
