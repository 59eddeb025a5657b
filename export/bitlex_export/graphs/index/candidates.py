"""First-stage retrieval: every page's score for the query's terms, plus a rough cosine."""

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import unit
from bitlex.index import candidates, matching
from bitlex.index.dense import Dense
from bitlex.index.store import Store
from bitlex.network import Words, weighted_sum
from bitlex_export.graphs.builder.lookup import gather, times
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    constant,
    maximum,
    minimum,
    top_k,
    where,
)
from bitlex_export.graphs.index import dense
from bitlex_export.graphs.index.postings import Postings
from bitlex_export.graphs.index.query import Matches
from bitlex_export.graphs.index.ranking import Scoring

ABOVE_ALL = 1e3  # as a rough score

# These trade time and size against the hits that scoring every page would give.
_RANK = 64
_POSTINGS = 2048  # or one for each page, so that the rarest term always fits
_SUMS = 2  # times the formula's weight for the cosine, which here stands for the synonyms too
_LEAST_ODDS = 0.2  # of a teacher's cosine against the terms, for the same reason


def by_terms(postings: Postings, pages: int, matches: Matches, boosts: Tensor) -> Tensor:
    """Returns float32[pages]. The commonest terms are left out, as on the device."""
    strengths = where(matches.strengths > matching.PART, matches.strengths, candidates.EXPANSION)
    gains = boosts[matches.words] * strengths
    return postings.accumulate(matches.terms, gains, max(_POSTINGS, pages))[0]


class Retriever:
    """It holds the pages' vectors as a truncated singular value decomposition.

    They are the teacher's, or else the weighted sums.
    """

    def __init__(self, store: Store, count: int) -> None:
        vectors = dense.page_vectors(store.dense) if store.dense else _sums(store)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -min(_RANK, len(vectors)) :]
        self._axes, self._pages = axes, (vectors @ axes).T
        self._bounds, self._count = store.notes.values, count

    def by_sums(self, scores: Tensor, allowed: Tensor, scoring: Scoring) -> tuple[Tensor, Tensor]:
        """Returns the best of the allowed notes, and the best page of each, from `by_terms`."""
        vector = scoring.sums * (_SUMS * scoring.cosine / scoring.length)
        return self._best(scores, vector, allowed)

    def by_teacher(
        self, scores: Tensor, allowed: Tensor, scoring: Scoring, vector: Tensor, codes: Dense
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the same, reordered by the teacher's codes themselves, and then their cosines."""
        share = scoring.teacher_share
        weight = scoring.total * maximum(share / (1 - share), _LEAST_ODDS)
        notes, pages = self._best(scores, vector * weight, allowed)
        cosines = dense.cosines(codes, vector, pages)
        order = top_k(
            scores[pages] + cosines * weight + (allowed[notes] - 1) * ABOVE_ALL, len(pages)
        )
        return notes[order], pages[order], cosines[order]

    def of_notes(self, scores: Tensor) -> Tensor:
        """Returns the highest of each note's pages. Each step doubles how far a page looks."""
        sizes = np.diff(self._bounds)
        last = (self._bounds[1:] - 1).repeat(sizes)
        ahead = constant(np.minimum(np.arange(len(scores)) + 1, last), np.int32)
        for _ in range(int(sizes.max() - 1).bit_length()):
            scores, ahead = maximum(scores, scores[ahead]), ahead[ahead]
        return scores[self._bounds[:-1]] if sizes.max() > 1 else scores

    def _best(self, scores: Tensor, vector: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
        scores += times(times(vector, self._axes), self._pages).reshape(-1)
        notes = top_k(self.of_notes(scores) + (allowed - 1) * ABOVE_ALL, self._count)
        if (most := np.diff(self._bounds).max()) == 1:
            return notes, notes
        first, last = gather(self._bounds, notes), gather(self._bounds, notes + 1) - 1
        pages = minimum(first.reshape(-1, 1) + np.arange(most), last.reshape(-1, 1))
        return notes, first + top_k(scores[pages], 1).reshape(-1)


def _sums(store: Store) -> Floats:
    """Returns the weighted sum of each page's terms, at length one."""
    columns = (store.terms.codes.values, store.terms.weights.values)
    codes, weights = (column.take(store.term_ids.values, axis=0) for column in columns)
    return unit(weighted_sum(Words(codes, weights, store.page_bounds)))
