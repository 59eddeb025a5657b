"""A stack's words as one list. A spelling belongs to the first language that has it."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice

import numpy as np

from bitlex.arrays import Codes, Ints
from bitlex.sharing import lazy
from bitlex.text import usage
from bitlex.text.language import Language, joined

_SUGGESTIONS = 3


class Listing:
    """The words and codes that a `Table` shows as its own."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self._languages, self._first = languages, languages[0]

    @property
    def count(self) -> int:
        return self._first.count + sum(len(rows) for _, rows in self._further)

    @lazy
    def words(self) -> Sequence[str]:
        own = self._first.vocabulary.words
        more = [each.vocabulary.words[row] for each, rows in self._further for row in rows.data]
        return (*own, *more) if more else own

    @lazy
    def codes(self) -> Codes:
        return joined([self._first.codes, *(each.codes[rows] for each, rows in self._further)])

    def find(self, word: str) -> tuple[Language, int] | None:
        for language in self._languages:
            if (row := language.row(word)) is not None:
                return language, row
        return None

    def completions(self, prefix: str, most: int, offensive: bool) -> list[str]:
        """Returns what `Table.complete` describes."""

        def ranked(language: Language) -> Iterator[tuple[int, str]]:
            rows = language.vocabulary.starting_with(language.spelt(prefix))
            for row in rows[language.ranks[rows].argsort()].data:
                if offensive or usage.inoffensive(language, row):
                    yield language.ranks.item(row), language.vocabulary.words[row]

        found: dict[str, None] = {}
        for _, word in merge(*map(ranked, self._languages)):
            if len(found) == most:
                break
            found[word] = None
        return list(found)

    def suggestions(self, token: str) -> list[str]:
        """Returns the inoffensive words that a token may stand for, likeliest first."""

        def ranked(language: Language) -> Iterator[tuple[float, str]]:
            for cost, word in language.guesser.suggestions(language.spelt(token)):
                if usage.inoffensive(language, language.vocabulary.row(word) or 0):
                    yield cost, word

        words = (word for _, word in merge(*map(ranked, self._languages)))
        return list(islice(dict.fromkeys(words), _SUGGESTIONS))

    @lazy
    def _further(self) -> list[tuple[Language, Ints]]:
        """Each further language, with its rows that none before it has."""
        found: list[tuple[Language, Ints]] = []
        for at, language in enumerate(self._languages[1:], 1):
            keys = list(language.layers[0].spellings.keys)
            earlier = (
                other.vocabulary.rows([key.translate(other.respelling) for key in keys])
                for other in self._languages[:at]
            )
            found.append((language, np.flatnonzero(np.max([*earlier], axis=0) < 0)))
        return found
