"""The methods "lsh" and "sign": hyperplanes that are not learnt. Only the decoder is fitted."""

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import unit
from bitlex_train.codes.decoder import fit_decoder
from bitlex_train.codes.projection import FITTED_WORDS, Binarized, encode, projection
from bitlex_train.codes.whitening import whitening


def lsh(vectors: Floats, bits: int, rng: np.random.Generator) -> Binarized:
    """Each bit is the side of a random hyperplane (Charikar, 2002)."""
    return _by_hyperplanes(vectors, rng.standard_normal((vectors.shape[1], bits)))


def sign(vectors: Floats, bits: int) -> Binarized:
    """Each bit is the sign of one dimension. Bits past the last dimension are zero."""
    return _by_hyperplanes(vectors, np.eye(vectors.shape[1], bits))


def _by_hyperplanes(vectors: Floats, normals: Floats) -> Binarized:
    codec = projection(np.vstack([normals, np.zeros(normals.shape[1])]))
    codes = encode(codec, vectors)
    _, centred = whitening(unit(vectors[:FITTED_WORDS]), whiten=False)
    return Binarized(codes, codec._replace(decoder=fit_decoder(codes[:FITTED_WORDS], centred)))
