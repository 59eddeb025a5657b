"""Sentences as training sees them: each token is one of the pack's words, or has a fixed code."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.kernel import runs
from bitlex.network import Words
from bitlex.stack import Stack


class Texts(NamedTuple):
    """It holds only the tokens that have a weight."""

    words: Words
    rows: Ints  # [tokens]: in the language that is learnt, or -1
    weight_factors: Floats  # [tokens]: times its row's weight; below 1 for a guess

    @classmethod
    def read(cls, stack: Stack, texts: Iterable[str]) -> "Texts":
        """The stack's last language is the one that is learnt."""
        tokens = stack.reader.read(texts)
        rows = tokens.rows.copy()
        for token, guess in tokens.guesses.items():
            rows[token] = guess.rows[0] if len(guess.rows) == 1 else -1
        rows[tokens.languages != len(stack.others)] = -1
        kept = np.flatnonzero(tokens.weights)
        words = Words(tokens.codes[kept], tokens.weights[kept], kept.searchsorted(tokens.bounds))
        row_weights = stack.languages[-1].weights[rows[kept]].astype(np.float32)
        return cls(words, rows[kept], words.weights / row_weights)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.words.bounds)

    def select(self, texts: Ints) -> "Texts":
        tokens, bounds = runs.select(self.words.bounds, texts)
        words = Words(self.words.codes[tokens], self.words.weights[tokens], bounds)
        return Texts(words, self.rows[tokens], self.weight_factors[tokens])
