"""The public dictionary."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

import bitlex_assets
from bitlex import blx
from bitlex.arguments import as_count, as_text
from bitlex.atomic import StrPath
from bitlex.dictionary import ranking, spelling
from bitlex.dictionary.candidates import Candidates
from bitlex.dictionary.meanings import Meaning, Meanings, key
from bitlex.dictionary.query import Query
from bitlex.dictionary.ranking import Spelt
from bitlex.errors import BitlexError
from bitlex.locate import ENGLISH, bundled
from bitlex.neighbours import best
from bitlex.sharing import lazy
from bitlex.stack import Stack
from bitlex.table import Table, load, stack_of
from bitlex.text import usage

_COMPARED, _READ = 600, 50  # meanings, by a search. More gained little on development descriptions
_LONGEST_WORD = 200  # characters; no headword has half as many
_PUNCTUATION = " \t\r\n.,;:!?\"'“”‘’()¿¡"
_INFLECTIONS = {  # by part of speech: an ending, and what the word has in its place
    "noun": ("s ", "es ", "ies y", "men man", "'s "),
    "verb": ("s ", "es ", "ies y", "ed ", "ed e", "ied y", "ing ", "ing e"),
    "adjective": ("er ", "er e", "ier y", "est ", "est e", "iest y"),
}


class _Sense(NamedTuple):
    word: str
    part_of_speech: str
    definition: str


class Sense(_Sense):
    """One meaning of one word. It unpacks to its first three attributes.

    Attributes:
        word: As the dictionary spells it: "mouse" where "mice" was asked for.
        part_of_speech: In lower case: "noun", "verb", "adjective", "adverb", "pronoun" and so on.
        definition: Plain text.
        offensive: Whether the sense, or the word in any sense, is a slur or an obscenity.
    """

    offensive = False


class Dictionary:
    """English words and their senses. Get one from `load`. It pickles, and threads may share it."""

    def __init__(self, meanings: Meanings, stack: Stack) -> None:
        if not isinstance(meanings, Meanings):
            raise BitlexError("a dictionary is opened with bitlex.Dictionary.load()")
        self._meanings, self._stack = meanings, stack

    @classmethod
    def load(cls, path: StrPath | None = None, table: Table | None = None) -> "Dictionary":
        """Open a dictionary.

        Args:
            path: Its file. The default is the bundled one.
            table: Reads descriptions and contexts, in each of its languages. The default is the
                newest English one.

        Returns:
            The dictionary.

        Raises:
            BitlexError: The file is missing, damaged or no dictionary, or the table is not English.
        """
        stack = stack_of(load() if table is None else table)
        if stack.language.name != ENGLISH:
            raise BitlexError("expected a table in the space of the bundled English ones")
        file = blx.File.open(bundled(bitlex_assets.DICTIONARY) if path is None else path)
        return cls(Meanings(file), stack)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self._meanings.part.file, self._stack)

    def __repr__(self) -> str:
        return f"<bitlex.Dictionary of {self._meanings.count:,} meanings>"

    def senses(
        self, word: str, context: str | None = None, *, offensive: bool = False
    ) -> list[Sense]:
        """Look a word or a phrase up. A form such as "mice" or "baked" has its word's senses.

        Args:
            word: In any case, and with or without its accents and hyphens.
            context: A text in which it is used.
            offensive: If true, also give the offensive senses of an ordinary word, last. A slur or
                an obscenity is defined either way, since it was asked for by name.

        Returns:
            The senses, commonest first, or best first for the context; `[]` if there is none.

        Raises:
            BitlexError: A text is too long.
        """
        word, context = (
            as_text(word).strip()[:_LONGEST_WORD],
            as_text("" if context is None else context),
        )
        bare = word.strip(_PUNCTUATION)
        irregular = map(self._meanings.of, usage.english().lemmas(key(bare)))
        found = self._spelt(word) or self._spelt(bare) or [*chain.from_iterable(irregular)]
        if context and found:
            scores = ranking.of_senses(self._stack, word, context, found) @ ranking.SENSE_WEIGHTS
            found = [found[at] for at in np.argsort(-scores, kind="stable")]
        if not (offensive or _offends(bare)):
            found = [*filter(_harmless, found)] or found
        return [_sense(each) for each in sorted(found, key=lambda each: each[1].offensive)]

    def search(self, description: str, k: int = 10) -> list[Sense]:
        """Find the word for a description, such as "fear of small spaces".

        Args:
            description: In everyday words.
            k: The most words to give.

        Returns:
            Each word once, in the sense that fits, best first. None is a slur or an obscenity. It
            is `[]` if the description has no usable word.

        Raises:
            BitlexError: The description is too long, or `k` is negative.
        """
        k, stack = as_count("k", k), self._stack
        if not (query := Query.read(stack, as_text(description))):
            return []
        query = self._candidates.weighed(query)
        numbers, words = self._candidates.find(query, max(_COMPARED, 4 * k))
        familiarity = self._meanings.familiarity[numbers]
        scores = ranking.of_meanings(query, words, familiarity) @ ranking.MEANING_WEIGHTS
        read = best(scores, max(_READ, 4 * k))
        meanings = [self._meanings[number] for number in numbers[read].tolist()]
        spelt = [(word, meaning) for meaning in meanings for word in meaning.words]
        scores = scores[read].repeat([len(meaning.words) for meaning in meanings])
        scores += ranking.of_words(stack, description, query, spelt) @ ranking.WORD_WEIGHTS
        ranked = (spelt[at] for at in np.argsort(-scores, kind="stable"))
        return [*map(_sense, islice(_each_once(filter(_harmless, ranked)), k))]

    def suggest(self, word: str, k: int = 5) -> list[str]:
        """Returns up to `k` other words that `word` may be a misspelling of, likeliest first.

        Each has a sense, and none is a slur or an obscenity.

        Raises:
            BitlexError: `k` is negative.
        """
        k, typed = as_count("k", k), key(as_text(word).strip(_PUNCTUATION)[:_LONGEST_WORD])
        near = spelling.near(self._stack, typed, 4 * k + 8)
        others = (each for each in near if each != typed and not _offends(each))
        return [*islice((each for each in others if any(map(_harmless, self._spelt(each)))), k)]

    @lazy
    def _candidates(self) -> Candidates:
        return Candidates(self._meanings, self._stack)

    def _spelt(self, word: str) -> list[Spelt]:
        """Its own senses, then those of what it is a form of. Names in another case are last."""
        own = self._meanings.of(word)
        names = [each for each in own if not (each[0].islower() or each[0] == word)]
        forms = [
            (spelt, meaning)
            for part, lemma in _lemmas(key(word), adjectives=not own)
            for spelt, meaning in self._meanings.of(lemma)
            if spelt.islower() and meaning.part_of_speech == part
        ]
        found: dict[Meaning, str] = {}
        for spelt, meaning in (*(each for each in own if each not in names), *forms, *names):
            found.setdefault(meaning, spelt)
        return [(spelt, meaning) for meaning, spelt in found.items()]


def _lemmas(word: str, *, adjectives: bool) -> Iterator[tuple[str, str]]:
    """What a word may be a regular form of, each after its part of speech."""
    for part, rules in _INFLECTIONS.items():
        for ending, _, base in (rule.partition(" ") for rule in rules):
            stem = word.removesuffix(ending)
            if stem != word and len(stem + base) > 2 and (adjectives or part != "adjective"):
                yield part, stem + base
                if ending[0] in "ei" and stem[-1:] == stem[-2:-1] and not base:
                    yield part, stem[:-1]  # stopped, bigger


def _offends(word: str) -> bool:
    return usage.is_offensive(key(word))


def _harmless(spelt: Spelt) -> bool:
    return not (spelt[1].offensive or _offends(spelt[0]))


def _each_once(ranked: Iterator[Spelt]) -> Iterator[Spelt]:
    seen = set()
    for each in ranked:
        if (letters := key(each[0]).replace(" ", "")) not in seen:
            seen.add(letters)
            yield each


def _sense(spelt: Spelt) -> Sense:
    sense = Sense(spelt[0], spelt[1].part_of_speech, spelt[1].definition)
    sense.offensive = not _harmless(spelt)
    return sense


def _reopened(file: blx.File, stack: Stack) -> Dictionary:
    return Dictionary(Meanings(file), stack)
