"""First-stage retrieval: the texts that are near a description, found without decoding any.

A text is a meaning's definition, or a further wording of it. One pass over the piece ids adds up,
for every text, how near its words are to the query. So the file needs neither codes nor postings.
"""

from itertools import islice

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.codec import sign_code
from bitlex.dictionary.meanings import OFFENSIVE, MeaningStore
from bitlex.dictionary.query import Description, read_english
from bitlex.hamming import distances
from bitlex.kernel import inverted, runs
from bitlex.neighbours import best
from bitlex.network import Words
from bitlex.stack import Stack
from bitlex.text.tokens import Tokens

_BLOCK = 2048  # pieces at a time, so that the temporaries stay small
_ONE = 4096  # in fixed point
# Chosen on development descriptions.
_FLATTENED = (255 * np.linspace(0, 1, 256) ** 0.5).astype(np.uint8)  # a word's weight in a text
_FRAGMENT = 4  # letters. So few, with no space before them, are part of a rare word
_USUAL_COUNT = 100  # in the definitions, taken for a misspelt or foreign word
_DAMPING = 0.3  # as if each text had one more word of this squared weight
_LINEAR = 0.5  # the weight of a word's cosine beside its square
_PRIOR = 0.01  # the log of the factor by which a step of familiarity raises a score
_SURPLUS = 6  # texts from the pass, for each that is kept
_COVERAGE = 1.5  # its weight in that choice, where the pass's best score is 1


class Candidates:
    def __init__(self, meanings: MeaningStore, stack: Stack) -> None:
        self._meanings, self._stack, pieces = meanings, stack, meanings.pieces
        rows, sizes, counts = [], [], np.zeros(len(pieces), np.int32)
        unread = iter(pieces)
        while some := [*islice(unread, _BLOCK)]:
            tokens = read_english(stack, some)
            rows.append(tokens.rows[known := (tokens.rows >= 0) & ~_are_fragments(tokens)])
            sizes.append(np.diff(np.append(0, known.cumsum())[tokens.bounds]).astype(np.int32))
        for at in range(0, len(meanings.piece_ids), 16 * _BLOCK):
            counts += np.bincount(meanings.piece_ids[at : at + 16 * _BLOCK], minlength=len(pieces))
        # The words of all the pieces, end to end.
        self._rows = np.concatenate(rows)
        self._bounds = np.concatenate([[0], *sizes]).cumsum(dtype=np.int32)
        self._counts = counts.repeat(np.diff(self._bounds))
        self._weights = _FLATTENED[stack.language.weights[self._rows]]
        # A text's prior, over the length of its sum if its words were unrelated, or 0 to hide it.
        # It is worked out in place, since a phone's allocator keeps what temporaries took.
        self.factors = np.full(meanings.count, 1 / _ONE, np.float32)
        lengths = self._totals(self._weights / np.float32(255))
        np.sqrt(np.add(lengths, _DAMPING, out=lengths), out=lengths)
        np.multiply(meanings.familiarity, np.float32(_PRIOR), out=self.factors)
        np.divide(np.exp(self.factors, out=self.factors), lengths, out=self.factors)
        self.factors[meanings.kinds >= OFFENSIVE] = 0

    def with_idf(self, query: Description) -> Description:
        """Returns the query with more weight on the words that few definitions have."""
        counts = [self._counts[self._rows == row].sum() for row in query.rows]
        counts = np.where(query.rows < 0, _USUAL_COUNT, counts).tolist()
        weights = query.weights * np.log(1 + self._meanings.count / np.add(counts, 3))
        return query._replace(weights=weights / weights.sum())

    def find(self, query: Description, most: int) -> tuple[Ints, Ints]:
        """Returns the best texts and all others of their meanings, and each meaning's bounds."""
        store, scores = self._meanings, self._totals(self._nearness(query))
        numbers = best(scores, _SURPLUS * most)
        scores = scores[numbers] / (scores[numbers[0]] or 1)
        scores += _COVERAGE * query.weights @ query.matches(self.words(numbers))
        chosen = np.zeros(store.count, bool)
        chosen[store.shown(numbers[best(scores, most)])] = True
        chosen[store.shown_count :] = chosen[store.originals]
        numbers = np.flatnonzero(chosen)
        numbers = numbers[self.factors[numbers] > 0]
        order = (shown := store.shown(numbers)).argsort(kind="stable")
        return numbers[order], np.flatnonzero(np.diff(shown[order], prepend=-1, append=-1))

    def words(self, numbers: Ints) -> Words:
        meanings, codes = self._meanings, self._stack.language.codes
        places, piece_bounds = runs.select(meanings.bounds, numbers)
        places, word_bounds = runs.select(self._bounds, meanings.piece_ids[places].astype(np.int32))
        bounds = word_bounds[piece_bounds].astype(np.intp)
        return Words(codes.take(self._rows[places], axis=0), self._weights[places], bounds)

    def _nearness(self, query: Description) -> Floats:
        """Returns a value from 0 to 1 for each word of the pieces."""
        bits, code = self._stack.bits, sign_code(query.vector)
        cosines = np.cos(np.linspace(0, np.pi, bits + 1, dtype=np.float32)).clip(0)  # by distance
        by_distance = cosines * (cosines + _LINEAR) / (1 + _LINEAR)
        return by_distance.take(distances(self._stack.language.codes, code).take(self._rows))

    def _totals(self, values: Array) -> Floats:
        """Returns float32[texts]: each one's factor times the weighted sum of its words' values."""
        sums = np.zeros(len(values) + 1, np.int32)
        (values * self._weights * np.float32(_ONE / 255)).astype(np.int32).cumsum(out=sums[1:])
        by_piece = np.diff(sums[self._bounds]).clip(0, 0xFFFF).astype(np.uint16)
        store = self._meanings
        return inverted.totals(store.piece_ids, store.lengths, by_piece, self.factors)


def _are_fragments(tokens: Tokens) -> Array:
    starts, ends = tokens.spans.T
    before = np.frombuffer(b"\n" + tokens.text, np.uint8)[starts]
    return (before == ord("\n")) & (ends - starts <= _FRAGMENT)
