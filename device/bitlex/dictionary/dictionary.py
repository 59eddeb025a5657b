"""The public dictionary."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

import bitlex_assets
from bitlex import blx
from bitlex.arguments import as_count, as_text
from bitlex.atomic import StrPath
from bitlex.dictionary import forms, ranking, suggestions
from bitlex.dictionary.groups import respectful
from bitlex.dictionary.meanings import Entry, MeaningStore, key
from bitlex.dictionary.query import without_question
from bitlex.dictionary.related import related
from bitlex.dictionary.search import Search
from bitlex.errors import BitlexError
from bitlex.locate import ENGLISH, bundled
from bitlex.stack import Stack
from bitlex.table import Table, load, stack_of
from bitlex.text import usage

_LONGEST_WORD = 200  # characters; no headword has half as many
_PUNCTUATION = " \t\r\n.,;:!?\"'“”‘’()¿¡"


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
        example: A phrase or a sentence that uses this word in this sense, or None.
        labels: How it is used, such as "informal", "dated" or "British".
        opposites: Its antonyms in this sense.
        offensive: Whether the sense, or the word in any sense, is a slur or an obscenity.
    """

    example: str | None = None
    labels: tuple[str, ...] = ()
    opposites: tuple[str, ...] = ()
    offensive = False


class Dictionary:
    """English words and their senses. Get one from `load`. It pickles, and threads may share it."""

    def __init__(self, file: blx.File, stack: Stack) -> None:
        if not isinstance(file, blx.File):
            raise BitlexError("a dictionary is opened with bitlex.Dictionary.load()")
        self._meanings, self._stack = MeaningStore(file), stack
        self._search = Search(self._meanings, stack)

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
        return f"<bitlex.Dictionary of {self._meanings.shown_count:,} meanings>"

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
        found = self._entries(word) or self._entries(bare)
        if context and found:
            scores = (
                ranking.sense_features(self._stack, word, context, found) @ ranking.SENSE_WEIGHTS
            )
            found = [found[at] for at in np.argsort(-scores, kind="stable")]
        if not _is_offensive(bare):
            harmless = [each for each in found if not each.offensive]
            rest = [each for each in found if each.offensive and (offensive or not harmless)]
            found = harmless + rest
        return [*map(_sense, found)]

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
        k, description = as_count("k", k), as_text(description)
        passes = respectful(self._meanings, self._stack, without_question(description))
        return [*map(_sense, islice(filter(passes, self._search.entries(description, k)), k))]

    def suggest(self, word: str, k: int = 5) -> list[str]:
        """Returns up to `k` other words that `word` may be a misspelling of, likeliest first.

        Each has a sense, and none is a slur or an obscenity.

        Raises:
            BitlexError: `k` is negative.
        """
        k, typed = as_count("k", k), key(as_text(word).strip(_PUNCTUATION)[:_LONGEST_WORD])
        near = suggestions.candidates(self._stack.language, typed)
        others = (each for each in near if each != typed and not _is_offensive(each))
        defined = (each for each in others if any(not e.offensive for e in self._entries(each)))
        return [*islice(defined, k)]

    def related(self, word: str, k: int = 10) -> list[str]:
        """Returns up to `k` words that are related to `word` in meaning, best first.

        They go by its first senses. Each has a sense, and none is a slur or an obscenity.

        Raises:
            BitlexError: `k` is negative.
        """
        k, typed = as_count("k", k), as_text(word).strip(_PUNCTUATION)[:_LONGEST_WORD]
        found = related(self._stack, self._entries, typed)
        passes = respectful(self._meanings, self._stack, typed)
        return [each.word for each in islice(filter(passes, found), k)]

    def _entries(self, word: str) -> list[Entry]:
        return forms.entries(self._meanings, word)


def _is_offensive(word: str) -> bool:
    return usage.is_offensive(key(word))


def _sense(entry: Entry) -> Sense:
    sense = Sense(entry.word, entry.meaning.part_of_speech, entry.meaning.definition)
    sense.example, sense.labels, sense.opposites = entry.details
    sense.offensive = entry.offensive
    return sense
