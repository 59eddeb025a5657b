"""The method "nlb", the default: iterative quantisation, greedy bit flips and a fitted decoder.

It has the aim and the name of the thesis's near-lossless binarization, but not its autoencoder,
which is in `nlb_paper`. The steps:

1. `whitening` centres the vectors and shrinks their strongest directions.
2. `itq` finds a rotation whose signs are the first codes.
3. `bit_flips` moves each word's code until Hamming similarity follows the cosine.
4. An encoder and a decoder are fitted by least squares to the refined codes.
"""

import numpy as np

from bitlex.arrays import Codes, Floats
from bitlex.codec import signs, unit
from bitlex.hamming import HammingIndex
from bitlex_train.codes import bit_flips, itq
from bitlex_train.codes.projection import FITTED_WORDS, Binarized, encode, fit_decoder, projection
from bitlex_train.codes.whitening import enough_rows, whitening
from bitlex_train.numerics import ridge
from bitlex_train.progress import Progress

# Chosen, with no tuning on record.
_ITQ_WORDS = 40_000  # the most frequent, on which the rotation is fitted
_ENCODER_PENALTY = 1e-3
_RESET_PASSES = 3  # a code that goes back may come between another word and its code
_MAX_DRIFTED = 0.002  # of the words


def binarize(
    vectors: Floats,
    widths: list[int],
    rng: np.random.Generator,
    threads: int,
    progress: Progress,
    *,
    whiten: bool,
) -> Binarized:
    """`widths` holds the bits of the codes, and then those of the extra codes, if any."""
    head, tail = unit(vectors[:FITTED_WORDS]), vectors[FITTED_WORDS:]
    transform, whitened = whitening(head, whiten=whiten)
    rotations = [itq.rotation(whitened[:_ITQ_WORDS], bits, rng, progress) for bits in widths]
    codecs = [projection(transform @ rotation) for rotation in rotations]
    initial = [encode(codec, head) for codec in codecs]
    refined = bit_flips.refine(head, whitened, initial, threads, progress)
    if enough_rows(head):
        codecs = [projection(ridge.affine(head, signs(c), _ENCODER_PENALTY)) for c in refined]
    _reset_drifted_codes(refined[0], encode(codecs[0], head))
    codes, *extra = (
        np.concatenate([head_codes, encode(codec, tail)])
        for head_codes, codec in zip(refined, codecs, strict=True)
    )
    return Binarized(codes, codecs[0]._replace(decoder=fit_decoder(refined[0], whitened)), *extra)


def _reset_drifted_codes(codes: Codes, encoded: Codes) -> None:
    """Give a word the encoder's code if it has moved so far that its vector finds another word."""
    for _ in range(_RESET_PASSES):
        drifted = HammingIndex(codes).search(encoded, 1)[1][:, 0] != np.arange(len(codes))
        codes[drifted] = encoded[drifted]
        if drifted.mean() < _MAX_DRIFTED:
            break
