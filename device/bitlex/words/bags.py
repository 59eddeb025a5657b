"""Texts as the codes of their tokens: split, looked up, and guessed at."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.kernel.text import JOINED, UNKNOWN, pieces
from bitlex.network import Words
from bitlex.words.guess import Guess


class Bags(NamedTuple):
    """The tokens of some texts, end to end. Text i has tokens `bounds[i]` to `bounds[i + 1]`."""

    text: bytes  # folded
    spans: Ints  # int32[m, 2], into `text`
    rows: Ints  # int32[m]; `UNKNOWN`, or `JOINED` to a phrase whose first token has its row
    codes: Codes  # uint8[m, bytes], guesses included
    weights: Array  # uint8[m]; 0 for a token that is ignored or joined
    bounds: Ints  # int64[n + 1]
    guesses: dict[int, Guess]  # by token
    # Where a table has further languages:
    languages: "Array | None" = None  # uint8[m]: each token's, whose row it has; 0 is the table's
    translations: "Array | None" = None  # uint32[m]: as `Language.translations`, or 0

    def guessed(self, guess: Callable[[int, str], Guess | None]) -> "Bags":
        """Itself, with what `guess` makes of each unknown token's number and text, or zeros."""
        if len(missing := (self.rows < 0).nonzero()[0]):
            self.codes[missing] = self.weights[missing] = 0
            ends = self.spans.data
            for at in missing[self.rows[missing] == UNKNOWN].data:
                if found := guess(at, self.text[ends[at, 0] : ends[at, 1]].decode()):
                    self.codes[at], self.weights[at] = found.code, found.weight
                    self.guesses[at] = found
        return self

    def known_in(self, language: int) -> Array:
        """bool[m]: the tokens that have a row in the language of this number."""
        return (self.rows >= 0) & (self.languages is None or self.languages == language)

    @property
    def words(self) -> Words:
        """What an encoder takes."""
        return Words(self.codes, self.weights, self.bounds)

    def tokens(self) -> list[str]:
        return list(self.iter_tokens())

    def iter_tokens(self) -> Iterator[str]:
        return map(bytes.decode, pieces(self.text, self.spans))


def phrases(rows: Ints) -> Iterator[tuple[int, int]]:
    """Each phrase's first token, and the one after its last."""
    edges = np.flatnonzero(np.diff(rows == JOINED, append=False)).tolist()
    return ((first, last + 1) for first, last in zip(edges[::2], edges[1::2], strict=True))
