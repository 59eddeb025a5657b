"""The meanings that are worth a close look, found without decoding any.

One pass over the tokens adds up, for every meaning, how near its words are to the query. The best
are then matched with the query word by word. So the file needs neither codes nor postings.
"""

from itertools import pairwise

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.codec import fine_code, sign_code
from bitlex.dictionary.meanings import Meanings
from bitlex.dictionary.query import Query, english
from bitlex.encoder import Words
from bitlex.hamming import distances
from bitlex.kernel import runs
from bitlex.lexicon import Lexicon
from bitlex.neighbours import best

_BLOCK = 4096  # meanings or pieces at a time, so that the temporaries stay in the cache
# Chosen on development descriptions.
_MATCHED = 600  # meanings that are matched word by word
_USUAL_COUNT = 100  # in the definitions, taken for a misspelt or foreign word
_DAMPING = 0.3  # as if each had one more word of this squared weight
_COVERAGE, _FAMILIARITY = 1.0, 0.008  # beside the first pass's score, whose best counts as 0.5


class Candidates:
    def __init__(self, meanings: Meanings, lexicon: Lexicon) -> None:
        self._meanings, self._lexicon, pieces = meanings, lexicon, meanings.pieces
        parts = []
        for at in range(0, len(pieces), _BLOCK):
            bags = english(lexicon, pieces[at : at + _BLOCK])
            owners = at + np.repeat(np.arange(len(bags.bounds) - 1), np.diff(bags.bounds))
            parts.append((owners[bags.rows >= 0], bags.rows[bags.rows >= 0]))
        # The words of all the pieces, end to end.
        self._owners, self._rows = map(np.concatenate, zip(*parts, strict=True))
        self._bounds = self._owners.searchsorted(np.arange(len(pieces) + 1)).astype(np.int32)
        self._weights = lexicon.weights[self._rows] / np.float32(255)
        counts = np.zeros(len(pieces), np.int32)
        for block in np.array_split(meanings.tokens, 32):
            counts += np.bincount(block, minlength=len(pieces))
        self._counts = counts[self._owners]
        # Of each meaning's sum, as if its words were unrelated.
        self._lengths = np.sqrt(self._totals(self._weights**2) + np.float32(_DAMPING))

    def weighed(self, query: Query) -> Query:
        """With more weight on the words that few definitions have."""
        counts = [
            self._counts[self._rows == row].sum() if row >= 0 else _USUAL_COUNT
            for row in query.rows
        ]
        rarity = np.log(1 + self._meanings.count / (np.array(counts) + 3))
        return query._replace(weights=query.weights * rarity)

    def find(self, query: Query, most: int) -> Ints:
        """The numbers of the best."""
        codes, familiarity = self._lexicon.codes, self._meanings.familiarity
        coarse, fine = (distances(codes, cut(query.vector)) for cut in (sign_code, fine_code))
        cosines = 1.5 - (2 * coarse + fine).take(self._rows) / (self._lexicon.bits)
        nearness = self._totals(self._weights * cosines.clip(0) ** 2) / self._lengths
        numbers = best(nearness, max(most, _MATCHED))
        scores = (
            _COVERAGE * query.coverage(self._words(numbers)) + _FAMILIARITY * familiarity[numbers]
        )
        scores += nearness[numbers] / (2 * nearness[numbers[0]] or 1)
        return numbers[best(scores, most)]

    def _totals(self, values: Floats) -> Floats:
        """float32[meanings]: the sum of a value for each word of each piece."""
        meanings = self._meanings
        by_piece = np.bincount(self._owners, values, len(meanings.pieces)).astype(np.float32)
        totals = np.empty(meanings.count, np.float32)
        for first, end in pairwise([*range(0, meanings.count, _BLOCK), meanings.count]):
            bounds = meanings.bounds[first : end + 1]
            block = by_piece.take(meanings.tokens[bounds[0] : bounds[-1]])
            np.add.reduceat(block, bounds[:-1] - bounds[0], out=totals[first:end])
        return totals

    def _words(self, numbers: Ints) -> Words:
        meanings, lexicon = self._meanings, self._lexicon
        places = runs.places(meanings.bounds[numbers], meanings.bounds[numbers + 1])
        pieces = meanings.tokens[places].astype(np.int32)
        starts, ends = self._bounds[pieces], self._bounds[pieces + 1]
        rows = self._rows[runs.places(starts, ends)]
        bounds = np.append(0, (ends - starts).cumsum()[meanings.lengths[numbers].cumsum() - 1])
        return Words(lexicon.codes.take(rows, axis=0), lexicon.weights[rows], bounds)
