"""A token network, as `bitlex.kernel.network` defines it.

Its numbers are whole and stay far below 2^24, so float32 adds them exactly in any order.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from bitlex.arrays import Array
from bitlex.codec import BYTE_SIGNS
from bitlex.kernel.network import (
    EMBEDDING_STEP,
    LIMIT,
    MEAN_ONE,
    ONE,
    OUTPUT_LIMIT,
    THRESHOLDS,
    WEIGHT_ONE,
    Weights,
    neighbours,
)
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
    zeros,
)

_SHORT_TEXTS = (16, 32)  # tokens


def outputs(
    network: Weights, codes: Tensor, weights: Tensor, features: Tensor | None, count: Tensor
) -> Tensor:
    """Returns float32[n, outputs] for a text of the first `count` tokens, and zeros after it.

    Codes are int32[n, bytes], weights int32[n], and the hashed features int32[n, features].
    """
    most, width = len(weights), len(network.head)

    def compute(places: Array) -> Tensor:
        tokens, shape = places.clip(max=most - 1), (*places.shape, 1)
        present = (count > places.reshape(shape)).astype(np.int32).astype(np.float32)
        weight = weights[tokens].astype(np.float32).reshape(*shape)
        signs = signs_of(codes[tokens]) * minimum(weight, 1)
        hashes = None if features is None else features[tokens]
        rows = forward(network, signs, weight, present, hashes) * present
        rows = clip(rows, -OUTPUT_LIMIT, OUTPUT_LIMIT).reshape(-1, width)
        if places.size >= most:
            return rows[:most]
        return concatenate([rows, zeros(1, width, dtype=np.float32)])[
            np.arange(most).clip(max=places.size)
        ]

    return by_length(count, most, network.window, compute)


def by_length(count: Tensor, most: int, window: int, compute: Callable[[Array], Tensor]) -> Tensor:
    """Calls `compute` with the places [windows, length] of at least `count` tokens, up to `most`.

    Shapes are static, and a product costs the same whether or not its rows are tokens. So a text
    goes to the smallest of three copies of the network that it fits, and they share their weights.
    """

    def first(tokens: int) -> State:
        return (compute(np.arange(tokens).reshape(-1, min(tokens, window))),)

    lengths = (min(n, most) for n in (*_SHORT_TEXTS, most))
    fitting, *longer = sorted({n if n <= window else n + -n % window for n in lengths})
    (result,) = first(fitting)
    for tokens in longer:
        (result,) = when((count > fitting) & (count <= tokens), partial(first, tokens), result)
        fitting = tokens
    return result


def signs_of(codes: Tensor) -> Tensor:
    """Reads int32[windows, length, bytes] as float32[windows, length, bits] of ±1."""
    return constant(BYTE_SIGNS)[codes].reshape(*codes.shape[:2], -1)


def forward(
    network: Weights, signs: Tensor, weights: Tensor, present: Tensor, features: Tensor | None
) -> Tensor:
    """Returns the outputs before they are clipped. Every tensor is [windows, length, any]."""
    (windows, length, _), size = signs.shape, len(network.input)
    reciprocals = constant(MEAN_ONE // np.arange(length + 1).clip(1) / MEAN_ONE, np.float32)
    reciprocal = reciprocals[present.sum(axis=1).astype(np.int32)]

    def mixed(local: Tensor, mean: Tensor, matrix: Array) -> Tensor:
        return rescale(product(local, matrix[:, :-size]) + product(mean, matrix[:, -size:]))

    inputs = concatenate([signs, clip((weights - THRESHOLDS) * 2 - 1, -1, 1)], axis=2)
    states = rescale(product(inputs, network.input), WEIGHT_ONE // ONE)
    if features is not None:
        states += _embedded(network, features)
    states = clip(states) * present
    for mix, down, dilation in network.blocks:
        # A row of zeros in front stands for what lies outside a window.
        rows = concatenate([zeros(1, size, dtype=np.float32), states.reshape(-1, size)])
        taps = rows[1 + neighbours(length * np.arange(windows + 1), dilation)]
        local, mean = taps.reshape(-1, length, 3 * size), floor(states.sum(axis=1) * reciprocal)
        gates, values = (mixed(local, mean, half) for half in np.split(mix, 2))
        hidden = clip(rescale(clip(gates, 0) * clip(values), ONE))
        states = clip(states + rescale(product(hidden, down))) * present
    return mixed(states, floor(states.sum(axis=1) * reciprocal), network.head)


def product(inputs: Tensor, matrix: Array) -> Tensor:
    """Multiplies along the last of three axes."""
    sums = linear(inputs.reshape(-1, matrix.shape[1]), constant(matrix).astype(np.float32))
    return sums.reshape(-1, inputs.shape[1], len(matrix))


def rescale(sums: Tensor, one: int = WEIGHT_ONE) -> Tensor:
    """Divides, and rounds halves up."""
    return floor(sums * (1 / one) + 0.5)


def clip(values: Tensor, low: int = -LIMIT, high: int = LIMIT) -> Tensor:
    return minimum(maximum(values, low), high)


def _embedded(network: Weights, features: Tensor) -> Tensor:
    (buckets, width), size = network.embeddings.shape, len(network.input)
    rows = constant(network.embeddings)[features.reshape(-1, network.features) % buckets]
    sums = rows.astype(np.float32).sum(axis=1).reshape(*features.shape[:2], width)
    return product(sums, EMBEDDING_STEP * np.eye(size, width, dtype=np.int8))
