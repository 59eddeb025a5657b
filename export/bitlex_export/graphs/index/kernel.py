"""Scores pages of text against a query, word by word, as `bitlex.kernel.ranking` does."""

from typing import NamedTuple

import numpy as np

from bitlex.index import matching, ranking
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    bincount,
    concatenate,
    constant,
    linear,
    maximum,
    minimum,
    relu,
    where,
)
from bitlex_export.graphs.index.pages import Candidates
from bitlex_export.graphs.index.query import WORDS, Query
from bitlex_export.graphs.index.ranking import TINY, Scoring, floats, signs
from bitlex_export.graphs.index.terms import Terms
from bitlex_export.graphs.text.features import stacked


class Scored(NamedTuple):
    scores: Tensor  # float32[pages]: 0 unless the page is related
    local: Tensor  # float32[rows]: a page's best passage has the most
    cosines: Tensor  # float32[rows]: of the weighted sums
    words: Tensor  # float32[pages, 1, words]: each one's best match
    pairs: Tensor  # float32[rows, words]: the same, times the match of the word before it


def score(
    ranker: ranking.Ranker, terms: Terms, query: Query, scoring: Scoring, pages: Candidates
) -> Scored:
    (_, rows), by_page = pages.term_ids.shape, pages.by_page
    distinct, slots, spelt = _distinct(terms, query, pages)
    importance = terms.importance(distinct)
    cosines, matches = _compare(ranker, scoring, terms.codes(distinct), importance, spelt)
    boosts, weights = scoring.boosts.reshape(1, -1), floats(terms.weights(distinct))

    # By passage.
    by_term = [
        linear(scoring.weights.reshape(1, -1), cosines).reshape(-1) * weights,
        matches.max(axis=1).reshape(-1) * importance,
        importance,
        floats((cosines - scoring.min_cosines).max(axis=1).reshape(-1) >= 0) * importance,
    ]
    sums = stacked(by_term)[slots].sum().reshape(-1)
    products, covered, whole, related = (sums[4 * np.arange(rows) + at] for at in range(4))
    norms = pages.norms * (scoring.length / ranker.store.stack.bits)
    related += relu(products - scoring.min_passage_cosine * norms)
    before = concatenate([np.full((1, rows), len(distinct) - 1), slots[:-1]])
    found, previous = matches[slots], linear(matches, floats(query.follows))[before]
    best, squares = found.max().reshape(rows, -1), (found * found).sum().reshape(rows, -1)
    pairs = (found * previous).max().reshape(rows, -1)
    # The last word is there, after one that is at all like the query's: sign out, for log out.
    alike = max(ranker.chance.at(ranking.BEFORE_PARTICLE) - ranker.floor, 0) * ranking.SYNONYM
    related += floats(query.is_last & (best >= 1) & (pairs > alike)).sum(axis=1).reshape(-1)
    recall, highest = linear(best, boosts), best.max(axis=1)
    exactness = 0.5 * (floats(highest >= matching.EXACT) + floats(highest >= matching.FOLDED))
    order = where(scoring.several, pairs.sum(axis=1) / maximum(scoring.words - 1, 1), exactness)
    local = (ranking.RECALL * recall + scoring.order * order).reshape(-1)
    local += ranking.PRECISION * covered / (whole + TINY)

    # By page.
    best, squares = by_page(best).max(axis=1), by_page(squares).sum(axis=1)
    lengths = ranker.length_norm(floats(pages.lengths)).reshape(-1, 1, 1)
    bm25 = best * squares / (squares + lengths * best * best + TINY)
    bm25 = minimum(linear(bm25.reshape(-1, WORDS), boosts), scoring.query_bm25)
    cosine = by_page(products).sum(axis=1) / (by_page(norms).sum(axis=1) + TINY)
    scores = by_page(local).max(axis=1) + scoring.cosine * minimum(relu(cosine), 1)
    scores = minimum((scores + ranking.BM25 * bm25) / scoring.total, 1)
    scores = where(by_page(related).sum(axis=1) > 0, scores, 0).reshape(-1)
    return Scored(scores, local, products / (norms + TINY), best, pairs)


def _distinct(terms: Terms, query: Query, pages: Candidates) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the distinct terms, the slot among them of each that occurs, and the spelt matches.

    The last slot is the missing term's. If there are too many terms, the commonest go there too.
    The matches are float32[slots, words], and -1 where a term does not spell a word.
    """
    size, term_ids = pages.most_terms, pages.term_ids.reshape(-1)
    counts = bincount(term_ids, terms.missing + 1)
    numbers, (words, found, strengths) = minimum(counts, 1).cumsum(), query.matches
    slots, places = (minimum(numbers[ids], size) for ids in (term_ids, found))
    means = bincount(slots, size + 1, term_ids) // maximum(bincount(slots, size + 1), 1)
    is_there = (counts[found] > 0) & (places < size) & (found < terms.missing)
    spelt = bincount(places * WORDS + words, (size + 1) * WORDS, where(is_there, strengths + 1, 0))
    distinct = concatenate([means[:size], terms.missing])
    return distinct, slots.reshape(*pages.term_ids.shape), spelt.reshape(-1, WORDS) - 1


def _compare(
    ranker: ranking.Ranker, scoring: Scoring, codes: Tensor, importance: Tensor, spelt: Tensor
) -> tuple[Tensor, Tensor]:
    """Returns two float32[terms, words]: cosines, and matches from 0 to 1."""
    scales = (scoring.semantic / ranker.store.stack.bits).reshape(-1, 1)
    cosines = linear(signs(codes), scoring.signs * scales)
    # A term's factor rises with its importance, up to the word's own. The missing term's is 0.
    most = ranking.SYNONYM / (1 - ranker.floor)
    slopes = most * ranking.COMMON / scoring.importance
    lines = stacked([slopes, constant(np.full(WORDS, most * (1 - ranking.COMMON)), np.float32)])
    factors = linear(stacked([importance, floats(importance > 0)]), lines)
    matches = relu(cosines - ranker.floor) * minimum(factors, most)
    return maximum(cosines, spelt), maximum(matches, spelt)
