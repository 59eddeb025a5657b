"""Finds the headwords that a typed word or phrase may be a form of."""

import re
from collections.abc import Iterator
from itertools import chain

from bitlex.dictionary.meanings import Entry, Lemma, Meaning, MeaningStore, key

_ENDINGS = {  # by part of speech: an ending, and what the lemma has in its place
    "noun": ("s ", "es ", "ies y", "men man"),
    "verb": ("s ", "es ", "ies y", "ed e", "ed ", "ied y", "ing e", "ing "),
    "adjective": ("er e", "er ", "ier y", "est e", "est ", "iest y"),
}
_LONGEST_PHRASE = 9  # words, as in the longest headword
_DASHES = re.compile("[\u2010-\u2015\u2212]")
# Each is tried on the result of those before it, while nothing is found.
_AS_LISTED = (
    (r"'s?$", ""),  # children's
    (r"\b(?:my|your|him|her|it|our|them)sel(?:f|ves)\b", "oneself"),
    (r"(?<= )(?:my|your|his|her|its|our|their)(?= \w+(?: \w+)*$)", "one's"),
    (r"(?<= )(?:me|you|him|one's|it|us|them|someone|something) (?=\w+$)", ""),  # took it off
    (r"^(?:an?|the|to) ", ""),
    (r"(?<=\w)$", "."),  # etc, e.g
)


def regular_lemmas(word: str) -> Iterator[Lemma]:
    for part, rules in _ENDINGS.items():
        for ending, _, base in (rule.partition(" ") for rule in rules):
            stem = word.removesuffix(ending)
            if stem != word and len(stem + base) > 2:
                yield Lemma(stem + base, part)
                if ending[0] in "ei" and stem[-1:] == stem[-2:-1] and not base:
                    yield Lemma(stem[:-1], part)  # stopped, bigger


def entries(store: MeaningStore, typed: str) -> list[Entry]:
    """Returns the senses of each word that this may be, with the commonest word's first."""
    typed = _DASHES.sub("-", typed)
    found, word = _entries(store, typed), key(typed)
    for pattern, listed in _AS_LISTED:
        if not found and word != (word := re.sub(pattern, listed, word)):
            found = _entries(store, word)
    return sorted(found, key=lambda each: not _is_named(typed, each, found[0]))


def _is_named(typed: str, entry: Entry, commonest: Entry) -> bool:
    """Capitals ask for a name, as in "Turkey" and "US". But a phone types "In" and "Black"."""
    if typed.islower() or entry.word != typed:
        return False
    is_noun_or_verb = commonest.meaning.part_of_speech in ("noun", "verb") and len(typed) > 2
    return typed[1:].isupper() or (is_noun_or_verb and entry.meaning.words[0] == typed)


def _entries(store: MeaningStore, typed: str) -> list[Entry]:
    word, found = key(typed), dict[Meaning, Entry]()
    for lemma, part in dict.fromkeys(chain(_lemmas(store, word), _phrases(store, word))):
        some = store.of(typed if lemma == word else lemma)
        some = [each for each in some if part in ("", each.meaning.part_of_speech)]
        if lemma != word and typed.islower():  # "does" is no plural of "DOE"
            some = [each for each in some if each.word.islower()] or some
        found |= {each.meaning: each for each in some if each.meaning not in found}
    return [*found.values()]


def _lemmas(store: MeaningStore, word: str) -> list[Lemma]:
    return store.lemmas(word) or [Lemma(word), *regular_lemmas(word)]


def _phrases(store: MeaningStore, phrase: str) -> Iterator[Lemma]:
    """Yields it with one word's lemma in that word's place: "take off", "mother in law"."""
    words = phrase.split()
    for at, word in enumerate(words if 1 < len(words) <= _LONGEST_PHRASE else ()):
        for lemma, part in _lemmas(store, word):
            yield Lemma(" ".join([*words[:at], lemma, *words[at + 1 :]]), part)
