"""A text's tokens in one language: their rows, as `Language.look_up` finds them, and guesses."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bitlex.text.language import Language
from bitlex.text.oov import LONGEST, NGRAM_COST, SHORTEST
from bitlex_export.graphs.builder.sequences import update_rows
from bitlex_export.graphs.builder.tensor import State, Tensor, constant, minimum, when, where, zeros
from bitlex_export.graphs.text import oov, phrases, respelling
from bitlex_export.graphs.text.tokenise import hash_tokens
from bitlex_export.graphs.text.tokens import Spans
from bitlex_export.graphs.text.vocabulary import Vocabulary


class Entries(NamedTuple):
    """What one language has for each token. The first three are as in `Tokens`."""

    codes: Tensor
    weights: Tensor
    lemmas: Tensor
    costs: Tensor  # float32[tokens], of the guesses


class Lookup:
    """Its `rows` are by frequency. `joined` and `unknown` are bool[tokens]."""

    def __init__(
        self, language: Language, spans: Spans, hashes: Tensor, phrases_up_to: int | None
    ) -> None:
        if language.respelling:
            spans = respelling.applied(language.respelling, spans)
            hashes = hash_tokens(spans)
        self.language, self.spans, self._vocabulary = language, spans, Vocabulary(language)
        rows, joined = self._vocabulary.rows(hashes), zeros(len(hashes), dtype=bool)
        if language.has_phrases:
            join = partial(phrases.join, self._vocabulary, language.tokenizer, spans, rows)
            if phrases_up_to is None:
                rows, joined = join()
            else:
                rows, joined = when((spans.sizes > 0).sum() <= phrases_up_to, join, rows, joined)
        self._sizes = spans.sizes
        self.rows, self.joined, self.unknown = rows, joined, (rows == language.count) & ~joined

    def entries(self, to_guess: Tensor, *, with_costs: bool) -> Entries:
        """Returns each token's entry, with a guess for those in bool[tokens].

        A loop makes one guess per iteration, so a text may need any number, and takes time only for
        those. Only a choice among languages needs the costs, which add to the loop's work.
        """
        guesser, vocabulary, sizes = self.language.guesser, self._vocabulary, self._sizes
        costs = constant(np.full(len(sizes), NGRAM_COST), np.float32)

        def from_words(token: Tensor) -> State:
            guess = oov.from_words(guesser, vocabulary, *self._characters(token))
            return guess if with_costs else guess[:-1]

        codes, weights, lemmas, needs_ngrams, *guess_costs = update_rows(
            to_guess & (sizes >= SHORTEST) & (sizes <= LONGEST),
            from_words,
            vocabulary.codes(self.rows),
            vocabulary.weights(self.rows),
            constant(np.full(len(sizes), vocabulary.missing), np.int32),
            zeros(len(sizes), dtype=bool),
            *([costs] if with_costs else []),
        )
        if (ngrams := guesser.ngrams) and len(ngrams.ids):

            def from_ngrams(token: Tensor) -> State:
                return oov.from_ngrams(ngrams, guesser.ngram_weight, *self._characters(token))

            codes, weights = update_rows(needs_ngrams, from_ngrams, codes, weights)
        return Entries(codes, weights, lemmas, guess_costs[0] if with_costs else costs)

    def _characters(self, token: Tensor) -> State:
        """Returns a token's code points, with at least one zero after them, and their number."""
        spans, positions = self.spans, np.arange(LONGEST + 1)
        onwards = spans.points[minimum(spans.starts[token] + positions, len(spans.points) - 1)]
        size = self._sizes[token]
        return where(size > positions, onwards, 0), size
