"""A text's vector: the calls into encoder.c, and their numpy twins."""

from itertools import pairwise

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.kernel import network
from bitlex.kernel.binding import Struct, library, pointer
from bitlex.kernel.network import LIMIT, Prepared, Weights, rescale, scratch

WINDOW = 32  # the context layer's. A longer text's vector is the sum of its windows'
VECTOR_ONE = 4  # in a window's vector before its last rounding, so that new weights have fine steps
MOST = 5_500  # of a window's vector, so that the longest text's, with its sum, fits 32 bits

_CHUNK = 1 << 11  # tokens at a time in the twins, so that a long text is not unpacked all at once


class Workspace(Struct):
    """`Encoder` in encoder.c: the weights, and scratch memory for one thread."""

    def __init__(self, bits: int, add_sum: bool, context: tuple[Prepared, Struct] | None) -> None:
        self._bits, units = bits, len(context[0].weights.head) if context else 0
        super().__init__(
            *((network.Workspace(context[0]), context[1]) if context else (None, None)),
            *(network.dense_kernel(), bits // 8, add_sum),
            *(scratch(n, np.uint8) for n in (WINDOW, WINDOW * bits // 8)),
            *(scratch(n, np.int16) for n in (WINDOW * units, 2 * (units + bits))),
            scratch(2 * bits, np.int32),
        )

    def vectors(self, codes: Codes, weights: Array, bounds: Ints) -> Ints:
        """Computes int32[texts, bits]. Text i is tokens `bounds[i]` to `bounds[i + 1]`."""
        vectors = np.zeros((len(bounds) - 1, self._bits), np.int32)
        if len(vectors) and (native := library()):
            tokens = (np.asarray(array, np.uint8).tobytes() for array in (codes, weights))
            texts = (bounds.astype(np.int64).tobytes(), len(vectors), pointer(vectors))
            native.bitlex_encode_texts(self, *tokens, *texts)
        return vectors


def weighted_sum_numpy(codes: Codes, weights: Array, bounds: Ints) -> Ints:
    """Computes int32[texts, bits]: each text's sum of its codes, read as ±1 and weighted."""
    sums = np.zeros((len(bounds) - 1, 8 * codes.shape[1]), np.int32)
    for total, (first, last) in zip(sums, pairwise(bounds), strict=True):
        for start in range(first, last, _CHUNK):
            tokens = slice(start, min(start + _CHUNK, last))
            signs = 2 * np.unpackbits(codes[tokens], axis=1).astype(np.int32) - 1
            total += weights[tokens].astype(np.int32) @ signs
    return sums


def context_numpy(
    layer: Weights, output: Array, codes: Codes, weights: Array, bounds: Ints
) -> Ints:
    """Computes int32[texts, bits]: the context layer's vectors."""
    kept, edges, texts = weighted_windows(weights, bounds)
    vectors = np.zeros((len(bounds) - 1, len(output)), np.int32)
    for first in range(0, len(texts), _CHUNK // WINDOW):
        some = edges[first : first + _CHUNK // WINDOW + 1]
        tokens, some = kept[some[0] : some[-1]], some - some[0]
        features = np.zeros((len(tokens), 0), np.uint32)
        outputs = network.outputs_numpy(layer, codes[tokens], weights[tokens], some, features)
        units, signs = units_of(outputs, weights[tokens]), 2.0 * np.unpackbits(codes[tokens], 1) - 1
        sums = np.add.reduceat(units[:, :1] * signs, some[:-1])
        pooled = np.hstack([np.add.reduceat(units, some[:-1]), sums])
        results = rescale(sums + rescale(pooled @ output.T), VECTOR_ONE).clip(-MOST, MOST)
        lone = np.diff(some) == 1  # a word without context keeps its code
        results[lone] = (weights[tokens, None] * signs)[some[:-1][lone]]
        np.add.at(vectors, texts[first : first + len(results)], results.astype(np.int32))
    return vectors


def weighted_windows(weights: Array, bounds: Ints) -> tuple[Ints, Ints, Ints]:
    """Finds the tokens that have a weight, the windows' bounds among those, and their texts."""
    kept = np.flatnonzero(weights)
    return kept, *network.windows(kept.searchsorted(bounds), WINDOW)


def units_of(outputs: Array, weights: Array) -> Floats:
    """Takes the ReLU of the network's outputs. The first unit is a token's new weight."""
    units = outputs.astype(np.float64)
    units[:, 0] += weights
    return units.clip(0, LIMIT)
