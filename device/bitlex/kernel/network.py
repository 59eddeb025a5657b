"""The token network's arithmetic: the calls into network.c, and their numpy twin.

It is a residual stack of gated convolutions (ReGLU; Shazeer, 2020) of width three, each of which
also sees the mean of its window. docs/format.md specifies it. Every number is whole, so C, the
twin and the graphs agree exactly.
"""

import os
from functools import cache
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.kernel.binding import Struct, hardware_capabilities, library, pointer

LEVELS = 32  # inputs after a code's bits: the thermometer code of the token's weight
THRESHOLDS = np.arange(0, 256, 256 // LEVELS)
ONE = 128  # in an activation
WEIGHT_ONE = 256  # in a matrix
EMBEDDING_STEP = 4  # an embedding's step, as an activation
LIMIT = 1023  # of an activation, so that the sum of 32 fits 16 bits
OUTPUT_LIMIT = 2**15 - 1  # so wide that training can ignore it: a clipped logit would stop learning
MEAN_ONE = 1 << 14

_TILE, _LANES = 4, 32  # the most rows of a matrix, and weights of a row, that C reads at once
_CHUNK = 1 << 11  # tokens at a time in the twin


class Block(NamedTuple):
    """One gated convolution. Matrices are [outputs, inputs]."""

    mix: Array  # [2 × hidden, 4 × size]: gates, then values; of the left, own, right and mean state
    down: Array  # [size, hidden]: the down projection
    dilation: int = 1


class Weights(NamedTuple):
    """A whole network, in int8."""

    input: Array  # [size, bits + LEVELS]
    blocks: tuple[Block, ...]
    head: Array  # [outputs, 2 × size]: of the token's own state, and the mean
    window: int  # tokens that are read together. A longer text is cut into windows
    features: int = 0  # hashes that a token has
    embeddings: Array = np.zeros((1, 0), np.int8)  # [a power of two, up to size]

    @property
    def bits(self) -> int:
        return self.input.shape[1] - LEVELS


class Prepared:
    """Weights in the form that C reads, which all threads share."""

    def __init__(self, weights: Weights) -> None:
        self.weights, size, blocks = weights, len(weights.input), None
        for mix, down, dilation in reversed(weights.blocks):
            parts = map(matrix, (*np.split(mix[:, :-size], 2), mix[:, -size:]))
            blocks = Struct(*parts, down.T.copy(), dilation, blocks)
        self.fields = (
            _lookup_table(weights.input),
            np.ascontiguousarray(weights.embeddings),
            blocks,
            *map(matrix, np.split(weights.head, 2, axis=1)),
            *(weights.bits // 8, size, weights.window, weights.features, *weights.embeddings.shape),
        )


class Workspace(Struct):
    """`Network` in network.h: the weights, and scratch memory for one thread."""

    def __init__(self, prepared: Prepared) -> None:
        weights = prepared.weights
        (size, hidden), self._outputs = weights.blocks[0].down.shape, len(weights.head)
        window, widest = weights.window, max(hidden, self._outputs + _TILE)
        super().__init__(
            dense_kernel(),
            *prepared.fields,
            *(scratch(n * size, np.int16) for n in (window, 3 * window, 1)),
            *(scratch(n, np.int32) for n in (window * widest, 2 * widest, widest, size, hidden)),
        )

    def outputs(self, codes: Codes, weights: Array, bounds: Ints, features: Array) -> Array:
        """Gives what `outputs_numpy` gives."""
        outputs = np.zeros((len(weights), self._outputs), np.int16)
        if len(weights) and (native := library()):
            tokens = (np.asarray(array, np.uint8).tobytes() for array in (codes, weights))
            texts = (bounds.astype(np.int64).tobytes(), len(bounds) - 1, pointer(outputs))
            native.bitlex_run_texts(self, *tokens, features.tobytes(), *texts)
        return outputs


def matrix(array: Array) -> Struct:
    """Makes a `Matrix` of dense.h. It reads the array in place, unless its rows need padding."""
    if (padding := -array.shape[1] % _LANES) or array.strides[1] != 1:
        array = np.ascontiguousarray(np.pad(array, [(0, 0), (0, padding)]))
    return Struct(array, None, len(array), array.strides[0], array.shape[1])


def scratch(count: int, dtype: type[np.generic]) -> Array:
    """Makes zeros that start at a cache line, with slack for a kernel that reads a padded row."""
    array = np.zeros(count + 64 + _LANES, dtype)
    return array[-array.ctypes.data % 64 // array.itemsize :][:count]


@cache
def dense_kernels() -> dict[str, int]:
    """Finds the address of each matrix kernel that this CPU and build can run, fastest first."""
    if not (native := library()):
        return {}
    kernels = np.zeros(4, np.uintp)
    count = native.dense_kernels(pointer(kernels), hardware_capabilities())
    return {native.dense_kernel_name(at).decode(): at for at in kernels[:count].tolist()}


def dense_kernel() -> int:
    """Takes the fastest of those, unless BITLEX_KERNEL names another."""
    kernels = dense_kernels()
    return kernels.get(os.environ.get("BITLEX_KERNEL", "")) or next(iter(kernels.values()))


def _lookup_table(first: Array) -> Array:
    """Makes int16[inputs / 4, 16, size]: the product with each four inputs, for their 16 signs."""
    columns = first.T.astype(np.int16, order="C").reshape(-1, 4, len(first))
    table = scratch(4 * first.size, np.int16).reshape(-1, 16, len(first))
    table[:, 0] = -columns.sum(axis=1, dtype=np.int16)
    for known, place in ((1, 3), (2, 2), (4, 1), (8, 0)):  # setting a bit adds its column twice
        np.add(table[:, :known], 2 * columns[:, None, place], out=table[:, known : 2 * known])
    return table


def windows(bounds: Ints, window: int) -> tuple[Ints, Ints]:
    """Cuts texts into windows, and returns their bounds and each window's text."""
    counts = -(-np.diff(bounds) // window)
    texts = np.arange(len(counts)).repeat(counts)
    places = np.arange(len(texts)) - (counts.cumsum() - counts)[texts]
    return np.append(bounds[texts] + window * places, bounds[-1]), texts


def input_signs(codes: Codes, weights: Array) -> Floats:
    """Makes float32[tokens, bits + LEVELS] of ±1. A token of weight 0 has zeros for a code."""
    bits = np.hstack([np.unpackbits(codes, axis=1), weights[:, None] > THRESHOLDS])
    signs = 2 * bits.astype(np.float32) - 1
    signs[weights == 0, :-LEVELS] = 0
    return signs


def neighbours(bounds: Ints, dilation: int) -> Ints:
    """Finds [tokens, 3]: the token to the left, itself and the right one; -1 outside its window."""
    sizes = np.diff(bounds)
    taps = np.arange(bounds[-1])[:, None] + [-dilation, 0, dilation]
    starts, ends = bounds[:-1, None].repeat(sizes, 0), bounds[1:, None].repeat(sizes, 0)
    return np.where((taps >= starts) & (taps < ends), taps, -1)


def outputs_numpy(
    network: Weights, codes: Codes, weights: Array, bounds: Ints, features: Array
) -> Array:
    """Computes int16[tokens, outputs]. Text i is tokens `bounds[i]` to `bounds[i + 1]`."""
    outputs = np.zeros((len(weights), len(network.head)), np.int16)
    edges, step = windows(bounds, network.window)[0], _CHUNK // network.window + 1
    for first in range(0, len(edges) - 1, step):
        some = edges[first : first + step + 1]
        tokens = slice(some[0], some[-1])
        inputs = input_signs(codes[tokens], weights[tokens]).astype(np.float64)
        outputs[tokens] = _forward(network, inputs, features[tokens], some - some[0])
    return outputs


def _forward(network: Weights, inputs: Floats, features: Array, bounds: Ints) -> Floats:
    sizes, (buckets, width) = np.diff(bounds), network.embeddings.shape

    def means(states: Floats) -> Floats:
        totals = np.add.reduceat(states, bounds[:-1]) * (MEAN_ONE // sizes)[:, None]
        return (totals // MEAN_ONE).repeat(sizes, axis=0)

    states = rescale(ONE * inputs @ network.input.T)
    states[:, :width] += EMBEDDING_STEP * network.embeddings[features % buckets].sum(axis=1)
    states = _clip(states)
    for mix, down, dilation in network.blocks:
        taps = np.pad(states, [(0, 1), (0, 0)])[neighbours(bounds, dilation)]
        mixed = _clip(rescale(np.hstack([taps.reshape(len(states), -1), means(states)]) @ mix.T))
        gates, values = np.split(mixed, 2, axis=1)
        hidden = _clip(rescale(gates.clip(min=0) * values, ONE))
        states = _clip(states + rescale(hidden @ down.T))
    outputs = rescale(np.hstack([states, means(states)]) @ network.head.T)
    return outputs.clip(-OUTPUT_LIMIT, OUTPUT_LIMIT)


def rescale(sums: Floats, one: int = WEIGHT_ONE) -> Floats:
    """Divides, and rounds halves up."""
    return np.floor(sums / one + 0.5)


def _clip(values: Floats) -> Floats:
    return values.clip(-LIMIT, LIMIT)
