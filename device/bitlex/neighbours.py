"""The words nearest to some others: by one Hamming scan, by extra bits, or as an analogy."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Codes, Floats, Ints
from bitlex.hamming import HammingIndex, distances
from bitlex.text import usage
from bitlex.text.language import Language
from bitlex.text.oov import read_endings

_CANDIDATES = 200  # nearest by their codes, among which the extra bits choose
_WIDER = 3  # times as many rows are ranked again, where filters have left too few


class Question(NamedTuple):
    like: list[Codes]
    unlike: list[Codes]
    like_rows: list[int]  # of those that were given as words
    unlike_rows: list[int]


class Neighbours:
    """It searches each layer where it lies, so that a first question copies no codes."""

    def __init__(self, language: Language, extra: "Codes | None" = None) -> None:
        self._language, self._words, self._extra = language, language.vocabulary.words, extra
        self._indexes: list[HammingIndex] = []

    def of(
        self, question: Question, topn: int, *, forms: bool, offensive: bool
    ) -> list[tuple[str, float]]:
        """As `Table.most_similar` describes."""
        left_out = {*question.like_rows, *question.unlike_rows, *self._plurals(question)}
        most = topn + len(left_out)
        while True:
            rows, scores = self._ranked(question, most)
            ranked = zip(rows.tolist(), scores.tolist(), strict=True)
            found = [hit for hit in ranked if hit[0] not in left_out]
            for passes in self._filters(question, forms, offensive):
                found = [hit for hit in found if passes(hit[0])]
            if len(found) >= topn or most >= self._language.count:
                return [(self._words[row], score) for row, score in found[:topn]]
            most *= _WIDER

    def _ranked(self, question: Question, most: int) -> tuple[Ints, Floats]:
        language, (like, unlike, rows, _) = self._language, question
        if unlike or len(like) > 1:
            scores = combined(language.codes, like, unlike)
            order = best(scores, most)
            return order, scores[order]
        if len(blocks := language.code_blocks) != len(self._indexes):
            self._indexes = [*map(HammingIndex, blocks)]
        if rows and self._extra is not None:
            return rescored(self._indexes[0], language.codes, self._extra, rows[0], most)
        return nearest(self._indexes, like[0], most)

    def _filters(
        self, question: Question, forms: bool, offensive: bool
    ) -> Iterator[Callable[[int], bool]]:
        """An emoji, or a form that shares a word's code, only says that word again."""
        language, words = self._language, self._words
        rows = [*question.like_rows, *question.unlike_rows]
        asked = [words[row] for row in rows]
        if question.unlike:
            same = {language.code(row).tobytes() for row in rows}
            yield lambda row: language.code(row).tobytes() not in same
        if (question.unlike or not forms) and not any(map(usage.is_symbol, asked)):
            yield lambda row: not usage.is_symbol(words[row])
        if not offensive:
            yield lambda row: usage.inoffensive(language, row)
        if not forms:
            is_new = usage.no_mere_form(asked, read_endings(language.part))
            yield lambda row: is_new(words[row])

    def _plurals(self, question: Question) -> list[int]:
        """Rows such as "kings", which answer no analogy unless it is about forms of one word."""
        like, unlike, *rows = question
        if not (like and unlike and sum(map(len, rows)) == len(like) + len(unlike)):
            return []
        positive, negative = ([self._words[row] for row in some] for some in rows)
        if {word[:1] for word in positive} & {word[:1] for word in negative}:
            return []
        forms = (
            word.removesuffix(base) + ending
            for ending, base in read_endings(self._language.part)[:1]  # the commonest: English -s
            for word in positive
        )
        return [row for row in map(self._language.vocabulary.row, forms) if row is not None]


def nearest(layers: Sequence[HammingIndex], code: Codes, most: int) -> tuple[Ints, Floats]:
    """The nearest rows of some indexes laid end to end, and their similarities."""
    apart, rows = (found[0] for found in layers[0].search(code, most))
    first = len(layers[0])
    for layer in layers[1:]:
        further, places = layer.search(code, most)
        apart, rows = np.append(apart, further), np.append(rows, places + first)
        order = apart.argsort(kind="stable")[:most]
        apart, rows, first = apart[order], rows[order], first + len(layer)
    return rows, 1 - apart / (8 * len(code))


def combined(codes: Codes, like: Sequence[Codes], unlike: Sequence[Codes]) -> Floats:
    """Each row's similarity to the sum of some codes less some others, from 0 to 1.

    The sum is not cut to bits: its cosine with a row follows from one distance for each term.
    """
    bits = 8 * codes.shape[1]
    terms = np.stack([*like, *(~code for code in unlike)])
    square = int(np.square(_total(terms)).sum()) or 1
    products = np.full(len(codes), len(terms) * bits, np.int64)
    for term in terms:
        products -= 2 * distances(codes, term)
    return (1 + products / (square * bits) ** 0.5) / 2


def outlier(codes: Codes) -> int:
    """The place of the code that agrees least with the others."""
    return int(np.einsum("nb,b->n", np.unpackbits(codes, axis=1), _total(codes)).argmin())


def rescored(
    index: HammingIndex, codes: Codes, extra: Codes, row: int, most: int
) -> tuple[Ints, Floats]:
    """A row's nearest rows by their codes, put in order by their codes and extra bits together."""
    apart, rows = (found[0] for found in index.search(codes[row], max(most, _CANDIDATES)))
    bits = 8 * (codes.shape[1] + extra.shape[1])
    scores = 1 - (apart + distances(extra[rows], extra[row])) / bits
    order = best(scores, most)
    return rows[order], scores[order]


def best(scores: Floats, most: int) -> Ints:
    """Where the highest scores are, best first, ties by lower place."""
    cut = np.partition(scores, -most)[-most] if 0 < most < len(scores) else -np.inf
    places = np.flatnonzero(scores >= cut)
    return places[np.argsort(-scores[places], kind="stable")][:most]


def _total(codes: Codes) -> Floats:
    """[bits]: the sum of the codes, read as ±1."""
    return 2.0 * np.unpackbits(codes, axis=1).sum(axis=0) - len(codes)
