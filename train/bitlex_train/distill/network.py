"""The context layer in floats, for its gradients. `bitlex.kernel.context` defines it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear

from bitlex.kernel.context import (
    LEVELS,
    LIMIT,
    ONE,
    THRESHOLDS,
    VECTOR_ONE,
    WEIGHT_ONE,
    Matrices,
    windows,
)
from bitlex.network import Words

_LIMIT, LARGEST_WEIGHT = LIMIT / ONE, 127 / WEIGHT_ONE


class Shape(NamedTuple):
    """The widest that keeps `encode` 25 times as fast as MiniLM, and a small graph small."""

    size: int = 128
    hidden: int = 160
    units: int = 384
    blocks: int = 2


class Batch(NamedTuple):
    """The tokens that have a weight, end to end."""

    inputs: Tensor  # ±1 [tokens, bits + LEVELS]
    weights: Tensor  # [tokens, 1]
    windows: Tensor  # [tokens]: each one's
    sizes: Tensor  # [windows, 1]
    texts: Tensor  # [windows]: each one's

    @classmethod
    def of(cls, words: Words, device: torch.device) -> "Batch":
        kept, bounds, texts = windows(words.weights, words.bounds)
        weights, sizes = words.weights[kept, None], np.diff(bounds)
        bits = np.hstack([np.unpackbits(words.codes[kept], axis=1), weights > THRESHOLDS])
        arrays = (bits, weights, np.arange(len(sizes)).repeat(sizes), sizes[:, None], texts)
        inputs, weights, owners, sizes, texts = (torch.from_numpy(a).to(device) for a in arrays)
        return cls(2.0 * inputs - 1, weights / ONE, owners, sizes, texts)

    @property
    def signs(self) -> Tensor:
        return self.inputs[:, :-LEVELS]

    def by_window(self, values: Tensor) -> Tensor:
        return values.new_zeros(len(self.sizes), values.shape[1]).index_add(0, self.windows, values)

    def by_text(self, values: Tensor) -> Tensor:
        """Every text has a window."""
        count = int(self.texts[-1]) + 1
        return values.new_zeros(count, values.shape[1]).index_add(0, self.texts, values)


class Network:
    def __init__(self, matrices: Matrices, device: torch.device) -> None:
        """Each block's two matrices are parameters of their own."""
        arrays = [matrices.input, matrices.units, matrices.output, *sum(matrices.blocks, ())]
        self.parameters = [
            torch.tensor(array / WEIGHT_ONE, dtype=torch.float32, device=device, requires_grad=True)
            for array in arrays
        ]

    def matrices(self) -> Matrices:
        first, units, output, *blocks = (
            (WEIGHT_ONE * p.detach()).round().to(torch.int8).cpu().numpy() for p in self.parameters
        )
        return Matrices(first, np.vstack(blocks[::2]), np.vstack(blocks[1::2]), units, output)

    def __call__(self, batch: Batch) -> Tensor:
        """[texts, bits], on the scale of the weighted sum."""
        first, last, output, *blocks = self.parameters
        size, follows = len(first), (batch.windows[1:] == batch.windows[:-1])[:, None]

        def mixed(local: Tensor, states: Tensor, matrix: Tensor) -> Tensor:
            whole = linear(batch.by_window(states) / batch.sizes, matrix[:, -size:])
            return torch.addmm(whole.index_select(0, batch.windows), local, matrix[:, :-size].T)

        states = _clipped(linear(batch.inputs, first))
        for mix, back in zip(blocks[::2], blocks[1::2], strict=True):
            edge = states.new_zeros(1, size)
            before = torch.cat([edge, states[:-1] * follows])
            after = torch.cat([states[1:] * follows, edge])
            gates, values = mixed(torch.cat([before, states, after], 1), states, mix).chunk(2, 1)
            hidden = _clipped(_clipped(gates, 0) * _clipped(values))
            states = _clipped(torch.addmm(states, hidden, back.T))
        units = mixed(states, states, last)
        units[:, :1] += batch.weights
        units = _clipped(units, 0)
        sums = batch.by_window(units[:, :1] * batch.signs)
        vectors = sums + linear(torch.cat([batch.by_window(units), sums], 1), output)
        plain = batch.by_window(batch.weights * batch.signs)
        return ONE * batch.by_text(torch.where(batch.sizes > 1, vectors / VECTOR_ONE, plain))


def untrained(bits: int, shape: Shape, seed: int) -> Matrices:
    """A layer whose vectors point as the weighted sums do."""
    random, (size, hidden, units, blocks) = np.random.default_rng(seed), shape

    def drawn(outputs: int, inputs: int) -> np.ndarray:
        spread = WEIGHT_ONE * inputs**-0.5
        return random.uniform(-spread, spread, (outputs, inputs)).round().astype(np.int8)

    last = drawn(units, 2 * size)
    last[0] = 0
    mix, back = drawn(blocks * 2 * hidden, 4 * size), drawn(blocks * size, hidden)
    output = np.zeros((bits, units + bits), np.int8)
    return Matrices(drawn(size, bits + LEVELS), mix, back, last, output)


def _clipped(values: Tensor, low: float = -_LIMIT) -> Tensor:
    return torch.nn.functional.hardtanh(values, low, _LIMIT)
