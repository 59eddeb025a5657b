"""A code and a weight for every word, whether or not the table has it."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.codec import binarize
from bitlex.index import spelling
from bitlex.network import Words, weighted_sum
from bitlex.stack import Stack
from bitlex.text.phrases import phrase_key

KNOWN, GUESSED, HASHED = range(3)

_PICTOGRAPHS = (range(0x231A, 0x2400), range(0x2600, 0x27C0), range(0x1F300, 0x1FB00))


class WordCodes(NamedTuple):
    codes: Codes
    weights: Array  # uint8, above zero
    sources: Array  # uint8: KNOWN, GUESSED or HASHED


def encode_words(stack: Stack, words: Sequence[str]) -> WordCodes:
    """Encodes folded words, each of which may be tagged with its language."""
    language = stack.language
    rows, sources = language.vocabulary.rows(words), np.zeros(len(words), np.uint8)
    codes, weights = language.codes.take(rows, axis=0), language.weights.take(rows)
    for at, (word, row) in enumerate(zip(words, rows.tolist(), strict=True)):
        if name := spelling.language_of(word):
            codes[at], weights[at], sources[at] = _encode_foreign(stack, spelling.bare(word), name)
        elif stack.reader.cannot_read(word):
            codes[at], weights[at], sources[at] = hashed(stack, spelling.forms(word)[0])
        elif row < 0:
            codes[at], weights[at], sources[at] = _encode_unknown(stack, word)
        elif row >= language.layers[0].count and word.isalpha():
            sources[at] = GUESSED  # from its definitions, so that vimeo is much like video
    return WordCodes(codes, weights, sources)


def contextual_vectors(stack: Stack, texts: Iterable[str], sums: Ints) -> Ints:
    """Returns the context layer's vector for each passage, or its row of `sums` if it has none."""
    if not stack.encoder.context:
        return sums
    vectors = np.concatenate([*stack.vectors(texts)])
    return np.where(vectors.any(axis=1, keepdims=True), vectors, sums)


def contextual_vector(stack: Stack, text: str, sum: Ints) -> Ints:
    """Returns the same for one text, more quickly."""
    vector = stack.vector(text)[0] if stack.encoder.context else sum
    return vector if np.count_nonzero(vector) else sum


def rare_weight(stack: Stack) -> int:
    """Returns the mean weight of the table's rarest words."""
    rarest = stack.language.weights[stack.language.by_frequency[-16:]].tolist()
    return sum(rarest) // len(rarest)


def _encode_unknown(stack: Stack, word: str) -> tuple[Codes, int, int]:
    language, plain = stack.language, spelling.forms(word)[0]
    as_phrase = phrase_key(word.encode()) if language.has_phrases else word.encode()
    for key in (as_phrase, plain.encode()):
        if (row := language.vocabulary.keys.row(key)) >= 0:
            return language.codes[row], language.weights[row], KNOWN
    if len(word) == 1 and any(ord(word) in block for block in _PICTOGRAPHS):
        name = stack.reader.read(unicodedata.name(word, ""))  # such as SLICE OF PIZZA
        if (known := name.rows >= 0).sum() > len(known) / 2:
            words = Words.of_one_text(name.codes[known], name.weights[known])
            return binarize(weighted_sum(words))[0], words.weights.max(), KNOWN
    if stack.tokenizer(word) == [word] and (guess := language.guesser(word)):
        return guess.code, guess.weight, GUESSED
    return hashed(stack, plain)


def _encode_foreign(stack: Stack, word: str, name: str) -> tuple[Codes, int, int]:
    language = next(other for other in stack.others if other.name == name)
    if (row := language.vocabulary.keys.row((key := language.spelt(word)).encode())) >= 0:
        return language.codes[row], language.weights[row], KNOWN
    if guess := language.guesser(key):
        return guess.code, guess.weight, GUESSED
    return hashed(stack, spelling.forms(word)[0])


def hashed(stack: Stack, word: str) -> tuple[Codes, int, int]:
    """Returns a pseudo-random code, so that the word matches itself alone."""
    digest = hashlib.shake_128(word.encode(errors="replace")).digest(stack.bits // 8)
    return np.frombuffer(digest, np.uint8), rare_weight(stack), HASHED
