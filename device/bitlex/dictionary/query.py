"""A description or a context, and how well some meanings fit it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Codes, Floats, Ints
from bitlex.codec import unit
from bitlex.dictionary.meanings import Meaning
from bitlex.hamming import distances
from bitlex.network import Words, weighted_sum
from bitlex.stack import Stack
from bitlex.text.tokens import Tokens

_MOST_WORDS = 24  # of a description that are matched one by one: its rarest
_CHANCE = 0.2  # the cosine of two words below which they do not match at all


class Description(NamedTuple):
    vector: Floats  # of length one
    codes: Codes  # of its distinct words
    rows: Ints  # theirs in the English table, or -1
    weights: Floats  # how much each matters

    @classmethod
    def read(cls, stack: Stack, text: str) -> "Description | None":
        """Returns None for a text with no usable word."""
        tokens = stack.reader.read("" if stack.reader.cannot_read(text) else text)
        heaviest = tokens.weights.argsort(kind="stable")[::-1][: 4 * _MOST_WORDS].tolist()
        distinct = {tokens.codes[at].tobytes(): at for at in heaviest if tokens.weights[at]}
        if not (kept := [*distinct.values()][:_MOST_WORDS]):
            return None
        vector = unit(tokens.vectors(stack.encoder))[0]
        rows = np.where(tokens.known_in(0), tokens.rows, -1)
        return cls(vector, tokens.codes[kept], rows[kept], np.sqrt(tokens.weights[kept] / 255))

    def cosines(self, words: Words) -> Floats:
        """Returns [texts]: the cosine with each plain sum. The context layer gained nothing."""
        return np.einsum("nb,b->n", unit(weighted_sum(words)), self.vector)

    def coverage(self, words: Words) -> Floats:
        """Returns [texts]: how much of it each holds, by its words' best matches (MaxSim)."""
        word_distances = np.stack([distances(words.codes, code) for code in self.codes])
        half = 4 * self.codes.shape[1]  # of the bits, which unrelated words differ in
        word_distances[:, words.weights == 0] = half
        nearest = np.minimum.reduceat(
            np.pad(word_distances, ((0, 0), (0, 1)), constant_values=half),
            words.bounds[:-1],
            axis=1,
        )
        similarity = ((1 - nearest / half - _CHANCE) / (1 - _CHANCE)).clip(0)
        return self.weights @ similarity * (np.diff(words.bounds) > 0) / self.weights.sum()


def read_english(stack: Stack, texts: Sequence[str]) -> Tokens:
    """Reads the dictionary's own texts, which hold no typo to guess at and no other language."""
    return stack.reader.monolingual.read(texts, guess=False)


def encode_meanings(stack: Stack, meanings: Sequence[Meaning]) -> Words:
    return read_english(
        stack, [f"{', '.join(m.words[:4])}: {m.definition}" for m in meanings]
    ).words
