"""The tokenizer `words-1`, which docs/format.md specifies."""

import sys

import numpy as np

from bitlex.kernel.text import LETTER, SINGLE
from bitlex.text.tokenise import Tokenizer
from bitlex_export.graphs.builder.lookup import gather, gather_paged
from bitlex_export.graphs.builder.sequences import after, before, owners, prefix_sums
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    maximum,
    minimum,
    when,
    where,
)
from bitlex_export.graphs.text import hashing, normalise, utf8
from bitlex_export.graphs.text.tokens import Spans, Typed


def split(tokenizer: Tokenizer, text: Tensor, max_tokens: int) -> Spans:
    """Folds uint8[n], and returns the spans of its first `max_tokens` tokens."""
    data = text.astype(np.int32)
    firsts, classes = tokenizer.ranges.T
    classes = classes[firsts.searchsorted(np.arange(sys.maxunicode + 1), side="right") - 1]

    def read_utf8() -> State:
        points, overflows = normalise.fold_utf8(data)
        return points, gather_paged(classes, points), overflows

    # Most texts are ASCII, which needs a small part of the operations.
    lowered = normalise.fold_ascii(data)
    as_ascii = lowered, gather(classes[:256], lowered), constant(False)
    points, kinds, overflows = when((data > utf8.LAST_ASCII).any(), read_utf8, *as_ascii)

    # A word is a run of letters and of the apostrophes between two of them, less a final 's.
    letter, single, apostrophe = kinds == LETTER, kinds == SINGLE, points == ord("'")
    word = letter | (apostrophe & before(letter) & after(letter))
    possessive = word & apostrophe & (after(points) == ord("s")) & ~after(word, 2)
    word = word & ~(possessive | before(possessive))
    first, last = single | (word & ~before(word)), single | (word & ~after(word))

    unpadded = data[-1:] != 0  # how a caller says that the text was longer
    truncated = unpadded | overflows | (first.sum() > max_tokens)
    starts, ends = owners(first, max_tokens), minimum(owners(last, max_tokens) + 1, len(text))
    return Spans(points, starts, ends, truncated)


def as_typed(text: Tensor, spans: Spans) -> Typed:
    """Finds the tokens in uint8[n]. An empty token ends where it starts, or before."""
    data, count = text.astype(np.int32), len(spans.starts)
    firsts, lasts = minimum(spans.starts, len(text) - 1), maximum(spans.ends - 1, 0)

    def joined(starts: Tensor, ends: Tensor, is_capital: Tensor) -> Tensor:
        """They are one result, since onnxruntime 1.17 fails on one that nothing reads."""
        flags = is_capital.astype(np.int32)
        last = flags[maximum(ends - 1, 0)]
        return concatenate([starts, ends, flags[minimum(starts, len(text) - 1)] + 2 * last])

    def read_utf8() -> State:
        starts, ends, is_capital = normalise.alignment(data)
        return (joined(starts[firsts], where(spans.sizes > 0, ends[lasts], 0), is_capital),)

    as_ascii = joined(spans.starts, spans.ends, normalise.fold_ascii(data) != data)
    (found,) = when((data > utf8.LAST_ASCII).any(), read_utf8, as_ascii)
    return Typed(data, found[:count], found[count : 2 * count], found[2 * count :])


def hash_tokens(spans: Spans) -> Tensor:
    """Returns int64[tokens]. An empty token has the hash 0."""
    size = len(spans.points)
    # Each character's position in the last token that started at or before it.
    latest = bincount(spans.starts, size + 1).cumsum()[:size]
    positions = np.arange(size) - concatenate([0, spans.starts])[latest]
    multipliers = gather(hashing.MULTIPLIERS[:size], positions).astype(np.int64)
    sums = prefix_sums(hashing.character_values(spans.points) * multipliers)
    return sums[spans.ends] - sums[spans.starts]
