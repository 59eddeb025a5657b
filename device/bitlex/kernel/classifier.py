"""The calls into classifier.c. `bitlex.classifier.network` defines the results."""

import ctypes
from collections.abc import Callable
from ctypes import Structure, c_float, c_int32, c_int64, c_uint32, c_void_p

import numpy as np

from bitlex.arrays import Array, Codes
from bitlex.kernel import hamming
from bitlex.kernel.encoder import Workspace as EncoderWorkspace
from bitlex.kernel.text import Keys

_NEEDS_GUESS = -2

Layer = tuple[Array, Array, Array]  # int8[outputs, inputs], and float32 scales and biases
Guessed = tuple[bytes, int, int | None]  # a code, its weight, and the hash of the word meant


class _Layer(Structure):
    _fields_ = (("arrays", c_void_p * 3), ("shape", c_int32 * 2))


class _Workspace(Structure):
    _fields_ = (
        ("ranges", c_void_p),
        ("range_count", c_int64),
        ("keys", c_void_p),
        ("arrays", c_void_p * 4),
        ("layers", _Layer * 2),
        ("sizes", c_int32 * 3),
        ("flags", c_int32 * 3),
        ("gain", c_float),
        ("encoder", c_void_p),
        ("room", c_void_p * 6),
    )


class Workspace:
    """A table, a network and room to work in: `Workspace` in classifier.c. It serves one thread."""

    def __init__(
        self,
        native: ctypes.CDLL,
        ranges: Array,
        keys: Keys,
        codes: Codes,
        weights: Array,
        has_phrases: bool,
        encoder: EncoderWorkspace,
        features: Array,
        embeddings: Array,
        gain: float,
        hidden: Layer,
        output: Layer,
        multi_label: bool,
    ) -> None:
        (count, rank), (outputs, inputs) = embeddings.shape, output[0].shape
        width = codes.shape[1]
        room = (
            np.zeros(8, np.int32),  # a `Progress`
            np.zeros(8 * width + rank, np.int32),
            np.zeros((count + 7) // 8, np.uint8),
            np.zeros(inputs, np.float32),
            np.zeros(inputs, np.int16),
            np.zeros(outputs, np.float32),
        )
        workspace = _Workspace(
            ranges.ctypes.data,
            len(ranges),
            ctypes.addressof(keys),
            _addresses(codes, weights, features, embeddings),
            (_layer(hidden), _layer(output)),
            (width, count, rank),
            (hamming.has_avx2(), has_phrases, multi_label),
            gain,
            encoder.address,
            _addresses(*room),
        )
        # Of the memory that C uses.
        self._owners = (
            ranges,
            keys,
            codes,
            weights,
            encoder,
            features,
            embeddings,
            hidden,
            output,
            room,
        )
        self._workspace = ctypes.byref(workspace)
        # No argtypes, which would slow each call: bytes and int pass as they are.
        self._classify, self._resume = native.bitlex_classify, native.bitlex_resume
        self._token = room[0][:2].data
        self.probabilities = room[-1][:-1]

    def classify(self, folded: bytes, guess: Callable[[str], Guessed | None]) -> int:
        """The best label, or -1 if too little is known. All labels' shares go to `probabilities`.

        `guess` is called with each token that the table lacks.
        """
        best = self._classify(self._workspace, folded, len(folded))
        while best == _NEEDS_GUESS:
            start, end = self._token
            code, weight, meant = guess(folded[start:end].decode()) or (None, 0, None)
            hashed = None if meant is None else ctypes.byref(c_uint32(meant))
            best = self._resume(self._workspace, folded, len(folded), code, weight, hashed)
        return best


def _addresses(*arrays: Array) -> tuple[int, ...]:
    return tuple(array.ctypes.data for array in arrays)


def _layer(layer: Layer) -> _Layer:
    return _Layer(_addresses(*layer), layer[0].shape)
