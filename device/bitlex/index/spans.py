"""Highlighting: where the words that matched a query stand in a note, as it was typed."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from bitlex.arrays import Ints, distinct
from bitlex.index import matching, passages, spelling, words
from bitlex.index.ranking import Ranker, Scoring
from bitlex.index.words import Spans
from bitlex.kernel import ranking as kernel
from bitlex.text.tokens import as_typed

_NEARLY_BEST = 0.8  # of the best word's part in the cosine, where no main word matched
_BLOCK = 1 << 14  # terms that are compared with the query at a time


def find(
    ranker: Ranker, scoring: Scoring, query_words: list[str], note: int, text: str, best: int
) -> Spans:
    """Returns the spans to highlight in a note whose best passage is `best`."""
    store = ranker.store
    first, end = store.pages.values[store.notes.values[note : note + 2]].tolist()
    bounds, term_ids = store.passages.values[first : end + 1].tolist(), store.term_ids.values
    whole, similar = _matching_terms(ranker, scoring, distinct(term_ids[bounds[0] : bounds[-1]]))
    if not similar:
        terms = distinct(term_ids[bounds[best - first] : bounds[best - first + 1]])
        similar = _nearest_terms(ranker, scoring, terms)
    matched, spans = whole | similar, []
    is_whole = {store.terms.words.strings[term]: term in whole for term in matched}
    for row, (start, stop) in enumerate(pairwise(bounds), first):
        if not matched.isdisjoint(term_ids[start:stop].tolist()):
            start, stop = store.spans.values[row].tolist()
            passage = passages.with_overlap(text, start, stop)
            found = words.read(store.stack, passage)
            placed = [*zip(found.simple, found.starts, strict=True), *found.extra]
            marks = np.array(_marks(placed, is_whole, query_words), np.intp).reshape(-1, 2)
            spans += _merged((as_typed(passage, marks) + start).tolist())
    return _merged(spans)


def _marks(
    found: list[tuple[str, int]], is_whole: dict[str, bool], query_words: list[str]
) -> Spans:
    """Returns spans of the folded text. `is_whole` says of each word to mark how it matched.

    A partial match gives way to a word within it, as bob.smith does to smith.
    """
    found = sorted((w for w in found if w[0] in is_whole), key=lambda w: len(spelling.bare(w[0])))
    marks: Spans = []
    starts: set[int] = set()
    for term, at in found:
        word = spelling.bare(term)
        if is_whole[term] or starts.isdisjoint(range(at, at + len(word))):
            marks += [(at + a, at + b) for a, b in _parts(word, query_words)]
            starts.add(at)
    return marks


def _matching_terms(ranker: Ranker, scoring: Scoring, terms: Ints) -> tuple[set[int], set[int]]:
    """Returns the terms that spell a query word, and those nearer to a main word than chance."""
    query, whole, similar = scoring.query, set(), set()
    min_cosines = np.array([[word.min_cosine] for word in query.words], np.float32)
    keys, strengths = np.asarray(query.keys), np.asarray(query.strengths)
    present = set(terms.tolist())
    for key in keys[strengths >= np.float32(matching.FOLDED)].tolist():
        term, row = divmod(key, kernel.MOST_WORDS)
        if term in present:
            whole.add(term)
            # The word's other forms are still marked, but not words on its subject.
            min_cosines[row] = max(min_cosines[row, 0], matching.PART)
    for block in (terms[at : at + _BLOCK] for at in range(0, len(terms), _BLOCK)):
        cosines, _ = kernel.compare(ranker.corpus, *scoring, block)
        similar.update(block[(cosines >= min_cosines).any(axis=0)].tolist())
    return whole, similar


def _nearest_terms(ranker: Ranker, scoring: Scoring, terms: Ints) -> set[int]:
    """Returns the terms that do most to make a passage like the query as a whole."""
    cosines, _ = kernel.compare(ranker.corpus, *scoring, terms)
    weights = np.array([[word.weight] for word in scoring.query.words])
    parts = (weights * cosines).sum(axis=0) * ranker.corpus.weights[terms]
    return set(terms[parts >= _NEARLY_BEST * parts.max(initial=0)].tolist())


def _parts(word: str, query_words: list[str]) -> Spans:
    """Returns the spans of a word or a phrase's words, or of the query's in an unspaced run."""
    found = []
    for piece in query_words if spelling.UNSPACED.search(word) else ():
        found += [(at, at + len(piece)) for at in range(len(word)) if word.startswith(piece, at)]
    if word[0].isalpha():  # the groups of a number stay together
        found = found or [piece.span() for piece in re.finditer(r"\S+", word)]
    return found or [(0, len(word))]


def _merged(spans: Iterable[tuple[int, int]]) -> Spans:
    merged: Spans = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
