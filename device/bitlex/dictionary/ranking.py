"""Puts words in order for a description, and a word's senses for a context."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.codec import signs
from bitlex.dictionary.meanings import Meaning, key
from bitlex.dictionary.query import Query, worded
from bitlex.network import Words
from bitlex.stack import Stack
from bitlex.text import usage
from bitlex.text.oov import read_endings

Spelt = tuple[str, Meaning]  # one of a meaning's words, and that meaning


class OfMeaning(NamedTuple):
    """Evidence that a meaning is what a description asks for: arrays, or their weights."""

    cosine: Any
    coverage: Any  # of the description's words by the meaning's
    familiarity: Any
    length: Any  # the log of its number of words


class OfWord(NamedTuple):
    """The same for each of a meaning's words."""

    cosine: Any
    rarity: Any  # the log of its rank, from where words cease to be everyday ones
    unknown: Any  # the table lacks it
    place: Any  # the log of its place among the synonyms
    echo: Any  # the share of it that the description says already


# Fitted to development descriptions, by the likelihood of the right word among the candidates.
MEANING_WEIGHTS = OfMeaning(6.5, 10.3, 0.07, -0.45)
WORD_WEIGHTS = OfWord(4.5, -0.2, -1.3, -0.7, -8)
_EVERYDAY = 10_000  # ranks
# Fitted in the same way to WordNet's example sentences, which the dictionary does not hold.
SENSE_WEIGHTS = (12, -1, 4)  # the cosine, the log of its place, and its part of speech
_AROUND = 40  # tokens of a context on each side of the word
_BEFORE_NOUNS = re.compile(r"an?|the|my|your|his|her|its|our|their|of|every|some|no")
_BEFORE_VERBS = re.compile(r"i|you|we|s?he|they|to|will|would|can|could|should|must|don't")


def of_meanings(query: Query, words: Words, familiarity: Array) -> Floats:
    """[meanings, evidence]"""
    length = np.log1p(np.diff(words.bounds))
    return np.column_stack(
        OfMeaning(query.cosines(words), query.coverage(words), familiarity, length)
    )


def of_words(stack: Stack, text: str, query: Query, spelt: Sequence[Spelt]) -> Floats:
    """[words, evidence]"""
    words = [word for word, _ in spelt]
    rows = stack.language.vocabulary.rows([word.lower() for word in words])
    ranks = np.where(rows < 0, stack.language.count, stack.language.ranks[rows])
    cosines = (
        np.einsum("nb,b->n", signs(stack.language.codes[rows]), query.vector) / stack.bits**0.5
    )
    evidence = OfWord(
        cosines * (rows >= 0),
        np.log(np.maximum(ranks / _EVERYDAY, 1)),
        rows < 0,
        np.log1p([meaning.words.index(word) for word, meaning in spelt]),
        _echoes(stack, text, words),
    )
    return np.column_stack(evidence)


def of_senses(stack: Stack, word: str, context: str, senses: Sequence[Spelt]) -> Floats:
    """[senses, evidence], as `SENSE_WEIGHTS` weighs it."""
    endings, tokens = read_endings(stack.part), stack.tokenizer(context)
    own = {*stack.tokenizer(word), *(token for w, _ in senses for token in stack.tokenizer(w))}
    is_own = {token: not own.isdisjoint(usage.stems(token, endings)) for token in set(tokens)}
    at = next((at for at, token in enumerate(tokens) if is_own[token]), 0)
    near = tokens[max(at - _AROUND, 0) : at + _AROUND]
    evidence = np.zeros((len(senses), 3))
    if query := Query.read(stack, " ".join(token for token in near if not is_own[token])):
        evidence[:, 0] = query.cosines(worded(stack, [meaning for _, meaning in senses]))
    evidence[:, 1] = np.log1p(np.arange(len(senses)))
    before = tokens[at - 1] if at else ""
    verbs = np.array([meaning.part_of_speech == "verb" for _, meaning in senses])
    evidence[:, 2] = verbs * (
        bool(_BEFORE_VERBS.fullmatch(before)) - bool(_BEFORE_NOUNS.fullmatch(before))
    )
    return evidence


def _echoes(stack: Stack, text: str, words: Sequence[str]) -> list[float]:
    endings = read_endings(stack.part)
    said = set[str]().union(*(usage.stems(token, endings) for token in stack.tokenizer(text)))
    parts = (key(word).split() for word in words)
    return [sum(part in said for part in some) / (len(some) or 1) for some in parts]
