"""The calls into network.c. Its numpy twin is `bitlex.classifier.network`."""

import ctypes
from ctypes import Structure, c_float, c_int32, c_int64, c_void_p

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.classifier.network import Layer, Network
from bitlex.kernel import hamming
from bitlex.lexicon import Lexicon

NOTHING_KNOWN, NEEDS_GUESS = -1, -2


class _Layer(Structure):
    _fields_ = (("arrays", c_void_p * 3), ("shape", c_int32 * 2))


class _Machine(Structure):
    _fields_ = (
        ("ranges", c_void_p),
        ("range_count", c_int64),
        ("keys", c_void_p),
        ("arrays", c_void_p * 4),
        ("layers", _Layer * 2),
        ("sizes", c_int32 * 3),
        ("avx2", c_int32),
        ("gain", c_float),
        ("room", c_void_p * 5),
    )


class Machine:
    """A table, a network and room to work in: `Machine` in network.c. For one thread at a time.

    Both calls return the best label, and leave all labels' shares in `probabilities`.
    """

    def __init__(self, native: ctypes.CDLL, lexicon: Lexicon, network: Network) -> None:
        (count, rank), (outputs, inputs) = network.embeddings.shape, network.output.weights.shape
        ranges, keys = lexicon.tokenizer.ranges, lexicon.vocabulary.keys
        room = (
            np.zeros(lexicon.bits + rank, np.int32),
            np.zeros((count + 7) // 8, np.uint8),
            np.zeros(inputs, np.float32),
            np.zeros(inputs, np.int16),
            np.zeros(outputs, np.float32),
        )
        machine = _Machine(
            ranges.ctypes.data,
            len(ranges),
            ctypes.addressof(keys),
            _addresses(lexicon.codes, lexicon.weights, network.features, network.embeddings),
            (_layer(network.hidden), _layer(network.output)),
            (lexicon.bits // 8, count, rank),
            hamming.active() in ("avx2", "avx512"),
            network.gain,
            _addresses(*room),
        )
        # Of the memory that C uses. Threads racing to fill the lexicon's cache may replace `keys`.
        self._owners = (lexicon, keys, network, room)
        self._machine = ctypes.byref(machine)
        # No argtypes, which would slow each call: bytes and int pass as they are.
        self._classify, self._forward = native.bitlex_classify, native.bitlex_forward
        self.probabilities = room[-1][:-1]

    def classify(self, folded: bytes) -> int:
        """It may return NOTHING_KNOWN or NEEDS_GUESS."""
        return self._classify(self._machine, folded, len(folded))

    def forward(self, codes: Codes, weights: Array, ids: Ints) -> int:
        """From uint8[n, bytes], uint8[n] and int32[m]."""
        words = (codes.tobytes(), weights.tobytes(), len(weights))
        return self._forward(self._machine, *words, ids.tobytes(), len(ids))


def _addresses(*arrays: Array) -> tuple[int, ...]:
    return tuple(array.ctypes.data for array in arrays)


def _layer(layer: Layer) -> _Layer:
    return _Layer(_addresses(*layer), layer.weights.shape)
