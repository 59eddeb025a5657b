"""Makes one word's entry from what each source says of it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bitlex import Table
from bitlex_export.bundled.dictionary import offence
from bitlex_export.bundled.dictionary.alignment import Alignment, overlap
from bitlex_export.bundled.dictionary.drafts import COUNTED, Draft
from bitlex_export.bundled.dictionary.order import Order
from bitlex_export.bundled.dictionary.wiktionary import CLOSED_CLASSES, fold_of, is_whole

_REGISTERS = str.split("informal slang formal literary humorous euphemistic dated archaic British")
_WARNINGS = ("derogatory", "vulgar", "offensive")
_COMPUTING = re.compile(r"computing|[Ii]nternet|social media|user interface")
_TECHNICAL = re.compile(r"programming|theory|electronics|database|algorithm|chat|IRC|Unix|memory")
_REGIONAL = re.compile(r"Scot|Ireland|England|Geordie|India|Philip|Sing|Manglish|AAVE|MLE|Africa")
# Ranks in the table. People seldom search for the commonest words, or for those past the last.
_COMMONEST, _EVERYDAY, _SOUGHT = 3_000, 15_000, 70_000
_WORDINGS_PER_PART = 3  # from Wiktionary, for search. Development descriptions gain from each
_PER_PART, _NEW_PER_WORD = 2, 2  # of Wiktionary's senses
# Written senses in these parts of speech stand for all of WordNet's, where "some" is an adjective.
_REPLACED = {"adverb": "adverb", "determiner": "adjective"}
# These were chosen by reading the entries of everyday words.
_SURE = 0.8  # the probability of a match from which a sense takes its label
_RIVAL = 0.4  # the similarity from which a sense without the label casts doubt on it
_NEW = 0.3  # the similarity below which a sense is new
_SAME_WORDS, _SAME = 0.6, 1.3  # a repeat's least overlap, and that plus its similarity
_PLAIN = 0.5  # the similarity from which a sense is the everyday one


class Evidence(NamedTuple):
    """What each source has for one word."""

    wordnet: Sequence[Draft]
    wiktionary: Sequence[Draft]
    glossary: Sequence[Draft]
    written: Sequence[Draft]  # in the order in which they lead
    plain: Sequence[Draft]  # its everyday meaning in plain words, which is never shown


class Entry:
    """Its `senses` are for readers, commonest first. `wordings` say some again, for search."""

    def __init__(
        self, evidence: Evidence, rank: float, is_form: bool, table: Table, order: Order
    ) -> None:
        wordnet, theirs, glossary, written, plain = evidence
        every = [*wordnet, *theirs, *glossary, *written, *plain]
        self._alignment = Alignment(table, every)
        fits = self._alignment.similarities(every, plain, across_parts=True)
        for sense, fit in zip(every, fits.max(axis=1, initial=0), strict=True):
            sense.plainness = fit
        for sense in theirs:
            offence.judge(sense)
        theirs = [s for s in theirs if not (s.offensive and s.key in offence.EVERYDAY)]
        self._borrow(wordnet, theirs)
        whole = [each for each in theirs if is_whole(each.definition)]
        live = [each for each in whole if not each.out_of_use]
        general = [each for each in live if not _REGIONAL.search(" ".join(each.labels))]
        current = [each for each in general if not each.offensive]

        replaced = {_REPLACED.get(each.part) for each in written}
        senses = [*written, *(each for each in wordnet if each.part not in replaced)]
        senses += self._unlike(glossary, senses, across_parts=True)
        if senses:
            senses += self._new(current, senses, rank)
        elif not is_form:  # an old word is left out, but for "whither" and for a slur
            some = general or live or [s for s in whole if s.part in CLOSED_CLASSES or s.offensive]
            senses = _first_of_each_part(order.sorted(some))
        for sense in senses:
            offence.judge(sense)
        others = (each for each in order.sorted(senses) if each not in written)
        self.senses = [*written, *self._distinct([*others])]
        most = 1 if rank < _COMMONEST else _WORDINGS_PER_PART * (bool(plain) or rank < _SOUGHT)
        self.wordings = [*self._wordings(current, most)]
        self.wordings += [(s, self._nearest(s, self.senses)[0]) for s in plain if self.senses]

    def _borrow(self, wordnet: Sequence[Draft], theirs: Sequence[Draft]) -> None:
        """WordNet's senses take support and labels from those of Wiktionary that they match."""
        live = np.array([not each.out_of_use for each in theirs], bool)
        for sense, support in zip(theirs, live / np.maximum(live.cumsum(), 1), strict=True):
            sense.support = support
        supports = [each.support for each in theirs] @ self._alignment.matches(theirs, wordnet)
        matches = self._alignment.matches(wordnet, theirs)
        for sense, match, support in zip(wordnet, matches, supports, strict=True):
            sense.support = support
            if "vulgar" in sense.labels and not offence.is_confirmed(sense, theirs):
                sense.labels = [label for label in sense.labels if label != "vulgar"]
            if sense.word.islower() and match.sum() >= _SURE:
                rivals = self._alignment.similarities([sense], theirs)[0] >= _RIVAL
                # Since SemCor, a sense can have dated only if another has taken its place.
                since = ["dated"] if len(wordnet) > 1 else []
                for label in (*_WARNINGS, *(since if sense.count >= COUNTED else _REGISTERS)):
                    has = np.array([label in each.labels for each in theirs])
                    if match @ has >= _SURE and (label in _WARNINGS or has[rivals].all()):
                        sense.labels.append(label)
                sense.offensive = bool(match @ [each.offensive for each in theirs] >= _SURE)

    def _new(self, theirs: Sequence[Draft], senses: Sequence[Draft], rank: float) -> list[Draft]:
        """Returns the senses that WordNet lacks: the everyday one, and those of computing."""
        lacks_everyday = all(each.plainness < _NEW for each in senses)

        def is_wanted(sense: Draft) -> bool:
            labels = " ".join(sense.labels)
            if rank < _EVERYDAY and _COMPUTING.search(labels):
                return not _TECHNICAL.search(f"{labels} {sense.definition}")
            return lacks_everyday and sense.plainness >= _PLAIN

        some = [each for each in theirs if each.part not in CLOSED_CLASSES and is_wanted(each)]
        some.sort(key=lambda each: -each.centrality - each.plainness)
        return [*self._unlike(some, senses)][:_NEW_PER_WORD]

    def _unlike(
        self, candidates: Sequence[Draft], senses: Sequence[Draft], *, across_parts: bool = False
    ) -> Iterator[Draft]:
        senses = [*senses]
        for each in candidates:
            similarities = self._alignment.similarities([each], senses, across_parts=across_parts)
            if (similarities < _NEW).all():
                senses.append(each)
                yield each

    def _distinct(self, senses: Sequence[Draft]) -> list[Draft]:
        """Of two senses that a reader would take for one, the likelier stays."""
        kept: list[int] = []
        similarities = self._alignment.similarities(senses, senses)
        for at, sense in enumerate(senses):
            same = (senses[n] for n in kept if _is_repeat(sense, senses[n], similarities[at, n]))
            if first := next(same, None):
                first.probability += sense.probability
                first.opposites = first.opposites or sense.opposites
                first.examples = [*first.examples, *sense.examples]
            else:
                kept.append(at)
        return [senses[at] for at in kept]

    def _wordings(self, theirs: Sequence[Draft], most: int) -> Iterator[tuple[Draft, Draft]]:
        """Yields Wiktionary's first senses in each part of speech, each with the one it says again.

        One that is like no sense would show the wrong definition, so only the very first may be.
        """
        taken = Counter[str]()
        for wording in (each for each in theirs if fold_of(each.word, each.definition) > 1):
            senses = [s for s in self.senses if (s.word, s.part) == (wording.word, wording.part)]
            if senses and taken[wording.part] < most:
                original, fit = self._nearest(wording, senses)
                is_new = not any(_is_repeat(wording, each, 1) for each in senses)
                if is_new and (fit >= _NEW or wording.place == 0):
                    taken[wording.part] += 1
                    yield wording, original

    def _nearest(self, wording: Draft, senses: Sequence[Draft]) -> tuple[Draft, float]:
        """Returns the sense that a wording most likely says again, and their similarity."""
        fits = self._alignment.similarities([wording], senses, across_parts=True)[0]
        at = (fits + [each.probability * _NEW for each in senses]).argmax()
        return senses[at], fits[at]


def _first_of_each_part(senses: Iterable[Draft]) -> list[Draft]:
    found, taken = [], Counter[str]()
    for sense in senses:
        taken[sense.part] += 1
        if taken[sense.part] <= _PER_PART:
            found.append(sense)
    return found


def _is_repeat(a: Draft, b: Draft, similarity: float) -> bool:
    """The more words two senses share, the less their vectors need agree."""
    shared = overlap(a.definition, b.definition)
    return a.part == b.part and shared >= _SAME_WORDS and shared + similarity >= _SAME
