"""Rankings that take more than one Hamming scan: analogies, and rescoring with extra bits."""

from collections.abc import Sequence

import numpy as np

from bitlex.arrays import Codes, Floats, Ints
from bitlex.codec import signs
from bitlex.hamming import HammingIndex, distances

_CANDIDATES = 200


def combined(codes: Codes, like: Sequence[Codes], unlike: Sequence[Codes]) -> Floats:
    """Each row's similarity to the sum of some codes less some others, from 0 to 1.

    The sum is not cut to bits: its cosine with a row follows from one distance for each term.
    """
    bits = 8 * codes.shape[1]
    terms = [*like, *(~code for code in unlike)]
    square = int(np.square(signs(np.stack(terms)).sum(axis=0)).sum()) or 1
    products = len(terms) * bits - 2 * np.sum([distances(codes, term) for term in terms], axis=0)
    return (1 + products / (square * bits) ** 0.5) / 2


def rescored(
    index: HammingIndex, codes: Codes, extra: Codes, row: int, most: int
) -> tuple[Ints, Floats]:
    """A row's nearest rows by their codes, put in order by their codes and extra bits together."""
    apart, rows = (found[0] for found in index.search(codes[row], max(most, _CANDIDATES)))
    bits = 8 * (codes.shape[1] + extra.shape[1])
    scores = 1 - (apart + distances(extra[rows], extra[row])) / bits
    order = best(scores, most)
    return rows[order], scores[order]


def best(scores: Floats, most: int) -> Ints:
    """Where the highest scores are, best first, ties by lower place."""
    cut = np.partition(scores, -most)[-most] if 0 < most < len(scores) else -np.inf
    places = np.flatnonzero(scores >= cut)
    return places[np.argsort(-scores[places], kind="stable")][:most]
