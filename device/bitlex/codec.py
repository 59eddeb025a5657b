"""The two halves of the autoencoder: floats to bits, and bits back to floats."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.blx import Part, Section, Sections
from bitlex.errors import BitlexError
from bitlex.kernel.binding import library, pointer

ARRAYS = ("encoder", "decoder")


def signs(codes: Codes) -> Floats:
    """Returns float32[..., bits]: +1 for a set bit and -1 for a clear one."""
    return np.unpackbits(codes, axis=-1).astype(np.float32) * 2 - 1


BYTE_SIGNS = signs(np.arange(256, dtype=np.uint8)[:, None])  # [256, 8]


def sign_code(vectors: Array) -> Codes:
    """Returns the signs of [..., bits], packed: the code whose distances best track cosines.

    It is for codes that are compared only with each other. `binarize` makes those that users store.
    """
    return np.packbits(vectors > 0, axis=-1)


def fine_code(vectors: Array) -> Codes:
    """Returns a second bit for each number: the sign of the residual that `sign_code` leaves.

    Twice the first bit as ±1, plus this one, is about twice the number over its root mean square.
    """
    values = unit(vectors.astype(np.float32)) * np.sqrt(vectors.shape[-1])
    return sign_code(values - np.sign(values))


@cache
def dither(bits: int) -> Ints:
    """Returns the thresholds of `binarize`, in 128ths: the odd numbers from -63 to 63, shuffled."""
    return 2 * (37 * np.arange(bits) % 64) - 63


def binarize(sums: Ints) -> Codes:
    """Returns the codes of int32[n, bits], each a sum of weighted ±1 bits. These never change.

    At a threshold of zero the heavier of two words would win every bit. So the thresholds are
    dithered, up to half the sum's mean size on either side, which still leaves a word its own code.
    """
    if not (native := library()) or not len(sums):
        return binarize_numpy(sums)
    codes = np.empty((len(sums), sums.shape[1] // 8), np.uint8)
    native.bitlex_binarize(sums.astype(np.int32, copy=False).tobytes(), *sums.shape, pointer(codes))
    return codes


def binarize_numpy(sums: Ints) -> Codes:
    bits = sums.shape[1]
    level = np.abs(sums).sum(axis=1, dtype=np.int64, keepdims=True) // bits
    return np.packbits(sums > dither(bits) * level >> 7, axis=1) * sums.any(axis=1, keepdims=True)


def unit(vectors: Array) -> Floats:
    """Returns the rows at length one, however large or tiny they are. Zero rows stay zero."""
    largest = np.abs(vectors).max(axis=-1, keepdims=True, initial=0)
    vectors = (vectors / np.where(largest > 0, largest, 1)).astype(np.float32, copy=False)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1)


class Codec(NamedTuple):
    """Two affine maps, each with its bias as the last row."""

    encoder: Floats  # [dim + 1, bits]
    decoder: Floats  # [bits + 1, dim]
    # The thesis's model clips its input to ± this bound, and squashes its output into it.
    # The others have 0 here, and take a vector's direction alone.
    bound: float = 0.0

    @classmethod
    def read(cls, part: Part, bits: int) -> "Codec":
        if "encoder" not in part:
            raise BitlexError(f"{part.file.name}: this table was saved without encoder and decoder")
        encoder = part.array("encoder", np.float16, None, bits)
        decoder = part.array("decoder", np.float16, bits + 1, len(encoder) - 1)
        bound = part.field("bound", float)
        if not (np.isfinite(encoder).all() and np.isfinite(decoder).all()):
            raise part.file.damaged("its encoder or decoder holds NaN or infinity")
        return cls(encoder.astype(np.float32), decoder.astype(np.float32), bound)

    def sections(self) -> Sections:
        return {
            "table.encoder": Section(self.encoder.astype(np.float16), required=False),
            "table.decoder": Section(self.decoder.astype(np.float16), required=False),
        }

    @property
    def dim(self) -> int:
        return self.decoder.shape[1]

    def encode(self, vectors: Floats) -> Codes:
        inputs = np.clip(vectors / self.bound, -1, 1) if self.bound else unit(vectors)
        return np.packbits(inputs @ self.encoder[:-1] + self.encoder[-1] > 0, axis=-1)

    def decode(self, codes: Codes) -> Floats:
        outputs = signs(codes) @ self.decoder[:-1] + self.decoder[-1]
        return self.bound * np.tanh(outputs) if self.bound else outputs
