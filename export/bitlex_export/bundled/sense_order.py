"""Which of a word's senses are common, by the counts and the order in Princeton's WordNet."""

import re
from collections import Counter
from pathlib import Path

from bitlex.dictionary.meanings import Meaning, key
from bitlex_files.opening import read_lines

PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}  # by its file's name

_BY_NUMBER = dict(zip("12345", [*PARTS.values(), "adjective"], strict=True))
_ORDER = {part: place for place, part in enumerate(PARTS.values())}
_SMALL_WORDS = ("article", "conjunction", "determiner", "preposition", "pronoun")
_SAME = 0.3  # the share of their words that two editions' definitions of one sense have in common


class Frequencies:
    def __init__(self, wordnet: Path) -> None:
        self._senses: dict[tuple[str, str], list[str]] = {}  # by word and part of speech
        for file, part in PARTS.items():
            glosses = {
                line[:8]: line.partition("|")[2].partition('"')[0]
                for line in _lines(wordnet, f"data.{file}")
            }
            for word, _, count, *rest in map(str.split, _lines(wordnet, f"index.{file}")):
                self._senses[key(word), part] = [glosses[offset] for offset in rest[-int(count) :]]
        self._counts = Counter[tuple[str, str, int]]()  # in a corpus whose senses were tagged
        for sense, place, count in map(str.split, _lines(wordnet, "cntlist.rev")):
            word, _, kind = sense.partition("%")
            self._counts[key(word), _BY_NUMBER[kind[0]], int(place) - 1] += int(count)

    def rank(self, word: str, meaning: Meaning, from_wiktionary: bool) -> tuple[int, ...]:
        """Lower for a commoner sense. "In" is a preposition before it is an inch.

        Among senses that were never counted, Wiktionary's first is the likeliest.
        """
        part = meaning.part_of_speech
        if from_wiktionary:
            return (0,) if part in _SMALL_WORDS else (1, 0, _ORDER.get(part, len(_ORDER)), -1)
        shares = [overlap(meaning.definition, old) for old in self._senses.get((word, part), ())]
        if max(shares, default=0) < _SAME:
            return (2,)
        place = shares.index(max(shares))
        count = max(self._counts[word, part, later] for later in range(place, len(shares)))
        return 1, -count, _ORDER[part], place


def _lines(wordnet: Path, name: str) -> list[str]:
    return [line for line in read_lines(wordnet / name) if not line.startswith(" ")]  # the licence


def overlap(a: str, b: str) -> float:
    """The share of their words that two texts have in common."""
    first, second = (set(re.findall(r"\w+", text.lower())) for text in (a, b))
    return len(first & second) / (len(first | second) or 1)
