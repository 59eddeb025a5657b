"""The token network in floats, for training. `bitlex.kernel.network` defines it.

`forward` uses only operators that numpy and PyTorch share, so it is the one network that every
trainer runs. With PyTorch its gradients come from autograd, and with numpy from `backward`.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from bitlex.arrays import Array, Floats, Ints
from bitlex.kernel.network import (
    EMBEDDING_STEP,
    LEVELS,
    LIMIT,
    MEAN_ONE,
    ONE,
    WEIGHT_ONE,
    Block,
    Weights,
    input_signs,
    neighbours,
    windows,
)
from bitlex.network import Words

_LIMIT, _LARGEST = LIMIT / ONE, 127


class Shape(NamedTuple):
    """The sizes of a network. `size` and `hidden` are multiples of 16."""

    size: int
    hidden: int
    outputs: int
    dilations: tuple[int, ...]
    window: int
    features: int = 0
    buckets: int = 1
    embedding_size: int = 0


class Batch(NamedTuple):
    """Some texts' tokens, end to end. Whatever moves rows between tokens is a sparse matrix."""

    inputs: Any  # float32[tokens, bits + LEVELS] of ±1. Dropout may set some to zero
    buckets: Any  # [tokens, buckets]: the rows of the embeddings that a token adds up
    taps: dict[int, Any]  # for each dilation, [3 × tokens, tokens]: left, own and right
    mean: Any  # [windows, tokens]
    broadcast: Any  # [tokens, windows]

    @classmethod
    def of(cls, network: Weights, words: Words, features: Array | None = None) -> "Batch":
        """Hashes are uint32[tokens, features]."""
        count, (bounds, _) = len(words.weights), windows(words.bounds, network.window)
        sizes, buckets = np.diff(bounds), len(network.embeddings)
        hashes = np.zeros((count, 0), int) if features is None else features % buckets
        dilations = {block.dilation for block in network.blocks}
        broadcast = one_hot(np.arange(len(sizes)).repeat(sizes)[:, None], len(sizes))
        reciprocals = (MEAN_ONE // sizes / MEAN_ONE).astype(np.float32).repeat(sizes)
        return cls(
            input_signs(words.codes, words.weights),
            one_hot(hashes, buckets),
            {d: one_hot(neighbours(bounds, d).reshape(-1, 1), count) for d in dilations},
            sparse.csr_array((reciprocals, np.arange(count), bounds), (len(sizes), count)),
            broadcast,
        )


class _Step(NamedTuple):
    """The activations of one block."""

    taps: Any
    means: Any
    gates: Any
    values: Any
    hidden: Any
    states: Any


class Pass(NamedTuple):
    """A forward pass keeps the activations that `backward` needs."""

    outputs: Any  # [tokens, outputs], on which 1 is the kernel's `ONE`
    embedded: Any
    steps: list[_Step]
    means: Any


def forward(network: Weights, batch: Batch, clip: Callable[..., Any] = np.clip) -> Pass:
    """Runs a network of floats. On PyTorch, `clip` is `hardtanh`."""
    size, width = len(network.input), network.embeddings.shape[1]
    states = batch.inputs @ network.input.T
    if network.features:
        states[:, :width] += batch.buckets @ network.embeddings

    def mixed(local: Any, means: Any, matrix: Any) -> Any:
        sums = local @ matrix[:, :-size].T
        sums += batch.broadcast @ (means @ matrix[:, -size:].T)
        return sums

    def held(values: Any, low: float = -_LIMIT) -> Any:
        return clip(values, low, _LIMIT)

    embedded = states = held(states)
    steps = []
    for mix, down, dilation in network.blocks:
        taps, means = (batch.taps[dilation] @ states).reshape(-1, 3 * size), batch.mean @ states
        gates = held(mixed(taps, means, mix[: len(mix) // 2]), 0)
        values = held(mixed(taps, means, mix[len(mix) // 2 :]))
        hidden = held(gates * values)
        states = held(states + hidden @ down.T)
        steps.append(_Step(taps, means, gates, values, hidden, states))
    means = batch.mean @ states
    return Pass(mixed(states, means, network.head), embedded, steps, means)


def backward(network: Weights, batch: Batch, done: Pass, gradient: Floats) -> list[Floats]:
    """Takes a loss's gradient by the outputs, and returns those by the network's `parameters`."""
    return backpropagate(network, batch, done, gradient)[0]


def backpropagate(
    network: Weights, batch: Batch, done: Pass, gradient: Floats
) -> tuple[list[Floats], Floats]:
    """Returns what `backward` does, and the gradient by the input layer's sums."""
    size, width = len(network.input), network.embeddings.shape[1]

    def mixed(local: Floats, means: Floats, matrix: Floats, by_sums: Floats) -> tuple[Floats, ...]:
        """Returns the gradients by the matrix, by `local`, and by the states through their mean."""
        by_window = batch.broadcast.T @ by_sums
        by_matrix = np.hstack([by_sums.T @ local, by_window.T @ means])
        return (
            by_matrix,
            by_sums @ matrix[:, :-size],
            batch.mean.T @ (by_window @ matrix[:, -size:]),
        )

    by_head, by_states, by_mean = mixed(done.steps[-1].states, done.means, network.head, gradient)
    by_states += by_mean
    by_blocks: list[Floats] = []
    for (mix, down, dilation), step in zip(network.blocks[::-1], done.steps[::-1], strict=True):
        by_states = _through_clip(by_states, step.states)
        by_down, by_hidden = by_states.T @ step.hidden, _through_clip(by_states @ down, step.hidden)
        by_gates = _through_clip(by_hidden * step.values, step.gates, 0)
        by_values = _through_clip(by_hidden * step.gates, step.values)
        by_mix, by_taps, by_mean = mixed(
            step.taps, step.means, mix, np.hstack([by_gates, by_values])
        )
        by_states += batch.taps[dilation].T @ by_taps.reshape(-1, size) + by_mean
        by_blocks[:0] = by_mix, by_down
    by_states = _through_clip(by_states, done.embedded)
    gradients = [by_states.T @ batch.inputs, by_head, *by_blocks]
    if network.features:
        gradients.append(batch.buckets.T @ by_states[:, :width])
    return gradients, by_states


def parameters(network: Weights) -> list[Any]:
    """Lists the input layer, the head, each block's two matrices, and any embeddings."""
    matrices = [network.input, network.head, *(m for block in network.blocks for m in block[:2])]
    return [*matrices, network.embeddings] if network.features else matrices


def with_parameters(network: Weights, arrays: Sequence[Any]) -> Weights:
    """Puts other arrays in place of a network's `parameters`."""
    first, head, *rest = arrays
    dilations = (block.dilation for block in network.blocks)
    blocks = tuple(map(Block, rest[::2], rest[1::2], dilations))
    embeddings = rest[-1] if network.features else network.embeddings
    return network._replace(input=first, blocks=blocks, head=head, embeddings=embeddings)


def untrained(bits: int, shape: Shape, rng: np.random.Generator) -> Weights:
    """Draws an int8 network, each matrix uniform within the inverse root of its inputs."""

    def drawn(outputs: int, inputs: int) -> Array:
        bound = WEIGHT_ONE * inputs**-0.5
        return rng.uniform(-bound, bound, (outputs, inputs)).round().astype(np.int8)

    size, hidden = shape.size, shape.hidden
    blocks = (Block(drawn(2 * hidden, 4 * size), drawn(size, hidden), d) for d in shape.dilations)
    embeddings = np.zeros((shape.buckets, shape.embedding_size), np.int8)
    first, head = drawn(size, bits + LEVELS), drawn(shape.outputs, 2 * size)
    return Weights(first, tuple(blocks), head, shape.window, shape.features, embeddings)


def dequantize(network: Weights) -> Weights:
    """Turns an int8 network into one of float32."""
    return _each(network, lambda array, step: step * array.astype(np.float32))


def quantize(network: Weights) -> Weights:
    """Rounds a network of floats to int8."""
    return _each(
        network, lambda a, step: (a / step).round().clip(-_LARGEST, _LARGEST).astype(np.int8)
    )


def constrain(network: Weights) -> None:
    """Holds a network of floats to what int8 can store, in place. A trainer does so each step."""
    _each(network, lambda a, step: a.clip(-_LARGEST * step, _LARGEST * step, out=a))


def one_hot(columns: Ints, width: int) -> Any:
    """Makes a sparse [rows, width] with a 1 in each of a row's columns. Column -1 is left out."""
    taken = columns >= 0
    starts = np.append(0, taken.sum(axis=1).cumsum())
    ones = np.ones(starts[-1], np.float32)
    return sparse.csr_array((ones, columns[taken], starts), (len(columns), width))


def _each(network: Weights, change: Callable[[Array, float], Array]) -> Weights:
    """Changes each parameter, given the value of its int8 step."""
    steps = [1 / WEIGHT_ONE] * (2 + 2 * len(network.blocks)) + [EMBEDDING_STEP / ONE]
    return with_parameters(network, [*map(change, parameters(network), steps)])


def _through_clip(gradient: Floats, values: Floats, low: float = -_LIMIT) -> Floats:
    return gradient * ((values > low) & (values < _LIMIT))
