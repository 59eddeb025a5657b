"""A query, read against the terms that an index holds."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.index import encoding, matching, passages, spelling, words
from bitlex.index.matching import Matches
from bitlex.index.store import Store
from bitlex.kernel.ranking import MOST_WORDS
from bitlex.network import Words, weighted_sum
from bitlex.stack import Stack
from bitlex.text.normalise import fold

_UNSPACED_PIECE = 4  # letters: about one word of Thai
_READ_IN_ORDER = 4 * passages.LONGEST  # characters, so that a pasted page is searched in a frame


class Query(NamedTuple):
    """It has one row for each distinct word, in the order in which they first come."""

    words: list[str]
    counts: list[int]
    previous: list[int]  # the row of the word before each one's first place, or -1
    codes: Codes
    weights: list[int]  # the table's
    sources: list[int]  # see `encoding`
    matches: list[Matches]  # among the live terms
    frequencies: list[int]  # the document frequency of the word's commonest form
    unfinished: int  # the row of a last word that may be a prefix, or -1
    completions: Ints  # the terms that it may be the start of
    sums: Ints  # [bits]: the weighted sum of its words
    vector: Callable[[], Ints]  # [bits], as a passage's is made. A few keywords do without it

    @property
    def terms(self) -> list[int]:
        """The term that best spells each word, or -1 where none is the word in any form."""
        return [
            max(found, key=found.__getitem__) if frequency else -1
            for found, frequency in zip(self.matches, self.frequencies, strict=True)
        ]


def read(store: Store, text: str, min_cosine: float) -> Query | None:
    """Returns None if it has no word. Unrelated words seldom reach `min_cosine`."""
    stack, counts, before = store.stack, Counter[str](), dict[str, str]()
    for span in passages.split(text):
        # In a longer query, a phrase would only count its words twice.
        passage = words.read(
            stack, passages.with_overlap(text, *span), phrases_up_to=matching.SHORT_QUERY
        )
        simple, extra = passage.simple, [word for word, _ in passage.extra]
        found = [*simple, *extra, *chain.from_iterable(map(_pieces, map(spelling.bare, simple)))]
        counts.update(found)
        if len(before) < MOST_WORDS:
            before = dict(pairwise(["", *found][::-1])) | before
    if not counts:
        return None
    ending = fold(text[-2 * passages.LONGEST :])
    finals = (word for word in (*simple[-1:], *extra) if ending.endswith(spelling.bare(word)))
    last = next(finals, "")  # if it may be unfinished
    kept = list(counts) if len(counts) <= MOST_WORDS else _heaviest(stack, list(counts), last)
    rows = {word: row for row, word in enumerate(kept)}
    codes, weights, sources = encoding.encode_words(stack, kept)

    matches = []
    for row, (word, source) in enumerate(zip(kept, sources.tolist(), strict=True)):
        if source != encoding.KNOWN:
            parts = matching.compounds(store.terms, word)
        elif len(kept) <= matching.SHORT_QUERY or word.isdecimal():
            parts = matching.compounds(store.terms, word, codes[row], min_cosine)
        else:
            parts = {}
        whole = matching.whole(store.terms, word)
        if stack.others and len(kept) > 1:  # a word alone does not show its language
            whole = matching.without_false_friends(store.terms, whole, word, codes[row], min_cosine)
        matches.append(parts | whole)
    unfinished = rows.get(last, -1)
    completions = matching.completions(store.terms, last) if last else np.empty(0, int)
    _match_joined(store, simple[-MOST_WORDS:], rows, matches, last in simple[-1:])

    doc_frequencies = store.frequencies.data
    matches = [{term: found[term] for term in found if doc_frequencies[term]} for found in matches]
    frequencies = [
        max((doc_frequencies[term] for term in found if found[term] >= matching.FOLDED), default=0)
        for found in matches
    ]
    repeats = [min(counts[word], passages.LONGEST) for word in kept]
    sums = _sums(codes, weights, repeats)

    made: list[Ints] = []  # `functools.cache` takes longer to set up than a short query's vector

    def vector() -> Ints:
        if not made:
            made.append(encoding.contextual_vector(stack, text[:_READ_IN_ORDER], sums[0]))
        return made[0]

    return Query(
        list(map(spelling.bare, kept)),
        repeats,
        [rows.get(before.get(word, ""), -1) for word in kept],
        codes,
        weights.tolist(),
        sources.tolist(),
        matches,
        frequencies,
        unfinished,
        completions,
        sums[0],
        vector,
    )


def _pieces(token: str) -> Iterator[str]:
    """Yields n-grams of a word that a passage may have cut, or that is several with no space."""
    if len(token) > 2 * _UNSPACED_PIECE and spelling.UNSPACED.match(token):
        size, step = _UNSPACED_PIECE, _UNSPACED_PIECE // 2
    elif len(token) > 2 * passages.OVERLAP:
        size = step = passages.OVERLAP
    else:
        return
    yield from (token[at : at + size] for at in range(0, len(token) - size + 1, step))


def _heaviest(stack: Stack, words: list[str], last: str) -> list[str]:
    """Returns the words with the greatest weights, in their order, and `last` among them."""
    weights = np.full(len(words), encoding.rare_weight(stack))
    keys, names = list(map(spelling.bare, words)), np.array(list(map(spelling.language_of, words)))
    for language in stack.languages:
        rows = language.vocabulary.rows(keys)
        known = (rows >= 0) & (names == (language.name if language is not stack.language else ""))
        weights[known] = language.weights[rows[known]]
    if last:
        weights[words.index(last)] = 256
    return [words[at] for at in np.sort((-weights).argsort(kind="stable")[:MOST_WORDS]).tolist()]


def _match_joined(
    store: Store, simple: list[str], rows: dict[str, int], matches: list[Matches], unfinished: bool
) -> None:
    """A term that is several words as one matches each of them."""
    for group, has_number in matching.joins(simple):
        joined = "".join(map(spelling.bare, simple[group]))
        found = matching.compounds(store.terms, joined) if has_number else {}
        if has_number and unfinished and group.stop == len(simple):
            started = matching.completions(store.terms, joined).tolist()
            found |= dict.fromkeys(started, matching.PART)
        found |= dict.fromkeys(matching.whole(store.terms, joined), matching.FOLDED)
        for word in (matches[rows[token]] for token in simple[group] if token in rows):
            word |= {term: max(strength, word.get(term, 0)) for term, strength in found.items()}


def _sums(codes: Codes, weights: Array, counts: list[int]) -> Ints:
    if max(counts) > 1:
        codes, weights = codes.repeat(counts, axis=0), weights.repeat(counts)
    return weighted_sum(Words.of_one_text(codes, weights))
