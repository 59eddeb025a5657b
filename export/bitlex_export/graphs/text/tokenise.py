"""The tokenizer `words-1`, which docs/format.md specifies."""

import sys
from typing import NamedTuple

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
    minimum,
    when,
)
from bitlex_export.graphs.text import hashing, normalise, utf8


class Tokens(NamedTuple):
    """A text's tokens, and after them empty ones to fill the room."""

    points: Tensor  # int32[characters]: the folded text
    starts: Tensor  # int32[tokens], into `points`
    ends: Tensor
    truncated: Tensor  # bool[1]: part of the text was not read

    @property
    def sizes(self) -> Tensor:
        return self.ends - self.starts


def tokenise(text: Tensor, tokenizer: Tokenizer, room: int) -> Tokens:
    """The first `room` tokens of uint8[n]."""
    data = text.astype(np.int32)
    firsts, classes = tokenizer.ranges.T
    classes = classes[firsts.searchsorted(np.arange(sys.maxunicode + 1), side="right") - 1]

    def read_utf8() -> State:
        points, left_over = normalise.fold_utf8(data)
        return points, gather_paged(classes, points), left_over

    # Most texts are ASCII, which needs a small part of the operations.
    lowered = normalise.fold_ascii(data)
    as_ascii = lowered, gather(classes[:256], lowered), constant(False)
    points, kinds, left_over = when((data > utf8.LAST_ASCII).any(), read_utf8, *as_ascii)

    # A word is a run of letters and of the apostrophes between two of them, less a final 's.
    letter, single, apostrophe = kinds == LETTER, kinds == SINGLE, points == ord("'")
    word = letter | (apostrophe & before(letter) & after(letter))
    possessive = word & apostrophe & (after(points) == ord("s")) & ~after(word, 2)
    word = word & ~(possessive | before(possessive))
    first, last = single | (word & ~before(word)), single | (word & ~after(word))

    unpadded = data[-1:] != 0  # how a caller says that the text was longer
    truncated = unpadded | left_over | (first.sum() > room)
    starts, ends = owners(first, room), minimum(owners(last, room) + 1, len(text))
    return Tokens(points, starts, ends, truncated)


def hash_tokens(tokens: Tokens) -> Tensor:
    """int64[tokens]. An empty token has 0."""
    size = len(tokens.points)
    # Each character's place in the last token that started at or before it.
    latest = bincount(tokens.starts, size + 1).cumsum()[:size]
    places = np.arange(size) - concatenate([0, tokens.starts])[latest]
    multipliers = gather(hashing.MULTIPLIERS[:size], places).astype(np.int64)
    sums = prefix_sums(hashing.character_values(tokens.points) * multipliers)
    return sums[tokens.ends] - sums[tokens.starts]
