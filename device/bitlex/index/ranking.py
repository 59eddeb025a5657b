"""The ranking formula, which blends BM25, cosine and word alignment. The kernel computes it.

The numbers marked "tuned" were chosen together, on Cranfield and on sets made from training files
alone: held-out requests of banking77 and clinc150 against all the others, against one or a few for
each label, and against notes that mix five labels; keywords against dbpedia14; and words of a
sentence against Wikipedia's paragraphs. Each lies on a plateau, and was rounded.
"""

import math
import operator
from array import array
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.codec import signs
from bitlex.index import chance, matching
from bitlex.index.encoding import GUESSED, HASHED
from bitlex.index.query import Query
from bitlex.index.store import Store
from bitlex.kernel import ranking as kernel

COSINE, BM25, RECALL, PRECISION, ORDER = 1.8, 2.0, 1.0, 0.5, 0.3  # parts of the score; tuned
CONTEXT = 0.6  # the context layer's share of the whole, where a table has one; tuned
REPLACED = 0.85  # of the sums' cosine, which the layer's then stands for; tuned
MIN_FIT = 0.15  # below it the layer is not worth its time
TWO_BITS = 0.93  # the cosine of a vector with its own two bits a number, or a little less
# The share of a teacher's cosine in the whole, for a query of one word, two, and so on. A few
# keywords are better served by the notes that have them, and the student misreads a long sentence.
# They were tuned on the collections of docs/benchmarks.md, and on news and requests.
TEACHER = (0.0, 0.0, 0.3, 0.55, 0.72, 0.72, 0.72, 0.68, 0.64, 0.6, 0.55, 0.5)
TEACHER_LOSS = 0.3  # of that share, where a page is no longer than the query; tuned with it
TEACHER_VETO = 0.1  # the most that the cosine takes off a score, so that a quotation is still found
TEACHER_RELATED = 0.2  # the cosine that makes a page related without a word; tuned with it
_K1, _B = 1.0, 0.75  # BM25's; k1 is tuned, and b is the usual one
_WEIGHT_POWER, _IDF_POWER = 0.3, 0.7  # in a word's importance; tuned
SYNONYM = 0.9  # the most that another word can match; tuned
COMMON = 0.5  # the most that it loses for being commoner than the query's; tuned
# The longer the passages, the nearer their nearest word is by chance. So a match starts at this
# z-score in passages of ten words, which rises with the log of the length; tuned.
_FLOOR, _FLOOR_GROWTH = 1.0, 1.25
_HIGHEST_FLOOR = 0.5  # for tables of so few bits that chance is wide

SMALL_NUMBER = 2  # digits. Such a one has a meaning, as 12 has in twelve and dozen
MAIN_WORD = 0.6  # of the greatest weight in the query; chosen so that no stop word is one
BEFORE_PARTICLE = 1.5  # a z-score, which one unrelated word in fifteen reaches
_RELATED = 2.5  # a z-score, which one in 160 reaches
_TRIES = 8  # for each term, when chance is asked for the best cosine of a query's words


class Scoring(NamedTuple):
    """It holds what the kernel needs of one query."""

    query: kernel.PackedQuery
    formula: kernel.Formula


class Taught(NamedTuple):
    """It holds what a teacher's codes say of one query."""

    share: float  # of the score
    cosines: Floats  # for each page; 0 for one that is not `allowed`

    def blended(self, scores: Floats, pages: Ints) -> Floats:
        """The cosine makes more pages related, but not the first: some page is always near."""
        cosines = self.cosines[pages]
        related = (scores > 0) | (cosines >= (TEACHER_RELATED if scores.any() else math.inf))
        return (scores + np.maximum(self.share * (cosines - scores), -TEACHER_VETO)) * related


class Ranker:
    """It holds what all queries of one store share. The store has a live page with a term."""

    def __init__(self, store: Store) -> None:
        self.store, self.chance = store, chance.of(store.stack)
        self.min_cosine = self.chance.at(_RELATED)
        terms, live = store.terms, store.live.values
        lengths = np.diff(store.page_bounds).astype(np.float32)
        tokens = max(float(lengths.sum(dtype=np.float64, where=live)), 1)
        self.passage_count = int(np.diff(store.pages.values).sum(where=live))
        self.mean_page, self.mean_passage = tokens / len(store), tokens / self.passage_count
        # What a word adds to each page's score, over its boost, by occurring there once.
        self.page_factors = (RECALL + BM25 / (1 + self.length_norm(lengths))) * live
        self._with_words = live & (lengths > 0)
        tries = _TRIES * max(int(np.count_nonzero(store.frequencies)), 1)
        self.best_by_chance = min(self.chance.best_of(tries), matching.PART)
        self.min_passage_cosine = self.chance.best_of(self.passage_count)
        floor = self.chance.at(max(0, _FLOOR + _FLOOR_GROWTH * math.log(self.mean_passage / 10)))
        self.floor = min(floor, _HIGHEST_FLOOR)
        weights, frequencies = terms.weights.values, store.frequencies.astype(np.float32)
        importance = self.importance(weights.astype(np.float32), frequencies, np.log)
        columns = (store.pages, store.passages, store.norms, store.term_ids, terms.codes)
        arrays = (*(column.values for column in columns), weights, importance.astype(np.float32))
        self.corpus = kernel.Corpus(*arrays)

    def scoring(self, query: Query) -> Scoring:
        importance = list(map(self.importance, query.weights, query.frequencies))
        boosts = [part / sum(importance) for part in importance]
        weights = list(map(operator.mul, query.weights, query.counts))
        semantic, minimum = _semantic_weights(query), self._min_cosines(query, weights)
        words = list(
            map(kernel.Word, weights, boosts, importance, semantic, minimum, query.previous)
        )
        formula = self._formula(query, boosts, self._fit_for_context(words))
        return Scoring(kernel.PackedQuery(words, query.codes, *_spellings(query)), formula)

    def taught(self, query: Query, among: "Ints | None") -> Taught | None:
        """Returns None if the store has no teacher's codes, or if they do not serve this query."""
        dense, words = self.store.dense, len(query.words)
        if not dense or not (share := TEACHER[min(words, len(TEACHER)) - 1]):
            return None
        terms = query.terms
        if len(query.completions) and terms[query.unfinished] < 0:  # the likeliest stands for it
            frequencies = self.store.frequencies[query.completions]
            terms[query.unfinished] = query.completions.item(frequencies.argmax())
        terms = [
            term for term, count in zip(terms, query.counts, strict=True) for _ in range(count)
        ]
        cosines = dense.cosines(query.vector(), terms) * self.allowed(among)
        return Taught(share * (1 - TEACHER_LOSS * min(1, words / self.mean_page)), cosines)

    def allowed(self, among: "Ints | None") -> Array:
        """Returns bool[pages]: the live ones that have a word, from `among` if it is given."""
        if among is None:
            return self._with_words
        mask = np.zeros_like(self._with_words)
        mask[among] = self._with_words[among]
        return mask

    def reranked(self, query: Query, scoring: Scoring, scores: Floats, passages: Ints) -> Floats:
        """Blends the related pages' scores with the context layer's cosine for their passages."""
        if not (share := CONTEXT * self._fit_for_context(scoring.query.words)):
            return scores
        cosines = self.cosines(query, passages) / TWO_BITS
        return (scores + share * (cosines.clip(max=1) - scores)) * (scores > 0)

    def cosines(self, query: Query, passages: Ints) -> Floats:
        """Returns the cosines of the table's vectors for a query and some passages, from 0 up."""
        store = self.store
        levels, vector = signs(store.codes.values.take(passages, 0)), query.vector().astype("f4")
        if store.stack.encoder.context:
            levels += levels + signs(store.fine_codes.values.take(passages, 0))
        squares = np.einsum("pb,pb->p", levels, levels) * (vector @ vector or 1)
        return np.maximum(np.einsum("pb,b->p", levels, vector), 0) / np.sqrt(squares)

    def _fit_for_context(self, words: list[kernel.Word]) -> float:
        """Returns how far the context layer can judge a query, from 0 to 1.

        It tells whether two texts say the same, so the query must be about as long as a page. And
        its words must have a meaning: to the layer, one number is like another. A teacher's codes
        take its place.
        """
        if not self.store.stack.encoder.context or self.store.dense or len(words) == 1:
            return 0
        fit = min(1, len(words) / self.mean_page) * sum(w.boost * w.semantic for w in words) ** 2
        return fit if fit >= MIN_FIT else 0

    def importance(self, weight: Any, frequency: Any, log: Any = math.log) -> Any:
        """The table knows which words say little; the index knows which of the rest are rare."""
        idf = log((len(self.store) + 2) / (frequency + 1))
        return weight**_WEIGHT_POWER * idf**_IDF_POWER

    def length_norm(self, length: Any) -> Any:
        """Returns BM25's length normalisation, which it adds to a count in its denominator."""
        return _K1 * (1 - _B) + _K1 * _B / self.mean_page * length

    def _min_cosines(self, query: Query, weights: list[int]) -> list[float]:
        """A page is related through a term this near to a main word of the query."""
        minimum = [self.best_by_chance] * len(weights)
        for row, word in enumerate(query.words):
            if query.sources[row] == HASHED:
                minimum[row] = matching.PART
            first_letter = row == query.unfinished and len(word) == 1 and word.isascii()
            if weights[row] < MAIN_WORD * max(weights) or (first_letter and len(weights) > 1):
                minimum[row] = math.inf
        return minimum

    def _formula(self, query: Query, boosts: list[float], fit: float) -> kernel.Formula:
        length_norm = self.length_norm(sum(query.counts))
        query_bm25 = sum(
            b * n / (n + length_norm) for b, n in zip(boosts, query.counts, strict=True)
        )
        # A few keywords are about part of a passage, and should not be held against the rest.
        cosine = COSINE * math.sqrt(min(1, len(query.words) / self.mean_passage))
        parts = [cosine * (1 - REPLACED * fit), BM25 * query_bm25, RECALL, PRECISION]
        if len(query.words) > 1:
            parts.append(ORDER)
        else:  # the word as typed comes before its other forms, and those before all else
            parts.append(2 * sum(parts) if query.frequencies[0] else 0)
        meaningless = all(source == HASHED for source in query.sources)
        return kernel.Formula(
            *(part / sum(parts) for part in parts),
            floor=self.floor,  # type: ignore[misc]
            synonym=SYNONYM,
            common=COMMON,
            folded=matching.FOLDED,
            k1=_K1,
            b=_B,
            mean_page=self.mean_page,
            query_bm25=query_bm25,
            norm=math.hypot(*query.sums.tolist()) / len(query.sums),
            min_passage_cosine=math.inf if meaningless else self.min_passage_cosine,
            min_before_last=self.chance.at(BEFORE_PARTICLE),
        )


def _semantic_weights(query: Query) -> list[float]:
    """Returns 0 for a word that is matched by its spelling alone, and 1 if it has a meaning too.

    A number is not like the next one, and a name that a note has is not a typo for another word.
    Alone, such a name keeps its guess, since the notes that have it come first in any case.
    """
    several = len(query.words) > 1
    return [
        source != HASHED
        and sum(map(str.isdecimal, word)) <= SMALL_NUMBER
        and not (source == GUESSED and frequency and several)
        for word, source, frequency in zip(
            query.words, query.sources, query.frequencies, strict=True
        )
    ]


def _spellings(query: Query) -> "tuple[array[int], array[float]]":
    """Returns the keys and strengths of `kernel.PackedQuery`."""
    started = (term << kernel.WORD_BITS | query.unfinished for term in query.completions.tolist())
    strengths = dict.fromkeys(started, matching.PART)
    for row, matches in enumerate(query.matches):
        strengths |= {term << kernel.WORD_BITS | row: matches[term] for term in matches}
    keys = sorted(strengths)
    return array("q", keys), array("f", map(strengths.__getitem__, keys))
