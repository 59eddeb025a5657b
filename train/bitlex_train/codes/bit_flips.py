"""Coordinate descent: flips each word's bits until Hamming similarity follows the cosine.

A table may hold any code for a word, not only what the encoder gives. Each word in turn lowers

    the squared error against its true neighbours, and against the false ones that its code finds
    + the squared error against all words, which has a closed form
    + a penalty for each bit that leaves the initial code.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy import sparse

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.codec import BYTE_SIGNS, signs
from bitlex.hamming import HammingIndex
from bitlex_train.numerics.jit import compiled
from bitlex_train.numerics.nearest import approximate_graph, dot
from bitlex_train.progress import Progress

# Chosen, with no tuning on record.
_NEIGHBOURS = 24  # of each kind, true and false
_MAX_EDGES = 256  # of a word that is a hub
_SWEEPS = 4
_MAX_FLIPS = 16  # of one word in one sweep
_COSINE_RATIO = 0.95  # of the codes' cosine to the vectors'
_ALL_WORDS_WEIGHT = 50.0  # the error against all words counts as this many neighbours
_RANK_OFFSET = 1000  # in that error, a word weighs 1 / sqrt(its rank + this)
_FLIP_PENALTY = 1 / 32  # for each bit in a code

_CHUNK = 2048  # words


def refine(
    originals: Floats, whitened: Floats, initial: list[Codes], threads: int, progress: Progress
) -> list[Codes]:
    """Refine the codes of unit vectors. Later codes are fitted to serve with earlier ones.

    The true neighbours are those of the `originals`, and the cosines those of the `whitened`.
    """
    codes = np.empty((len(whitened), 0), np.uint8)
    with ThreadPoolExecutor(threads) as pool:
        report = partial(progress, "neighbours")
        nearest = approximate_graph(originals, _NEIGHBOURS + 1, pool, report)
        for part in initial:
            frozen_bits, anchors = 8 * codes.shape[1], np.hstack([codes, part])
            codes = anchors.copy()
            for sweep in range(_SWEEPS):
                progress("extra bits" if frozen_bits else "refining", sweep / _SWEEPS)
                _sweep(whitened, codes, anchors, frozen_bits, _edges(codes, nearest, pool))
    return np.hsplit(codes, np.cumsum([part.shape[1] for part in initial[:-1]]))


def _edges(codes: Codes, by_cosine: Ints, pool: ThreadPoolExecutor) -> sparse.csr_array:
    """Returns the symmetric graph of each word's neighbours by cosine and by code."""
    search = partial(HammingIndex(codes).search, k=_NEIGHBOURS + 1)
    chunks = (codes[start : start + _CHUNK] for start in range(0, len(codes), _CHUNK))
    both = np.hstack([by_cosine, np.concatenate([ids for _, ids in pool.map(search, chunks)])])
    starts = np.arange(0, both.size + 1, both.shape[1])
    links = sparse.csr_array((np.ones(both.size, bool), both.ravel(), starts), (len(both),) * 2)
    return links + links.T


def _sweep(
    vectors: Floats, codes: Codes, anchors: Codes, frozen_bits: int, edges: sparse.csr_array
) -> None:
    bits = signs(codes)
    scale = _COSINE_RATIO * bits.shape[1]
    weights = (np.arange(len(codes), dtype=np.float32) + _RANK_OFFSET) ** -0.5
    weighted = bits.T * (_ALL_WORDS_WEIGHT * weights / weights.sum())
    gram, cross = weighted @ bits, weighted @ vectors
    for first in range(0, len(codes), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        gradients = scale * (vectors[chunk] @ cross.T) - bits[chunk] @ gram
        gradients += _FLIP_PENALTY * bits.shape[1] * signs(anchors[chunk])
        graph = (edges.indptr, edges.indices)
        _flip(vectors, codes, first, frozen_bits, *graph, gradients, gram, scale)


@compiled
def _flip(
    vectors: Array,
    codes: Array,
    first: int,
    frozen_bits: int,
    edge_starts: Array,
    edges: Array,
    gradients: Array,
    gram: Array,
    scale: float,
) -> None:
    """For each word from `first` on, flip the bit that lowers the loss most until none does.

    `gradients` are of minus half the loss, by word and bit, so far without the neighbours' term.
    """
    bits = 8 * codes.shape[1]
    code, neighbours = np.empty(bits, np.float32), np.empty((_MAX_EDGES, bits), np.float32)
    for word in range(first, first + len(gradients)):
        gradient, count = gradients[word - first], 0
        _unpack(codes[word], code)
        for other in edges[edge_starts[word] : edge_starts[word + 1]]:
            if other != word and count < _MAX_EDGES:
                _unpack(codes[other], neighbours[count])
                target = scale * dot(vectors[word], vectors[other])
                _add(gradient, neighbours[count], target - dot(code, neighbours[count]))
                count += 1
        for _ in range(_MAX_FLIPS):
            best_bit, best_gain = -1, 0.0
            for bit in range(frozen_bits, bits):
                gain = -code[bit] * gradient[bit] - count - gram[bit, bit]
                if gain > best_gain:
                    best_bit, best_gain = bit, gain
            if best_bit < 0:
                break
            _add(gradient, gram[best_bit], 2 * code[best_bit])
            for other in range(count):
                _add(gradient, neighbours[other], 2 * code[best_bit] * neighbours[other, best_bit])
            code[best_bit] = -code[best_bit]
            codes[word, best_bit >> 3] ^= 0x80 >> (best_bit & 7)


@compiled
def _unpack(code: Array, out: Array) -> None:
    for byte in range(len(code)):
        for bit in range(8):
            out[8 * byte + bit] = BYTE_SIGNS[code[byte], bit]


@compiled
def _add(target: Array, source: Array, factor: float) -> None:
    single = np.float32(factor)
    for i in range(len(target)):
        target[i] += single * source[i]
