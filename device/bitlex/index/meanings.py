"""A code and a weight for every word, whether or not the table has it."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.codec import cut
from bitlex.index import passages, spelling
from bitlex.kernel.text import UNKNOWN, phrase_key
from bitlex.lexicon import Lexicon
from bitlex.network import Words, weighted_sum

KNOWN, GUESSED, HASHED = range(3)

_PICTOGRAPHS = (range(0x231A, 0x2400), range(0x2600, 0x27C0), range(0x1F300, 0x1FB00))


class Meanings(NamedTuple):
    codes: Codes
    weights: Array  # uint8, above zero
    sources: Array  # uint8: KNOWN, GUESSED or HASHED


def of_words(lexicon: Lexicon, words: Sequence[str]) -> Meanings:
    """For folded words."""
    rows = lexicon.vocabulary.rows(words)
    codes, weights = lexicon.codes.take(rows, axis=0), lexicon.weights.take(rows)
    sources = np.zeros(len(words), np.uint8)
    for at, (word, row) in enumerate(zip(words, rows.tolist(), strict=True)):
        if name := spelling.language_of(word):
            codes[at], weights[at], sources[at] = _in_language(lexicon, spelling.bare(word), name)
        elif lexicon.cannot_read(word):
            codes[at], weights[at], sources[at] = _hashed(lexicon, spelling.forms(word)[0])
        elif row < 0:
            codes[at], weights[at], sources[at] = _of_unknown(lexicon, word)
        elif row >= lexicon.layers[0].count and word.isalpha():
            sources[at] = GUESSED  # from its definitions, so that vimeo is much like video
    return Meanings(codes, weights, sources)


def of_texts(lexicon: Lexicon, texts: Sequence[str]) -> Ints:
    """[texts, bits]: the table's vectors, but with a hash for each word that it ignores."""
    spans = [(n, span) for n, text in enumerate(texts) for span in passages.split(text)]
    owners, vectors = (n for n, _ in spans), np.zeros((len(texts), lexicon.bits), np.int64)
    for bags in lexicon.read_batches(texts[n][start:end] for n, (start, end) in spans):
        for at in np.flatnonzero((bags.rows == UNKNOWN) & (bags.weights == 0)).tolist():
            start, end = bags.spans[at].tolist()
            bags.codes[at], bags.weights[at], _ = _hashed(lexicon, bags.text[start:end].decode())
        for vector in lexicon.encoder.vectors(bags.words):
            vectors[next(owners)] += vector
    return vectors


def in_context(lexicon: Lexicon, texts: Iterable[str], sums: Ints) -> Ints:
    """The context layer's vector for each passage, or its row of `sums` where there is none."""
    if not lexicon.context:
        return sums
    vectors = np.concatenate([*lexicon.vectors(texts)])
    return np.where(vectors.any(axis=1, keepdims=True), vectors, sums)


def rare_weight(lexicon: Lexicon) -> int:
    """That of the table's rarest words."""
    rarest = lexicon.weights[lexicon.by_frequency[-16:]].tolist()
    return sum(rarest) // len(rarest)


def _of_unknown(lexicon: Lexicon, word: str) -> tuple[Codes, int, int]:
    plain = spelling.forms(word)[0]
    if lexicon.has_phrases and (row := lexicon.vocabulary.keys.row(phrase_key(word.encode()))) >= 0:
        return lexicon.codes[row], lexicon.weights[row], KNOWN
    if plain != word and (row := lexicon.vocabulary.rows([plain])[0]) >= 0:
        return lexicon.codes[row], lexicon.weights[row], KNOWN
    if len(word) == 1 and any(ord(word) in block for block in _PICTOGRAPHS):
        name = lexicon.read([unicodedata.name(word, "")])  # such as SLICE OF PIZZA
        if (known := name.rows >= 0).sum() > len(known) / 2:
            words = Words.of_one_text(name.codes[known], name.weights[known])
            return cut(weighted_sum(words))[0], words.weights.max(), KNOWN
    if lexicon.tokenizer(word) == [word] and (guess := lexicon.guesser(word)):
        return guess.code, guess.weight, GUESSED
    return _hashed(lexicon, plain)


def _in_language(lexicon: Lexicon, word: str, name: str) -> tuple[Codes, int, int]:
    language = next(other for other in lexicon.others if other.name == name)
    if (row := language.vocabulary.keys.row((key := language.spelt(word)).encode())) >= 0:
        return language.codes[row], language.weights[row], KNOWN
    if guess := language.guesser(key):
        return guess.code, guess.weight, GUESSED
    return _hashed(lexicon, spelling.forms(word)[0])


def _hashed(lexicon: Lexicon, word: str) -> tuple[Codes, int, int]:
    """A code as far from every other as chance, so that the word matches itself alone."""
    digest = hashlib.shake_128(word.encode(errors="replace")).digest(lexicon.bits // 8)
    return np.frombuffer(digest, np.uint8), rare_weight(lexicon), HASHED
