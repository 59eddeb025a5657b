"""Runs the binarizing method that the settings name."""

import numpy as np

from bitlex.arrays import Floats
from bitlex_train.codes import baselines, nlb, nlb_paper
from bitlex_train.codes.projection import Binarized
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
    """Return codes and a codec for float32[words, dim], whose rows are most frequent first.

    Only the method "nlb" uses `threads`, and `whiten`, which `whitening` explains.
    """
    bits, rng = settings.bits_for(vectors.shape[1]), np.random.default_rng(settings.seed)
    match settings.method:
        case "nlb-paper":
            return nlb_paper.binarize(vectors, bits, rng, progress)
        case "lsh":
            return baselines.lsh(vectors, bits, rng)
        case "sign":
            return baselines.sign(vectors, bits)
    widths = [bits, settings.extra_bits] if settings.extra_bits else [bits]
    return nlb.binarize(vectors, widths, rng, threads, progress, whiten=whiten)
