"""Related words: synonyms, and neighbours in the table that their definitions bear out.

A rare word's code owes much to its spelling, so the search starts from its definition too.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from math import log

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import sign_code, signs, unit
from bitlex.dictionary.meanings import Entry, key
from bitlex.hamming import HammingIndex, distances
from bitlex.neighbours import nearest
from bitlex.stack import Stack

# All were chosen by reading the lists of 300 words, from the commonest to the rarest.
_SENSES, _NEIGHBOURS = 2, 60  # a word's first senses stand for it
_MIN_SYNONYM, _MIN_NEIGHBOUR = 0.6, 0.62  # similarities to the word, where unrelated ones have 0.5
_MIN_AGREEMENT, _MIN_EVIDENCE = 0.3, 1.1  # a cosine of definitions; that plus the similarity
_MAX_RANK, _RARER = 60_000, 2  # a neighbour's rank is within the first, or so many times the word's
_SYNONYM_BONUS, _RARITY = 0.15, 0.02  # in similarity; the second for each unit of log rank
_STEM = 5  # letters. Of the words that start alike, one is enough
_REGISTERS = frozenset(
    ("archaic", "dated", "derogatory", "obsolete", "slang", "trademark", "vulgar")
)


def related(stack: Stack, look_up: Callable[[str], list[Entry]], typed: str) -> Iterator[Entry]:
    """Yields first senses, best first. `look_up` gives a word's entries, or a form's word's."""
    if not (entries := [entry for entry in look_up(typed) if not entry.offensive]):
        return
    word = entries[0].word
    own = [entry for entry in entries if entry.word == word][:_SENSES]
    opposites = (other for entry in entries for other in entry.details.opposites)
    taken, meant = {key(each) for each in (typed, word, *opposites)}, _vectors(stack, own)
    for other, similarity in _candidates(stack, own, meant):
        if taken.isdisjoint({key(other), stem := key(other)[:_STEM] + "*"}):
            theirs = look_up(other)
            if theirs and theirs[0].word == other and _agrees(stack, theirs, meant, similarity):
                taken.add(stem)
                yield theirs[0]


def _agrees(stack: Stack, entries: Sequence[Entry], meant: Floats, similarity: float) -> bool:
    """Tells whether one of a word's first senses fits, and none of its insulting ones."""
    plain = [each for each in entries[:_SENSES] if _REGISTERS.isdisjoint(each.details.labels)]
    if entries[0] not in plain:
        return False
    compared = [*plain, *(each for each in entries if each.offensive)]
    agreements = np.einsum("ab,cb->ac", _vectors(stack, compared), meant).max(axis=1)
    fitting = [*compress(compared, agreements >= max(_MIN_AGREEMENT, _MIN_EVIDENCE - similarity))]
    return bool(fitting) and not any(each.offensive for each in fitting)


def _candidates(stack: Stack, own: Sequence[Entry], meant: Floats) -> list[tuple[str, float]]:
    """Returns words, likeliest first, and their similarities to the word."""
    language, synonyms = stack.language, own[0].meaning.words
    if (row := language.row(own[0].word)) is None:
        return [(word, 1) for word in synonyms]
    code, rarest = language.code(row), max(_MAX_RANK, _RARER * language.ranks.item(row))
    blend = sign_code(unit(signs(code[None])) + meant[:1])[0]
    rows = nearest([*map(HammingIndex, language.code_blocks)], blend, _NEIGHBOURS)[0].tolist()
    words = {language.vocabulary.words[row]: row for row in rows}
    words |= {word: row for word in synonyms if (row := language.row(word)) is not None}
    codes = np.array([*map(language.code, words.values())])
    direct, blended = (1 - distances(codes, each) / stack.bits for each in (code, blend))
    scored = [
        (score + _SYNONYM_BONUS * (word in synonyms) - _RARITY * log(rank + 1000), word, similarity)
        for (word, row), similarity, score in zip(words.items(), direct, blended, strict=True)
        if (rank := language.ranks.item(row)) < rarest
        and similarity >= (_MIN_SYNONYM if word in synonyms else _MIN_NEIGHBOUR)
    ]
    return [(word, similarity) for _, word, similarity in sorted(scored, reverse=True)]


def _vectors(stack: Stack, entries: Sequence[Entry]) -> Floats:
    return unit(np.concatenate([*stack.vectors(entry.meaning.definition for entry in entries)]))
