"""First-stage retrieval: the pages that have the query's words, and the nearest by their codes."""

from itertools import accumulate

import numpy as np

from bitlex.arrays import Ints
from bitlex.codec import sign_code
from bitlex.index import matching
from bitlex.index.encoding import HASHED
from bitlex.index.query import Query
from bitlex.index.ranking import Ranker, Taught
from bitlex.index.store import Store
from bitlex.kernel import hamming, runs

# These trade time against the hits that scoring every page would give.
_POSTINGS = 256  # read for each candidate, rarest word first
_FILTERED = 500  # pages. So few are all scored, in about the time that filtering them takes
_KEYWORDS = 2  # a query of so few words finds by their synonyms what it would find by bits
_SYNONYMS = 6  # for each word
_COMPLETIONS = 64  # the commonest, so that one letter does not use up the postings
EXPANSION = 0.5  # what a synonym or a part is worth, since a page may have several for one word


def find(
    ranker: Ranker,
    query: Query,
    boosts: list[float],
    count: int,
    among: "Ints | None",
    taught: Taught | None = None,
) -> Ints:
    """Returns up to `count` live pages of each kind, ascending, from `among` if it is given."""
    store = ranker.store
    if among is None and len(store) <= 2 * count:
        return np.flatnonzero(store.live.values)
    if among is not None and len(among) <= max(2 * count, _FILTERED):
        return among
    factors, budget = ranker.page_factors, _POSTINGS * count
    if among is not None:
        factors, budget = factors * ranker.allowed(among), budget * len(factors) // len(among)
    gains = _expansions(ranker, query, boosts, count) | _spellings(query, boosts)
    gains = _within_budget(store, gains, budget)
    pages = {page for segment in store.segments for page in segment.best(gains, factors, count)}
    if taught:
        nearest = taught.cosines.argpartition(-count)[-count:]
        pages.update(nearest[taught.cosines[nearest] > 0].tolist())
    elif len(query.words) > _KEYWORDS or len(pages) < count:
        pages.update(_by_hamming(store, query, count, among).tolist())
    return np.array(sorted(pages), np.int64)


def _spellings(query: Query, boosts: list[float]) -> dict[int, float]:
    """Returns the gain of each term that spells a word of the query."""
    gains: dict[int, float] = {}
    for boost, matches in zip(boosts, query.matches, strict=True):
        for term, strength in matches.items():
            gain = strength if strength >= matching.FOLDED else EXPANSION
            gains[term] = gains.get(term, 0) + boost * gain
    return gains


def _expansions(ranker: Ranker, query: Query, boosts: list[float], count: int) -> dict[int, float]:
    """Returns the gains of query expansion: the synonyms and the completions of its words."""
    store, gains, words = ranker.store, dict[int, float](), len(query.words)
    if words == 1 and query.frequencies[0] >= count:
        return gains  # the word itself comes first, and fills the list
    # In a long query only words that no note has get them: typos and other forms.
    short = words <= matching.SHORT_QUERY
    expanded = [row for row, frequency in enumerate(query.frequencies) if short or not frequency]

    rows = sorted((r for r in expanded if query.sources[r] != HASHED), key=boosts.__getitem__)
    if rows := rows[-matching.SHORT_QUERY :]:
        most = min(_SYNONYMS, len(store.terms))
        all_distances, nearest = hamming.search(
            store.terms.code_rows, query.codes.take(rows, 0), most
        )
        for row, distances, terms in zip(
            rows, all_distances.tolist(), nearest.tolist(), strict=True
        ):
            for distance, term in zip(distances, terms, strict=True):
                if (cosine := 1 - 2 * distance / store.stack.bits) > max(ranker.min_cosine, 0):
                    gains[term] = EXPANSION * boosts[row] * cosine
    if query.unfinished in expanded:
        terms = query.completions
        if len(terms) > _COMPLETIONS:
            terms = terms[store.frequencies[terms].argsort(kind="stable")[-_COMPLETIONS:]]
        gains |= dict.fromkeys(terms.tolist(), EXPANSION * boosts[query.unfinished])
    return gains


def _within_budget(store: Store, gains: dict[int, float], budget: int) -> dict[int, float]:
    """A term too common for the budget is left out, unless it is the rarest there is."""
    frequency = store.frequencies.data.__getitem__
    terms = sorted(filter(frequency, gains), key=frequency)
    affordable = sum(spent <= budget for spent in accumulate(map(frequency, terms)))
    return {term: gains[term] for term in terms[: max(affordable, 1)]}


def _by_hamming(store: Store, query: Query, count: int, among: "Ints | None") -> Ints:
    code, bounds = sign_code(query.vector())[None], store.pages.values
    if among is not None:
        rows, _ = runs.select(bounds, among)
        _, nearest = hamming.search(hamming.Rows(store.codes.values.take(rows, 0)), code, count)
        return bounds.searchsorted(rows[nearest[0]], "right") - 1
    codes, k = hamming.Rows(store.codes.values), count
    while True:  # a note that was edited often has left many dead pages near it
        _, nearest = hamming.search(codes, code, min(k, len(store.codes)))
        pages = bounds.searchsorted(nearest[0], "right") - 1
        pages = pages[store.live.values[pages]]
        if len(pages) >= count / 2:
            return pages[:count]
        k *= 8
