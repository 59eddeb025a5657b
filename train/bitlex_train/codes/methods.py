"""Runs the binarizing method that the settings name. The two baselines are here."""

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import unit
from bitlex_train.codes import nlb, nlb_paper
from bitlex_train.codes.projection import FITTED_WORDS, Binarized, encode, fit_decoder, projection
from bitlex_train.codes.whitening import whitening
from bitlex_train.progress import Progress, silent
from bitlex_train.settings import Binarizing


def binarize(
    vectors: Floats,
    settings: Binarizing,
    threads: int = 1,
    progress: Progress = silent,
    *,
    whiten: bool = True,
) -> Binarized:
    """Returns codes and a codec for float32[words, dim], whose rows are most frequent first.

    Only the method "nlb" uses `threads`, and `whiten`, which `whitening` explains.
    """
    bits, rng = settings.bits_for(vectors.shape[1]), np.random.default_rng(settings.seed)
    match settings.method:
        case "nlb-paper":
            return nlb_paper.binarize(vectors, bits, rng, progress)
        case "lsh":  # each bit is the side of a random hyperplane (Charikar, 2002)
            return _by_hyperplanes(vectors, rng.standard_normal((vectors.shape[1], bits)))
        case "sign":  # each bit is the sign of one dimension, or zero past the last
            return _by_hyperplanes(vectors, np.eye(vectors.shape[1], bits))
    widths = [bits, settings.extra_bits] if settings.extra_bits else [bits]
    return nlb.binarize(vectors, widths, rng, threads, progress, whiten=whiten)


def _by_hyperplanes(vectors: Floats, normals: Floats) -> Binarized:
    """The hyperplanes are not learnt. Only the decoder is fitted."""
    codec = projection(np.vstack([normals, np.zeros(normals.shape[1])]))
    codes = encode(codec, vectors)
    _, centred = whitening(unit(vectors[:FITTED_WORDS]), whiten=False)
    return Binarized(codes, codec._replace(decoder=fit_decoder(codes[:FITTED_WORDS], centred)))
