"""The public dictionary."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

import bitlex_assets
from bitlex import blx
from bitlex.arguments import as_count, as_text
from bitlex.atomic import StrPath
from bitlex.dictionary import ranking, suggestions
from bitlex.dictionary.candidates import Candidates
from bitlex.dictionary.meanings import Entry, Meaning, MeaningStore, key
from bitlex.dictionary.query import Description
from bitlex.errors import BitlexError
from bitlex.locate import ENGLISH, bundled
from bitlex.neighbours import best
from bitlex.sharing import lazy
from bitlex.stack import Stack
from bitlex.table import Table, load, stack_of
from bitlex.text import usage

_RERANKED, _DECODED = (
    600,
    50,
)  # meanings, by a search. More gained little on development descriptions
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

    def __init__(self, file: blx.File, stack: Stack) -> None:
        if not isinstance(file, blx.File):
            raise BitlexError("a dictionary is opened with bitlex.Dictionary.load()")
        self._meanings, self._stack = MeaningStore(file), stack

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
        return cls(file, stack)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, (self._meanings.part.file, self._stack)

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
        word = as_text(word).strip()[:_LONGEST_WORD]
        context = as_text("" if context is None else context)
        bare = word.strip(_PUNCTUATION)
        irregular = map(self._meanings.of, usage.lemmas(key(bare)))
        found = self._entries(word) or self._entries(bare) or [*chain.from_iterable(irregular)]
        if context and found:
            scores = (
                ranking.sense_features(self._stack, word, context, found) @ ranking.SENSE_WEIGHTS
            )
            found = [found[at] for at in np.argsort(-scores, kind="stable")]
        if not (offensive or _is_offensive(bare)):
            found = [*filter(_is_inoffensive, found)] or found
        return [_sense(each) for each in sorted(found, key=lambda each: each.meaning.offensive)]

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
        if not (query := Description.read(stack, as_text(description))):
            return []
        query = self._candidates.with_idf(query)
        numbers, words = self._candidates.find(query, max(_RERANKED, 4 * k))
        familiarity = self._meanings.familiarity[numbers]
        scores = ranking.meaning_features(query, words, familiarity) @ ranking.MEANING_WEIGHTS
        decoded = best(scores, max(_DECODED, 4 * k))
        meanings = [self._meanings[number] for number in numbers[decoded].tolist()]
        entries = [Entry(word, meaning) for meaning in meanings for word in meaning.words]
        scores = scores[decoded].repeat([len(meaning.words) for meaning in meanings])
        scores += ranking.word_features(stack, description, query, entries) @ ranking.WORD_WEIGHTS
        ranked = (entries[at] for at in np.argsort(-scores, kind="stable"))
        return [*map(_sense, islice(_distinct(filter(_is_inoffensive, ranked)), k))]

    def suggest(self, word: str, k: int = 5) -> list[str]:
        """Returns up to `k` other words that `word` may be a misspelling of, likeliest first.

        Each has a sense, and none is a slur or an obscenity.

        Raises:
            BitlexError: `k` is negative.
        """
        k, typed = as_count("k", k), key(as_text(word).strip(_PUNCTUATION)[:_LONGEST_WORD])
        near = suggestions.candidates(self._stack.language, typed)
        others = (each for each in near if each != typed and not _is_offensive(each))
        defined = (each for each in others if any(map(_is_inoffensive, self._entries(each))))
        return [*islice(defined, k)]

    @lazy
    def _candidates(self) -> Candidates:
        return Candidates(self._meanings, self._stack)

    def _entries(self, word: str) -> list[Entry]:
        """Returns a word's own senses, then its lemmas'. Names in another case are last."""
        own = self._meanings.of(word)
        names = [each for each in own if not (each.word.islower() or each.word == word)]
        forms = [
            each
            for part, lemma in _lemmas(key(word), adjectives=not own)
            for each in self._meanings.of(lemma)
            if each.word.islower() and each.meaning.part_of_speech == part
        ]
        found: dict[Meaning, Entry] = {}
        for each in (*(each for each in own if each not in names), *forms, *names):
            found.setdefault(each.meaning, each)
        return [*found.values()]


def _lemmas(word: str, *, adjectives: bool) -> Iterator[tuple[str, str]]:
    """Yields the lemmas that a word may be a regular form of, each after its part of speech."""
    for part, rules in _INFLECTIONS.items():
        for ending, _, base in (rule.partition(" ") for rule in rules):
            stem = word.removesuffix(ending)
            if stem != word and len(stem + base) > 2 and (adjectives or part != "adjective"):
                yield part, stem + base
                if ending[0] in "ei" and stem[-1:] == stem[-2:-1] and not base:
                    yield part, stem[:-1]  # stopped, bigger


def _is_offensive(word: str) -> bool:
    return usage.is_offensive(key(word))


def _is_inoffensive(entry: Entry) -> bool:
    return not (entry.meaning.offensive or _is_offensive(entry.word))


def _distinct(ranked: Iterator[Entry]) -> Iterator[Entry]:
    seen = set()
    for each in ranked:
        if (letters := key(each.word).replace(" ", "")) not in seen:
            seen.add(letters)
            yield each


def _sense(entry: Entry) -> Sense:
    sense = Sense(entry.word, entry.meaning.part_of_speech, entry.meaning.definition)
    sense.offensive = not _is_inoffensive(entry)
    return sense
