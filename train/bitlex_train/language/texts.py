"""Sentences as training sees them: each token is one of the pack's words, or has a fixed code."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.kernel import runs
from bitlex.network import Words
from bitlex.stack import Stack
from bitlex_train.distill.context import select


class Texts(NamedTuple):
    """It holds only the tokens that have a weight."""

    words: Words
    rows: Ints  # [tokens]: in the language that is learnt, or -1
    weight_factors: Floats  # [tokens]: times its row's weight; below 1 for a guess

    @classmethod
    def read(cls, stack: Stack, texts: Iterable[str]) -> "Texts":
        """The stack's last language is the one that is learnt."""
        parts = []
        for batch in stack.reader.read_batches(texts):
            rows = batch.rows.copy()
            for token, guess in batch.guesses.items():
                rows[token] = guess.rows[0] if len(guess.rows) == 1 else -1
            rows[batch.languages != len(stack.others)] = -1
            kept = np.flatnonzero(batch.weights)
            sizes = np.diff(kept.searchsorted(batch.bounds))
            parts.append((batch.codes[kept], batch.weights[kept], sizes, rows[kept]))
        codes, weights, sizes, rows = map(np.concatenate, zip(*parts, strict=True))
        weight_factors = weights / stack.languages[-1].weights[rows].astype(np.float32)
        return cls(Words(codes, weights, np.append(0, sizes.cumsum())), rows, weight_factors)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.words.bounds)

    def select(self, texts: Ints) -> "Texts":
        tokens = runs.places(self.words.bounds[texts], self.words.bounds[texts + 1])
        return Texts(select(self.words, texts), self.rows[tokens], self.weight_factors[tokens])
