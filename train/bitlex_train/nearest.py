"""Exact nearest neighbours among float vectors, by cosine."""

from collections.abc import Callable

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.codec import unit
from bitlex_train.jit import compiled

_QUERIES, _ROWS = 1024, 4096  # a block of cosines that stays in the cache


def nearest(
    queries: Floats, vectors: Floats, k: int, report: Callable[[float], None] | None = None
) -> Ints:
    """int32[queries, min(k, vectors)]: the rows of `vectors` nearest to each query, best first."""
    queries, k = unit(queries), min(k, len(vectors))
    best = np.full((len(queries), k), -np.inf, np.float32)
    rows = np.zeros((len(queries), k), np.int32)
    for first in range(0, len(vectors), _ROWS):
        if report:
            report(first / len(vectors))
        block = unit(vectors[first : first + _ROWS]).T
        for start in range(0, len(queries), _QUERIES):
            some = slice(start, start + _QUERIES)
            _keep_best(queries[some] @ block, first, best[some], rows[some])
    return rows


@compiled
def _keep_best(scores: Array, first: int, best: Array, rows: Array) -> None:
    for query in range(len(scores)):
        worst = best[query, -1]
        for column in range(scores.shape[1]):
            score = scores[query, column]
            if score > worst:
                place = best.shape[1] - 1
                while place and best[query, place - 1] < score:
                    best[query, place] = best[query, place - 1]
                    rows[query, place] = rows[query, place - 1]
                    place -= 1
                best[query, place], rows[query, place] = score, first + column
                worst = best[query, -1]
