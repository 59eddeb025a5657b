"""Centres vectors, and shrinks the directions that all words share, which bits should not go to."""

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import unit

# Chosen, with no tuning on record.
_VARIANCE_CAP = 3.0  # times the mean variance of a direction
_MAX_REMOVED = 0.2  # of all the variance, so that vectors of low rank keep their signal
_MEAN_PRIOR = 20  # words at the origin, since the mean of a handful is mostly those words
_ROWS_PER_DIMENSION = 4


def enough_rows(vectors: Floats) -> bool:
    """Tell whether there are enough rows to estimate a covariance from."""
    return len(vectors) > _ROWS_PER_DIMENSION * vectors.shape[1]


def whitening(vectors: Floats, *, whiten: bool) -> tuple[Floats, Floats]:
    """Returns an affine map that centres unit vectors, bias last, and its normalised results.

    With `whiten` it also caps the variance of their few strongest directions, which reflect a
    word's frequency and kind more than its meaning.
    """
    count, dim = vectors.shape
    mean, matrix = vectors.sum(axis=0) / (count + _MEAN_PRIOR), np.eye(dim, dtype=np.float32)
    if whiten and enough_rows(vectors):
        variances, axes = np.linalg.eigh(vectors.T @ vectors / count - np.outer(mean, mean))
        removed = np.maximum(variances - variances[:, None], 0).sum(axis=1)  # by each as the cap
        lowest = np.interp(-_MAX_REMOVED * variances.sum(), -removed, variances)
        cap = max(_VARIANCE_CAP * variances.mean(), lowest, 1e-9)
        matrix = axes * np.sqrt(cap / np.maximum(variances, cap)) @ axes.T
    transform = np.vstack([matrix, -mean @ matrix]).astype(np.float32)
    return transform, unit(vectors @ transform[:-1] + transform[-1])
