"""The features of two linear rankers: of words for a description, and of senses for a context."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.codec import signs
from bitlex.dictionary.meanings import Entry, key
from bitlex.dictionary.query import Description, encode_meanings
from bitlex.network import Words
from bitlex.stack import Stack
from bitlex.text import usage
from bitlex.text.oov import read_endings


class MeaningFeatures(NamedTuple):
    """It holds an array for each feature of some meanings, or a weight for each."""

    cosine: Any
    coverage: Any  # of the description's words by the meaning's
    familiarity: Any
    length: Any  # the log of its number of words


class WordFeatures(NamedTuple):
    """It holds the same for their words."""

    cosine: Any
    rarity: Any  # the log of its rank, from where words cease to be everyday ones
    unknown: Any  # the table lacks it
    place: Any  # the log of its place among the synonyms
    overlap: Any  # the fraction of it that is in the description


# Fitted to development descriptions, by the likelihood of the right word among the candidates.
MEANING_WEIGHTS = MeaningFeatures(6.5, 10.3, 0.07, -0.45)
WORD_WEIGHTS = WordFeatures(4.5, -0.2, -1.3, -0.7, -8)
_EVERYDAY = 10_000  # ranks
# Fitted in the same way to WordNet's example sentences, which the dictionary does not hold.
SENSE_WEIGHTS = (12, -1, 4)  # the cosine, the log of its place, and its part of speech
_AROUND = 40  # tokens of a context on each side of the word
_BEFORE_NOUNS = set(str.split("a an the my your his her its our their of every some no"))
_BEFORE_VERBS = set(str.split("i you we he she they to will would can could should must don't"))


def meaning_features(query: Description, words: Words, familiarity: Array) -> Floats:
    """Returns [meanings, features]."""
    cosine, coverage = query.cosines(words), query.coverage(words)
    length = np.log1p(np.diff(words.bounds))
    return np.column_stack(MeaningFeatures(cosine, coverage, familiarity, length))


def word_features(stack: Stack, text: str, query: Description, entries: Sequence[Entry]) -> Floats:
    """Returns [entries, features]."""
    language, words = stack.language, [entry.word for entry in entries]
    rows = language.vocabulary.rows([word.lower() for word in words])
    ranks = np.where(rows < 0, language.count, language.ranks[rows])
    cosines = np.einsum("nb,b->n", signs(language.codes[rows]), query.vector) / stack.bits**0.5
    features = WordFeatures(
        cosines * (rows >= 0),
        np.log(np.maximum(ranks / _EVERYDAY, 1)),
        rows < 0,
        np.log1p([meaning.words.index(word) for word, meaning in entries]),
        _overlaps(stack, text, words),
    )
    return np.column_stack(features)


def sense_features(stack: Stack, word: str, context: str, senses: Sequence[Entry]) -> Floats:
    """Returns [senses, features] for disambiguation, as `SENSE_WEIGHTS` weighs them."""
    endings, words = read_endings(stack.part), stack.tokenizer(context)
    own = {*stack.tokenizer(word), *(token for w, _ in senses for token in stack.tokenizer(w))}
    is_own = {token: not own.isdisjoint(usage.stems(token, endings)) for token in set(words)}
    at = next((at for at, token in enumerate(words) if is_own[token]), 0)
    near = words[max(at - _AROUND, 0) : at + _AROUND]
    features = np.zeros((len(senses), 3))
    if query := Description.read(stack, " ".join(token for token in near if not is_own[token])):
        features[:, 0] = query.cosines(encode_meanings(stack, [meaning for _, meaning in senses]))
    features[:, 1] = np.log1p(np.arange(len(senses)))
    before = words[at - 1] if at else ""
    verbs = np.array([meaning.part_of_speech == "verb" for _, meaning in senses])
    features[:, 2] = verbs * ((before in _BEFORE_VERBS) - (before in _BEFORE_NOUNS))
    return features


def _overlaps(stack: Stack, text: str, words: Sequence[str]) -> list[float]:
    endings = read_endings(stack.part)
    stems_of_text = set[str]().union(
        *(usage.stems(token, endings) for token in stack.tokenizer(text))
    )
    parts = (key(word).split() for word in words)
    return [sum(part in stems_of_text for part in some) / (len(some) or 1) for some in parts]
