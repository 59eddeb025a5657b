"""A query's operators: which tokens follow a minus, and which stand between quotes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bitlex.index.operators import QUOTES
from bitlex.text.normalise import fold
from bitlex_export.graphs.builder.lookup import HashMap
from bitlex_export.graphs.builder.sequences import before
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    when,
    where,
    zeros,
)
from bitlex_export.graphs.text.hashing import code_points, hash_strings
from bitlex_export.graphs.text.tokens import Tokens

_OPTION = re.compile(r"(?<![\w-])-+([^\W\d_][^\W_]*)")


class Operators(NamedTuple):
    excluded: Tensor  # bool[tokens]
    phrases: Tensor  # int32[tokens]: a number that the tokens of one phrase share, or 0


def options_in(texts: Iterable[str]) -> HashMap:
    """Maps to 1 each word that a text has with its hyphen, as in rm -rf. Such a one is text."""
    words = sorted({word for text in texts if "-" in text for word in _OPTION.findall(fold(text))})
    return HashMap(hash_strings(words), np.ones(len(words), int), missing=0)


def read(tokens: Tokens, options: HashMap) -> Operators:
    """A minus excludes each word up to the next space, or up to the end of its phrase."""
    starts, points = tokens.spans.starts, concatenate([tokens.spans.points, 0])
    is_hyphen, is_quote = points == ord("-"), (points == code_points(QUOTES)[:, None]).sum()

    def find() -> State:
        quotes = is_quote.reshape(-1).cumsum()
        inside = (quotes % 2 == 1) & (quotes < quotes[-1:])  # a quote that is not closed is text
        is_gap = (points <= ord(" ")) & ~inside
        follows_minus = before(is_hyphen & ~before(~is_gap))
        is_word = (points[starts] >= ord("a")) & (options[tokens.hashes] == 0)
        opens = (follows_minus[starts] & is_word) | before(follows_minus & inside)[starts]
        chunks = is_gap.cumsum()[starts]
        excluded = bincount(chunks, len(points) + 1, opens.astype(np.int32))[chunks] > 0
        return excluded, where(inside[starts] & ~excluded, quotes[starts], 0)

    may_have_one = is_hyphen.any() | (is_quote.sum(axis=1).reshape(1) > 1)
    return Operators(*when(may_have_one, find, zeros(len(starts), dtype=bool), zeros(len(starts))))
