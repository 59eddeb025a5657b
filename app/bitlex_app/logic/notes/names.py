"""Matches what a user calls a list or an item with what a note calls it."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

_FILLERS = {"a", "an", "the", "my", "our", "some", "of", "for", "to", "list", "checklist", "note"}
_ENDING = re.compile(r"(?<=\w\w)(?:ies?|y|e?s|e)$")  # of a plural, or what that replaces
_ACCENTS = re.compile("[\u0300-\u036f'’]")
_WORD = re.compile(r"[^\s!-/:-@[-`{-~\u2000-\u2bff\ufe0f\U0001f000-\U0001faff]+")  # nor an emoji
_TO_DO = re.compile(r"\bto[ -]do(?=s?\b)")
_SYNONYMS = {"grocer": "shopping", "task": "todo"}  # as `words` gives them
_AROUND_TITLE = re.compile(r"^(?:my|our|the|a)\b *(?:new\b)?|\b(?:check)?list$", re.I)


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    """Returns the stems of a name's words, without case, accents, or words such as "my"."""
    found = _WORD.findall(_folded(name))
    return tuple(_ENDING.sub("", word) for word in found if word not in _FILLERS)


def key(name: str) -> str:
    """Returns what is equal for two spellings of one name."""
    return " ".join(words(name)) or name.strip().casefold()


def same(name: str, names: Mapping[int, str]) -> list[int]:
    asked = key(name)
    return [id for id, other in names.items() if key(other) == asked]


def alike(name: str, names: Mapping[int, str]) -> list[int]:
    """Returns the ids of the names that have all the words of `name`."""
    asked = _meanings(name)
    return [id for id, other in names.items() if asked and asked <= _meanings(other)]


def occurs(name: str, text: str) -> bool:
    """A text that lacks a stem of `name` cannot have it as its title, and this is quick to tell."""
    folded = _folded(text)
    return all(word in folded for word in words(name))


def as_title(name: str) -> str:
    """Makes "Shopping" of "my shopping list"."""
    title = _AROUND_TITLE.sub("", " ".join(name.split())).strip() or "list"
    return title[0].upper() + title[1:]


def _folded(text: str) -> str:
    return _TO_DO.sub("todo", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _meanings(name: str) -> set[str]:
    return {_SYNONYMS.get(word, word) for word in words(name)}
