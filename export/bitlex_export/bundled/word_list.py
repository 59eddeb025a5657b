"""Chooses what english-2 adds to english-1: today's words, common phrases and emoji."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import wordfreq

from bitlex import blx
from bitlex.arrays import Ints
from bitlex.stack import Stack
from bitlex.text.normalise import fold
from bitlex.text.phrases import phrase_key
from bitlex.text.usage import stems
from bitlex_export.tables.content import TableContent
from bitlex_files.dictionaries.reader import Entry
from bitlex_train.corpus import stop_words

# Chosen for the file's size, and by reading what they let in.
_EVERY_WORD, _LISTED_WORDS = 50_000, 100_000  # of wordfreq's: all, and those in a dictionary
_MIN_PHRASE_COUNT = 8
_MAX_PHRASE_TOKENS = 4
_EXAMPLES = 12  # sentences that are kept for a word
_SYMBOL_RANK, _GLOSSARY_RANK = 100_000, 30_000
_PARTICLES = frozenset(["up", "down", "out", "off", "away", "back"])
_NUMBERS = frozenset(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"])
_WORD = re.compile(r"[a-z]+(?:'s)?")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")


@dataclass
class Candidate:
    """A word, phrase or symbol that the base lacks, and all that is known of it."""

    word: str
    rank: int  # the row of the base that is about as frequent
    senses: list[Entry] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)  # a symbol's
    examples: list[str] = field(default_factory=list)
    in_glossary: bool = False

    @property
    def lemma(self) -> str | None:
        """What its first sense calls it a form of."""
        return self.senses[0].lemma if self.senses else None


def candidates(
    base: Stack,
    dictionaries: Iterable[Entry],
    glossary: Sequence[Entry],
    symbols: Mapping[str, list[str]],
    sentences: Iterable[tuple[str, int]],
) -> list[Candidate]:
    """List them, most frequent first. A glossary's entry takes the place of a dictionary's.

    Each sentence comes with the number of times that it counts.
    """
    senses, chosen = _by_key(dictionaries), _by_key(glossary)
    senses |= chosen
    ranks = {word: rank for rank, word in enumerate(wordfreq.top_n_list("en", _LISTED_WORDS))}
    words = [word for word in ranks if ranks[word] < _EVERY_WORD or word in senses]
    words = [word for word in words if base.tokenizer(word) == [word] and not _is_number(word)]
    phrases = [x for x in senses if _may_be_phrase(x.split()) or (x in chosen and " " in x)]
    for form, phrase in _inflected(base, phrases, senses).items():
        senses.setdefault(form, [Entry(form, "", lemma=phrase)])
        phrases.append(form)
    found = {
        word: Candidate(word, ranks.get(word, _GLOSSARY_RANK), senses.get(word, []))
        for word in (*words, *phrases, *chosen)
        if base.language.vocabulary.row(word) is None
    }
    counts, rank_of = _count(base, list(found.values()), sentences)
    for word in dict.fromkeys(phrases):
        lemma = found[word].lemma or word
        if counts[lemma] < _MIN_PHRASE_COUNT and lemma not in chosen:
            del found[word]
        elif counts[word] or word in chosen:
            found[word].rank = int(rank_of.searchsorted(-counts[word]).clip(max=_SYMBOL_RANK))
        elif lemma not in chosen:
            del found[word]
    for word in chosen.keys() & found.keys():
        found[word].in_glossary = True
    for symbol, keywords in symbols.items():
        if _FLAG.fullmatch(symbol):  # other sequences are read well enough a symbol at a time
            keywords = [keywords[0].removeprefix("flag: ")]
        elif base.tokenizer(symbol) != [symbol] or symbol.isalnum():
            continue
        if base.language.vocabulary.row(symbol) is None:
            found[symbol] = Candidate(symbol, ranks.get(symbol, _SYMBOL_RANK), keywords=keywords)
    return sorted(found.values(), key=lambda candidate: candidate.rank)


def _by_key(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    senses = defaultdict(list)
    for entry in entries:
        senses[phrase_key(fold(entry.word).encode()).decode()].append(entry)
    return dict(senses)


def _is_number(word: str) -> bool:
    """wordfreq writes the digits of a longer number as zeros."""
    return "00" in word or word.isdecimal()


def _may_be_phrase(tokens: list[str]) -> bool:
    """Phrases such as "take in", "a lot" and "two years" would match where they are not meant."""
    if not 2 <= len(tokens) <= _MAX_PHRASE_TOKENS or not all(map(_WORD.fullmatch, tokens)):
        return False
    function_words = {tokens[0], tokens[-1]} & (stop_words.ENGLISH | _NUMBERS)
    return function_words <= {tokens[-1]} & _PARTICLES and not tokens[-1].endswith("'s")


def _inflected(
    base: Stack, phrases: list[str], senses: Mapping[str, list[Entry]]
) -> dict[str, str]:
    """Map forms such as "gave up" and "hot dogs" to their phrases."""
    forms = defaultdict(set)
    for word in base.language.vocabulary.words:
        lemmas = {entry.lemma for entry in senses.get(word, ()) if entry.lemma}
        for lemma in lemmas or stems(word, base.language.guesser.endings) - {word}:
            forms[lemma].add(word)
    found: dict[str, str] = {}
    for phrase in phrases:
        first, *_, last = tokens = phrase.split()
        if last in _PARTICLES or last == "in":
            found |= {" ".join([form, *tokens[1:]]): phrase for form in sorted(forms[first])}
        else:
            plurals = sorted(form for form in forms[last] if form.endswith("s"))
            found |= {" ".join([*tokens[:-1], form]): phrase for form in plurals}
    return {form: phrase for form, phrase in found.items() if form not in senses}


def _count(
    base: Stack, found: list[Candidate], sentences: Iterable[tuple[str, int]]
) -> tuple[Counter[str], Ints]:
    """Collect the candidates' examples. Return their counts, and the base's, negated and sorted."""
    blank = np.zeros((len(found), base.bits // 8), np.uint8)
    words, weights = [candidate.word for candidate in found], np.ones(len(found), np.uint8)
    pack = TableContent(words, blank, weights, base.tokenizer, has_phrases=True, space=base.space)
    stack = Stack(base.part.file, [blx.File.of(pack.sections_as_pack())])
    counts, first = np.zeros(stack.language.count, np.int64), base.language.count
    for sentence, weight in sentences:
        rows = stack.reader.read(sentence, guess=False).rows
        np.add.at(counts, rows[rows >= 0], weight)
        for row in rows[rows >= first].tolist():
            if len(examples := found[row - first].examples) < _EXAMPLES:
                examples.append(sentence)
    return Counter(dict(zip(words, counts[first:].tolist(), strict=True))), np.sort(-counts[:first])
