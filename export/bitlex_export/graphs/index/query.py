"""A query, read against the terms that an index holds."""

from typing import NamedTuple

import numpy as np

from bitlex.index.encoding import rare_weight
from bitlex.index.matching import SHORT_QUERY
from bitlex.stack import Stack
from bitlex_export.graphs.builder.sequences import after, before, prefix_sums
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    bincount,
    concatenate,
    constant,
    maximum,
    minimum,
    top_k,
    where,
)
from bitlex_export.graphs.index import matching, spelling
from bitlex_export.graphs.index.operators import Operators
from bitlex_export.graphs.index.terms import Terms
from bitlex_export.graphs.text import hashing, utf8
from bitlex_export.graphs.text.tokens import Spans, Tokens

WORDS = 16  # the heaviest. The rest of a longer query are mostly stop words

# A word alone, and then with the tokens before and after it that a note may have joined to it.
_BEFORE, _AFTER = np.tile([(0, 0), (0, 1), (1, 0), (0, 2), (1, 1), (2, 0)], (WORDS, 1)).T
_OWNERS = np.arange(WORDS).repeat(len(_BEFORE) // WORDS)
_ALONE = np.flatnonzero(_BEFORE + _AFTER == 0)
_MATCHES = 96  # the rarest
_HEAVIEST = 256


class Matches(NamedTuple):
    """It lists which terms spell which words, each pair once. The missing term is the padding."""

    words: Tensor
    terms: Tensor
    strengths: Tensor


class Query(NamedTuple):
    """It has one row for each distinct word or phrase. A row of padding has a count of 0."""

    counts: Tensor  # int32[words]
    follows: Tensor  # bool[words, words]: the row's word comes right after the column's
    codes: Tensor  # int32[words, bytes]
    weights: Tensor  # int32[words]
    terms: Tensor  # int32[words]: the commonest that is the word, in any form
    is_hashed: Tensor  # bool[words]: the table has no code for it, nor a guess
    is_guessed: Tensor  # bool[words]: it is a term that the table lacks
    is_last: Tensor  # bool[words]
    is_first_letter: Tensor  # bool[words]: it is all that has been typed of the last word
    digits: Tensor  # int32[words]
    tokens: Tensor  # int32[words]: where it first comes
    matches: Matches


def read(
    stack: Stack,
    terms: Terms,
    spellings: matching.Spellings,
    tokens: Tokens,
    plain: Spans,
    operators: Operators,
) -> Query:
    spans, rare, is_token = tokens.spans, rare_weight(stack), tokens.spans.sizes > 0
    present, opens_phrase = is_token & ~operators.excluded, after(tokens.joined) & ~tokens.joined
    is_short, in_phrase = present.sum() <= SHORT_QUERY, tokens.joined | opens_phrase
    is_last, points = ~after(is_token), concatenate([spans.points, 0])

    # Each token is a word, and in a short query so is each phrase. A pack's phrases are its words.
    groups, count = (~tokens.joined).cumsum(), len(is_token)
    weights = bincount(groups, count + 1, tokens.weights)[groups]
    weights = where(weights > 0, weights, rare)
    alone = where(is_last, _HEAVIEST, where(in_phrase, weights // 2 + 1, weights))
    as_phrase = opens_phrase if stack.others else opens_phrase & is_short
    priorities = where(
        concatenate([present, present & as_phrase]), concatenate([alone, weights]), 0
    )
    chosen = top_k(priorities.astype(np.float32), WORDS)
    live, is_word, first = priorities[chosen] > 0, chosen < count, chosen % count
    last = where(is_word, first, first + bincount(groups, count + 1)[groups[first]] - 1)

    hashes, sizes, digits = _runs(plain, first, last)
    places, typed = spellings.find(hashes), tokens.hashes[first]
    found, kinds = spellings.whole(places, sizes, typed[_OWNERS])
    own = _ALONE * matching.FORMS
    term = where(kinds < matching.PART, found, terms.missing).reshape(-1)[own]
    is_term, is_known = term < terms.missing, terms.is_known(term)

    # The table reads a phrase as one, so its words have no codes but those of their terms.
    in_phrase = is_word & in_phrase[first]
    has_code, hashes = (tokens.weights[first] > 0) & ~in_phrase, hashes[_ALONE]
    random = (hashes.reshape(-1, 1) % hashing.MULTIPLIERS[: stack.bits // 8]).astype(np.int32) % 256
    codes = where(is_term.reshape(-1, 1), terms.codes(term), random)
    same = (hashes.reshape(-1, 1) == hashes) & live
    is_repeat = (same & np.tri(WORDS, k=-1, dtype=bool)).sum(axis=1).reshape(-1) > 0
    live &= ~is_repeat & (is_term | ~in_phrase)
    is_word &= live

    # A longer query has words enough to do without parts of words, and without several as one.
    at_most = np.where(_BEFORE + _AFTER, -1, matching.FOLDED)
    worst = where(is_short | (digits > 0), matching.PART, constant(at_most, np.int32))
    found = where(kinds <= where(live[_OWNERS], worst, -1).reshape(-1, 1), found, terms.missing)
    is_last, sizes = is_last[first] & is_word, sizes[_ALONE]
    unfinished = is_last & (points[spans.ends[first]] == 0)
    row = unfinished.argmax()
    is_ascii = points[spans.starts[first]] <= utf8.LAST_ASCII
    started = spellings.completions(places[_ALONE][row], sizes[row])
    return Query(
        counts=where(live, same.sum(axis=1).reshape(-1), 0),
        follows=(before(tokens.hashes)[first].reshape(-1, 1) == typed) & is_word,
        codes=where(has_code.reshape(-1, 1), tokens.codes[first], codes),
        weights=where(has_code, tokens.weights[first], where(is_term, terms.weights(term), rare)),
        terms=term,
        is_hashed=~(has_code | is_known),
        is_guessed=is_term & ~is_known,
        is_last=is_last,
        is_first_letter=unfinished & (sizes == 1) & is_ascii,
        digits=digits[_ALONE],
        tokens=first,
        matches=_matches(found, kinds, row, where(unfinished[row], started, terms.missing), terms),
    )


def _runs(plain: Spans, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the hashes, sizes and digits of the words, each alone and with its neighbours."""
    starts = plain.starts[maximum(first[_OWNERS] - _BEFORE, 0)]
    ends = plain.ends[minimum(last[_OWNERS] + _AFTER, len(plain.ends) - 1)]
    sizes = minimum(ends - starts, spelling.LONGEST)
    digits = prefix_sums((plain.points >= ord("0")) & (plain.points <= ord("9")))
    return spelling.hash_runs(plain.points, starts, sizes), sizes, digits[ends] - digits[starts]


def _matches(found: Tensor, kinds: Tensor, row: Tensor, started: Tensor, terms: Terms) -> Matches:
    """Sorts the runs' terms and the completions of the word in `row`, best match first."""
    kinds = concatenate([kinds.reshape(-1), np.full(len(started), matching.PART)])
    words = concatenate([_OWNERS.repeat(matching.FORMS), row + np.zeros(len(started))])
    found = concatenate([found.reshape(-1), started])
    pairs = found * WORDS + words
    order = top_k((pairs * -len(matching.STRENGTHS) - kinds).astype(np.float32), _MATCHES)
    pairs = pairs[order] + 1
    found = where(pairs == before(pairs), terms.missing, found[order])
    return Matches(words[order], found, constant(matching.STRENGTHS, np.float32)[kinds[order]])
