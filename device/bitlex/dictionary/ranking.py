"""The features of two linear rankers: of words for a description, and of senses for a context."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.codec import signs
from bitlex.dictionary.meanings import Entry, MeaningStore, key
from bitlex.dictionary.query import Description, encode_meanings
from bitlex.hamming import distances
from bitlex.network import Words, weighted_sum
from bitlex.stack import Stack
from bitlex.text import usage
from bitlex.text.oov import read_endings


class TextFeatures(NamedTuple):
    """It holds an array for each feature of some texts, or a weight for each."""

    cosine: Any
    coverage: Any  # of the description's words by the text's
    familiarity: Any
    length: Any  # the log of its number of words
    part_of_speech: Any  # is the one that the description's first word asks for
    # These take all the texts of its meaning together.
    pooled_cosine: Any
    pooled_coverage: Any
    mean_cosine: Any
    texts: Any  # the log of their number


class WordFeatures(NamedTuple):
    """It holds the same for the words that they define."""

    cosine: Any
    synonymy: Any  # its greatest cosine with one word, which says only a part of the description
    commonness: Any  # the log of the factor by which it is commoner than an everyday word
    unknown: Any  # the table lacks it
    place: Any  # the log of its place among the synonyms
    overlap: Any  # the fraction of its parts that are in the description
    prefix_overlap: Any  # the fraction that start as a word there does
    phrase: Any
    name: Any


# `python -m tests.benchmarks.dictionary_weights` fits these to development descriptions.
TEXT_WEIGHTS = TextFeatures(6.47, 5.4, 0.0711, -0.0277, 1.46, 22.5, 7.4, -19.5, -1.29)
WORD_WEIGHTS = WordFeatures(8.01, -4.67, -0.282, 0.854, -0.976, -5.95, -2.42, -1.76, -0.346)
_PREFIX = 4  # letters
_EVERYDAY = 10_000  # ranks
# Fitted by likelihood to WordNet's example sentences, which the dictionary does not hold.
SENSE_WEIGHTS = (12, -1, 4)  # the cosine, the log of its place, and its part of speech
_AROUND = 40  # tokens of a context on each side of the word
_BEFORE_NOUNS = set(str.split("a an the my your his her its our their of every some no"))
_BEFORE_VERBS = set(str.split("i you we he she they to will would can could should must don't"))


def text_features(
    query: Description, store: MeaningStore, numbers: Ints, bounds: Ints, words: Words
) -> Floats:
    """Returns [texts, features] for some texts, given each meaning's bounds among them."""
    starts, sizes = bounds[:-1], np.diff(bounds)
    vectors, matches = weighted_sum(words).astype(np.float32), query.matches(words)
    vectors /= _lengths(vectors)[:, None]
    cosines = np.einsum("nb,b->n", vectors, query.vector)
    totals = np.add.reduceat(cosines, starts)
    features = TextFeatures(
        cosines,
        query.weights @ matches,
        store.familiarity[numbers],
        np.log1p(np.diff(words.bounds)),
        store.have_part(numbers, query.part_of_speech),
        (totals / _lengths(np.add.reduceat(vectors, starts))).repeat(sizes),
        (query.weights @ np.maximum.reduceat(matches, starts, axis=1)).repeat(sizes),
        (totals / sizes).repeat(sizes),
        np.log(sizes).repeat(sizes),
    )
    return np.column_stack(features)


def word_features(stack: Stack, query: Description, synsets: Sequence[Sequence[str]]) -> Floats:
    """Returns [words, features] for the words of some synsets, end to end."""
    language, words = stack.language, [word for some in synsets for word in some]
    rows = language.vocabulary.rows([word.lower() for word in words])
    codes, known = language.codes[rows], rows >= 0
    nearest = np.min([distances(codes, code) for code in query.codes], axis=0)
    endings, said = read_endings(stack.part), stack.tokenizer(query.text)
    stems = set[str]().union(*(usage.stems(token, endings) for token in said))
    prefixes = {token[:_PREFIX] for token in said if len(token) >= _PREFIX}
    parts = [key(word).split() or [word] for word in words]
    features = WordFeatures(
        known * np.einsum("nb,b->n", signs(codes), query.vector) / stack.bits**0.5,
        known * (1 - 2 * nearest / stack.bits),
        known * np.log(_EVERYDAY / (language.ranks[rows] + 1.0)).clip(0),
        ~known,
        np.log1p([place for some in synsets for place in range(len(some))]),
        [sum(part in stems for part in some) / len(some) for some in parts],
        [sum(part[:_PREFIX] in prefixes for part in some) / len(some) for some in parts],
        [len(some) > 1 for some in parts],
        [not word.islower() for word in words],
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
    features[:, 2] = verbs * verb_cue(before)
    return features


def verb_cue(before: str) -> int:
    """Returns 1 for a word that a verb follows, -1 for one that a noun follows, or else 0."""
    return (before in _BEFORE_VERBS) - (before in _BEFORE_NOUNS)


def _lengths(vectors: Floats) -> Floats:
    """It is quicker than `np.linalg.norm`, and gives 1 for a row of zeros."""
    return np.sqrt(np.einsum("nb,nb->n", vectors, vectors)).clip(min=1)
