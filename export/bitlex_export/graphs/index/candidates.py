"""First-stage retrieval: every page's score for the query's terms, plus a rough cosine."""

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.index import candidates, matching
from bitlex_export.graphs.builder.tensor import Tensor, constant, linear, where
from bitlex_export.graphs.index.postings import Postings
from bitlex_export.graphs.index.query import Matches

_RANK = 64
_POSTINGS = 2048  # or one for each page, so that the rarest term always fits


def by_terms(postings: Postings, pages: int, matches: Matches, boosts: Tensor) -> Tensor:
    """Returns float32[pages]. The commonest terms are left out, as on the device."""
    strengths = where(matches.strengths > matching.PART, matches.strengths, candidates.EXPANSION)
    gains = boosts[matches.words] * strengths
    return postings.accumulate(matches.terms, gains, max(_POSTINGS, pages))[0]


class LowRank:
    """It holds the pages' vectors as a truncated singular value decomposition, in int8."""

    def __init__(self, vectors: Floats) -> None:
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -min(_RANK, len(vectors)) :]
        self._axes, axis_scales = _quantised(axes)
        self._pages, page_scales = _quantised(vectors @ axes)
        self._scales = axis_scales * page_scales

    def products(self, vector: Tensor) -> Tensor:
        """Returns float32[pages], for float32[1, dimensions]."""
        reduced = linear(vector, constant(self._axes.T).astype(np.float32)) * self._scales
        return linear(reduced, constant(self._pages).astype(np.float32)).reshape(-1)


def _quantised(matrix: Floats) -> tuple[Array, Floats]:
    """Returns int8, and a scale for each column."""
    scales = np.abs(matrix).max(axis=0).clip(min=1e-9) / 127
    return np.rint(matrix / scales).astype(np.int8), scales
