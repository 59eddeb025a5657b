"""The ranking formula's parts for one query, as `bitlex.index.ranking` works them out."""

import numpy as np

from bitlex.codec import BYTE_SIGNS
from bitlex.index import matching, ranking
from bitlex.index.store import Store
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    constant,
    linear,
    log,
    maximum,
    minimum,
    relu,
    sqrt,
    where,
)
from bitlex_export.graphs.index.query import WORDS, Query
from bitlex_export.graphs.network import encoder

TINY = 1e-9  # in a divisor that may be zero

_NEVER = 2  # as a cosine


def floats(tensor: Tensor) -> Tensor:
    return tensor.astype(np.float32)


def signs(codes: Tensor) -> Tensor:
    """Reads int32[n, bytes] as float32[n, bits] of ±1."""
    return constant(BYTE_SIGNS)[codes].reshape(len(codes), -1)


class Scoring:
    """It holds the kernel's `Word` for each word as float32[words], and its `Formula`."""

    def __init__(
        self, ranker: ranking.Ranker, query: Query, frequencies: Tensor, reranks: bool
    ) -> None:
        counts = floats(query.counts)
        live, weights = minimum(counts, 1), floats(query.weights)
        self.words = words = live.sum()
        self.several, self.weights = words > 1, weights * counts
        self.importance = ranker.importance(weights, floats(frequencies), log)
        self.boosts = self.importance * live / ((self.importance * live).sum() + TINY)
        by_spelling = (query.digits > ranking.SMALL_NUMBER) | (query.is_guessed & self.several)
        self.semantic = where(query.is_hashed | by_spelling, 0, live)
        is_main = self.weights > ranking.MAIN_WORD * self.weights.max() - TINY
        is_main &= (live > 0) & ~(query.is_first_letter & self.several)
        minima = where(query.is_hashed, constant(matching.PART, np.float32), ranker.best_by_chance)
        self.min_cosines = where(is_main, minima, _NEVER)

        self.signs = signs(query.codes)
        self.sums = (self.signs * self.weights.reshape(-1, 1)).sum()
        self.known_sums = (
            self.signs * where(query.is_hashed, 0, self.weights).reshape(-1, 1)
        ).sum()
        self.length = sqrt(linear(self.sums, self.sums) + TINY).reshape(1)
        meaningless = where(query.is_hashed, 0, live).sum() == 0
        self.min_passage_cosine = floats(meaningless) * _NEVER + ranker.min_passage_cosine

        lengths = ranker.length_norm(counts.sum())
        self.query_bm25 = (self.boosts * counts / (counts + lengths)).sum()
        self.cosine = ranking.COSINE * sqrt(minimum(words / ranker.mean_passage, 1))
        if reranks:
            fit = minimum(words / ranker.mean_page, 1) * (self.boosts * self.semantic).sum() ** 2
            self._fit = where(self.several & (fit >= ranking.MIN_FIT), fit, 0)
            self.cosine *= 1 - ranking.REPLACED * self._fit
        rest = self.cosine + ranking.BM25 * self.query_bm25 + (ranking.RECALL + ranking.PRECISION)
        is_held = (floats(frequencies) * live).sum() > 0
        self.order = where(self.several, ranking.ORDER, 2 * rest * floats(is_held))
        self.total = rest + self.order

        sizes = np.arange(WORDS + 1)
        shares = np.array([0, *ranking.TEACHER]).take(sizes, mode="clip")
        shares *= 1 - ranking.TEACHER_LOSS * np.minimum(sizes / ranker.mean_page, 1)
        self.teacher_share = constant(shares, np.float32)[words.astype(np.int32)]

    def blended(self, scores: Tensor, cosines: Tensor) -> Tensor:
        """Blends the scores with the teacher's cosines, which can make more pages related."""
        is_near = (cosines >= ranking.TEACHER_RELATED) & (self.teacher_share * scores.max() > 0)
        gains = maximum(self.teacher_share * (cosines - scores), -ranking.TEACHER_VETO)
        return where((scores > 0) | is_near, scores + gains, 0)

    def reranked(self, scores: Tensor, cosines: Tensor) -> Tensor:
        """Blends the related pages' scores with the context layer's cosines."""
        cosines = minimum(cosines / ranking.TWO_BITS, 1)
        return where(scores > 0, scores + ranking.CONTEXT * self._fit * (cosines - scores), 0)


def context_cosines(store: Store, vector: Tensor, passages: Tensor) -> Tensor:
    """Returns float32[passages], from 0 up, for the context layer's vector of a query."""
    coarse, fine = (signs(gather(c.values, passages)) for c in (store.codes, store.fine_codes))
    levels = 2 * coarse + fine
    products = relu(linear(levels, encoder.unit(vector)))
    return (products / sqrt((levels * levels).sum(axis=1))).reshape(-1)
