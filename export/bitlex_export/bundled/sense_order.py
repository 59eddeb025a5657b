"""Which of a word's senses are common, by the counts and the order in Princeton's WordNet."""

import re
from collections import Counter
from pathlib import Path

from bitlex.dictionary.meanings import Meaning, key
from bitlex_files.opening import read_lines

PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}  # by its file's name

_BY_NUMBER = dict(zip("12345", [*PARTS.values(), "adjective"], strict=True))
_ORDER = {part: position for position, part in enumerate(PARTS.values())}
_CLOSED_CLASSES = ("article", "conjunction", "determiner", "preposition", "pronoun")
_MIN_OVERLAP = 0.3  # between two editions' definitions of one sense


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
        for sense, position, count in map(str.split, _lines(wordnet, "cntlist.rev")):
            word, _, kind = sense.partition("%")
            self._counts[key(word), _BY_NUMBER[kind[0]], int(position) - 1] += int(count)

    def rank(self, word: str, meaning: Meaning, from_wiktionary: bool) -> tuple[int, ...]:
        """A more frequent sense ranks lower. "In" is a preposition before it is an inch.

        Among senses that were never counted, Wiktionary's first is the likeliest.
        """
        part = meaning.part_of_speech
        if from_wiktionary:
            return (0,) if part in _CLOSED_CLASSES else (1, 0, _ORDER.get(part, len(_ORDER)), -1)
        overlaps = [overlap(meaning.definition, old) for old in self._senses.get((word, part), ())]
        if max(overlaps, default=0) < _MIN_OVERLAP:
            return (2,)
        position = overlaps.index(max(overlaps))
        count = max(self._counts[word, part, later] for later in range(position, len(overlaps)))
        return 1, -count, _ORDER[part], position


def _lines(wordnet: Path, name: str) -> list[str]:
    return [line for line in read_lines(wordnet / name) if not line.startswith(" ")]  # the licence


def overlap(a: str, b: str) -> float:
    """Returns the Jaccard index of two texts' words."""
    first, second = (set(re.findall(r"\w+", text.lower())) for text in (a, b))
    return len(first & second) / (len(first | second) or 1)
