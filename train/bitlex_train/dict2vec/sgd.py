"""The training loop that every model shares.

A model is a plan (see sampling.py) of which output rows each token should and should not predict.
All the words in a token's window learn that one plan together, as a small matrix product, so each
output row is fetched once for a window and not once for a word. Threads share the matrices
without locks.
"""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array
from bitlex_train.dict2vec.simd import (
    LANES,
    STEP,
    Address,
    add_halves,
    add_pairs,
    load,
    load_one,
    prefetch,
    sigmoid,
    splat,
    store,
)
from bitlex_train.numerics.jit import compiled

GROUP = 6  # output rows at a time: they and their updates fill AVX2's sixteen registers
_PREFETCH = 2  # tokens between prefetching a row and needing it


class Weights(NamedTuple):
    """Rows are padded to whole vectors. A word's input is the mean of its subwords' rows."""

    inputs: Array  # float32[words + n-gram buckets, padded]
    outputs: Array  # float32[words, padded]
    subword_starts: Array  # int64[words + 1]
    subwords: Array  # int32, rows of `inputs`


class Plan(NamedTuple):
    """A plan says what to learn from n tokens. An output row of -1 is padding."""

    words: Array  # int32[n]
    windows: Array  # int32[n, 2]: each window's first token, and the one after its last
    rows: Array  # int32[n, targets]: what the window predicts
    labels: Array  # float32[n, targets]: 1 for yes, 0 for no
    masked: Array  # bool[n, context words, targets]: negatives that a word skips; or empty
    pair_rows: Array  # int32[n, draws]: what the token itself predicts, from the dictionary
    pair_weights: Array  # float32[draws]


@compiled
def _learn_group(
    inputs: Array, count: int, outputs: Array, size: int, labels: Address, gains: Address
) -> None:
    """Take a step of logistic regression for `count` input rows against six output rows.

    `inputs` and `outputs` hold addresses, and `size` is a row's bytes. `labels` is one vector.
    `gains` is a vector of active rates for each input, which the gradients overwrite.
    An output row that is listed twice moves the inputs twice, but itself takes only the first step.
    """
    a, b, c, d, e, f = outputs[0], outputs[1], outputs[2], outputs[3], outputs[4], outputs[5]
    zero = splat(0.0)
    for i in range(count):
        row = inputs[i]
        sa = sb = sc = sd = se = sf = zero
        for at in range(0, size, STEP):
            x = load(row + at)
            sa, sb, sc = sa + x * load(a + at), sb + x * load(b + at), sc + x * load(c + at)
            sd, se, sf = sd + x * load(d + at), se + x * load(e + at), sf + x * load(f + at)
        first = add_pairs(add_pairs(sa, sb), add_pairs(sc, sd))
        products = add_halves(first, add_pairs(add_pairs(se, sf), zero))
        store(gains + i * STEP, (load(labels) - sigmoid(products)) * load(gains + i * STEP))

    for at in range(0, size, STEP):
        oa, ob, oc = na, nb, nc = load(a + at), load(b + at), load(c + at)
        od, oe, of = nd, ne, nf = load(d + at), load(e + at), load(f + at)
        for i in range(count):
            x = moved = load(inputs[i] + at)
            gain = gains + i * STEP
            g = load_one(gain)
            na, moved = na + g * x, moved + g * oa
            g = load_one(gain + 4)
            nb, moved = nb + g * x, moved + g * ob
            g = load_one(gain + 8)
            nc, moved = nc + g * x, moved + g * oc
            g = load_one(gain + 12)
            nd, moved = nd + g * x, moved + g * od
            g = load_one(gain + 16)
            ne, moved = ne + g * x, moved + g * oe
            g = load_one(gain + 20)
            nf, moved = nf + g * x, moved + g * of
            store(inputs[i] + at, moved)
        store(f + at, nf)
        store(e + at, ne)
        store(d + at, nd)
        store(c + at, nc)
        store(b + at, nb)
        store(a + at, na)


@compiled
def _add(target: Address, source: Address, factor: float, size: int) -> None:
    scale = splat(factor)
    for at in range(0, size, STEP):
        store(target + at, load(target + at) + scale * load(source + at))


@compiled
def _set(target: Address, source: Address, factor: float, size: int) -> None:
    scale = splat(factor)
    for at in range(0, size, STEP):
        store(target + at, scale * load(source + at))


@compiled
def _prefetch_rows(matrix: Address, rows: Array, size: int) -> None:
    for row in rows:
        if row >= 0:
            for at in range((matrix + row * size) & -64, matrix + (row + 1) * size, 64):
                prefetch(at)


@compiled
def _enter(inputs: Address, subwords: Array, live: Address, before: Address, size: int) -> None:
    """Make a word's input from its subwords, and keep a copy."""
    _set(live, inputs + subwords[0] * size, 1 / len(subwords), size)
    for subword in subwords[1:]:
        _add(live, inputs + subword * size, 1 / len(subwords), size)
    _set(before, live, 1.0, size)


@compiled
def _leave(inputs: Address, subwords: Array, live: Address, before: Address, size: int) -> None:
    """Give each subword what the word has learnt since it entered."""
    _add(live, before, -1.0, size)
    for subword in subwords:
        _add(inputs + subword * size, live, 1.0, size)


@compiled
def learn(
    weights: Weights, plan: Plan, window: int, cbow: bool, rate: float, scratch: Array
) -> None:
    """Learn a plan whose windows have at most `window` words on each side.

    While a word is within a window, its input lives in a ring in `scratch` (see `new_scratch`).
    """
    inputs, outputs = np.int64(weights.inputs.ctypes.data), np.int64(weights.outputs.ctypes.data)
    size, starts, subwords = weights.inputs.strides[0], weights.subword_starts, weights.subwords
    words, windows, rows, targets, masked, pair_rows, pair_weights = plan
    ring = (len(scratch) - 3) // 2
    live = np.int64(scratch.ctypes.data)
    before, mean = live + ring * size, live + 2 * ring * size
    mean_before, dummy = mean + size, mean + 2 * size
    context, single = np.empty(ring, np.int64), np.empty(1, np.int64)
    group, numbers = np.empty(GROUP, np.int64), np.zeros((ring + 2, LANES), np.float32)
    labels, rates, gains = numbers[0], numbers[1], numbers[2:]
    labels_at = np.int64(numbers.ctypes.data)
    rates_at, gains_at = labels_at + STEP, labels_at + 2 * STEP

    for t in range(-window, len(words) + window + 1):
        if t > window:
            word, slot = words[t - window - 1], ((t - window - 1) & (ring - 1)) * size
            _leave(
                inputs, subwords[starts[word] : starts[word + 1]], live + slot, before + slot, size
            )
        if t + window < len(words):
            word, slot = words[t + window], ((t + window) & (ring - 1)) * size
            _enter(
                inputs, subwords[starts[word] : starts[word + 1]], live + slot, before + slot, size
            )
        if not 0 <= t < len(words):
            continue
        if t + window + _PREFETCH < len(words):
            word = words[t + window + _PREFETCH]
            _prefetch_rows(inputs, subwords[starts[word] : starts[word + 1]], size)
            _prefetch_rows(outputs, rows[t + _PREFETCH], size)

        # The context words, or for CBOW their mean, learn the window's plan.
        count = 0
        for other in range(windows[t, 0], windows[t, 1]):
            context[count] = live + (other & (ring - 1)) * size
            count += other != t
        predictors, active = context, count
        if cbow and count:
            _set(mean, context[0], 1 / count, size)
            for i in range(1, count):
                _add(mean, context[i], 1 / count, size)
            _set(mean_before, mean, 1.0, size)
            single[0] = mean
            predictors, active = single, 1
        for first in range(0, rows.shape[1] if count else 0, GROUP):
            if first and rows[t, first : first + GROUP].max() < 0:
                break
            for j in range(GROUP):
                row = rows[t, first + j]
                group[j] = outputs + row * size if row >= 0 else dummy
                labels[j], rates[j] = targets[t, first + j], rate if row >= 0 else 0.0
            for i in range(active):
                store(gains_at + i * STEP, load(rates_at))
                for j in range(GROUP if len(masked) else 0):
                    if masked[t, i, first + j]:
                        gains[i, j] = 0.0
            _learn_group(predictors, active, group, size, labels_at, gains_at)
        if cbow and count:
            _add(mean, mean_before, -1.0, size)
            for i in range(count):
                _add(context[i], mean, 1.0, size)

        # The word itself learns its partners from the dictionary.
        if t + _PREFETCH < len(words):
            _prefetch_rows(outputs, pair_rows[t + _PREFETCH], size)
        single[0] = live + (t & (ring - 1)) * size
        for first in range(0, pair_rows.shape[1], GROUP):
            drawn = False
            for j in range(GROUP):
                row = pair_rows[t, first + j]
                group[j] = outputs + row * size if row >= 0 else dummy
                labels[j], gains[0, j] = 1.0, rate * pair_weights[first + j] if row >= 0 else 0.0
                drawn |= row >= 0
            if drawn:
                _learn_group(single, 1, group, size, labels_at, gains_at)


def new_rows(count: int, dim: int) -> Array:
    """Allocate `count` rows of zeros, padded to whole vectors and aligned to a cache line."""
    padded = -(-dim // LANES) * LANES
    memory = np.zeros(count * padded + 16, np.float32)
    skip = -memory.ctypes.data % 64 // 4
    return memory[skip : skip + count * padded].reshape(count, padded)


def new_scratch(window: int, dim: int) -> Array:
    """Allocate for `learn` two ring buffers that each hold a window, and three more rows."""
    return new_rows(2 * (1 << (2 * window + 1).bit_length()) + 3, dim)
