"""What dictionaries say of words beyond their meaning: which give offence, and which are forms."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from zlib import crc32

import bitlex_assets
from bitlex.text.language import Language
from bitlex.text.normalise import fold
from bitlex.text.oov import SHORTEST_PART

# A table's commonest endings are inflections. In English the eleventh, -ly, makes a new word.
_INFLECTIONS = 10


@cache
def offensive_words() -> frozenset[str]:
    """Returns folded English slurs and obscenities, which the dictionary's recipe gathers."""
    return frozenset(bitlex_assets.OFFENSIVE.read_text("utf-8").splitlines())


def lemmas(form: str) -> list[str]:
    """Returns the English words of which this is an irregular form: "mouse" for "mice"."""
    first, end = (bisect_left(_forms(), form + after) for after in "\t\n")
    return [line.partition("\t")[2] for line in _forms()[first:end]]


@cache
def _forms() -> list[str]:
    """Returns sorted lines of a form and its lemma, which take a third of a dict's memory."""
    return bitlex_assets.FORMS.read_text("utf-8").splitlines()


def inoffensive(language: Language, row: int) -> bool:
    """Tells whether a row may come unasked.

    A language without a list of its own is judged by the English one, through its translations.
    """
    word = language.vocabulary.words[row]
    if pattern := _offensive_pattern(language.name):
        return not pattern.fullmatch(word)
    if language.translations is not None and language.translations.item(row) in _offensive_hashes():
        return False
    return not is_offensive(word)


def is_offensive(word: str) -> bool:
    return fold(word) in offensive_words()


@cache
def _offensive_pattern(code: str) -> "re.Pattern[str] | None":
    """Each line has a language's code, a subject, and patterns for words as a pack spells them."""
    lines = map(str.split, bitlex_assets.OFFENSIVE_LANGUAGES.read_text("utf-8").splitlines())
    patterns = [pattern for language, _, *some in lines if language == code for pattern in some]
    return re.compile("|".join(patterns)) if patterns else None


@cache
def _offensive_hashes() -> frozenset[int]:
    return frozenset(crc32(word.encode()) for word in offensive_words())


def is_symbol(word: str) -> bool:
    return not any(map(str.isalnum, word))


def stems(key: str, endings: Sequence[Sequence[str]]) -> set[str]:
    """Returns the word, and what it would be with each inflection undone."""
    return {key} | {
        key.removesuffix(ending) + base
        for ending, base in endings[:_INFLECTIONS]
        if key.endswith(ending) and len(key) - len(ending) + len(base) >= SHORTEST_PART
    }


def no_mere_form(asked: Iterable[str], endings: Sequence[Sequence[str]]) -> Callable[[str], bool]:
    """Returns a filter that passes no form of a word that was asked, or that it has passed."""

    def family(word: str) -> set[str]:
        key = fold(word)
        return stems(key, endings).union(lemmas(key))

    seen = set[str]().union(*map(family, asked))

    def passes(word: str) -> bool:
        if new := seen.isdisjoint(members := family(word)):
            seen.update(members)
        return new

    return passes
