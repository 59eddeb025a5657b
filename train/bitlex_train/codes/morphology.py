"""Learns from a table's words how to read out-of-vocabulary ones: letters, affixes, n-grams."""

from collections import Counter
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from unicodedata import category

import numpy as np
from scipy import sparse

from bitlex.arrays import Codes
from bitlex.codec import signs
from bitlex.hamming import HammingIndex
from bitlex.text.oov import NGrams, ngram_id, ngrams
from bitlex_train.numerics import ridge

# All chosen, with no tuning on record. Each part is learnt from so many of the first words.
_ALPHABET_WORDS = 30_000
_MAX_LETTERS = 48
_RARE_LETTER = 2000  # one letter in so many

_ENDING_WORDS = 40_000
_NEIGHBOURS = 5
_MIN_STEM, _MAX_ENDING, _MAX_BASE_ENDING = 3, 6, 3  # letters
_MAX_RULES, _MIN_RULE_COUNT = 120, 5
_MAX_PARADIGM_RULES = 1_000
_MAX_PREFIX, _MAX_PREFIX_RULES = 4, 200

_COMPOUND_WORDS, _MIN_HALF = 10_000, 4
_LINK_SHARE = 0.1  # of the compounds that have no link

_NGRAM_WORDS = 150_000
_LONG_WORD = 40  # letters
_MIN_NGRAM_COUNT = 4
_PENALTY, _SOLVER_STEPS = 4.0, 10


def alphabet(keys: Sequence[str]) -> str:
    """Returns the letters that a typo may have dropped or replaced."""
    counts = Counter(filter(is_alphabetic, "".join(keys[:_ALPHABET_WORDS])))
    floor = counts.total() / _RARE_LETTER
    return "".join(letter for letter, n in counts.most_common(_MAX_LETTERS) if n > floor) + "'"


def is_alphabetic(word: str) -> bool:
    """Unlike `str.isalpha`, this counts combining marks, such as Hindi's vowels."""
    return word.isalpha() or (bool(word) and all(category(c)[0] in "LM" for c in word))


def endings(keys: Sequence[str], codes: Codes) -> list[list[str]]:
    """Learn suffix rules, [inflected ending, base ending], from neighbours that share a stem."""
    rules = Counter[tuple[str, ...]]()
    for word, base in _neighbours(keys, codes):
        if (rule := _ending(word, base)) and len(base) <= len(word):
            rules[rule] += bool(rule[0]) and is_alphabetic(word)
    return _most_common(rules, _MAX_RULES)


def paradigms(keys: Sequence[str], codes: Codes) -> list[list[str]]:
    """Learn suffix rules that also lead to longer forms: a pack may keep any form of a word."""
    found = (_ending(a, b, _MAX_ENDING) for a, b in _neighbours(keys, codes) if a != b)
    rules = Counter[tuple[str, ...]](filter(None, found))
    return _most_common(rules, _MAX_PARADIGM_RULES)


def prefixes(keys: Sequence[str], codes: Codes) -> list[list[str]]:
    """Learn [prefix, inflected ending, base ending], such as German's ge-…-t."""
    rules = Counter[tuple[str, ...]]()
    for word, base in _neighbours(keys, codes):
        if len(base) < len(word) and is_alphabetic(word):
            for size in range(1, _MAX_PREFIX + 1):
                if rule := _ending(word[size:], base):
                    rules[word[:size], *rule] += 1
    return _most_common(rules, _MAX_PREFIX_RULES)


def links(keys: Sequence[str]) -> str:
    """Learn the linking letters that often stand between the halves of a compound."""
    halves = {key for key in keys[:_COMPOUND_WORDS] if len(key) >= _MIN_HALF}
    between = Counter(
        key[at:start]
        for key in keys
        for at in range(_MIN_HALF, len(key) - _MIN_HALF + 1)
        for start in (at, at + 1)
        if key[:at] in halves and key[start:] in halves
    )
    min_count = max(between.pop("", 0) * _LINK_SHARE, _MIN_RULE_COUNT)
    return "".join(letter for letter, count in between.most_common() if count >= min_count)


def _neighbours(keys: Sequence[str], codes: Codes) -> Iterator[tuple[str, str]]:
    codes = codes[:_ENDING_WORDS]
    for row, others in enumerate(HammingIndex(codes).search(codes, _NEIGHBOURS + 1)[1].tolist()):
        yield from ((keys[row], keys[other]) for other in others)


def _ending(word: str, base: str, max_length: int = _MAX_BASE_ENDING) -> tuple[str, str] | None:
    """Returns what follows the stem that two words share."""
    stem = len(commonprefix([word, base]))  # noqa: RUF071 (these are no paths)
    short = len(base) - stem <= max_length and len(word) - stem <= _MAX_ENDING
    return (word[stem:], base[stem:]) if stem >= _MIN_STEM and short else None


def _most_common(rules: Counter[tuple[str, ...]], limit: int) -> list[list[str]]:
    return [list(rule) for rule, count in rules.most_common(limit) if count >= _MIN_RULE_COUNT]


def ngram_codes(keys: Sequence[str], codes: Codes, max_ngrams: int) -> NGrams:
    """Fit codes to frequent n-grams, so that a word's n-grams add up to about its code."""
    keys = keys[:_NGRAM_WORDS]
    rows = [row for row, key in enumerate(keys) if key.isalpha() and len(key) < _LONG_WORD]
    by_word = [{ngram_id(gram) for _, gram in ngrams(keys[row])} for row in rows]
    words = np.repeat(np.arange(len(rows)), [len(grams) for grams in by_word])
    found = np.fromiter((gram for grams in by_word for gram in grams), np.uint32, len(words))
    ids, columns, counts = np.unique(found, return_inverse=True, return_counts=True)
    ones = np.ones(len(words), np.float32)
    occurrences = sparse.csr_array((ones, (words, columns)), (len(rows), len(ids)))
    targets = signs(codes[rows])
    # An n-gram is worth its bytes if it is common and its words mean something alike.
    common = np.flatnonzero(counts >= _MIN_NGRAM_COUNT)
    coherence = np.square(occurrences[:, common].T @ targets).mean(axis=1) / counts[common]
    kept = np.sort(common[np.argsort(-coherence, kind="stable")[:max_ngrams]])
    vectors = ridge.sparse_solve(occurrences[:, kept], targets, _PENALTY, _SOLVER_STEPS)
    lengths = np.linalg.norm(vectors, axis=1)
    weights = np.ceil(255 * lengths / max(lengths.max(initial=0), 1e-9)).clip(1, 255)
    return NGrams(ids[kept], np.packbits(vectors > 0, axis=1), weights.astype(np.uint8))
