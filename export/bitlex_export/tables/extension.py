"""Gives words codes from their definitions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import shake_128
from itertools import islice
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes
from bitlex.codec import sign_code, signs, unit
from bitlex.hamming import HammingIndex
from bitlex.network import weighted_sum
from bitlex.stack import Stack
from bitlex.text.normalise import fold, folded_bytes
from bitlex.text.phrases import phrase_key, phrases
from bitlex_export.tables.content import TableContent
from bitlex_files.dictionaries.reader import Entry
from bitlex_train.corpus import stop_words

_RARE_WORDS = 1000  # a new word gets the median weight of so many of the table's last
_GLOSSARY_RANK = 3000  # a typo is as likely to mean a pack's word as one this common. Not tuned
_TIE_BREAK = 1e-6
# A general dictionary defines over 1,000 of a table's 3,000 most frequent words, or is huge.
_FREQUENT_WORDS, _MAX_FREQUENT_TERMS, _MAX_TERMS = 3_000, 1_000, 100_000
_CLOSE = 0.3  # of the bits at most, between a trained code and its definition's. Not tuned


class Extension(NamedTuple):
    content: TableContent  # with the new headwords at its end
    replaced: list[str]  # headwords that the table had
    skipped: list[str]  # those whose definitions gave nothing


def is_glossary(entries: Iterable[Entry], by_frequency: Iterable[str]) -> bool:
    """Tell a list of someone's terms from a general dictionary, such as WordNet."""
    headwords = {fold(entry.word) for entry in entries}
    frequent = headwords.intersection(map(fold, islice(by_frequency, _FREQUENT_WORDS)))
    return len(headwords) <= _MAX_TERMS and len(frequent) <= _MAX_FREQUENT_TERMS


def missing_from(stack: Stack, entries: Iterable[Entry]) -> list[Entry]:
    """Returns the entries whose headwords the table lacks."""
    return [entry for entry in entries if stack.language.vocabulary.row(_key(stack, entry)) is None]


def extended(stack: Stack, entries: Iterable[Entry]) -> Extension:
    """Returns the table with each headword added, or given its new meaning."""
    senses = _senses(stack, entries)
    codes = _codes(stack, senses)
    return _extension(_with_codes(stack, codes), stack, senses, codes)


def glossary_pack(stack: Stack, entries: Iterable[Entry]) -> Extension:
    """Returns a pack that does to the table what `extended` does."""
    senses = _senses(stack, entries)
    codes = _codes(stack, senses)
    rows = _with_plurals(stack, codes)
    content = TableContent(
        list(rows),
        _stacked(stack, rows),
        _weights(stack, len(rows)),
        stack.tokenizer,
        stack.credit,
        has_phrases=_has_phrases(stack, rows),
        ranks=np.full(len(rows), _GLOSSARY_RANK),
        space=stack.space,
    )
    return _extension(content, stack, senses, codes)


def with_every_term(stack: Stack, entries: Iterable[Entry]) -> tuple[TableContent, list[int]]:
    """Returns a newly trained table with every headword in it, and their rows.

    A trained code stays if it agrees with its definition, since it says more. A defining word that
    the corpus lacks gets a random code, as in random indexing, so that it still finds its terms.
    """
    senses = _senses(stack, entries)
    tokens = (token for texts in senses.values() for token in stack.tokenizer("\n".join(texts)))
    missing = [token for token in dict.fromkeys(tokens) if _needs_code(stack, token)]
    trained_words = stack.language.count
    stack = Stack(_with_codes(stack, {w: _random_code(stack, w) for w in missing}).open())
    codes, language = _codes(stack, senses), stack.language
    for word in senses:
        row = language.vocabulary.row(word)
        if row is None or row >= trained_words:
            codes.setdefault(word, _random_code(stack, word))
        elif word in codes and np.unpackbits(codes[word] ^ language.code(row)).mean() <= _CLOSE:
            del codes[word]
    content, keys = _with_codes(stack, codes), set(map(fold, senses))
    return content, [row for row, word in enumerate(content.words) if fold(word) in keys]


def _extension(
    content: TableContent, stack: Stack, headwords: Iterable[str], codes: Mapping[str, Codes]
) -> Extension:
    replaced = [word for word in codes if stack.language.vocabulary.row(word) is not None]
    return Extension(content, replaced, [word for word in headwords if word not in codes])


def _with_codes(stack: Stack, codes: Mapping[str, Codes]) -> TableContent:
    """Writes the codes over those of the words that the table has, and append the others."""
    content, codes = TableContent.in_rows_of(stack), _with_plurals(stack, codes)
    vocabulary = stack.language.vocabulary
    added = [word for word in codes if vocabulary.row(word) is None]
    last = len(content.words) + np.arange(len(added))
    all_codes = np.vstack([content.codes, _stacked(stack, {word: codes[word] for word in added})])
    changed = last.tolist()
    for word, code in codes.items():
        key = folded_bytes(word)
        rows = vocabulary.keys.between(key, key + b"\0")  # in each of its cases
        all_codes[rows] = code
        changed += rows.tolist()
    weights = np.pad(content.weights, (0, len(added)))
    weights[changed] = _weights(stack, len(changed))
    extra = content.extra
    if extra is not None:  # a word borrows the extra bits of the word nearest to its new code
        nearest = HammingIndex(content.codes).search(all_codes[changed], 1)[1][:, 0]
        extra = np.pad(extra, [(0, len(added)), (0, 0)])
        extra[changed] = extra[nearest]
    # The report still holds for the other words, but W11 would score more pairs.
    report = {k: v for k, v in (content.about.get("report") or {}).items() if k != "w11"} or None
    return replace(
        content,
        words=[*content.words, *added],
        codes=all_codes,
        weights=weights,
        has_phrases=content.has_phrases or _has_phrases(stack, codes),
        ranks=None if content.ranks is None else np.concatenate([content.ranks, last]),
        extra=extra,
        about=content.about | {"report": report},
    )


def _with_plurals(stack: Stack, codes: Mapping[str, Codes]) -> dict[str, Codes]:
    """A redefined word's plural changes with it."""
    result, row = dict(codes), stack.language.vocabulary.row
    for ending, base in stack.language.guesser.endings[:1]:  # the most frequent: English -s
        for word, code in codes.items():
            if row(word) is not None and row(form := word.removesuffix(base) + ending) is not None:
                result.setdefault(form, code)
    return result


def _key(stack: Stack, entry: Entry) -> str:
    if len(stack.tokenizer(entry.word)) > 1:
        return phrase_key(folded_bytes(entry.word)).decode().strip()
    # One capital letter would cost a table in lower case a second copy of all its words.
    return entry.word if "keys" in stack.language.layers[0].part else fold(entry.word)


def _senses(stack: Stack, entries: Iterable[Entry]) -> dict[str, list[str]]:
    """Returns the texts that define each headword, under the spelling that the table will have."""
    senses: dict[str, list[str]] = defaultdict(list)
    spelling: dict[str, str] = {}
    for entry in entries:
        word = spelling.setdefault(fold(key := _key(stack, entry)), key)
        senses[word].append(entry.lemma or " ".join([*entry.synonyms, entry.definition]))
    return senses


def _codes(stack: Stack, senses: Mapping[str, list[str]]) -> dict[str, Codes]:
    """A code is the sign of the definitions' sums, without stop words or the word's old meaning."""
    codes = {}
    for word, definitions in senses.items():
        tokens, old = stack.reader.read(definitions), stack.language.vocabulary.row(word)
        weights = np.where(tokens.known_in(0) & (tokens.rows == old), 0, tokens.weights)
        is_content = np.array([x not in stop_words.ENGLISH for x in tokens.strings()], np.bool_)
        is_content[[first for first, _ in phrases(tokens.rows)]] = True
        weights = np.where(is_content, weights, 0) if is_content.any() else weights
        vectors = unit(weighted_sum(tokens.words._replace(weights=weights)))
        vector = (1 / np.arange(1, len(definitions) + 1)) @ vectors  # the first senses count most
        if vector.any():
            # The first word breaks ties, which would otherwise all come out as 0.
            codes[word] = sign_code(vector + _TIE_BREAK * signs(tokens.codes[weights > 0][0]))
    return codes


def _weights(stack: Stack, count: int) -> Array:
    rare = stack.language.by_frequency[-_RARE_WORDS:]
    return np.full(count, np.median(stack.language.weights[rare]), np.uint8)


def _needs_code(stack: Stack, token: str) -> bool:
    """A small table's other guesses are mostly wrong: it takes "air" for a typo of "sir"."""
    if token in stop_words.ENGLISH or stack.language.vocabulary.row(token) is not None:
        return False
    return not (guess := stack.language.guesser(token)) or guess.method != "inflection"


def _random_code(stack: Stack, word: str) -> Codes:
    return np.frombuffer(shake_128(word.encode()).digest(stack.bits // 8), np.uint8)


def _stacked(stack: Stack, codes: Mapping[str, Codes]) -> Codes:
    return np.array(list(codes.values()), np.uint8).reshape(len(codes), stack.bits // 8)


def _has_phrases(stack: Stack, words: Iterable[str]) -> bool:
    return any(len(stack.tokenizer(word)) > 1 for word in words)
