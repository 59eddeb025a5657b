"""`Lexicon.read` for one text: split, looked up, and guessed at."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from bitlex.lexicon import Lexicon
from bitlex_export.graphs.builder.tensor import Tensor
from bitlex_export.graphs.words import mixing
from bitlex_export.graphs.words.language import Reader
from bitlex_export.graphs.words.tokens import Tokens, hash_tokens, tokenise


class Bag(NamedTuple):
    tokens: Tokens
    hashes: Tensor  # int64[tokens]
    codes: Tensor  # int32[tokens, bytes], guesses included
    weights: Tensor  # int32[tokens]; 0 for a token that is ignored or empty
    sources: Tensor  # int32[tokens]: the row whose word is meant, or else the number of rows
    known: Tensor  # bool[tokens]: it has a weight, or goes on a phrase


def read(lexicon: Lexicon, text: Tensor, max_tokens: int) -> Bag:
    """The first `max_tokens` tokens of uint8[n]."""
    tokens = tokenise(text, lexicon.tokenizer, max_tokens)
    hashes = hash_tokens(tokens)
    own, *others = readers = [Reader(language, tokens, hashes) for language in lexicon.languages]
    if others:
        (codes, weights, sources, _), joined = mixing.mixed(lexicon.mixer, readers, tokens)
    else:
        (codes, weights, sources, _), joined = own.meanings(own.unknown, priced=False), own.joined
    tokens = tokens._replace(truncated=reduce(or_, (reader.truncated for reader in readers)))
    return Bag(tokens, hashes, codes, weights, sources, (weights > 0) | joined)
