"""Gives words codes from their definitions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes
from bitlex.codec import sign_code, signs, unit
from bitlex.hamming import HammingIndex
from bitlex.kernel.text import phrase_key
from bitlex.lexicon import Lexicon
from bitlex.network import weighted_sum
from bitlex.words.bags import phrases
from bitlex.words.tokenizer import fold, folded_bytes
from bitlex_export.tables.content import TableContent
from bitlex_files.dictionaries.reader import Entry
from bitlex_train.corpus import stop_words

_RARE_WORDS = 1000  # a new word gets the median weight of so many of the table's last
_GLOSSARY_RANK = 3000  # a typo is as likely to mean a pack's word as one this common. Not tuned
_TIE_BREAK = 1e-6


class Extension(NamedTuple):
    content: TableContent  # with the new headwords at its end
    known: list[str]  # headwords that the table had
    skipped: list[str]  # those whose definitions gave nothing


def extended(lexicon: Lexicon, entries: Iterable[Entry]) -> Extension:
    """The table with the headwords that it lacks."""
    senses = _senses(lexicon, entries, joined=lexicon.has_phrases)
    known = [word for word in senses if lexicon.vocabulary.row(word) is not None]
    for word in known:
        del senses[word]
    words, added = _codes(lexicon, senses)
    content = TableContent.in_rows_of(lexicon)
    last = lexicon.count + np.arange(len(words))
    extra = content.extra
    if extra is not None:  # a new word borrows the extra bits of the word nearest to it
        extra = np.vstack([extra, extra[HammingIndex(content.codes).search(added, 1)[1][:, 0]]])
    # The report still holds for the earlier words, but more pairs can be scored now.
    report = {k: v for k, v in (content.about.get("report") or {}).items() if k != "w11"} or None
    longer = replace(
        content,
        words=[*content.words, *words],
        codes=np.vstack([content.codes, added]),
        weights=np.concatenate([content.weights, _weights(lexicon, len(words))]),
        ranks=None if content.ranks is None else np.concatenate([content.ranks, last]),
        extra=extra,
        about=content.about | {"report": report},
    )
    return Extension(longer, known, _missing(senses, words))


def glossary_pack(lexicon: Lexicon, entries: Iterable[Entry]) -> Extension:
    """All the headwords, and the plurals of those that the table has, which must change too."""
    senses = _senses(lexicon, entries, joined=True)
    words, codes = _codes(lexicon, senses)
    known = [word for word in words if lexicon.vocabulary.row(word) is not None]
    places = {word: place for place, word in enumerate(words)}
    for ending, base in lexicon.guesser.endings[:1]:  # the commonest: English -s
        for word in known:
            if lexicon.vocabulary.row(form := word.removesuffix(base) + ending) is not None:
                places.setdefault(form, places[word])
    content = TableContent(
        list(places),
        codes[list(places.values())],
        _weights(lexicon, len(places)),
        lexicon.tokenizer,
        lexicon.credit,
        has_phrases=any(len(lexicon.tokenizer(word)) > 1 for word in words),
        ranks=np.full(len(places), _GLOSSARY_RANK),
        space=lexicon.space,
    )
    return Extension(content, known, _missing(senses, words))


def _senses(lexicon: Lexicon, entries: Iterable[Entry], *, joined: bool) -> dict[str, list[str]]:
    """The texts that define each headword, under the spelling that the table will have."""
    senses: dict[str, list[str]] = defaultdict(list)
    spelling: dict[str, str] = {}
    # One capital letter would cost a table in lower case a second copy of all its words.
    cased = "keys" in lexicon.layers[0].part
    for entry in entries:
        word = entry.word
        if joined and len(lexicon.tokenizer(word)) > 1:
            word = phrase_key(folded_bytes(word)).decode().strip()
        word = spelling.setdefault(fold(word), word if cased else fold(word))
        senses[word].append(entry.lemma or " ".join([*entry.synonyms, entry.definition]))
    return senses


def _codes(lexicon: Lexicon, senses: Mapping[str, list[str]]) -> tuple[list[str], Codes]:
    """A code is the sign of the definitions' sums, without stop words or the word's old meaning."""
    words, codes = [], []
    for word, definitions in senses.items():
        bags, old = lexicon.read(definitions), lexicon.vocabulary.row(word)
        weights = np.where(bags.known_in(0) & (bags.rows == old), 0, bags.weights)
        tokens = bags.tokens()
        meaningful = np.array([token not in stop_words.ENGLISH for token in tokens], np.bool_)
        meaningful[[first for first, _ in phrases(bags.rows)]] = True
        weights = np.where(meaningful, weights, 0) if meaningful.any() else weights
        meanings = unit(weighted_sum(bags.words._replace(weights=weights)))
        meaning = (1 / np.arange(1, len(definitions) + 1)) @ meanings  # the first senses count most
        if meaning.any():
            words.append(word)
            # The first word breaks ties, which would otherwise all come out as 0.
            codes.append(sign_code(meaning + _TIE_BREAK * signs(bags.codes[weights > 0][0])))
    return words, np.array(codes, np.uint8).reshape(len(words), lexicon.bits // 8)


def _weights(lexicon: Lexicon, count: int) -> Array:
    return np.full(count, np.median(lexicon.weights[lexicon.by_frequency[-_RARE_WORDS:]]), np.uint8)


def _missing(wanted: Iterable[str], found: list[str]) -> list[str]:
    present = set(found)
    return [word for word in wanted if word not in present]
