"""The context layer's arithmetic: the calls into context.c, and their numpy twin.

docs/format.md specifies it. Every number is whole, so the twin and the graphs agree exactly.
"""

import ctypes
from ctypes import Structure, c_char_p, c_int32, c_int64, c_void_p
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.kernel import hamming
from bitlex.kernel.binding import library, pointer

WINDOW = 32  # tokens that are read together. A longer text is the sum of its windows
LEVELS = 32  # further inputs, which spell a token's weight as a thermometer does
ONE = 128  # in a state or a unit
WEIGHT_ONE = 256  # in a matrix
VECTOR_ONE = 4  # in a window's vector before its last rounding, so that new weights have fine steps
LIMIT = 1023  # of a state or a unit, so that a window's sum of them fits 16 bits
MOST = 5_500  # of a window's vector, so that the longest text's, with its sum, fits 32 bits
MEAN_ONE = 1 << 14
PANEL = 16  # outputs that the kernel works out together
THRESHOLDS = np.arange(0, 256, 256 // LEVELS)

_INSTRUCTIONS = {"neon": 1, "avx2": 2, "avx512": 3}  # as in dense.h
_BLOCK = 1 << 11  # tokens at a time in the twin


class Matrices(NamedTuple):
    """int8[outputs, inputs]. Those of the blocks lie one under the other."""

    input: Array  # [size, bits + LEVELS]
    mix: Array  # [blocks × 2 × hidden, 4 × size]: the token before, itself, the next, and the mean
    back: Array  # [blocks × size, hidden]
    units: Array  # [units, 2 × size]: the token, and the mean
    output: Array  # [bits, units + bits]

    @property
    def blocks(self) -> list[tuple[Array, Array]]:
        count = len(self.back) // len(self.input)
        return list(zip(np.split(self.mix, count), np.split(self.back, count), strict=True))


class _Dense(Structure):
    _fields_ = (("weights", c_void_p), ("outputs", c_int32), ("inputs", c_int32))


class _Context(Structure):
    _fields_ = (("dense", _Dense * 4), ("blocks", c_void_p), ("sizes", c_int32 * 2))


class Packed:
    """The matrices in the order in which the kernel reads them: `Context` in context.h."""

    def __init__(self, matrices: Matrices) -> None:
        self.matrices, self._panels = matrices, list[Array]()
        size, bits = len(matrices.input), len(matrices.output)
        parts = [m for mix, back in matrices.blocks for m in (mix[:, :-size], mix[:, -size:], back)]
        self._blocks = (_Dense * len(parts))(*map(self._dense, parts))
        ends = (matrices.input, matrices.output, *np.split(matrices.units, 2, axis=1))
        self.context = _Context(
            tuple(map(self._dense, ends)), ctypes.addressof(self._blocks), (len(parts) // 3, bits)
        )

    def _dense(self, matrix: Array) -> _Dense:
        padded = np.vstack([matrix, np.zeros_like(matrix[: -len(matrix) % PANEL])])
        pairs = padded.view(np.int16).reshape(len(padded) // PANEL, PANEL, -1)
        self._panels.append(pairs.transpose(0, 2, 1).copy())
        return _Dense(self._panels[-1].ctypes.data, *padded.shape)


class Window(Structure):
    """Room to work in: `Window` in context.h. It serves one thread."""

    _fields_ = (("context", c_void_p), ("room", c_void_p * 6), ("numbers", c_int32 * 2))

    def __init__(self, packed: Packed) -> None:
        matrices, self._packed = packed.matrices, packed
        size, hidden = len(matrices.input), matrices.back.shape[1]
        widest = max(size, 2 * hidden, matrices.output.shape[1] + PANEL)
        self._room = (
            np.zeros((WINDOW, matrices.input.shape[1]), np.int16),
            np.zeros((WINDOW + 2, size), np.int16),
            np.zeros(WINDOW * widest, np.int16),
            np.zeros(widest, np.int16),
            np.zeros((WINDOW + 1) * widest, np.int32),
            np.zeros(WINDOW, np.uint8),
        )
        room = tuple(array.ctypes.data for array in self._room)
        super().__init__(ctypes.addressof(packed.context), room)
        self.choose_instructions()

    def choose_instructions(self) -> None:
        self.numbers[0] = _INSTRUCTIONS.get(hamming.active(), 0)

    def vectors(self, codes: Codes, weights: Array, bounds: Ints) -> Ints:
        """As `vectors_numpy`."""
        vectors = np.zeros((len(bounds) - 1, len(self._packed.matrices.output)), np.int32)
        if len(weights):
            texts = (bounds.astype(np.int64).tobytes(), len(vectors), pointer(vectors))
            _native().bitlex_contextualise(self, codes.tobytes(), weights.tobytes(), *texts)
        return vectors

    def units(self, codes: Codes, weights: Array) -> Floats:
        """As `units_numpy`, for one window."""
        _native().bitlex_units(self, codes.tobytes(), weights.tobytes(), len(weights))
        count = len(self._packed.matrices.units)
        return self._room[2][: len(weights) * count].reshape(-1, count).astype(np.float32)


@cache
def _native() -> Any:
    if native := library():
        tokens = (ctypes.POINTER(Window), c_char_p, c_char_p)
        native.bitlex_contextualise.argtypes = (*tokens, c_char_p, c_int64, c_void_p)
        native.bitlex_units.argtypes = (*tokens, c_int32)
    return native


def windows(weights: Array, bounds: Ints) -> tuple[Ints, Ints, Ints]:
    """The tokens that have a weight, each window's bounds among those, and each window's text."""
    kept = np.flatnonzero(weights)
    bounds = kept.searchsorted(bounds)
    counts = -(-np.diff(bounds) // WINDOW)
    texts = np.arange(len(counts)).repeat(counts)
    places = np.arange(len(texts)) - (counts.cumsum() - counts)[texts]
    return kept, np.append(bounds[texts] + WINDOW * places, len(kept)), texts


def vectors_numpy(matrices: Matrices, codes: Codes, weights: Array, bounds: Ints) -> Ints:
    """int32[texts, bits]. Text i is rows `bounds[i]` to `bounds[i + 1]` of the other two."""
    kept, edges, texts = windows(weights, bounds)
    vectors = np.zeros((len(bounds) - 1, len(matrices.output)), np.int32)
    for first in range(0, len(texts), _BLOCK // WINDOW):
        some = edges[first : first + _BLOCK // WINDOW + 1]
        tokens, some = kept[some[0] : some[-1]], some - some[0]
        signs = 2.0 * np.unpackbits(codes[tokens], axis=1) - 1
        units = units_numpy(matrices, codes[tokens], weights[tokens], some)
        sums = np.add.reduceat(units[:, :1] * signs, some[:-1])
        pooled = np.hstack([np.add.reduceat(units, some[:-1]), sums])
        results = _scaled(sums + _scaled(pooled @ matrices.output.T), VECTOR_ONE).clip(-MOST, MOST)
        lone = np.diff(some) == 1  # a word without context keeps its code
        results[lone] = (weights[tokens, None] * signs)[some[:-1][lone]]
        np.add.at(vectors, texts[first : first + len(results)], results.astype(np.int32))
    return vectors


def units_numpy(matrices: Matrices, codes: Codes, weights: Array, bounds: Ints) -> Floats:
    """[tokens, units], for the windows between these bounds. The first is a token's new weight."""
    sizes = np.diff(bounds)

    def means(states: Floats) -> Floats:
        totals = np.add.reduceat(states, bounds[:-1]) * (MEAN_ONE // sizes)[:, None]
        return (totals // MEAN_ONE).repeat(sizes, axis=0)

    inputs = np.hstack([np.unpackbits(codes, axis=1), weights[:, None] > THRESHOLDS])
    states = _clipped(_scaled((2.0 * ONE * inputs - ONE) @ matrices.input.T))
    for mix, back in matrices.blocks:
        before, after = np.roll(states, 1, axis=0), np.roll(states, -1, axis=0)
        before[bounds[:-1]] = after[bounds[1:] - 1] = 0
        mixed = _clipped(_scaled(np.hstack([before, states, after, means(states)]) @ mix.T))
        gates, values = np.split(mixed, 2, axis=1)
        hidden = _clipped(_scaled(gates.clip(min=0) * values, ONE))
        states = _clipped(states + _scaled(hidden @ back.T))
    units = _scaled(np.hstack([states, means(states)]) @ matrices.units.T)
    units[:, 0] += weights
    return units.clip(0, LIMIT)


def _scaled(sums: Floats, one: int = WEIGHT_ONE) -> Floats:
    return np.floor(sums / one + 0.5)


def _clipped(values: Floats) -> Floats:
    return values.clip(-LIMIT, LIMIT)
