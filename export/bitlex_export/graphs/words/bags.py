"""`Lexicon.read` for one text: split, looked up, and guessed at."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bitlex.lexicon import Lexicon
from bitlex.words.guess import LONGEST, SHORTEST
from bitlex_export.graphs.builder.sequences import update_rows
from bitlex_export.graphs.builder.tensor import State, Tensor, constant, minimum, where, zeros
from bitlex_export.graphs.words import guesses, ngrams, phrases
from bitlex_export.graphs.words.tokens import Tokens, hash_tokens, tokenise
from bitlex_export.graphs.words.vocabulary import Vocabulary


class Bag(NamedTuple):
    tokens: Tokens
    hashes: Tensor  # int64[tokens]
    codes: Tensor  # int32[tokens, bytes], guesses included
    weights: Tensor  # int32[tokens]; 0 for a token that is ignored or empty
    sources: Tensor  # int32[tokens]: the one row that a guess rests on, or the number of rows
    known: Tensor  # bool[tokens]: it has a weight, or goes on a phrase


def read(lexicon: Lexicon, text: Tensor, room: int) -> Bag:
    """The first `room` tokens of uint8[n].

    Loops guess at one unknown token a turn. So a text pays for just the guesses that it needs, and
    there is room for any number.
    """
    vocabulary, known_ngrams = Vocabulary(lexicon), lexicon.guesser.ngrams
    tokens = tokenise(text, lexicon.tokenizer, room)
    hashes = hash_tokens(tokens)
    rows, sizes = vocabulary.rows(hashes), tokens.sizes
    joined = zeros(room, dtype=bool)
    if lexicon.has_phrases:
        rows, joined = phrases.join(vocabulary, lexicon.tokenizer, tokens, rows)

    def characters(token: Tensor) -> State:
        """A token's code points, with at least one zero after them, and their number."""
        places = np.arange(LONGEST + 1)
        onwards = tokens.points[minimum(tokens.starts[token] + places, len(text) - 1)]
        return where(sizes[token] > places, onwards, 0), sizes[token]

    codes, weights, sources, unsolved = update_rows(
        (rows == vocabulary.missing) & ~joined & (sizes >= SHORTEST) & (sizes <= LONGEST),
        lambda token: guesses.from_words(lexicon.guesser, vocabulary, *characters(token)),
        vocabulary.codes(rows),
        vocabulary.weights(rows),
        constant(np.full(room, vocabulary.missing), np.int32),
        zeros(room, dtype=bool),
    )
    if known_ngrams and len(known_ngrams.ids):
        from_ngrams = partial(ngrams.from_ngrams, known_ngrams, lexicon.guesser.ngram_weight)
        codes, weights = update_rows(
            unsolved, lambda token: from_ngrams(*characters(token)), codes, weights
        )
    return Bag(tokens, hashes, codes, weights, sources, (weights > 0) | joined)
