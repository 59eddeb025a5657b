"""The last resort for an unknown token: a blend of the codes of its character n-grams."""

import numpy as np

from bitlex.text import oov
from bitlex_export.graphs import encoder
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    minimum,
    where,
)
from bitlex_export.graphs.text import utf8


def from_ngrams(ngrams: oov.NGrams, weight: int, points: Tensor, size: Tensor) -> State:
    """int32[1, bytes], and an int32[1] weight, which is 0 unless known n-grams cover the token.

    `points` holds the token's `size` characters, and then at least one zero.
    """
    marked = concatenate([ord("<"), where(size == np.arange(len(points)), ord(">"), points)])
    marked_size, places = size + 2, len(marked)
    spans = [(at, at + n) for n in oov.NGRAM_SIZES for at in range(places - n + 1)]
    starts, ends = np.array(spans).T
    inside = marked_size >= ends

    data, offsets = utf8.encode(marked)
    byte_ends = where(inside, offsets[ends], 0)
    ids = utf8.crc32(data, offsets[starts], byte_ends, np.zeros(len(spans), np.int32))
    count = len(ngrams.ids)
    rows = HashMap(ngrams.ids.view(np.int32), np.arange(count), missing=count)[ids]
    found, rows = inside & (rows < count), minimum(rows, count - 1)
    code = encoder.blend(gather(ngrams.codes, rows), where(found, gather(ngrams.weights, rows), 0))

    # The shortest n-grams are too common to count. Those that do not count close where they open.
    covering = found & (ends - starts > min(oov.NGRAM_SIZES))
    closed = bincount(where(covering, constant(ends, np.int32), starts), places + 1)
    covered = ((np.bincount(starts, minlength=places + 1) - closed).cumsum() > 0).sum()
    trusted = covered.astype(np.float32) >= marked_size.astype(np.float32) * oov.NGRAM_COVER
    return code, trusted.astype(np.int32) * weight
