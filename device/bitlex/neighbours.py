"""Rankings that take more than one Hamming scan: layers, analogies, and extra bits."""

from collections.abc import Sequence

import numpy as np

from bitlex.arrays import Codes, Floats, Ints
from bitlex.hamming import HammingIndex, distances

_CANDIDATES = 200  # nearest by their codes, among which the extra bits choose


def nearest(layers: Sequence[HammingIndex], code: Codes, most: int) -> tuple[Ints, Floats]:
    """The nearest rows of some indexes laid end to end, and their similarities."""
    apart, rows = (found[0] for found in layers[0].search(code, most))
    first = len(layers[0])
    for layer in layers[1:]:
        further, places = layer.search(code, most)
        apart, rows = np.append(apart, further), np.append(rows, places + first)
        order = apart.argsort(kind="stable")[:most]
        apart, rows, first = apart[order], rows[order], first + len(layer)
    return rows, 1 - apart / (8 * len(code))


def combined(codes: Codes, like: Sequence[Codes], unlike: Sequence[Codes]) -> Floats:
    """Each row's similarity to the sum of some codes less some others, from 0 to 1.

    The sum is not cut to bits: its cosine with a row follows from one distance for each term.
    """
    bits = 8 * codes.shape[1]
    terms = np.stack([*like, *(~code for code in unlike)])
    square = int(np.square(_total(terms)).sum()) or 1
    products = np.full(len(codes), len(terms) * bits, np.int64)
    for term in terms:
        products -= 2 * distances(codes, term)
    return (1 + products / (square * bits) ** 0.5) / 2


def outlier(codes: Codes) -> int:
    """The place of the code that agrees least with the others."""
    return int(np.einsum("nb,b->n", np.unpackbits(codes, axis=1), _total(codes)).argmin())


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


def _total(codes: Codes) -> Floats:
    """[bits]: the sum of the codes, read as ±1."""
    return 2.0 * np.unpackbits(codes, axis=1).sum(axis=0) - len(codes)
