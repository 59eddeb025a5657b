"""Finds which of a word's senses say the same, by the table's text vectors and shared words."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from bitlex import Table
from bitlex.arrays import Floats
from bitlex_export.bundled.dictionary.drafts import Draft
from bitlex_train.corpus.stop_words import ENGLISH

_STEM = 5  # letters
# These were chosen by reading the matches of everyday words.
_OVERLAP_WEIGHT = 0.3  # beside the cosine
_NO_MATCH, _TEMPERATURE = 0.35, 0.07  # the similarity at which a match is as likely as none


class Alignment:
    """It compares the senses of one word, and sets their `centrality`."""

    def __init__(self, table: Table, senses: Sequence[Draft]) -> None:
        texts = [*map(_without_its_word, senses)]
        vectors, _ = table.embed([*texts, senses[0].key], return_mask=True)
        cosines, terms = vectors[:-1] @ vectors.T, [*map(stems, texts)]
        shared = [[len(a & b) / (min(len(a), len(b)) + 1) for b in terms] for a in terms]
        self._similarities = cosines[:, :-1] + _OVERLAP_WEIGHT * np.array(shared)
        self._rows = {sense: row for row, sense in enumerate(senses)}
        self._parts = np.array([sense.part for sense in senses])
        for sense, cosine in zip(senses, cosines[:, -1].tolist(), strict=True):
            sense.centrality = cosine

    def similarities(
        self, first: Sequence[Draft], second: Sequence[Draft], *, across_parts: bool = False
    ) -> Floats:
        """Returns [first, second]. Senses in different parts of speech get 0 by default."""
        a, b = (np.array([self._rows[each] for each in some], int) for some in (first, second))
        comparable = (self._parts[a, None] == self._parts[b]) | across_parts
        return self._similarities[np.ix_(a, b)] * comparable

    def matches(self, first: Sequence[Draft], second: Sequence[Draft]) -> Floats:
        """Returns [first, second]: the probability that each of the first is each of the second."""
        odds = np.exp((self.similarities(first, second) - _NO_MATCH) / _TEMPERATURE)
        return odds / (1 + odds.sum(axis=1, keepdims=True))


def overlap(a: str, b: str) -> float:
    """Returns the Jaccard index of two texts' stems."""
    return len(stems(a) & stems(b)) / (len(stems(a) | stems(b)) or 1)


@cache
def stems(text: str) -> frozenset[str]:
    words = re.findall(r"\w+", text.lower())
    return frozenset(word.removesuffix("s")[:_STEM] for word in words if word not in ENGLISH)


def _without_its_word(sense: Draft) -> str:
    """The word itself would make any two of its senses alike."""
    text, own = ", ".join([sense.definition, *sense.synonyms[:4]]), stems(sense.word)
    return " ".join(word for word in text.split() if own.isdisjoint(stems(word)))
