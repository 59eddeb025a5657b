"""The features that a classifier learns for its task: hashed unigrams, stems and bigrams."""

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.text.features import word_hashes
from bitlex.text.tokens import JOINED, Tokens

TEXT_START = 1  # stands for the word before the first
MIXER = 0x9E3779B1  # 2^32 over the golden ratio, which spreads a bigram's hashes


def hashes(tokens: Tokens) -> Array:
    """Returns uint32[tokens, 4]: the hash of each as typed, as meant, as a stem and in a bigram."""
    typed, meant, stem = word_hashes(tokens)
    before = np.where(tokens.records["is_first"], np.uint32(TEXT_START), np.roll(meant, 1))
    return np.column_stack([typed, meant, stem, before * np.uint32(MIXER) + meant])


def ids_of(tokens: Tokens, known: Array) -> Ints:
    """Returns int32[n], ascending: the places among `known` of one text's features."""
    places = look_up(known, hashes(tokens))
    return np.array(sorted(set(places[places >= 0].data)), np.int32)


def is_usable(tokens: Tokens, ids: Ints) -> bool:
    """The task must know some of a text, or the table most. Gibberish has chance words in it."""
    known = np.count_nonzero((tokens.weights > 0) | (tokens.rows == JOINED))
    return bool(len(ids) or 2 * known > tokens.count)


def look_up(known: Array, queries: Array) -> Ints:
    """Returns the place of each hash among the ascending `known`, or -1."""
    places = known.searchsorted(queries)
    places[known.take(places, mode="clip") != queries] = -1
    return places


def by_text(values: Array, bounds: Ints) -> tuple[Array, Ints]:
    """Returns each text's distinct hashes or ids from [tokens, 4], ascending, and their bounds."""
    texts = np.arange(len(bounds), dtype=np.int64)
    keys = (texts[:-1].repeat(np.diff(bounds))[:, None] << 32 | values).ravel()
    keys.sort()  # in place: a long text has 20 million. An id of -1 stays -1
    first = keys >= 0
    first[1:] &= keys[1:] != keys[:-1]
    keys = keys[first]
    return keys.astype(np.uint32), keys.searchsorted(texts << 32)
