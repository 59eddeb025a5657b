"""The context layer on PyTorch: the token network in floats, and its pooled head."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import hardtanh

from bitlex.kernel.encoder import VECTOR_ONE, WINDOW, weighted_windows
from bitlex.kernel.network import LEVELS, LIMIT, ONE, WEIGHT_ONE
from bitlex.network import ContextLayer, TokenNetwork, Words
from bitlex_train.numerics import network as floats

LARGEST_WEIGHT = 127 / WEIGHT_ONE
# The widest that keeps `encode` fast beside MiniLM, and a small graph small.
SHAPE = floats.Shape(size=128, hidden=160, outputs=384, dilations=(1, 1), window=WINDOW)


class Batch(NamedTuple):
    """A batch holds the tokens that have a weight, end to end."""

    tokens: floats.Batch
    weights: Tensor  # [tokens, 1]
    lone: Tensor  # bool[windows, 1]: whether it has one token
    by_window: Tensor  # sparse [windows, tokens]: sum pooling
    by_text: Tensor  # sparse [texts, windows]

    @property
    def signs(self) -> Tensor:
        return self.tokens.inputs[:, :-LEVELS]


class Network:
    """Its parameters are in the order of `floats.parameters`, and then comes the output matrix."""

    def __init__(self, layer: ContextLayer, device: torch.device) -> None:
        self._start, self._device = layer.network.weights, device
        self.parameters = [
            torch.tensor(array / WEIGHT_ONE, dtype=torch.float32, device=device, requires_grad=True)
            for array in (*floats.parameters(self._start), layer.output)
        ]

    def layer(self) -> ContextLayer:
        """Rounds the parameters to int8."""
        *arrays, output = (
            (WEIGHT_ONE * p.detach()).round().to(torch.int8).cpu().numpy() for p in self.parameters
        )
        return ContextLayer(TokenNetwork(floats.with_parameters(self._start, arrays)), output)

    def batch(self, words: Words) -> Batch:
        kept, bounds, texts = weighted_windows(words.weights, words.bounds)
        weights = words.weights[kept]
        tokens = floats.Batch.of(self._start, Words(words.codes[kept], weights, bounds))
        return Batch(
            floats.Batch(
                self._dense(tokens.inputs),
                None,
                {dilation: self._sparse(taps) for dilation, taps in tokens.taps.items()},
                *map(self._sparse, (tokens.mean, tokens.broadcast)),
            ),
            self._dense(weights[:, None]) / ONE,
            self._dense(np.diff(bounds)[:, None] == 1),
            self._sparse(tokens.broadcast.T),
            self._sparse(floats.one_hot(texts[:, None], len(words.bounds) - 1).T),
        )

    def __call__(self, batch: Batch) -> Tensor:
        """Returns [texts, bits], on the scale of the weighted sum."""
        *arrays, output = self.parameters
        weights = floats.with_parameters(self._start, arrays)
        outputs = floats.forward(weights, batch.tokens, hardtanh).outputs
        outputs[:, :1] += batch.weights
        units = hardtanh(outputs, 0, LIMIT / ONE)
        sums = batch.by_window @ (units[:, :1] * batch.signs)
        vectors = sums + torch.cat([batch.by_window @ units, sums], 1) @ output.T
        plain = batch.by_window @ (batch.weights * batch.signs)
        return ONE * (batch.by_text @ torch.where(batch.lone, plain, vectors / VECTOR_ONE))

    def _dense(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def _sparse(self, matrix: Any) -> Tensor:
        entries = matrix.tocsr().tocoo()  # in order, so that PyTorch need not sort them
        places = self._dense(np.array([entries.row, entries.col], np.int64))
        values = self._dense(entries.data)
        return torch.sparse_coo_tensor(
            places, values, entries.shape, check_invariants=False, is_coalesced=True
        )


def untrained(bits: int, seed: int) -> ContextLayer:
    """Draws a layer whose vectors point as the weighted sums do."""
    weights = floats.untrained(bits, SHAPE, np.random.default_rng(seed))
    weights.head[0] = 0
    return ContextLayer(TokenNetwork(weights), np.zeros((bits, SHAPE.outputs + bits), np.int8))
