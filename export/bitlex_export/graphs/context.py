"""The context layer, as `bitlex.kernel.context` defines it.

Its numbers are whole and stay far below 2^24, so float32 adds them exactly in any order.
"""

from functools import partial

import numpy as np

from bitlex.arrays import Array
from bitlex.codec import BYTE_SIGNS
from bitlex.kernel.context import (
    LIMIT,
    MEAN_ONE,
    MOST,
    ONE,
    THRESHOLDS,
    VECTOR_ONE,
    WEIGHT_ONE,
    WINDOW,
    Matrices,
)
from bitlex_export.graphs.builder.sequences import owners
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    concatenate,
    constant,
    floor,
    linear,
    maximum,
    minimum,
    when,
    where,
    zeros,
)

_SHORT_TEXT = 16  # tokens


def vector_of(matrices: Matrices, codes: Tensor, weights: Tensor) -> Tensor:
    """float32[1, bits], from int32[room, bytes] and int32[room], with static shapes.

    A product costs the same whether or not its rows are tokens. So a text goes to the smallest of
    three copies of the layer that has room for it, and they share their weights.
    """
    kept, room = weights > 0, -(-len(weights) // WINDOW) * WINDOW
    order, count = owners(kept, room), kept.sum()

    def first(tokens: int) -> State:
        return (
            _windows(matrices, codes, weights, order[:tokens].reshape(-1, min(tokens, WINDOW))),
        )

    fitting, (vector,) = _SHORT_TEXT, first(_SHORT_TEXT)
    for tokens in sorted({WINDOW, room}):
        (vector,) = when((count > fitting) & (count <= tokens), partial(first, tokens), vector)
        fitting = tokens
    return vector


def _windows(matrices: Matrices, codes: Tensor, weights: Tensor, tokens: Tensor) -> Tensor:
    """`tokens` is int32[windows, length]: each one's row, or past the text's end one more."""
    length, size, bits = tokens.shape[1], len(matrices.input), len(matrices.output)
    codes = concatenate([codes, zeros(1, codes.shape[1])])[tokens]
    weight = concatenate([weights, 0])[tokens].astype(np.float32).reshape(-1, length, 1)
    signs, present = constant(BYTE_SIGNS)[codes].reshape(-1, length, bits), minimum(weight, 1)
    sizes = present.sum(axis=1)
    shares = constant(MEAN_ONE // np.arange(WINDOW + 1).clip(1) / MEAN_ONE, np.float32)
    share = shares[sizes.astype(np.int32)]

    def mixed(local: Tensor, mean: Tensor, matrix: Array) -> Tensor:
        return _scaled(_product(local, matrix[:, :-size]) + _product(mean, matrix[:, -size:]))

    # Rows of the states with a row of zeros put in front, which is what lies outside a window.
    neighbours = np.arange(len(tokens) * length).reshape(-1, length, 1) + np.arange(3)
    around = np.arange(length)[:, None] + np.arange(-1, 2)
    neighbours *= (around >= 0) & (around < length)

    levels = _clipped((weight - THRESHOLDS) * 2 - 1, -1, 1)
    inputs = concatenate([signs, levels], axis=2)
    states = _clipped(_scaled(_product(inputs, matrices.input), WEIGHT_ONE // ONE)) * present
    for mix, back in matrices.blocks:
        rows = concatenate([zeros(1, size, dtype=np.float32), states.reshape(-1, size)])
        local, mean = rows[neighbours].reshape(-1, length, 3 * size), floor(states.sum(1) * share)
        gates, values = (mixed(local, mean, half) for half in np.split(mix, 2))
        hidden = _clipped(_scaled(_clipped(gates, 0) * _clipped(values), ONE))
        states = _clipped(states + _scaled(_product(hidden, back))) * present
    is_first = np.arange(len(matrices.units)) == 0
    units = mixed(states, floor(states.sum(1) * share), matrices.units) + weight * is_first
    units = _clipped(units, 0) * present
    sums = ((units * is_first).sum(axis=2) * signs).sum(axis=1)
    pooled = concatenate([units.sum(axis=1), sums], axis=2)
    vectors = _scaled(sums + _scaled(_product(pooled, matrices.output)), VECTOR_ONE)
    vectors = _clipped(vectors, -MOST, MOST)
    return where(sizes > 1, vectors, (weight * signs).sum(axis=1)).reshape(-1, bits).sum()


def _product(inputs: Tensor, matrix: Array) -> Tensor:
    """Along the last of three axes."""
    outputs = linear(inputs.reshape(-1, matrix.shape[1]), constant(matrix).astype(np.float32))
    return outputs.reshape(-1, inputs.shape[1], len(matrix))


def _scaled(sums: Tensor, one: int = WEIGHT_ONE) -> Tensor:
    return floor(sums * (1 / one) + 0.5)


def _clipped(values: Tensor, low: int = -LIMIT, high: int = LIMIT) -> Tensor:
    return minimum(maximum(values, low), high)
