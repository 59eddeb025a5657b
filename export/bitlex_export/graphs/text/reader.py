"""`Stack.read` for one text: split, looked up, and guessed at."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from bitlex.stack import Stack
from bitlex_export.graphs.builder.tensor import Tensor
from bitlex_export.graphs.text import language_id
from bitlex_export.graphs.text.language import Reader
from bitlex_export.graphs.text.tokenise import Tokens, hash_tokens, tokenise


class Bag(NamedTuple):
    tokens: Tokens
    hashes: Tensor  # int64[tokens]
    codes: Tensor  # int32[tokens, bytes], guesses included
    weights: Tensor  # int32[tokens]; 0 for a token that is ignored or empty
    sources: Tensor  # int32[tokens]: the row whose word is meant, or else the number of rows
    known: Tensor  # bool[tokens]: it has a weight, or goes on a phrase


def read(stack: Stack, text: Tensor, max_tokens: int) -> Bag:
    """The first `max_tokens` tokens of uint8[n]."""
    tokens = tokenise(text, stack.tokenizer, max_tokens)
    hashes = hash_tokens(tokens)
    own, *others = readers = [Reader(language, tokens, hashes) for language in stack.languages]
    if others:
        (codes, weights, sources, _), joined = language_id.mixed(
            stack.reader.identifier, readers, tokens
        )
    else:
        (codes, weights, sources, _), joined = own.meanings(own.unknown, priced=False), own.joined
    tokens = tokens._replace(truncated=reduce(or_, (reader.truncated for reader in readers)))
    return Bag(tokens, hashes, codes, weights, sources, (weights > 0) | joined)
