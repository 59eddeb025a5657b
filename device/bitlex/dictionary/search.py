"""The reverse dictionary: it retrieves texts for a description, and ranks the words they define."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.dictionary import ranking
from bitlex.dictionary.candidates import Candidates
from bitlex.dictionary.meanings import Entry, MeaningStore, key
from bitlex.dictionary.query import Description, without_question
from bitlex.neighbours import best
from bitlex.sharing import lazy
from bitlex.stack import Stack

_RETRIEVED, _DECODED = 100, 60  # texts. Twice as many gained nothing on development descriptions
_PER_WORD = 4  # texts at least, for each word that is asked for
_OPPOSITE = r"(?:what\S*(?: is)? )?(?:the )?(?:opposite|antonym) (?:of|for|to) ([\w -]+)"


class Answers(NamedTuple):
    """It has a row for each word of each of the best texts, so a word may have several."""

    words: list[str]
    meanings: Ints  # the number of the one to show
    features: Floats  # the text's, and then the word's


class Search:
    def __init__(self, meanings: MeaningStore, stack: Stack) -> None:
        self._meanings, self._stack = meanings, stack

    def entries(self, description: str, k: int) -> Iterator[Entry]:
        """Yields each word once, best first, from enough texts for `k` of them."""
        seen = set()
        for each in chain(self._opposites(description), self._ranked(description, k)):
            if not each.offensive and (letters := _letters(each.word)) not in seen:
                seen.add(letters)
                yield each

    def answers(self, description: str, k: int) -> Answers | None:
        """Returns enough rows for `k` words, or None if no text is near the description."""
        store, stack = self._meanings, self._stack
        if not (query := Description.read(stack, without_question(description))):
            return None
        query = self.candidates.with_idf(query)
        numbers, bounds = self.candidates.find(query, max(_RETRIEVED, _PER_WORD * k))
        if not len(numbers):
            return None
        texts = ranking.text_features(query, store, numbers, bounds, self.candidates.words(numbers))
        decoded = best(texts @ ranking.TEXT_WEIGHTS, max(_DECODED, _PER_WORD * k))
        synsets = [*map(store.words, numbers[decoded].tolist())]
        rows = decoded.repeat([*map(len, synsets)])
        features = np.hstack([texts[rows], ranking.word_features(stack, query, synsets)])
        words = [word for some in synsets for word in some]
        return Answers(words, store.shown(numbers[rows]), features)

    @lazy
    def candidates(self) -> Candidates:
        return Candidates(self._meanings, self._stack)

    def _ranked(self, description: str, k: int) -> Iterator[Entry]:
        """Yields each word in its best sense, by the sum of its rows' probabilities."""
        if not (answers := self.answers(description, k)):
            return
        scores = answers.features @ (*ranking.TEXT_WEIGHTS, *ranking.WORD_WEIGHTS)
        odds = np.exp(scores - scores.max()).tolist()
        rows = defaultdict(list)
        for row in np.argsort(-scores, kind="stable").tolist():
            rows[_letters(answers.words[row])].append(row)
        for first, *_ in sorted(rows.values(), key=lambda some: -sum(odds[row] for row in some)):
            yield Entry(answers.words[first], self._meanings[answers.meanings.item(first)])

    def _opposites(self, description: str) -> Iterator[Entry]:
        """Answers "opposite of hot", since by its code a word is near its opposite."""
        asked = re.match(_OPPOSITE, without_question(description))
        for entry in self._meanings.of(asked[1]) if asked else ():
            for word in entry.details.opposites:
                senses = self._meanings.of(word)
                yield from sorted(senses, key=lambda e: entry.word not in e.details.opposites)[:1]


def _letters(word: str) -> str:
    return key(word).replace(" ", "")
