"""What every method ends with: codes, and a codec of two affine maps, to bits and back."""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Codes, Floats
from bitlex.codec import Codec, signs
from bitlex_train.codes.itq import nearest_orthogonal
from bitlex_train.numerics import ridge

# Only this many of the most frequent words are fitted. The rest just pass through the encoder,
# so past it time grows in line with the vocabulary. Chosen for time, not tuned.
FITTED_WORDS = 150_000
_CHUNK = 16_384  # rows
# The decoder's. Chosen, with no tuning on record.
_PENALTY = 1e-3
_VARIANCE_FLOOR = 1e-4  # of the largest variance
_WHITENING_POWER = 0.2  # a direction's variance is divided by this power of itself
_ORTHOGONAL_SHARE = 0.8


class Binarized(NamedTuple):
    codes: Codes
    codec: Codec
    extra: "Codes | None" = None


def projection(encoder: Floats) -> Codec:
    """Returns a codec with [dim + 1, bits] rounded as a table stores it, and no decoder yet."""
    encoder = (encoder / max(np.abs(encoder).max(), 1e-30)).astype(np.float16).astype(np.float32)
    return Codec(encoder, np.empty((0, len(encoder) - 1), np.float32))


def encode(codec: Codec, vectors: Floats) -> Codes:
    """Run `codec.encode` in bounded memory."""
    starts = range(0, max(len(vectors), 1), _CHUNK)
    return np.concatenate([codec.encode(vectors[start : start + _CHUNK]) for start in starts])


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
