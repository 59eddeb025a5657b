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
_MAP_PENALTY, _CORRECTION_PENALTY, _STEPS, _ROUNDS = 0.02, 0.15, 8, 3
_SHORTEST = 0.15  # of the mean length, so that a query that cannot be read does not outweigh others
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
    bags, alone, bits = counts @ sparse.diags_array(weights), centred(alone), vectors.shape[1]
    lengths = np.sqrt(bags.power(2).sum(axis=1)).clip(min=1)
    bags, vectors = bags[:, : len(alone)], vectors / np.float32(bits**0.5)
    for _ in range(_ROUNDS):
        bags, vectors = sparse.diags_array(1 / lengths) @ bags, vectors / lengths[:, None]
        features = np.hstack([vectors, bags @ alone])
        maps = _solved(features, targets)
        guesses = features @ maps
        corrections = ridge.sparse_solve(bags, targets - guesses, _CORRECTION_PENALTY, _STEPS)
        guesses += bags @ corrections
        # Only a query's direction counts, so the next round scales each to its target's length.
        lengths = np.linalg.norm(guesses, axis=1)
        lengths = (lengths / (lengths.mean() or 1)).clip(min=_SHORTEST)

    # The map is fitted again, and makes up for some of what the signs lose.
    terms = alone @ maps[bits:] + corrections
    sizes = np.abs(terms).mean(axis=1)
    matrix = _solved(vectors, targets - bags @ (np.sign(terms) * sizes[:, None]))
    step = max(np.abs(matrix).max() / 127, 1e-6)
    scales = (sizes * weights[: len(terms)] * bits**0.5 / step).astype(np.float32)
    return Student(np.rint(matrix / step).astype(np.int8), sign_code(terms), scales)


def _solved(features: Floats, targets: Floats) -> Floats:
    return ridge.solve(features.T @ features, features.T @ targets, _MAP_PENALTY)
