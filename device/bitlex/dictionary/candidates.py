"""The meanings that are worth a close look, found without decoding any.

One pass over the tokens adds up, for every meaning, how near its words are to the query. So the
file needs neither codes nor postings.
"""

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.codec import fine_code, sign_code
from bitlex.dictionary.meanings import Meanings
from bitlex.dictionary.query import Query, english
from bitlex.hamming import distances
from bitlex.kernel import inverted, runs
from bitlex.neighbours import best
from bitlex.network import Words
from bitlex.stack import Stack

_BLOCK = 2048  # pieces at a time, so that the temporaries stay small
_ONE = 4096
# Chosen on development descriptions.
_USUAL_COUNT = 100  # in the definitions, taken for a misspelt or foreign word
_DAMPING = 0.3  # as if each had one more word of this squared weight


class Candidates:
    def __init__(self, meanings: Meanings, stack: Stack) -> None:
        self._meanings, self._stack, pieces = meanings, stack, meanings.pieces
        rows, sizes, counts = [], [], np.zeros(len(pieces), np.int32)
        for at in range(0, len(pieces), _BLOCK):
            tokens = english(stack, pieces[at : at + _BLOCK])
            rows.append(tokens.rows[known := tokens.rows >= 0])
            sizes.append(np.diff(np.append(0, known.cumsum())[tokens.bounds]).astype(np.int32))
        for at in range(0, len(meanings.tokens), 16 * _BLOCK):
            counts += np.bincount(meanings.tokens[at : at + 16 * _BLOCK], minlength=len(pieces))
        # The words of all the pieces, end to end.
        self._rows = np.concatenate(rows)
        self._bounds = np.concatenate([[0], *sizes]).cumsum(dtype=np.int32)
        self._counts = counts.repeat(np.diff(self._bounds))
        self._weights = stack.language.weights[self._rows] / np.float32(255)
        # One over the length of each meaning's sum, as if its words were unrelated.
        squares = self._totals(self._weights**2, np.full(meanings.count, 1 / _ONE, np.float32))
        self._factors = (squares + np.float32(_DAMPING)) ** np.float32(-0.5)

    def weighed(self, query: Query) -> Query:
        """With more weight on the words that few definitions have."""
        counts = [self._counts[self._rows == row].sum() for row in query.rows]
        counts = np.where(query.rows < 0, _USUAL_COUNT, counts).tolist()
        rarity = np.log(1 + self._meanings.count / np.add(counts, 3))
        return query._replace(weights=query.weights * rarity)

    def find(self, query: Query, most: int) -> tuple[Ints, Words]:
        """The numbers of the nearest, and their words."""
        codes, bits = self._stack.language.codes, np.float32(self._stack.bits)
        coarse, fine = (
            distances(codes, cut(query.vector)).take(self._rows) for cut in (sign_code, fine_code)
        )
        cosines = 1.5 - (2 * coarse + fine).astype(np.float32) / bits
        nearness = self._totals(self._weights * cosines.clip(0) ** 2, self._factors)
        numbers = best(nearness, most)
        return numbers, self._words(numbers)

    def _totals(self, values: Floats, factors: Floats) -> Floats:
        """float32[meanings]: the sum of a value for each word of each piece, in units of `_ONE`."""
        sums = np.append(np.int32(0), (values * _ONE).astype(np.int32).cumsum(dtype=np.int32))
        by_piece = np.diff(sums[self._bounds]).clip(0, 0xFFFF).astype(np.uint16)
        return inverted.totals(self._meanings.tokens, self._meanings.lengths, by_piece, factors)

    def _words(self, numbers: Ints) -> Words:
        meanings, stack = self._meanings, self._stack
        places = runs.places(meanings.bounds[numbers], meanings.bounds[numbers + 1])
        pieces = meanings.tokens[places].astype(np.int32)
        starts, ends = self._bounds[pieces], self._bounds[pieces + 1]
        rows = self._rows[runs.places(starts, ends)]
        bounds = np.append(0, (ends - starts).cumsum()[meanings.lengths[numbers].cumsum() - 1])
        return Words(stack.language.codes.take(rows, axis=0), stack.language.weights[rows], bounds)
