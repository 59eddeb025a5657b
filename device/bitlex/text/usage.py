"""What dictionaries say of words beyond their meaning: which give offence, and which are forms."""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple
from zlib import crc32

import bitlex_assets
from bitlex.text.language import Language
from bitlex.text.normalise import fold
from bitlex.text.oov import SHORTEST_PART

# A table's commonest endings are inflections. In English the eleventh, -ly, makes a new word.
_INFLECTIONS = 10


class Usage(NamedTuple):
    """Labels of folded English words, as `bitlex_export.bundled.usage` gathers them."""

    offensive: frozenset[str]
    # Those that no ending explains, each with a tab and a lemma: "mice\tmouse". They are sorted,
    # and take a third of the memory that a dict would.
    forms: list[str]

    def lemmas(self, form: str) -> list[str]:
        first, end = (bisect_left(self.forms, form + after) for after in "\t\n")
        return [pair.partition("\t")[2] for pair in self.forms[first:end]]


@cache
def english() -> Usage:
    stored = json.loads(bitlex_assets.USAGE.read_bytes())
    return Usage(frozenset(stored["offensive"]), stored["forms"])


def inoffensive(language: Language, row: int) -> bool:
    """Tells whether a row may come unasked. A pack's word is judged by its translation too."""
    if language.translations is not None and language.translations.item(row) in _offensive_hashes():
        return False
    return not is_offensive(language.vocabulary.words[row])


def is_offensive(word: str) -> bool:
    return fold(word) in english().offensive


@cache
def _offensive_hashes() -> frozenset[int]:
    return frozenset(crc32(word.encode()) for word in english().offensive)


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
        return stems(key, endings).union(english().lemmas(key))

    seen = set[str]().union(*map(family, asked))

    def passes(word: str) -> bool:
        if new := seen.isdisjoint(members := family(word)):
            seen.update(members)
        return new

    return passes
