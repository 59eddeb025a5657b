"""Reranks a word's neighbours in another language, so that its usual translation comes first.

The nearest code is often a rare word's, or an inflected form's. A linear model adds a frequency
prior, prefers a headword of the source word's part of speech, and takes in the word alignments of
parallel text where a language has them.
"""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

import bitlex_assets
from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.hamming import distances
from bitlex.locate import ENGLISH
from bitlex.text import usage
from bitlex.text.grammar import NEVER, grammar_of, undone
from bitlex.text.language import Language

# All were chosen on tests/benchmarks/translations-development.tsv and CLDR's names of emoji.
CANDIDATES = 24
_RANK_OFFSET = 100  # the first words are about equally likely
_FORM_SIMILARITY = 0.8  # of an inflected source to its own headword
_MAY_BE, _LIKELY = 0.1, 0.5  # a verb or an adjective
_GAP, _ADJECTIVE_GAP = 0.14, 0.2  # by which a headword may be less similar than its form
_PARADIGM = 3  # forms of an adjective, whose headword may then be coded for another sense
_RARER, _COMMONER = 2.0, 1.0  # in log rank: a headword than its form, a translation than its source
# These weights are a softmax regression's, in units of similarity.
_INHERITED = 0.9  # of the gap to a headword's nearest form
_RARITY, _ENGLISH_RARITY = 0.08, 0.03  # English ranks are Wikipedia's, and say less of daily use
_TOO_COMMON = 0.85  # of the prior is taken back, past _COMMONER
_FORM, _KEPT_FORM, _MARKED, _ONE_CHARACTER = 0.07, 0.02, 0.07, 0.05
_INFINITIVE, _ADJECTIVE = 0.145, 0.11
_LINKED = 0.6  # the least similarity of a linked word. It rises to 1 with the root of its share
_ALIGNED, _ALIGNED_INFINITIVE = 0.115, 0.095  # for a share of the links, and for its square root


class Word(NamedTuple):
    language: Language
    row: int

    @property
    def code(self) -> Codes:
        return self.language.code(self.row)


class _Candidates(NamedTuple):
    words: list[str]
    similarity: Floats
    rarity: Floats  # log rank
    aligned: Floats  # its share of the source's links in parallel text
    lemmas: list[list[int]]  # for each, the places of those it may be a form of

    def matching(self, pattern: str) -> Array:
        return np.fromiter(map(re.compile(pattern).search, self.words), np.bool_)


def reranked(source: Word, target: Language, nearest: Ints) -> tuple[Ints, Floats]:
    """Returns the `nearest` rows and further ones, likeliest first, with their similarities."""
    grammar, words = grammar_of(target.name), target.vocabulary.words
    verb, adjective = _part_of_speech(source)
    rules = f"{grammar.number} {grammar.case} {grammar.agreement * (adjective > _MAY_BE)} "
    rules += grammar.conjugation * (verb > _MAY_BE)
    aligned = _aligned(source, target)
    lemmas = {row: _lemmas(target, words[row], rules) for row in (*nearest.tolist(), *aligned)}
    further = {row for some in lemmas.values() for row in some}.difference(lemmas)
    lemmas |= {row: _lemmas(target, words[row], rules) for row in sorted(further)}
    rows, places = np.array([*lemmas]), {row: place for place, row in enumerate(lemmas)}
    shares = np.array([aligned.get(row, 0.0) for row in lemmas])
    similarity = _similarities(source, target, [*lemmas])
    candidates = _Candidates(
        [words[row] for row in lemmas],
        np.maximum(similarity, _LINKED + (1 - _LINKED) * np.sqrt(shares)),
        _rarity(target, rows),
        shares,
        [[places[row] for row in some if row in places] for some in lemmas.values()],
    )
    order = np.argsort(-_scores(source, verb, adjective, target, candidates), kind="stable")
    return rows[order], similarity[order]


def _scores(
    source: Word, verb: float, adjective: float, target: Language, candidates: _Candidates
) -> Floats:
    grammar, (words, similarity, rarity, aligned, _) = grammar_of(target.name), candidates
    infinitives = candidates.matching(grammar.infinitive)
    forms, headwords = _headwords(candidates, adjective, infinitives & (verb > _LIKELY))
    scores = similarity - _ONE_CHARACTER * np.array([len(word) == 1 for word in words])
    if _is_inflected(source):
        scores[forms] += _KEPT_FORM
    else:  # a headword takes its forms' best similarity and frequency, and all their links
        nearest, rarity = similarity.copy(), rarity.copy()
        np.maximum.at(nearest, headwords, similarity[forms])
        np.minimum.at(rarity, headwords, rarity[forms])
        scores += _ALIGNED_INFINITIVE * infinitives * np.sqrt(aligned)
        aligned = aligned + np.bincount(headwords, aligned[forms], len(words))
        aligned[forms] = 0
        adjectives = adjective * candidates.matching(grammar.adjective)
        scores += _INHERITED * (nearest - similarity) + _ADJECTIVE * adjectives
        scores += _INFINITIVE * verb * (1 - adjective) * infinitives
        scores -= _MARKED * (1 - adjectives) * (candidates.matching(grammar.marked) & ~infinitives)
        scores[forms] -= _FORM
    weight = _ENGLISH_RARITY if target.name == ENGLISH else _RARITY
    too_common = np.maximum(_rarity(*source) - _COMMONER - rarity, 0)
    return scores + _ALIGNED * aligned - weight * (rarity + _TOO_COMMON * too_common)


def _headwords(candidates: _Candidates, adjective: float, exempt: Array) -> tuple[Ints, Ints]:
    """Returns the places of the forms, and of each one's headword.

    Rules may lead both ways, as between Russian's река and рек. The word to which more of the
    candidates lead is then the headword.
    """
    similarity, rarity = candidates.similarity.tolist(), candidates.rarity.tolist()
    gap = _GAP + adjective * (_ADJECTIVE_GAP - _GAP)
    votes, found = Counter(place for some in candidates.lemmas for place in some), {}
    for form, lemmas in enumerate(candidates.lemmas):
        paradigm = max(_PARADIGM, votes[form] + 1) if adjective > _MAY_BE else np.inf
        fitting = [
            (votes[lemma], -rarity[lemma], lemma)
            for lemma in lemmas
            if votes[lemma] >= votes[form]
            and (similarity[lemma] > similarity[form] - gap or votes[lemma] >= paradigm)
            and rarity[lemma] < rarity[form] + _RARER
        ]
        if fitting and not exempt[form]:
            found[form] = max(fitting)[-1]
    return np.array([*found], np.intp), np.array([*found.values()], np.intp)


def _aligned(source: Word, target: Language) -> dict[int, float]:
    """Returns the rows that an English word is linked to, each with its share of the links."""
    lines = _alignments(target.name) if source.language.name == ENGLISH else b""
    if (start := lines.find(f"\n{source.language.vocabulary.words[source.row]}\t".encode())) < 0:
        return {}
    _, *cells = lines[start : lines.index(b"\n", start + 1)].decode().split("\t")
    links = (cell.rsplit(maxsplit=1) for cell in cells)
    return {row: int(percent) / 100 for word, percent in links for row in _rows(target, [word])}


@cache
def _alignments(code: str) -> bytes:
    """Returns the file beside a bundled pack, which serves any pack of that language."""
    path = bitlex_assets.FOLDER / f"{bitlex_assets.LANGUAGES.get(code)}.tsv"
    return b"\n" + path.read_bytes() if path.exists() else b""


def _is_inflected(word: Word) -> bool:
    language, row = word
    grammar = grammar_of(language.name)
    rules = f"{grammar.number} {grammar.conjugation}"
    return any(
        _similarities(word, language, [lemma]).item() > _FORM_SIMILARITY
        and _rarity(language, lemma) < _rarity(*word) + _COMMONER
        for lemma in _lemmas(language, language.vocabulary.words[row], rules)
    )


def _part_of_speech(word: Word) -> tuple[float, float]:
    """Returns how surely a word is a verb, and an adjective. English shows it by derived words."""
    language, text = word.language, word.language.vocabulary.words[word.row]
    if language.name != ENGLISH:
        infinitive = grammar_of(language.name).infinitive
        return _LIKELY if infinitive == NEVER else bool(re.search(infinitive, text)), 0
    stems = {text, text.removesuffix("e"), text + text[-1:], re.sub("y$", "i", text)}

    def frequency(suffix: str) -> float:
        """It is by Zipf's law, where the word's own is 1."""
        rows = _rows(language, [stem + suffix for stem in stems])
        return float(np.exp(_rarity(*word) - _rarity(language, rows).min())) if rows else 0

    # The weights were chosen, not fitted. WordNet's counts in their place gained half a point.
    verb = (frequency("ing") + frequency("ed") / 2) / (frequency("s") + 0.1)
    adjective = 10 * (frequency("est") + frequency("ness")) + 3 * frequency("ly")
    return min(verb, 1), min(adjective, 1)


def _lemmas(language: Language, word: str, rules: str) -> list[int]:
    """Returns the rows of the words that this one may be a form of."""
    if (bare := word.removeprefix(grammar_of(language.name).article)) != word:
        return _rows(language, [bare])
    irregular = usage.lemmas(word) if language.name == ENGLISH else []
    return _rows(language, [*dict.fromkeys(undone(word, rules) + irregular)])


def _rows(language: Language, words: list[str]) -> list[int]:
    return [row for word in words if (row := language.vocabulary.keys.row(word.encode())) >= 0]


def _similarities(source: Word, target: Language, rows: list[int]) -> Floats:
    codes = np.array([*map(target.code, rows)])
    return 1 - distances(codes, source.code) / (8 * codes.shape[1])


def _rarity(language: Language, rows: "int | list[int] | Ints") -> Floats:
    return np.log(language.ranks[rows] + _RANK_OFFSET)
