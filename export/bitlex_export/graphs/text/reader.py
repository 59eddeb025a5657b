"""The one reading of a text: its tokens, their languages, rows and phrases, and guesses."""

from functools import reduce
from operator import and_, or_

from bitlex.text.reader import Reader
from bitlex_export.graphs.builder.tensor import Tensor
from bitlex_export.graphs.text import language_id
from bitlex_export.graphs.text.language import Lookup
from bitlex_export.graphs.text.tokenise import as_typed, hash_tokens, split
from bitlex_export.graphs.text.tokens import Tokens


def read(reader: Reader, text: Tensor, max_tokens: int, phrases_up_to: int | None = None) -> Tokens:
    """Returns the first `max_tokens` tokens of uint8[n], as `reader.read` finds them.

    A text with more tokens than `phrases_up_to` is read word by word, which is quicker.
    """
    spans = split(reader.tokenizer, text, max_tokens)
    hashes = hash_tokens(spans)
    own, *others = lookups = [
        Lookup(each, spans, hashes, phrases_up_to) for each in reader.languages
    ]
    if others:
        entries, joined = language_id.choose(reader.identifier, lookups, spans)
    else:
        entries, joined = own.entries(own.unknown, with_costs=False), own.joined
    spans = spans._replace(truncated=reduce(or_, (lookup.spans.truncated for lookup in lookups)))
    codes, weights, lemmas, _ = entries
    unknown = reduce(and_, (lookup.unknown for lookup in lookups))
    return Tokens(spans, as_typed(text, spans), hashes, codes, weights, lemmas, unknown, joined)
