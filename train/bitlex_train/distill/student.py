"""Fits an index's query encoder, `bitlex.index.student`, to a teacher's outputs by least squares.

A term's vector starts as a linear map of the teacher's output for the term alone, so a rare term
needs no query. The queries that have it then correct it.
"""

import numpy as np
from scipy import sparse

from bitlex.arrays import Floats
from bitlex.codec import sign_code, unit
from bitlex.index.student import Student
from bitlex.kernel.ranking import DIM
from bitlex_train.numerics import ridge
from bitlex_train.numerics.nearest import centred

# Chosen on the same collections as the queries.
_MAP_PENALTY, _CORRECTION_PENALTY, _SOLVER_STEPS = 0.02, 0.15, 8
_SAMPLE = 10_000  # rows of each kind, about, for the principal components


def projected(queries: Floats, chunks: Floats) -> tuple[Floats, Floats]:
    """Returns the teacher's outputs for both, centred, in `DIM` of their principal components.

    A random rotation then gives every dimension the same variance, so one quantiser fits all.
    """
    mean = queries.mean(axis=0, dtype=np.float32)
    samples = [unit(rows[:: len(rows) // _SAMPLE + 1] - mean) for rows in (queries, chunks)]
    axes = np.linalg.eigh(sum(rows.T @ rows / len(rows) for rows in samples))[1][:, -DIM:]
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((DIM, DIM), np.float32))[0]
    projection = axes @ rotation[: axes.shape[1]]
    return (queries - mean) @ projection, (chunks - mean) @ projection


def fit_student(
    vectors: Floats, counts: sparse.csr_array, weights: Floats, alone: Floats, targets: Floats
) -> Student:
    """Returns the student whose vectors for some queries point to their targets.

    Args:
        vectors: [queries, bits], the table's.
        counts: [queries, words], with the index's terms first.
        weights: [words], the table's.
        alone: [terms, any], the teacher's output for each term.
        targets: [queries, DIM].
    """
    bags = counts @ sparse.diags_array(weights)
    row_scales = 1 / np.sqrt(bags.power(2).sum(axis=1)).clip(min=1)
    bags = sparse.csr_array(sparse.diags_array(row_scales) @ bags)[:, : len(alone)]
    vectors = vectors * row_scales[:, None] / np.float32(vectors.shape[1] ** 0.5)

    alone = centred(alone)
    features = np.hstack([vectors, bags @ alone])
    maps = _solved(features, targets)
    terms = alone @ maps[vectors.shape[1] :]
    terms += ridge.sparse_solve(bags, targets - features @ maps, _CORRECTION_PENALTY, _SOLVER_STEPS)

    # The map is fitted again, and makes up for some of what the signs lose.
    sizes = np.abs(terms).mean(axis=1)
    matrix = _solved(vectors, targets - bags @ (np.sign(terms) * sizes[:, None]))
    step = max(np.abs(matrix).max() / 127, 1e-6)
    scales = sizes * weights[: len(terms)] * vectors.shape[1] ** 0.5 / step
    return Student(np.rint(matrix / step).astype(np.int8), sign_code(terms), np.float32(scales))


def _solved(features: Floats, targets: Floats) -> Floats:
    return ridge.solve(features.T @ features, features.T @ targets, _MAP_PENALTY)
