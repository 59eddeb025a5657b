"""The context layer's pooled head, as `bitlex.kernel.encoder` defines it."""

import numpy as np

from bitlex.arrays import Array
from bitlex.kernel.encoder import MOST, VECTOR_ONE, WINDOW
from bitlex.network import ContextLayer
from bitlex_export.graphs.builder.sequences import owners
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, minimum, where, zeros
from bitlex_export.graphs.network import token_network
from bitlex_export.graphs.network.token_network import clip, product, rescale


def vector(layer: ContextLayer, codes: Tensor, weights: Tensor) -> Tensor:
    """Returns float32[1, bits], from int32[n, bytes] and int32[n], with static shapes."""
    kept, most = weights > 0, len(weights)
    order = owners(kept, most + -most % WINDOW)

    def compute(places: Array) -> Tensor:
        return _windows(layer, codes, weights, order[: places.size].reshape(*places.shape))

    return token_network.by_length(kept.sum(), most, WINDOW, compute)


def _windows(layer: ContextLayer, codes: Tensor, weights: Tensor, tokens: Tensor) -> Tensor:
    """`tokens` is int32[windows, length]: each one's row, or past the text's end one more."""
    network = layer.network.weights
    signs = token_network.signs_of(concatenate([codes, zeros(1, codes.shape[1])])[tokens])
    weight = concatenate([weights, 0])[tokens].astype(np.float32).reshape(*tokens.shape, 1)
    present, is_first = minimum(weight, 1), np.arange(len(network.head)) == 0
    outputs = token_network.forward(network, signs, weight, present, None)
    units = clip(outputs + weight * is_first, 0) * present
    sums = ((units * is_first).sum(axis=2) * signs).sum(axis=1)
    pooled = concatenate([units.sum(axis=1), sums], axis=2)
    vectors = clip(rescale(sums + rescale(product(pooled, layer.output)), VECTOR_ONE), -MOST, MOST)
    vectors = where(present.sum(axis=1) > 1, vectors, (weight * signs).sum(axis=1))
    return vectors.reshape(-1, network.bits).sum()
