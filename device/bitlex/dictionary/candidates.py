"""First-stage retrieval: the meanings that are near a description, found without decoding any.

One pass over the piece ids adds up, for every meaning, how near its words are to the query. So the
file needs neither codes nor postings.
"""

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.codec import fine_code, sign_code
from bitlex.dictionary.meanings import MeaningStore
from bitlex.dictionary.query import Description, read_english
from bitlex.hamming import distances
from bitlex.kernel import inverted, runs
from bitlex.neighbours import best
from bitlex.network import Words
from bitlex.stack import Stack

_BLOCK = 2048  # pieces at a time, so that the temporaries stay small
_ONE = 4096  # in fixed point
# Chosen on development descriptions.
_USUAL_COUNT = 100  # in the definitions, taken for a misspelt or foreign word
_DAMPING = 0.3  # as if each had one more word of this squared weight


class Candidates:
    def __init__(self, meanings: MeaningStore, stack: Stack) -> None:
        self._meanings, self._stack, pieces = meanings, stack, meanings.pieces
        rows, sizes, counts = [], [], np.zeros(len(pieces), np.int32)
        for at in range(0, len(pieces), _BLOCK):
            tokens = read_english(stack, pieces[at : at + _BLOCK])
            rows.append(tokens.rows[known := tokens.rows >= 0])
            sizes.append(np.diff(np.append(0, known.cumsum())[tokens.bounds]).astype(np.int32))
        for at in range(0, len(meanings.piece_ids), 16 * _BLOCK):
            counts += np.bincount(meanings.piece_ids[at : at + 16 * _BLOCK], minlength=len(pieces))
        # The words of all the pieces, end to end.
        self._rows = np.concatenate(rows)
        self._bounds = np.concatenate([[0], *sizes]).cumsum(dtype=np.int32)
        self._counts = counts.repeat(np.diff(self._bounds))
        self._weights = stack.language.weights[self._rows] / np.float32(255)
        # One over the length of each meaning's sum, as if its words were unrelated.
        squares = self._totals(self._weights**2, np.full(meanings.count, 1 / _ONE, np.float32))
        self._factors = (squares + np.float32(_DAMPING)) ** np.float32(-0.5)

    def with_idf(self, query: Description) -> Description:
        """Returns the query with more weight on the words that few definitions have."""
        counts = [self._counts[self._rows == row].sum() for row in query.rows]
        counts = np.where(query.rows < 0, _USUAL_COUNT, counts).tolist()
        idf = np.log(1 + self._meanings.count / np.add(counts, 3))
        return query._replace(weights=query.weights * idf)

    def find(self, query: Description, most: int) -> tuple[Ints, Words]:
        """Returns the numbers of the nearest meanings, and their words."""
        codes, bits = self._stack.language.codes, np.float32(self._stack.bits)
        planes = (sign_code(query.vector), fine_code(query.vector))
        coarse, fine = (distances(codes, plane).take(self._rows) for plane in planes)
        cosines = 1.5 - (2 * coarse + fine).astype(np.float32) / bits
        scores = self._totals(self._weights * cosines.clip(0) ** 2, self._factors)
        numbers = best(scores, most)
        return numbers, self._words(numbers)

    def _totals(self, values: Floats, factors: Floats) -> Floats:
        """Returns float32[meanings]: the sum of a value for each word, in units of `_ONE`."""
        sums = np.append(np.int32(0), (values * _ONE).astype(np.int32).cumsum(dtype=np.int32))
        by_piece = np.diff(sums[self._bounds]).clip(0, 0xFFFF).astype(np.uint16)
        return inverted.totals(self._meanings.piece_ids, self._meanings.lengths, by_piece, factors)

    def _words(self, numbers: Ints) -> Words:
        meanings, language = self._meanings, self._stack.language
        places, piece_bounds = runs.select(meanings.bounds, numbers)
        places, word_bounds = runs.select(self._bounds, meanings.piece_ids[places].astype(np.int32))
        rows, bounds = self._rows[places], word_bounds[piece_bounds].astype(np.intp)
        return Words(language.codes.take(rows, axis=0), language.weights[rows], bounds)
