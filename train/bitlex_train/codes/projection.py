"""What every method ends with: codes, and a codec whose bits are the signs of an affine map."""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Codes, Floats
from bitlex.codec import Codec

# Only this many of the most frequent words are fitted. The rest just pass through the encoder,
# so past it time grows in line with the vocabulary. Chosen for time, not tuned.
FITTED_WORDS = 150_000
_CHUNK = 16_384  # rows


class Binarized(NamedTuple):
    codes: Codes
    codec: Codec
    extra: "Codes | None" = None


def projection(encoder: Floats) -> Codec:
    """Return a codec with [dim + 1, bits] rounded as a table stores it, and no decoder yet."""
    encoder = (encoder / max(np.abs(encoder).max(), 1e-30)).astype(np.float16).astype(np.float32)
    return Codec(encoder, np.empty((0, len(encoder) - 1), np.float32))


def encode(codec: Codec, vectors: Floats) -> Codes:
    """Run `codec.encode` in bounded memory."""
    starts = range(0, max(len(vectors), 1), _CHUNK)
    return np.concatenate([codec.encode(vectors[start : start + _CHUNK]) for start in starts])
