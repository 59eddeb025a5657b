"""Tells a question that the collection cannot answer, which then finds nothing.

A whole sentence shares a main word with some page of nearly any collection. So its best score and
its best cosine must together beat chance too. A list of keywords is not asked to, nor a query whose
words are all on one page.

The numbers were tuned together on collections of 8 to 6,000 passages, each against the others'
questions, for the fewest off-topic hits at a loss of about 0.003 in nDCG@10. docs/benchmarks.md has
three of them; the others are requests, news and notes.
"""

import math
from typing import Any

from bitlex.arrays import Floats, Ints
from bitlex.index.query import Query
from bitlex.index.ranking import Ranker
from bitlex.index.store import Store

SHORTEST, LONGEST = 4, 12  # distinct words of a question; past the second, the bar rises no more
STOP_WORD = 70  # a weight, below which are all of English's, and no common verb such as "buy"
LEADERS = 10  # the best pages, whose passages' cosines count
COSINE = 0.75  # the best cosine's weight, beside the best score's 1
_OFFSET, _PER_LOG_WORDS, _FEW_PASSAGES = 0.015, 0.1, 0.6  # of the bar


def is_foreign(ranker: Ranker, query: Query, scores: Floats, passages: Ints) -> bool:
    """Tells whether a query is a question that none of its candidates answers."""
    if len(query.words) < SHORTEST or min(query.weights) >= STOP_WORD or not len(scores):
        return False
    lacking = bar(ranker, min(len(query.words), LONGEST)) - scores.max()
    if lacking <= 0:
        return False
    leaders = passages[(-scores).argsort(kind="stable")[:LEADERS]]
    if COSINE * ranker.cosines(query, leaders).max() >= lacking:
        return False
    return not _any_has_all(ranker.store, leaders, query.terms)


def bar(ranker: Ranker, words: Any, log: Any = math.log) -> Any:
    """It rises with the size of the index, and with the words that may match by chance."""
    by_size = ranker.min_passage_cosine - _FEW_PASSAGES / math.sqrt(ranker.passage_count)
    return _OFFSET + by_size + _PER_LOG_WORDS * log(words)


def _any_has_all(store: Store, passages: Ints, terms: list[int]) -> bool:
    """Tells whether the page of one of these passages has all of the terms."""
    pages = store.pages.values.searchsorted(passages, "right") - 1 if min(terms) >= 0 else ()
    bounds, term_ids = store.page_bounds, store.term_ids.values
    return any({*terms} <= {*term_ids[bounds[at] : bounds[at + 1]].tolist()} for at in pages)
