"""`kernel.text.join` for one text: the tokenizer `words-2`, which docs/format.md specifies."""

import numpy as np

from bitlex.text.phrases import LONGEST_PHRASE
from bitlex.text.tokenise import Tokenizer
from bitlex_export.graphs.builder.sequences import before, owners, prefix_sums
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    bincount,
    concatenate,
    constant,
    maximum,
    minimum,
    where,
    zeros,
)
from bitlex_export.graphs.text import hashing
from bitlex_export.graphs.text.tokenise import Tokens
from bitlex_export.graphs.text.vocabulary import Vocabulary


def join(
    vocabulary: Vocabulary, tokenizer: Tokenizer, tokens: Tokens, rows: Tensor
) -> tuple[Tensor, Tensor]:
    """The rows, with each phrase's at its first token; and bool[tokens], true for its others."""
    others = (key for key in vocabulary.keys if not (key.isascii() and key.isalnum()))
    keys = (key for key in others if len(key.encode()) <= LONGEST_PHRASE)
    sizes = [(count, len(key)) for key in keys if (count := len(tokenizer(key))) > 1]
    room = len(rows)
    if not sizes:
        return rows, zeros(room, dtype=bool)
    most_tokens, most_characters = np.max(sizes, axis=0).tolist()
    found = vocabulary.rows(_hash_runs(tokens, most_tokens, most_characters))
    lengths = constant(np.ones(room), np.int32)
    for further in range(1, most_tokens):  # the longest comes last, and stays
        phrases = found[(further - 1) * room : further * room]
        known = phrases < vocabulary.missing
        rows, lengths = where(known, phrases, rows), where(known, further + 1, lengths)
    joined = ~_reached(lengths)
    return where(joined, vocabulary.missing, rows), joined


def _hash_runs(tokens: Tokens, most_tokens: int, most_characters: int) -> Tensor:
    """int64: of the key of the two tokens from each one on, then of the three, and so on."""
    points, room = tokens.points, len(tokens.starts)
    gap = (points == ord(" ")) | (points == ord("\t")) | (points == ord("-")) | (points == ord("_"))
    kept = ~(gap & before(gap))
    spaced = concatenate([where(gap, ord(" "), points), 0])
    values = hashing.character_values(spaced[owners(kept, len(points) + most_characters)])
    places = prefix_sums(kept)
    starts, ends = places[tokens.starts], where(tokens.sizes > 0, places[tokens.ends], 0)
    terms = values[starts.reshape(-1, 1) + np.arange(most_characters)]
    sums = (terms * hashing.MULTIPLIERS[:most_characters]).cumsum(axis=1).reshape(-1)

    lasts = np.minimum(np.arange(1, most_tokens)[:, None] + np.arange(room), room)
    sizes = concatenate([ends, 0])[lasts] - starts
    at = maximum(minimum(sizes, most_characters), 1) + (most_characters * np.arange(room) - 1)
    return where((sizes > 0) & (sizes <= most_characters), sums[at], 0).reshape(-1)


def _reached(lengths: Tensor) -> Tensor:
    """bool[n]: where a walk from 0 lands, if each step is as long as its place says."""
    count = len(lengths)
    jumps = concatenate([minimum(lengths + np.arange(count), count), count])
    landings = zeros(1)
    while len(landings) < count:  # each turn doubles the walk, and the length of a jump
        landings, jumps = concatenate([landings, jumps[landings]]), jumps[jumps]
    return bincount(landings, count + 1)[:count] > 0
