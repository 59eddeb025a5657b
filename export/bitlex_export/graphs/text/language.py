"""`Language.rows` and its guesser, for one text."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bitlex.text.language import Language
from bitlex.text.oov import LONGEST, NGRAM_COST, SHORTEST
from bitlex_export.graphs.builder.sequences import prefix_sums, update_rows
from bitlex_export.graphs.builder.tensor import State, Tensor, constant, minimum, where, zeros
from bitlex_export.graphs.text import ngrams, normalise, oov, phrases
from bitlex_export.graphs.text.tokenise import Tokens, hash_tokens
from bitlex_export.graphs.text.vocabulary import Vocabulary


class Meanings(NamedTuple):
    codes: Tensor  # int32[tokens, bytes], guesses included
    weights: Tensor  # int32[tokens]; 0 for a token that is ignored or empty
    sources: Tensor  # int32[tokens]: the one row that a guess rests on, or the number of rows
    costs: Tensor  # float32[tokens], of the guesses


class Reader:
    def __init__(self, language: Language, tokens: Tokens, hashes: Tensor) -> None:
        if language.respelling:
            points, sizes = normalise.respell(language.respelling, tokens.points)
            places = prefix_sums(sizes)
            starts, ends = (minimum(places[at], len(points)) for at in (tokens.starts, tokens.ends))
            overflows = ((places[tokens.ends] > len(points)) & (tokens.sizes > 0)).any()
            tokens = Tokens(points, starts, ends, tokens.truncated | overflows)
            hashes = hash_tokens(tokens)
        self.truncated = tokens.truncated  # a text may grow as it is respelt
        self.language, self._tokens, self._vocabulary = language, tokens, Vocabulary(language)
        rows, joined = self._vocabulary.rows(hashes), zeros(len(hashes), dtype=bool)
        if language.has_phrases:
            rows, joined = phrases.join(self._vocabulary, language.tokenizer, tokens, rows)
        self._sizes = tokens.sizes
        self.rows, self.joined = rows, joined  # the rows are by frequency
        self.unknown = (rows == language.count) & ~joined

    def meanings(self, guessed: Tensor, *, priced: bool) -> Meanings:
        """With a guess at each of the tokens in bool[tokens].

        Loops guess at one a turn. So a text pays for just the guesses that it needs, and there is
        room for any number. Costs are worked out only if `priced`: onnxruntime 1.17 mixes up its
        buffers where a branch gives them and nothing reads them.
        """
        guesser, vocabulary, sizes = self.language.guesser, self._vocabulary, self._sizes
        costs = constant(np.full(len(sizes), NGRAM_COST), np.float32)

        def guess(token: Tensor) -> State:
            found = oov.from_words(guesser, vocabulary, *self._characters(token))
            return found.code, found.weight, found.source, found.unsolved, *[found.cost] * priced

        codes, weights, sources, unsolved, *prices = update_rows(
            guessed & (sizes >= SHORTEST) & (sizes <= LONGEST),
            guess,
            vocabulary.codes(self.rows),
            vocabulary.weights(self.rows),
            constant(np.full(len(sizes), vocabulary.missing), np.int32),
            zeros(len(sizes), dtype=bool),
            *[costs] * priced,
        )
        if guesser.ngrams and len(guesser.ngrams.ids):
            from_ngrams = partial(ngrams.from_ngrams, guesser.ngrams, guesser.ngram_weight)
            codes, weights = update_rows(
                unsolved, lambda token: from_ngrams(*self._characters(token)), codes, weights
            )
        return Meanings(codes, weights, sources, *prices or [costs])

    def _characters(self, token: Tensor) -> State:
        """A token's code points, with at least one zero after them, and their number."""
        tokens, places = self._tokens, np.arange(LONGEST + 1)
        onwards = tokens.points[minimum(tokens.starts[token] + places, len(tokens.points) - 1)]
        size = self._sizes[token]
        return where(size > places, onwards, 0), size
