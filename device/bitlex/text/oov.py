"""Codes for out-of-vocabulary words: inflections, typos, compounds and character n-grams.

The alphabet, the endings and the n-grams are learnt from the table's own words when it is built,
so no language gets another's rules.
"""

import math
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes
from bitlex.blx import Part
from bitlex.codec import binarize
from bitlex.kernel.edits import Speller
from bitlex.network import Words, weighted_sum
from bitlex.sharing import lazy
from bitlex.text.typos import edit_cost
from bitlex.text.vocabulary import Vocabulary

ARRAYS = ("ngrams", "ngrams.codes", "ngrams.weights")
NGRAM_SIZES = range(3, 8)

SHORTEST, LONGEST = 3, 40  # characters of a token that gets a guess
SHORTEST_PART = 3  # characters of a stem, or of half a compound

# The numbers below were chosen, not fitted. They are part of how a released table reads text.
# A guess weighs this share of what its word would.
STRENGTH = {"inflection": 0.9, "spelling": 0.8, "compound": 0.7, "n-grams": 0.5}
NGRAM_COVER = 0.75  # of a token's characters. Gibberish shares few long n-grams with real words
NGRAM_COST = 1e4  # any other language's guess comes first
RANK_OFFSET = 10  # the first few words are not much likelier than each other


class Line(NamedTuple):
    slope: float
    intercept: float


# The cheapest analysis of a token wins. Its cost is linear in its words' log rank, plus its edits.
INFLECTION_COST = Line(0.7, 0.5)
ADDED_LETTER_COST = 0.5
COMPOUND_COST = Line(0.5, 4.5)
LINK_COST = 1.0  # of a letter between a compound's halves, as in German's Arbeit-s-zimmer
# Any short string is close to some rare word, so these limits rise with each character.
HIGHEST_COST = Line(2.0, 2.5)
HALF_RARITY_PER_LETTER = 2.7


class Guess(NamedTuple):
    method: str
    sources: tuple[str, ...]  # the table's words that it rests on
    code: Codes
    weight: int  # lower than a known word's
    cost: float = NGRAM_COST  # the lower, the likelier
    rows: tuple[int, ...] = ()  # of its sources
    lemma: int = 0  # as `Tokens.lemmas`, where it has one source


class NGrams(NamedTuple):
    ids: Array  # uint32[n], ascending
    codes: Codes
    weights: Array  # uint8[n]

    def strongest(self, most: int) -> "NGrams":
        kept = np.sort(np.argsort(-self.weights.astype(int), kind="stable")[:most])
        return NGrams(*(array[kept] for array in self))


# A way to explain a token: its cost, its method, and the rows of the words that it rests on.
_Analysis = tuple[float, str, tuple[int, ...]]


def ngrams(word: str) -> Iterator[tuple[int, str]]:
    """Yields the character n-grams of `<word>`, each with its position."""
    marked = f"<{word}>"
    for size in NGRAM_SIZES:
        for at in range(len(marked) - size + 1):
            yield at, marked[at : at + size]


def ngram_id(ngram: str) -> int:
    return zlib.crc32(ngram.encode())


def read_endings(part: Part) -> list[list[str]]:
    """Returns pairs of an inflected ending and its base, commonest first."""
    endings = part.field("endings", list)
    if not all(type(rule) is list and [*map(type, rule)] == [str, str] for rule in endings):
        raise part.file.damaged("expected pairs of texts as its endings")
    return endings


def read_prefixes(part: Part) -> list[list[str]]:
    """Returns a language pack's further rules: a prefix, and then an ending and its base."""
    rules = part.field("prefixes", list) if "prefixes" in part.fields else []
    if not all(type(rule) is list and [*map(type, rule)] == [str] * 3 for rule in rules):
        raise part.file.damaged("expected three texts in each of its prefixes")
    return rules


class Guesser:
    """Called with a folded token, it returns a `Guess`, or None for a number or gibberish."""

    def __init__(
        self,
        part: Part,
        vocabulary: Vocabulary,
        codes: Codes,
        weights: Array,
        ranks: Array,
        translations: "Array | None",
        ngrams: Part,
    ) -> None:
        """The alphabet and the endings are in `part`. `ranks` are the rows' places by frequency."""
        self._words, self._keys = vocabulary.words, vocabulary.keys
        self._codes, self._weights, self._ranks = codes, weights, ranks.data
        self._translations = translations
        self.ngram_weight = round(STRENGTH["n-grams"] * weights.item(ranks.argmax()))
        self.alphabet = part.field("alphabet", str)
        self.endings, self.prefixes = read_endings(part), read_prefixes(part)
        self.links = part.field("links", str) if "links" in part.fields else ""
        self.rules = [*(["", *rule] for rule in self.endings), *self.prefixes]
        self._bases: dict[str, dict[str, list[str]]] = {}  # by prefix and ending
        for prefix, ending, base in self.rules:
            self._bases.setdefault(prefix, {}).setdefault(ending, []).append(base)
        self._longest_ending = max((len(ending) for _, ending, _ in self.rules), default=0)
        self._part, self._speller = ngrams, Speller(self._keys, self.alphabet)
        self._cached = lru_cache(maxsize=1 << 14)(self._guess)

    def __call__(self, token: str) -> Guess | None:
        return self._cached(token) if SHORTEST <= len(token) <= LONGEST else None

    @lazy
    def ngrams(self) -> NGrams | None:
        if "ngrams" not in self._part:
            return None
        ids = self._part.array("ngrams", np.uint32, None)
        codes = self._part.array("ngrams.codes", np.uint8, len(ids), self._codes.shape[1])
        return NGrams(ids, codes, self._part.array("ngrams.weights", np.uint8, len(ids)))

    def suggestions(self, token: str) -> list[tuple[float, str]]:
        """Returns the words that the token may stand for, each after its cost, likeliest first."""
        if not 2 <= len(token) <= LONGEST:
            return []
        analyses = sorted([*self._inflections(token), *self.spellings(token)])
        return [(cost, self._words[rows[0]]) for cost, _, rows in analyses]

    def _guess(self, token: str) -> Guess | None:
        if sum(map(str.isdigit, token)) > (len(token) > 4):  # one digit may be a typo
            return None
        analyses = [*self._inflections(token), *self.spellings(token), *self._compounds(token)]
        cost, method, rows = min(analyses, default=(math.inf, "", ()))
        if cost > HIGHEST_COST.slope * len(token) + HIGHEST_COST.intercept:
            return self._from_ngrams(token)
        weight = max(1, round(STRENGTH[method] * max(map(self._weights.item, rows))))
        sources = tuple(map(self._words.__getitem__, rows))
        if len(rows) == 1:
            lemma = 0 if self._translations is None else self._translations.item(rows[0])
            lemma = lemma or zlib.crc32(sources[0].encode())
            return Guess(method, sources, self._codes[rows[0]], weight, cost, rows, lemma)
        code = _blend(self._codes.take(rows, axis=0), self._weights.take(rows))
        return Guess(method, sources, code, weight, cost, rows)

    def _inflections(self, token: str) -> Iterator[_Analysis]:
        bases = []
        for prefix in filter(token.startswith, self._bases):
            rest, endings = token[len(prefix) :], self._bases[prefix]
            cuts = range(max(SHORTEST_PART, len(rest) - self._longest_ending), len(rest) + 1)
            bases += [rest[:at] + base for at in cuts for base in endings.get(rest[at:], ())]
        if "'" in token:
            bases.append(max(token.split("'"), key=len))
        for base in bases:
            if (row := self._speller.row(base)) >= 0:
                cost = INFLECTION_COST.slope * self._log_rank(row) + INFLECTION_COST.intercept
                added = len(token) - len(base)
                yield cost + ADDED_LETTER_COST * added, "inflection", (row,)

    def spellings(self, token: str) -> Iterator[_Analysis]:
        for row in self._speller.near(token):
            meant = self._keys.raw(row).decode(errors="replace")
            yield self._log_rank(row) + edit_cost(token, meant), "spelling", (row,)

    def _compounds(self, token: str) -> Iterator[_Analysis]:
        for at in range(SHORTEST_PART, len(token) - SHORTEST_PART + 1):
            if (left := self._half(token[:at])) < 0:
                continue
            for link in range(1 + (token[at] in self.links and at < len(token) - SHORTEST_PART)):
                if (right := self._half(token[at + link :])) >= 0:
                    log_rank = self._log_rank(left) + self._log_rank(right)
                    cost = COMPOUND_COST.slope * log_rank + COMPOUND_COST.intercept
                    yield cost + LINK_COST * link, "compound", (left, right)

    def _half(self, word: str) -> int:
        """Returns the row of a word that is common enough to be half of a compound, or -1."""
        row = self._speller.row(word)
        return row if row >= 0 and self._log_rank(row) < HALF_RARITY_PER_LETTER * len(word) else -1

    def _log_rank(self, row: int) -> float:
        """Returns what Zipf's law makes a negative log probability, up to a constant."""
        return math.log(self._ranks[row] + RANK_OFFSET)

    def _from_ngrams(self, token: str) -> Guess | None:
        if not self.ngrams or not len(self.ngrams.ids):
            return None
        known, codes, weights = self.ngrams
        grams = list(ngrams(token))
        ids = np.array([ngram_id(gram) for _, gram in grams], np.uint32)
        places = np.searchsorted(known, ids).clip(max=len(known) - 1)
        found = np.flatnonzero(known[places] == ids)
        covered = {at + i for at, gram in (grams[f] for f in found) if len(gram) > 3
                   for i in range(len(gram))}  # fmt: skip
        if len(covered) < NGRAM_COVER * (len(token) + 2):
            return None
        code = _blend(codes[places[found]], weights[places[found]])
        return Guess("n-grams", (), code, self.ngram_weight)


def _blend(codes: Codes, weights: Array) -> Codes:
    code = binarize(weighted_sum(Words.of_one_text(codes, weights)))[0]
    code.flags.writeable = False  # it is cached
    return code
