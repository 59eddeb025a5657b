"""The readings of each form that the regular endings would miss, get wrong or put out of order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from wordfreq import word_frequency

from bitlex.dictionary.forms import regular_lemmas
from bitlex.dictionary.meanings import Lemma, key
from bitlex.errors import BitlexError, quoted
from bitlex_export.bundled.dictionary.drafts import OUT_OF_USE, Draft, Senses
from bitlex_export.bundled.dictionary.wiktionary import Form
from bitlex_export.bundled.dictionary.wordnets import FILES
from bitlex_files.dictionaries.wordnet import PARTS_OF_SPEECH
from bitlex_files.opening import read_lines

_INFLECTION = re.compile(r"plural|singular|participle|gerund|past|compar|superl|inflection|present")
# The rough share of a lemma's uses that one form has. A verb's -s form is rarer than its others.
_SHARES = {"noun": 0.35, "verb": 0.15, "verb -s": 0.06, "other": 0.05}
# A reader who types a headword wants it so many times more often than its count says.
_OWN, _OWN_PARTICIPLE = 4, 1.5
_MAX_COUNT = 1000  # since SemCor counts every name as a use of "person"
_UNCOUNTED, _PER_FREQUENCY = 0.5, 100_000  # what is added to each count: this, and this × frequency


class Forms:
    def __init__(self, wiktionary: Iterable[Form | Draft], wordnet: Path) -> None:
        self.inflections: dict[str, list[Lemma]] = defaultdict(list)
        self._spellings: dict[str, list[Lemma]] = defaultdict(list)
        self._listed, self._irregular = set[str](), set[str]()
        for form in wiktionary:
            self._listed.add(word := key(form.word))
            if isinstance(form, Form) and OUT_OF_USE.isdisjoint(form.labels):
                found = self.inflections if _INFLECTION.search(form.gloss) else self._spellings
                found[word].append(Lemma(key(form.lemma), form.part))
        in_wiktionary = set(self.inflections)
        for file, letter in FILES.items():
            for word, *lemmas in (map(key, x.split()) for x in read_lines(wordnet / f"{file}.exc")):
                self._irregular.add(word)
                if word not in in_wiktionary:
                    self.inflections[word] += [Lemma(x, PARTS_OF_SPEECH[letter]) for x in lemmas]

    def readings(
        self, words: Iterable[str], senses: Senses, first: Mapping[str, Sequence[Lemma]]
    ) -> dict[str, list[Lemma]]:
        """Returns them, commonest first, for these words, the headwords and WordNet's forms.

        `first` has the readings that lead, whatever the counts say.
        """
        for word, part in chain(*first.values()):
            if not _senses(Lemma(word, part), senses):
                raise BitlexError(f"lemmas.tsv: found no {part or 'entry'} {quoted(word)}")
        found = {}
        for word in {*words, *senses, *self._irregular, *first}:
            own = [Lemma(word)] * (word in senses)
            regular = _defined(word, regular_lemmas(word), senses)
            known = self.inflections.get(word) or ([] if own else self._spellings.get(word, []))
            known = _defined(word, known, senses)
            # Wiktionary would say so if "news" or "seed" were a form.
            lemmas = own + (known if known or (own and word in self._listed) else regular)
            lemmas.sort(key=lambda lemma: -_uses(word, lemma, senses))
            lemmas = [*dict.fromkeys([*first.get(word, ()), *lemmas])]
            if lemmas != own + regular:
                found[word] = lemmas
        return found


def _defined(word: str, lemmas: Iterable[Lemma], senses: Senses) -> list[Lemma]:
    return [each for each in dict.fromkeys(lemmas) if each.word != word and _senses(each, senses)]


def _senses(lemma: Lemma, senses: Senses) -> list[Draft]:
    return [each for each in senses.get(lemma.word, ()) if lemma.part_of_speech in ("", each.part)]


def _uses(word: str, lemma: Lemma, senses: Senses) -> float:
    """Estimates how often the word is meant as this lemma, in SemCor's counts."""
    own, part = _senses(lemma, senses), lemma.part_of_speech
    count = sum(min(each.count, _MAX_COUNT) for each in own) + _UNCOUNTED
    if not part:
        return count * (_OWN_PARTICIPLE if word.endswith(("ed", "ing")) else _OWN)
    count += _PER_FREQUENCY * word_frequency(lemma.word, "en") * sum(s.probability for s in own)
    kind = "verb -s" if part == "verb" and word.endswith("s") else part
    return count * _SHARES.get(kind, _SHARES["other"])
