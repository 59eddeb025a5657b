"""Phrases: runs of tokens that a table has as one word, as the tokenizer `words-2` joins them."""

import numpy as np

from bitlex.text.phrases import LONGEST_PHRASE
from bitlex.text.tokenise import Tokenizer
from bitlex_export.graphs.builder.sequences import before, owners, prefix_sums, reached
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    concatenate,
    constant,
    maximum,
    minimum,
    where,
    zeros,
)
from bitlex_export.graphs.text import hashing
from bitlex_export.graphs.text.tokens import Spans
from bitlex_export.graphs.text.vocabulary import Vocabulary


def join(
    vocabulary: Vocabulary, tokenizer: Tokenizer, spans: Spans, rows: Tensor
) -> tuple[Tensor, Tensor]:
    """Returns the rows, with a phrase's at its first token, and bool[tokens]: its other tokens."""
    others = (key for key in vocabulary.keys if not (key.isascii() and key.isalnum()))
    keys = (key for key in others if len(key.encode()) <= LONGEST_PHRASE)
    sizes = [(size, len(key)) for key in keys if (size := len(tokenizer(key))) > 1]
    count = len(rows)
    if not sizes:
        return rows, zeros(count, dtype=bool)
    max_tokens, max_characters = np.max(sizes, axis=0).tolist()
    found = vocabulary.rows(_hash_runs(spans, max_tokens, max_characters))
    lengths = constant(np.ones(count), np.int32)
    for further in range(1, max_tokens):  # the longest comes last, and stays
        phrases = found[(further - 1) * count : further * count]
        known = phrases < vocabulary.missing
        rows, lengths = where(known, phrases, rows), where(known, further + 1, lengths)
    joined = ~reached(lengths)
    return where(joined, vocabulary.missing, rows), joined


def _hash_runs(spans: Spans, max_tokens: int, max_characters: int) -> Tensor:
    """Returns the int64 hashes of the keys of all runs of two tokens, then of three, and so on."""
    points, count = spans.points, len(spans.starts)
    gap = (points == ord(" ")) | (points == ord("\t")) | (points == ord("-")) | (points == ord("_"))
    kept = ~(gap & before(gap))
    spaced = concatenate([where(gap, ord(" "), points), 0])
    values = hashing.character_values(spaced[owners(kept, len(points) + max_characters)])
    offsets = prefix_sums(kept)
    starts, ends = offsets[spans.starts], where(spans.sizes > 0, offsets[spans.ends], 0)
    terms = values[starts.reshape(-1, 1) + np.arange(max_characters)]
    sums = (terms * hashing.MULTIPLIERS[:max_characters]).cumsum(axis=1).reshape(-1)

    lasts = np.minimum(np.arange(1, max_tokens)[:, None] + np.arange(count), count)
    sizes = concatenate([ends, 0])[lasts] - starts
    at = maximum(minimum(sizes, max_characters), 1) + (max_characters * np.arange(count) - 1)
    return where((sizes > 0) & (sizes <= max_characters), sums[at], 0).reshape(-1)
