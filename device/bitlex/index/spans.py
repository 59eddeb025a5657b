"""Where the words that matched a query stand in a note, as it was typed."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from bitlex.arrays import Ints
from bitlex.index import matching, passages, spelling, words
from bitlex.index.ranking import Ranker, Scoring
from bitlex.index.words import Spans
from bitlex.kernel import ranking as kernel
from bitlex.text.tokens import as_typed

_NEARLY_BEST = 0.8  # of the best word's part in the cosine, where no main word matched
_BLOCK = 1 << 14  # terms that are compared with the query at a time


def find(
    ranker: Ranker, scoring: Scoring, asked: list[str], note: int, text: str, best: int
) -> Spans:
    """For the query's words `asked`, in a note whose best passage is `best`."""
    store = ranker.store
    first, end = store.pages.values[store.notes.values[note : note + 2]].tolist()
    bounds, tokens = store.passages.values[first : end + 1].tolist(), store.tokens.values
    whole, alike = _matching_terms(ranker, scoring, np.unique(tokens[bounds[0] : bounds[-1]]))
    if not alike:
        terms = np.unique(tokens[bounds[best - first] : bounds[best - first + 1]])
        alike = _nearest_terms(ranker, scoring, terms)
    matched, spans = whole | alike, []
    wanted = {store.terms.word_list[term]: term in whole for term in matched}
    for row, (start, stop) in enumerate(pairwise(bounds), first):
        if not matched.isdisjoint(tokens[start:stop].tolist()):
            start, stop = store.spans.values[row].tolist()
            passage = passages.reading(text, start, stop)
            (found,) = words.split(store.stack, store.stack.reader.read(passage))
            placed = [*zip(found.tokens, found.starts, strict=True), *found.further]
            marks = np.array(_marks(placed, wanted, asked), np.intp).reshape(-1, 2)
            spans += _merged((as_typed(passage, marks) + start).tolist())
    return _merged(spans)


def _marks(found: list[tuple[str, int]], wanted: dict[str, bool], asked: list[str]) -> Spans:
    """In the folded text. `wanted` says of each word to mark whether it matched as a whole.

    One that did not gives way to a word within it, as bob.smith does to smith.
    """
    found = sorted((w for w in found if w[0] in wanted), key=lambda w: len(spelling.bare(w[0])))
    marks: Spans = []
    starts: set[int] = set()
    for term, at in found:
        word = spelling.bare(term)
        if wanted[term] or starts.isdisjoint(range(at, at + len(word))):
            marks += [(at + a, at + b) for a, b in _parts(word, asked)]
            starts.add(at)
    return marks


def _matching_terms(ranker: Ranker, scoring: Scoring, terms: Ints) -> tuple[set[int], set[int]]:
    """Those that are a word of the query, and those nearer to a main word than chance allows."""
    query, whole, alike = scoring.query, set(), set()
    least = np.array([[word.least] for word in query.words], np.float32)
    keys = np.asarray(query.keys, np.int64)[
        np.asarray(query.strengths) >= np.float32(matching.FOLDED)
    ]
    held = set(terms.tolist())
    for key in keys.tolist():
        term, row = divmod(key, kernel.MOST_WORDS)
        if term in held:
            whole.add(term)
            least[row] = max(least[row, 0], matching.PART)  # then its forms, but not its subject
    for block in (terms[at : at + _BLOCK] for at in range(0, len(terms), _BLOCK)):
        cosines, _ = kernel.compare(ranker.corpus, *scoring, block)
        alike.update(block[(cosines >= least).any(axis=0)].tolist())
    return whole, alike


def _nearest_terms(ranker: Ranker, scoring: Scoring, terms: Ints) -> set[int]:
    """Those that do most to make a passage like the query as a whole."""
    cosines, _ = kernel.compare(ranker.corpus, *scoring, terms)
    weights = np.array([[word.weight] for word in scoring.query.words])
    parts = (weights * cosines).sum(axis=0) * ranker.corpus.weights[terms]
    return set(terms[parts >= _NEARLY_BEST * parts.max(initial=0)].tolist())


def _parts(word: str, asked: list[str]) -> Spans:
    """A word, or each word of a phrase, unless it is a run of words with no space between."""
    found = []
    for piece in asked if spelling.UNSPACED.search(word) else ():
        found += [(at, at + len(piece)) for at in _places(word, piece)]
    if word[0].isalpha():  # the groups of a number stay together
        found = found or [piece.span() for piece in re.finditer(r"\S+", word)]
    return found or [(0, len(word))]


def _places(word: str, piece: str) -> Iterator[int]:
    at = -1
    while (at := word.find(piece, at + 1)) >= 0:
        yield at


def _merged(spans: Iterable[tuple[int, int]]) -> Spans:
    merged: Spans = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
