"""Dense retrieval: the student's vector for a query, and its cosines with the teacher's codes."""

from collections import defaultdict
from functools import cached_property
from itertools import pairwise

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.codec import unit
from bitlex.index import dense, spelling
from bitlex.index.store import Store
from bitlex_export.graphs.builder.lookup import gather, times
from bitlex_export.graphs.builder.sequences import run_places
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    concatenate,
    constant,
    floor,
    linear,
    relu,
)
from bitlex_export.graphs.index.pages import grouped
from bitlex_export.graphs.index.query import Query
from bitlex_export.graphs.index.ranking import floats, signs
from bitlex_export.graphs.network import encoder
from bitlex_train.distill.queries import synthetic_queries

_SCALES = 2**15 - 1  # the steps of a term's scale
_QUERIES = 8_000  # thirty for each input
_RIDGE = 0.1  # of the inputs' mean variance; chosen


class Student:
    """Without the context layer, its map is fitted again to the weighted sum."""

    def __init__(self, store: Store, taught: dense.Dense, numbers: Ints) -> None:
        student = taught.student
        # A term that came after the teacher has no vector, and nor has the missing term.
        rows = np.append(numbers.argsort(), len(numbers)).clip(max=len(student.term_codes))
        self._codes = np.pad(student.term_codes, [(0, 1), (0, 0)])[rows]
        self._step = float(student.term_scales.max(initial=0)) / _SCALES or 1
        self._scales = np.rint(np.append(student.term_scales, 0)[rows] / self._step)
        self._store, self._matrix = store, student.matrix.astype(np.float32)

    def encode(self, vector: Tensor, query: Query, is_sum: bool) -> Tensor:
        """Returns float32[1, dimensions] of length one, from the table's vector or from a sum."""
        scales = floats(gather(self._scales, query.terms) * query.counts) * self._step
        own = (signs(gather(self._codes, query.terms)) * scales.reshape(-1, 1)).sum()
        return encoder.unit(own + times(vector, self._of_sums if is_sum else self._matrix))

    @cached_property
    def _of_sums(self) -> Floats:
        store = self._store
        return _imitation(store) @ self._matrix if store.stack.encoder.context else self._matrix


def page_vectors(taught: dense.Dense) -> Floats:
    """Returns the direction of each page's chunks together."""
    return unit(np.add.reduceat(taught.vectors(), taught.pages.values[:-1]))


def cosines(taught: dense.Dense, vector: Tensor, pages: Tensor) -> Tensor:
    """Returns float32[pages]: the cosine with the nearest chunk of each, or 0 if that is more.

    The last pages get 0 if the first have very many chunks.
    """
    bounds, sizes = taught.pages.values, np.diff(taught.pages.values)
    size = min(int(len(pages) * (sizes * sizes).sum() / sizes.sum()) + sizes.max(), bounds[-1])
    first = gather(bounds, pages)
    counts = gather(bounds, pages + 1) - first
    chunks, _ = run_places(first, counts, size, bounds[-1] - 1)
    codes = floats(constant(taught.codes.values)[chunks])
    high = floor(codes * (1 / 16))
    levels = concatenate([high, codes - 16 * high], axis=1) - 7.5
    found = linear(levels, vector).reshape(-1) * constant(taught.scales.values)[chunks]
    return relu(concatenate([found, 0])[grouped(counts, sizes.max(), size)].max(axis=1)).reshape(-1)


def _imitation(store: Store) -> Floats:
    """Returns a ridge regression from weighted sums to the context layer's vectors."""
    words, bounds = [*map(spelling.bare, store.terms.words.strings)], store.passages.values
    passages = [
        [words[t] for t in store.term_ids.values[a:b].tolist()] for a, b in pairwise(bounds)
    ]
    weights = dict(zip(words, store.terms.weights.values.tolist(), strict=True))
    queries = synthetic_queries(passages, weights, defaultdict(list))
    tokens = [*store.stack.reader.read_batches(queries[:: len(queries) // _QUERIES + 1])]
    sums, vectors = (
        np.concatenate([some.vectors(each) for some in tokens], dtype=np.float32)
        for each in (store.stack.encoder.without_context(), store.stack.encoder)
    )
    gram, identity = sums.T @ sums, np.eye(store.stack.bits, dtype=np.float32)
    prior = _RIDGE * (gram.diagonal().mean() + 1) * identity  # which leaves a sum as it is
    return np.linalg.solve(gram + prior, sums.T @ vectors + prior)
