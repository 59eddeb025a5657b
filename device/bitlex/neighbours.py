"""The words nearest to some others: by one Hamming scan, by extra bits, or as an analogy."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from bitlex import translation
from bitlex.arrays import Codes, Floats, Ints
from bitlex.hamming import HammingIndex, distances
from bitlex.locate import ENGLISH
from bitlex.text import usage
from bitlex.text.language import Language
from bitlex.text.oov import read_endings

_CANDIDATES = 200  # nearest by their codes, among which the extra bits choose
_WIDER = 3  # times as many rows are ranked again, where filters have left too few
# Chosen by reading the neighbours of rare words. Words that share more letters share a stem.
_LOOK_ALIKE_SIMILARITY, _LOOK_ALIKE_LETTERS, _STEM_SHARE = 0.75, 3, 2 / 3


class Seeds(NamedTuple):
    positive: list[Codes]
    negative: list[Codes]
    positive_rows: list[int]  # of those that were given as words
    negative_rows: list[int]
    foreign: translation.Word | None = None  # the first positive word, if it is another language's


class Neighbours:
    """It searches each layer where it lies, so that a first search copies no codes."""

    def __init__(self, language: Language, extra: "Codes | None" = None) -> None:
        self._language, self._words, self._extra = language, language.vocabulary.words, extra
        self._indexes: list[HammingIndex] = []

    def of(
        self, seeds: Seeds, topn: int, *, forms: bool, offensive: bool
    ) -> list[tuple[str, float]]:
        """Returns the words and scores that `Table.most_similar` describes."""
        left_out = {*seeds.positive_rows, *seeds.negative_rows, *self._plurals(seeds)}
        most = topn + len(left_out)
        while True:
            rows, scores = self._ranked(seeds, most)
            ranked = zip(rows.tolist(), scores.tolist(), strict=True)
            found = [hit for hit in ranked if hit[0] not in left_out]
            if not forms and (word := self._english_word(seeds)):
                found = [hit for hit in found if not _look_alike(word, self._words[hit[0]], hit[1])]
            for passes in self._filters(seeds, forms, offensive):
                found = [hit for hit in found if passes(hit[0])]
            if len(found) >= topn or most >= self._language.count:
                return [(self._words[row], score) for row, score in found[:topn]]
            most *= _WIDER

    def _ranked(self, seeds: Seeds, most: int) -> tuple[Ints, Floats]:
        language, (positive, negative, rows, _, foreign) = self._language, seeds
        if negative or len(positive) > 1:
            scores = additive_scores(language.codes, positive, negative)
            order = best(scores, most)
            return order, scores[order]
        if len(blocks := language.code_blocks) != len(self._indexes):
            self._indexes = [*map(HammingIndex, blocks)]
        if rows and self._extra is not None:
            return rescored(self._indexes[0], language.codes, self._extra, rows[0], most)
        if foreign:
            return translated(self._indexes, language, foreign, most)
        return nearest(self._indexes, positive[0], most)

    def _filters(
        self, seeds: Seeds, forms: bool, offensive: bool
    ) -> Iterator[Callable[[int], bool]]:
        """An emoji, or a form that shares a word's code, only repeats that word."""
        language, words = self._language, self._words
        rows = [*seeds.positive_rows, *seeds.negative_rows]
        given = [words[row] for row in rows]
        if seeds.negative:
            same = {language.code(row).tobytes() for row in rows}
            yield lambda row: language.code(row).tobytes() not in same
        if (seeds.negative or not forms) and not any(map(usage.is_symbol, given)):
            yield lambda row: not usage.is_symbol(words[row])
        if not offensive:
            yield lambda row: usage.inoffensive(language, row)
        if not forms:
            is_new = usage.no_mere_form(given, read_endings(language.part))
            yield lambda row: is_new(words[row])

    def _english_word(self, seeds: Seeds) -> str:
        """Returns the word that was asked, if it is one word, in the bundled tables' space."""
        alone = len(seeds.positive_rows) == len(seeds.positive + seeds.negative) == 1
        return (
            self._words[seeds.positive_rows[0]] * (self._language.name == ENGLISH) if alone else ""
        )

    def _plurals(self, seeds: Seeds) -> list[int]:
        """Returns rows such as "kings", which answer no analogy unless it is about inflection."""
        positive, negative, *rows = seeds[:4]
        if not (positive and negative and sum(map(len, rows)) == len(positive) + len(negative)):
            return []
        added, subtracted = ([self._words[row] for row in some] for some in rows)
        if {word[:1] for word in added} & {word[:1] for word in subtracted}:
            return []
        forms = (
            word.removesuffix(base) + ending
            for ending, base in read_endings(self._language.part)[:1]  # the commonest: English -s
            for word in added
        )
        return [row for row in map(self._language.vocabulary.row, forms) if row is not None]


def _look_alike(word: str, other: str, similarity: float) -> bool:
    """The teacher reads a rare word in pieces, so its code is near those that start alike."""
    start, stem = word[:_LOOK_ALIKE_LETTERS], word[: ceil(_STEM_SHARE * len(word))]
    return similarity < _LOOK_ALIKE_SIMILARITY and other.startswith(start) > other.startswith(stem)


def nearest(layers: Sequence[HammingIndex], code: Codes, most: int) -> tuple[Ints, Floats]:
    """Returns the nearest rows of some indexes laid end to end, and their similarities."""
    distance, rows = (found[0] for found in layers[0].search(code, most))
    first = len(layers[0])
    for layer in layers[1:]:
        more, places = layer.search(code, most)
        distance, rows = np.append(distance, more), np.append(rows, places + first)
        order = distance.argsort(kind="stable")[:most]
        distance, rows, first = distance[order], rows[order], first + len(layer)
    return rows, 1 - distance / (8 * len(code))


def translated(
    layers: Sequence[HammingIndex], language: Language, source: translation.Word, most: int
) -> tuple[Ints, Floats]:
    """Returns a foreign word's likeliest translations, and then its further neighbours."""
    rows, scores = nearest(layers, source.code, max(most, translation.CANDIDATES))
    first, similarities = translation.reranked(source, language, rows[: translation.CANDIDATES])
    rest = ~np.isin(rows, first, kind="table")
    return np.append(first, rows[rest])[:most], np.append(similarities, scores[rest])[:most]


def additive_scores(codes: Codes, positive: Sequence[Codes], negative: Sequence[Codes]) -> Floats:
    """Returns each row's similarity to some codes' sum less others' (3CosAdd), from 0 to 1.

    The sum is not binarized: its cosine with a row follows from one distance for each term.
    """
    bits = 8 * codes.shape[1]
    terms = np.stack([*positive, *(~code for code in negative)])
    square = int(np.square(_total(terms)).sum()) or 1
    products = np.full(len(codes), len(terms) * bits, np.int64)
    for term in terms:
        products -= 2 * distances(codes, term)
    return (1 + products / (square * bits) ** 0.5) / 2


def outlier(codes: Codes) -> int:
    """Returns the place of the code that agrees least with the others."""
    return int(np.einsum("nb,b->n", np.unpackbits(codes, axis=1), _total(codes)).argmin())


def rescored(
    index: HammingIndex, codes: Codes, extra: Codes, row: int, most: int
) -> tuple[Ints, Floats]:
    """Returns a row's nearest rows by their codes, reranked by codes and extra bits together."""
    distance, rows = (found[0] for found in index.search(codes[row], max(most, _CANDIDATES)))
    bits = 8 * (codes.shape[1] + extra.shape[1])
    scores = 1 - (distance + distances(extra[rows], extra[row])) / bits
    order = best(scores, most)
    return rows[order], scores[order]


def best(scores: Floats, most: int) -> Ints:
    """Returns the places of the top scores, best first. A tie goes to the lower place."""
    kth_best = np.partition(scores, -most)[-most] if 0 < most < len(scores) else -np.inf
    places = np.flatnonzero(scores >= kth_best)
    return places[np.argsort(-scores[places], kind="stable")][:most]


def _total(codes: Codes) -> Floats:
    """Returns [bits]: the sum of the codes, read as ±1."""
    return 2.0 * np.unpackbits(codes, axis=1).sum(axis=0) - len(codes)
