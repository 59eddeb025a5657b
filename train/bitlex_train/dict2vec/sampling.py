"""The random choices of training: tokens, windows, negatives and dictionary partners."""

import heapq
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bitlex.arrays import Array, Ints
from bitlex_train.corpus.token_file import BREAK
from bitlex_train.dict2vec.simd import prefetch
from bitlex_train.numerics.jit import compiled

# A draw of negatives serves this many tokens, this far apart: just over the widest default window.
# Chosen, with no tuning on record.
_NEGATIVE_USES, _NEGATIVE_STRIDE = 8, 12
_PREFETCH = 8  # rows between prefetching a cell and reading it


class AliasTables(NamedTuple):
    """Walker's alias method draws in constant time, from each of several distributions."""

    starts: Array  # int64[tables + 1], into `cells`
    cells: Array  # int32[n, 3]: an item, its probability out of 2³⁰, and its alias

    @classmethod
    def of(cls, weights: sparse.csr_array) -> "AliasTables":
        """Build one table for each row, to draw its columns from."""
        starts = weights.indptr.astype(np.int64)
        items = weights.indices.astype(np.int32)
        return cls(starts, _alias_cells(starts, items, weights.data.astype(np.float64)))


@compiled
def _alias_cells(starts: Array, items: Array, weights: Array) -> Array:
    cells = np.empty((len(items), 3), np.int32)
    stack = np.empty(len(items), np.int64)  # underfull cells at one end, overfull at the other
    for table in range(len(starts) - 1):
        first, last = starts[table], starts[table + 1]
        scale = (last - first) / weights[first:last].sum()
        under, over = first, last
        for i in range(first, last):
            weights[i] *= scale
            cells[i, 0], cells[i, 1], cells[i, 2] = items[i], 1 << 30, items[i]
            if weights[i] < 1:
                stack[under], under = i, under + 1
            else:
                stack[over - 1], over = i, over - 1
        while under > first and over < last:
            under -= 1
            small, large = stack[under], stack[over]
            cells[small, 1], cells[small, 2] = int(weights[small] * (1 << 30)), items[large]
            weights[large] -= 1 - weights[small]
            if weights[large] < 1:
                stack[under], under, over = large, under + 1, over + 1
    return cells


@compiled
def _random(counter: int) -> int:
    """Returns 62 random bits for each value of a counter (SplitMix64)."""
    z = np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ z >> np.uint64(31)) >> np.uint64(2))  # type: ignore[return-value]


@compiled
def draw(tables: AliasTables, which: Array, seed: int, out: Array) -> None:
    """Fill row i of `out` from table `which[i]`, with replacement. An empty one fills nothing."""
    starts, cells = tables
    # Two passes, so that each cell can be prefetched well before it is read.
    indices, uniforms = np.empty(out.shape, np.int32), np.empty(out.shape, np.int32)
    for i in range(len(which)):
        first, size = starts[which[i]], starts[which[i] + 1] - starts[which[i]]
        for j in range(out.shape[1]):
            bits = _random(seed + i * out.shape[1] + j)
            indices[i, j] = first + ((bits >> 30) * size >> 32) if size else -1
            uniforms[i, j] = bits & 0x3FFFFFFF
    for i in range(len(which)):
        for j in range(out.shape[1]):
            if indices[i, j] >= 0:
                if i + _PREFETCH < len(which):
                    prefetch(cells.ctypes.data + 12 * indices[i + _PREFETCH, j])
                cell = cells[indices[i, j]]
                # The sign picks the item or its alias.
                out[i, j] = cell[(cell[1] - 1 - uniforms[i, j]) >> 62 & 2]


@compiled
def negatives(noise: AliasTables, words: Array, count: int, seed: int, rows: Array) -> None:
    """Fill each row with its word and then `count` other words.

    A draw serves again for a few later tokens, too far on to share a window with this one. No
    word meets fewer distinct negatives that way, and their rows are still in this core's cache.
    """
    period = _NEGATIVE_STRIDE * _NEGATIVE_USES
    drawn = np.empty(((len(words) // period + 1) * _NEGATIVE_STRIDE, count), np.int32)
    draw(noise, np.zeros(len(drawn), np.int32), seed, drawn)
    for t in range(len(words)):
        rows[t, 0] = words[t]
        for j in range(count):
            other = drawn[t // period * _NEGATIVE_STRIDE + t % _NEGATIVE_STRIDE, j]
            rows[t, 1 + j] = other if other != words[t] else -1


@compiled
def windows(tokens: Array, keep: Array, window: int, seed: int) -> tuple[Array, Array]:
    """Keep word w with probability `keep[w]`, and give it a window of 1 to `window` words a side.

    No window crosses a line break.
    """
    words, spans = np.empty(len(tokens), np.int32), np.empty((len(tokens), 2), np.int32)
    count = line = 0
    for at in range(len(tokens) + 1):
        if at == len(tokens) or tokens[at] == BREAK:
            for t in range(line, count):
                spans[t, 1] = min(spans[t, 1], count)
            line = count
        else:
            bits = _random(seed + at)
            side = 1 + ((bits & 0xFFFFFF) * window >> 24)
            words[count] = tokens[at]
            spans[count, 0], spans[count, 1] = max(line, count - side), count + side + 1
            count += (bits >> 32) < keep[tokens[at]] * (1 << 30)
    return words[:count], spans[:count]


def huffman_paths(counts: Ints) -> tuple[Array, Array]:
    """Returns each word's inner nodes up to the root, and its code, for hierarchical softmax.

    Both are [words, depth], and the nodes are padded with -1.
    """
    size = len(counts)
    parent, turn = np.full(2 * size, -1), np.zeros(2 * size, np.uint8)
    heap = sorted(zip(counts.tolist(), range(size), strict=True))
    for node in range(size, 2 * size - 1):
        (a, left), (b, right) = heapq.heappop(heap), heapq.heappop(heap)
        parent[left] = parent[right] = node
        turn[right] = 1
        heapq.heappush(heap, (a + b, node))
    nodes, turns, at = [], [], np.arange(size)
    while (parent[at] >= 0).any():
        nodes.append(np.where(parent[at] >= 0, parent[at] - size, -1).astype(np.int32))
        turns.append(turn[at])
        at = parent[at]
    return np.column_stack(nodes), np.column_stack(turns)
