"""The few pages that are worth a close look: those with the words, and the nearest by bits."""

from itertools import accumulate

import numpy as np

from bitlex.arrays import Ints
from bitlex.codec import sign_code
from bitlex.index import matching
from bitlex.index.columns import runs
from bitlex.index.meanings import HASHED
from bitlex.index.query import Query
from bitlex.index.ranking import Ranker
from bitlex.index.store import Store
from bitlex.kernel import hamming

# These trade time against the hits that scoring every page would give.
_POSTINGS = 256  # read for each candidate that is wanted, rarest word first
_KEYWORDS = 2  # a query of so few words finds by their synonyms what it would find by bits
_SYNONYMS = 6  # for each word
_COMPLETIONS = 64  # the commonest, so that one letter does not use up the postings
_STAND_IN = 0.5  # what a synonym or a part is worth, since a page may have several for one word


def find(
    ranker: Ranker, query: Query, shares: list[float], count: int, among: "Ints | None"
) -> Ints:
    """Up to `count` live pages of each kind, ascending. `among` lists the only ones allowed."""
    store = ranker.store
    if (len(store) if among is None else len(among)) <= 2 * count:
        return np.flatnonzero(store.live.values) if among is None else among
    factors, budget = ranker.worth_once, _POSTINGS * count
    if among is not None:
        factors = np.zeros_like(factors)
        factors[among] = ranker.worth_once[among]
        budget = budget * len(factors) // len(among)
    gains = _stand_ins(ranker, query, shares, count) | _spellings(query, shares)
    gains = _within(store, gains, budget)
    pages = {page for postings in store.postings for page in postings.best(gains, factors, count)}
    if len(query.words) > _KEYWORDS or len(pages) < count:
        pages.update(_by_bits(store, query, count, among).tolist())
    return np.array(sorted(pages), np.int64)


def _spellings(query: Query, shares: list[float]) -> dict[int, float]:
    """What each term that spells a word of the query is worth."""
    gains: dict[int, float] = {}
    for share, matches in zip(shares, query.matches, strict=True):
        for term, strength in matches.items():
            worth = strength if strength >= matching.FOLDED else _STAND_IN
            gains[term] = gains.get(term, 0) + share * worth
    return gains


def _stand_ins(ranker: Ranker, query: Query, shares: list[float], count: int) -> dict[int, float]:
    """What the synonyms and the completions of its words are worth."""
    store, gains, words = ranker.store, dict[int, float](), len(query.words)
    if words == 1 and query.frequencies[0] >= count:
        return gains  # the word itself comes first, and fills the list
    # In a long query only words that no note has get them: typos and other forms.
    short = words <= matching.SHORT_QUERY
    wanting = [row for row, held in enumerate(query.frequencies) if short or not held]

    rows = sorted((r for r in wanting if query.sources[r] != HASHED), key=shares.__getitem__)
    if rows := rows[-matching.SHORT_QUERY :]:
        most = min(_SYNONYMS, len(store.terms))
        apart, nearest = hamming.search(store.terms.code_rows, query.codes.take(rows, 0), most)
        for row, distances, terms in zip(rows, apart.tolist(), nearest.tolist(), strict=True):
            for distance, term in zip(distances, terms, strict=True):
                if (cosine := 1 - 2 * distance / store.stack.bits) > max(ranker.akin, 0):
                    gains[term] = _STAND_IN * shares[row] * cosine
    if query.unfinished in wanting:
        terms = query.completions
        if len(terms) > _COMPLETIONS:
            terms = terms[store.frequencies[terms].argsort(kind="stable")[-_COMPLETIONS:]]
        gains |= dict.fromkeys(terms.tolist(), _STAND_IN * shares[query.unfinished])
    return gains


def _within(store: Store, gains: dict[int, float], budget: int) -> dict[int, float]:
    """A term too common for the budget is left out, unless it is the rarest there is."""
    frequency = store.frequencies.data.__getitem__
    terms = sorted(filter(frequency, gains), key=frequency)
    affordable = sum(spent <= budget for spent in accumulate(map(frequency, terms)))
    return {term: gains[term] for term in terms[: max(affordable, 1)]}


def _by_bits(store: Store, query: Query, count: int, among: "Ints | None") -> Ints:
    code, bounds = sign_code(query.vector())[None], store.pages.values
    if among is not None:
        rows, _ = runs(bounds, among)
        _, nearest = hamming.search(hamming.Rows(store.codes.values.take(rows, 0)), code, count)
        return bounds.searchsorted(rows[nearest[0]], "right") - 1
    codes, asked = hamming.Rows(store.codes.values), count
    while True:  # a note that was edited often has left many dead pages near it
        _, nearest = hamming.search(codes, code, min(asked, len(store.codes)))
        pages = bounds.searchsorted(nearest[0], "right") - 1
        pages = pages[store.live.values[pages]]
        if len(pages) >= count / 2:
            return pages[:count]
        asked *= 8
