"""A code and a weight for every word, whether or not the table has it."""

import hashlib
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.codec import binarize
from bitlex.index import passages, spelling
from bitlex.network import Words, weighted_sum
from bitlex.stack import Stack
from bitlex.text.phrases import phrase_key
from bitlex.text.tokens import UNKNOWN, Tokens

KNOWN, GUESSED, HASHED = range(3)

_PICTOGRAPHS = (range(0x231A, 0x2400), range(0x2600, 0x27C0), range(0x1F300, 0x1FB00))


class Meanings(NamedTuple):
    codes: Codes
    weights: Array  # uint8, above zero
    sources: Array  # uint8: KNOWN, GUESSED or HASHED


def of_words(stack: Stack, words: Sequence[str]) -> Meanings:
    """For folded words."""
    rows = stack.language.vocabulary.rows(words)
    codes, weights = stack.language.codes.take(rows, axis=0), stack.language.weights.take(rows)
    sources = np.zeros(len(words), np.uint8)
    for at, (word, row) in enumerate(zip(words, rows.tolist(), strict=True)):
        if name := spelling.language_of(word):
            codes[at], weights[at], sources[at] = _in_language(stack, spelling.bare(word), name)
        elif stack.reader.cannot_read(word):
            codes[at], weights[at], sources[at] = _hashed(stack, spelling.forms(word)[0])
        elif row < 0:
            codes[at], weights[at], sources[at] = _of_unknown(stack, word)
        elif row >= stack.language.layers[0].count and word.isalpha():
            sources[at] = GUESSED  # from its definitions, so that vimeo is much like video
    return Meanings(codes, weights, sources)


def of_texts(stack: Stack, texts: Sequence[str]) -> Ints:
    """[texts, bits]: the table's vectors, but with a hash for each word that it ignores."""
    spans = [(n, span) for n, text in enumerate(texts) for span in passages.split(text)]
    owners, vectors = (n for n, _ in spans), np.zeros((len(texts), stack.bits), np.int64)
    for tokens in stack.reader.read_batches(texts[n][start:end] for n, (start, end) in spans):
        for at in np.flatnonzero((tokens.rows == UNKNOWN) & (tokens.weights == 0)).tolist():
            start, end = tokens.spans[at].tolist()
            tokens.codes[at], tokens.weights[at], _ = _hashed(
                stack, tokens.text[start:end].decode()
            )
        for vector in tokens.vectors(stack.encoder):
            vectors[next(owners)] += vector
    return vectors


def in_context(stack: Stack, passages: Tokens, sums: Ints) -> Ints:
    """Returns the context layer's vector for each passage, or its row of `sums` if it has none."""
    if not stack.encoder.context:
        return sums
    vectors = passages.vectors(stack.encoder)
    usable = vectors.any(axis=1) & ~np.fromiter(map(stack.reader.cannot_read, passages.typed), bool)
    return np.where(usable[:, None], vectors, sums)


def rare_weight(stack: Stack) -> int:
    """That of the table's rarest words."""
    rarest = stack.language.weights[stack.language.by_frequency[-16:]].tolist()
    return sum(rarest) // len(rarest)


def _of_unknown(stack: Stack, word: str) -> tuple[Codes, int, int]:
    plain = spelling.forms(word)[0]
    if (
        stack.language.has_phrases
        and (row := stack.language.vocabulary.keys.row(phrase_key(word.encode()))) >= 0
    ):
        return stack.language.codes[row], stack.language.weights[row], KNOWN
    if plain != word and (row := stack.language.vocabulary.rows([plain])[0]) >= 0:
        return stack.language.codes[row], stack.language.weights[row], KNOWN
    if len(word) == 1 and any(ord(word) in block for block in _PICTOGRAPHS):
        name = stack.reader.read(unicodedata.name(word, ""))  # such as SLICE OF PIZZA
        if (known := name.rows >= 0).sum() > len(known) / 2:
            words = Words.of_one_text(name.codes[known], name.weights[known])
            return binarize(weighted_sum(words))[0], words.weights.max(), KNOWN
    if stack.tokenizer(word) == [word] and (guess := stack.language.guesser(word)):
        return guess.code, guess.weight, GUESSED
    return _hashed(stack, plain)


def _in_language(stack: Stack, word: str, name: str) -> tuple[Codes, int, int]:
    language = next(other for other in stack.others if other.name == name)
    if (row := language.vocabulary.keys.row((key := language.spelt(word)).encode())) >= 0:
        return language.codes[row], language.weights[row], KNOWN
    if guess := language.guesser(key):
        return guess.code, guess.weight, GUESSED
    return _hashed(stack, spelling.forms(word)[0])


def _hashed(stack: Stack, word: str) -> tuple[Codes, int, int]:
    """A code as far from every other as chance, so that the word matches itself alone."""
    digest = hashlib.shake_128(word.encode(errors="replace")).digest(stack.bits // 8)
    return np.frombuffer(digest, np.uint8), rare_weight(stack), HASHED
