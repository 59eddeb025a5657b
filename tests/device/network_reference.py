"""The token network of docs/format.md, written out with Python's own whole numbers."""

from unittest.mock import patch

import numpy as np

from bitlex.kernel import network as kernel
from bitlex.network import Words


def clip(value, low=-1023, high=1023):
    return max(low, min(high, value))


def product(matrix, inputs):
    return [(sum(map(int.__mul__, row, inputs)) + 128) >> 8 for row in matrix.tolist()]


def mean(states):
    return [sum(column) * (2**14 // len(states)) >> 14 for column in zip(*states, strict=True)]


def first_state(network, code, weight, hashes):
    signs = [(1 if bit else -1) if weight else 0 for bit in np.unpackbits(code)]
    levels = [1 if weight > 8 * i else -1 for i in range(32)]
    state = product(network.input, [128 * sign for sign in signs + levels])
    for value in hashes:
        for i, number in enumerate(network.embeddings[value % len(network.embeddings)].tolist()):
            state[i] += 4 * number
    return [*map(clip, state)]


def window_outputs(network, codes, weights, features):
    states = [first_state(network, *token) for token in zip(codes, weights, features, strict=True)]
    for mix, down, dilation in network.blocks:
        edge, whole = [[0] * len(down)] * dilation, mean(states)
        padded, half = [*edge, *states, *edge], len(mix) // 2
        for i, state in enumerate(states):
            z = product(mix, padded[i] + state + padded[i + 2 * dilation] + whole)
            hidden = [clip((clip(z[j], 0) * clip(z[half + j]) + 64) >> 7) for j in range(half)]
            states[i] = [clip(a + b) for a, b in zip(state, product(down, hidden), strict=True)]
    whole = mean(states)
    return [[clip(n, -32767, 32767) for n in product(network.head, x + whole)] for x in states]


def drawn(sizes, width, seed):
    """Makes texts of random tokens, a tenth of them of weight 0."""
    rng = np.random.default_rng(seed)
    weights = rng.integers(0, 256, sum(sizes), np.uint8) * (rng.random(sum(sizes)) < 0.9)
    return Words(
        rng.integers(0, 256, (sum(sizes), width), np.uint8), weights, np.cumsum([0, *sizes])
    )


def drawn_hashes(words, features, seed):
    return np.random.default_rng(seed).integers(0, 2**32, (len(words.weights), features), np.uint32)


def each_kernel():
    """Yields the name of each matrix kernel, while new workspaces take that one."""
    for name, address in (kernel.dense_kernels() or {"numpy": 0}).items():
        with patch.object(kernel, "dense_kernel", return_value=address):
            yield name
