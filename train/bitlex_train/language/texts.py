"""Sentences as training sees them: each token is one of the pack's words, or has a fixed code."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.kernel import runs
from bitlex.lexicon import Lexicon
from bitlex.network import Words
from bitlex_train.distill.context import select


class Texts(NamedTuple):
    """Only the tokens that have a weight."""

    words: Words
    rows: Ints  # [tokens]: in the language that is learnt, or -1
    strengths: Floats  # [tokens]: the share of its row's weight that each has; a guess has less

    @classmethod
    def read(cls, lexicon: Lexicon, texts: Iterable[str]) -> "Texts":
        """The stack's last language is the one that is learnt."""
        parts = []
        for bags in lexicon.read_batches(texts):
            rows = bags.rows.copy()
            for token, guess in bags.guesses.items():
                rows[token] = guess.rows[0] if len(guess.rows) == 1 else -1
            rows[bags.languages != len(lexicon.others)] = -1
            kept = np.flatnonzero(bags.weights)
            sizes = np.diff(kept.searchsorted(bags.bounds))
            parts.append((bags.codes[kept], bags.weights[kept], sizes, rows[kept]))
        codes, weights, sizes, rows = map(np.concatenate, zip(*parts, strict=True))
        strengths = weights / lexicon.languages[-1].weights[rows].astype(np.float32)
        return cls(Words(codes, weights, np.append(0, sizes.cumsum())), rows, strengths)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.words.bounds)

    def select(self, texts: Ints) -> "Texts":
        tokens = runs.places(self.words.bounds[texts], self.words.bounds[texts + 1])
        return Texts(select(self.words, texts), self.rows[tokens], self.strengths[tokens])
