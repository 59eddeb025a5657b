"""Nearest neighbours among float vectors, by cosine."""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.codec import unit
from bitlex.hamming import HammingIndex
from bitlex_train.numerics.jit import compiled

_QUERIES, _ROWS = 1024, 4096  # a block of cosines that stays in the cache
_SKETCH_BITS, _CANDIDATES = 512, 128  # chosen; a test holds them to 98% of the true neighbours


def centred(vectors: Floats) -> Floats:
    """Returns unit vectors without the direction that all share, which says nothing of any one."""
    return unit(vectors - vectors.mean(axis=0, dtype=np.float32))


def nearest(queries: Floats, vectors: Floats, k: int) -> Ints:
    """Returns int32[queries, k]: the rows of `vectors` nearest to each query, best first."""
    queries, k = unit(queries), min(k, len(vectors))
    best = np.full((len(queries), k), -np.inf, np.float32)
    rows = np.zeros((len(queries), k), np.int32)
    for first in range(0, len(vectors), _ROWS):
        columns = unit(vectors[first : first + _ROWS]).T
        for start in range(0, len(queries), _QUERIES):
            block = slice(start, start + _QUERIES)
            _update_top_k(queries[block] @ columns, first, best[block], rows[block])
    return rows


def approximate_graph(
    vectors: Floats, k: int, pool: Executor, report: Callable[[float], None]
) -> Ints:
    """Approximate `nearest(vectors, vectors, k)` for unit vectors, at a tenth of the work.

    Long LSH codes pick the candidates, and only those get a cosine.
    """
    dim, rng = vectors.shape[1], np.random.default_rng(0)
    planes = np.linalg.qr(rng.standard_normal((max(dim, _SKETCH_BITS),) * 2, np.float32))[0]
    planes = planes[:dim, :_SKETCH_BITS]
    sketches = np.packbits(vectors @ planes > vectors.mean(axis=0) @ planes, axis=1)
    index = HammingIndex(sketches)

    def rank(first: int) -> Ints:
        _, rows = index.search(sketches[first : first + _QUERIES], _CANDIDATES)
        order = np.argsort(-_cosines(vectors, first, rows), axis=1, kind="stable")
        return np.take_along_axis(rows, order[:, :k], axis=1)

    found = []
    for rows in pool.map(rank, range(0, len(vectors), _QUERIES)):
        found.append(rows)
        report(len(found) * _QUERIES / len(vectors))
    return np.concatenate(found)


@compiled
def _cosines(vectors: Array, first: int, rows: Array) -> Array:
    cosines = np.empty(rows.shape, np.float32)
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            cosines[i, j] = dot(vectors[first + i], vectors[rows[i, j]])
    return cosines


@compiled
def dot(a: Array, b: Array) -> float:
    total = np.float32(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return float(total)


@compiled
def _update_top_k(scores: Array, first: int, best: Array, rows: Array) -> None:
    for query in range(len(scores)):
        worst = best[query, -1]
        for column in range(scores.shape[1]):
            score = scores[query, column]
            if score > worst:
                position = best.shape[1] - 1
                while position and best[query, position - 1] < score:
                    best[query, position] = best[query, position - 1]
                    rows[query, position] = rows[query, position - 1]
                    position -= 1
                best[query, position], rows[query, position] = score, first + column
                worst = best[query, -1]
