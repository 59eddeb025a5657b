"""The recipe of the bundled dictionary, and of offensive.txt beside it: `make model`.

    BITLEX_DATA=FOLDER python -m bitlex_export.bundled.dictionary FILE WORDNET

The Open English Wordnet is its heart. Princeton's WordNet adds well-known names, opposites and
counts. Wiktionary adds labels, forms and the senses that both lack, and our glossaries a few of
today's words. `editorial` has the last word on the commonest ones.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import inf, log1p
from pathlib import Path

from wordfreq import zipf_frequency

import bitlex
import bitlex_assets
from bitlex import blx
from bitlex.dictionary.meanings import Details, Lemma, Meaning, key
from bitlex.table import stack_of
from bitlex_export import dictionary
from bitlex_export.bundled.dictionary import editorial, examples, offence, wiktionary, wordnets
from bitlex_export.bundled.dictionary.drafts import Draft, Senses
from bitlex_export.bundled.dictionary.entries import Entry, Evidence
from bitlex_export.bundled.dictionary.forms import Forms
from bitlex_export.bundled.dictionary.order import Order
from bitlex_export.bundled.sources import LICENCE, Sources, text_file
from bitlex_files.dictionaries.reader import read_dictionary
from bitlex_files.opening import read_lines

CREDIT = (
    "Open English Wordnet 2025 (CC BY 4.0); WordNet 3.0, © 2006 Princeton University (WordNet "
    "licence); Wiktionary contributors (CC BY-SA); wordfreq, by Robyn Speer (CC BY-SA 4.0); "
    "Tatoeba contributors (CC BY 2.0)"
)

# On the Zipf scale: the most that a word gets, and what a new phrase, a late sense or one that is
# out of use loses.
_MAX_ZIPF, _PHRASE_PENALTY, _LATE_SENSE_PENALTY, _OUT_OF_USE_PENALTY = 3.5, 2, 0.5, 1
# In tenths: the least that a plain wording gets, since its word was chosen as one that people
# search for, and what Wiktionary's loses. Both were chosen on development descriptions.
_PLAIN_FAMILIARITY, _SECOND_PENALTY = 28, 6

Ranks = Mapping[str, int]  # in the table, by key
Wordings = Sequence[tuple[Draft, Draft]]  # each with the sense that it says again


def make(path: Path, sources: Sources) -> None:
    table = bitlex.load()
    language = stack_of(table).language
    ranked = zip(language.ranks.tolist(), language.vocabulary.words, strict=True)
    ranks = {key(word): rank for rank, word in sorted(ranked, reverse=True)}
    newer, wiktionary_path, older = sources.dictionaries
    nets = wordnets.WordNets(wordnets.read(newer), wordnets.read(older), older, language)
    theirs = [*wiktionary.read(wiktionary_path)]
    forms = Forms(theirs, older)
    order = Order(read_lines(sources.data / "sentences" / "en" / "tatoeba.txt.xz"))
    evidence = _evidence(nets.senses(), (s for s in theirs if isinstance(s, Draft)), ranks)
    senses, wordings = _entries(evidence, ranks, forms, table, order)
    editorial.put_first(senses, editorial.leads())
    readings = forms.readings(ranks, senses, editorial.lemmas())
    offensive = offence.offensive_words(senses, ranks, readings)
    _edit(senses, wordings, ranks, forms, offensive)
    text_file(path.with_name(bitlex_assets.OFFENSIVE.name), sorted(offensive))
    blx.write(path, _sections(senses, wordings, ranks, readings))


def _evidence(
    wordnet: Iterable[Draft], theirs: Iterable[Draft], ranks: Ranks
) -> dict[str, Evidence]:
    """Wiktionary alone defines only the words of the table and of the plain glossary."""
    plain = (Draft(word, "", text) for word, text in editorial.rows("wordings.tsv"))
    sources = [*map(_by_key, (wordnet, theirs, _glossaries(), editorial.senses(), plain))]
    known = (word for word in sources[1] if word in ranks or word in sources[4])
    words = chain(sources[0], sources[2], sources[3], known)
    return {word: Evidence(*(source.get(word, ()) for source in sources)) for word in words}


def _entries(
    evidence: Mapping[str, Evidence], ranks: Ranks, forms: Forms, table: bitlex.Table, order: Order
) -> tuple[dict[str, list[Draft]], Wordings]:
    senses, wordings = {}, []
    in_wordnet = {word for word, each in evidence.items() if each.wordnet}
    for word, each in evidence.items():
        is_form = any(lemma.word in in_wordnet for lemma in forms.inflections.get(word, ()))
        entry = Entry(each, ranks.get(word, inf), is_form and not each.plain, table, order)
        if entry.senses:
            senses[word] = entry.senses
            wordings += entry.wordings
    return senses, wordings


def _edit(
    senses: Senses, wordings: Wordings, ranks: Ranks, forms: Forms, offensive: set[str]
) -> None:
    """Gives each sense its last wording, example and opposites, now that all words are known."""
    every = [*chain(*senses.values()), *(wording for wording, _ in wordings)]
    lower_case = {some[0].word for some in senses.values()}.union(forms.inflections)
    everyday = {word for word in senses if word in ranks or " " in word} - offensive
    for sense in every:
        sense.definition = offence.modernised(wiktionary.like_wordnet(sense, lower_case))
        sense.offensive |= sense.key in offensive or offence.is_obscene(sense.definition)
        polite = (text for text in sense.examples if not offence.insults(text, offensive))
        sense.example = None if sense.offensive else examples.best(sense, polite, forms.inflections)
        opposites = (each for each in sense.opposites if key(each) != sense.key)
        sense.opposites = tuple(each for each in opposites if key(each) in everyday)


def _sections(
    senses: Senses, wordings: Wordings, ranks: Ranks, readings: Mapping[str, Sequence[Lemma]]
) -> blx.Sections:
    meanings, numbers = _meanings(chain(*senses.values()))
    order = {word: [*dict.fromkeys(numbers[s] for s in some)] for word, some in senses.items()}
    familiarity = [0] * len(meanings)
    for place, sense in chain(*map(enumerate, senses.values())):
        number = numbers[sense]
        familiarity[number] = max(familiarity[number], _familiarity(sense, place, ranks))
    originals = []
    for wording, original in wordings:
        if not (wording.offensive or original.offensive):
            meanings.append(Meaning((original.word,), original.part, wording.definition))
            is_plain, usual = not wording.part, _familiarity(wording, 0, ranks)
            familiarity.append(
                max(usual, _PLAIN_FAMILIARITY) if is_plain else max(usual - _SECOND_PENALTY, 0)
            )
            originals.append(numbers[original])
    about = {"licence": LICENCE, "credit": CREDIT}
    return dictionary.sections(meanings, order, familiarity, about, originals, readings)


def _meanings(senses: Iterable[Draft]) -> tuple[list[Meaning], dict[Draft, int]]:
    """Gathers synonyms again, but those that give offence apart from those that do not."""
    synsets = defaultdict(list)
    for sense in senses:
        synsets[*sense.synset, sense.offensive].append(sense)
    meanings: list[Meaning] = []
    numbers: dict[Draft, int] = {}
    for (synonyms, part, definition, offensive), some in synsets.items():
        some.sort(key=lambda sense: synonyms.index(sense.word))
        numbers |= dict.fromkeys(some, len(meanings))
        details = tuple(Details(each.example, tuple(each.labels), each.opposites) for each in some)
        details = details if any(map(any, details)) else ()
        meanings.append(Meaning(tuple(s.word for s in some), part, definition, offensive, details))
    return meanings, numbers


def _familiarity(sense: Draft, place: int, ranks: Ranks) -> int:
    zipf = min(zipf_frequency(sense.key, "en"), _MAX_ZIPF)
    zipf -= _PHRASE_PENALTY * (" " in sense.key and sense.key not in ranks)
    zipf -= _LATE_SENSE_PENALTY * log1p(place) + _OUT_OF_USE_PENALTY * sense.out_of_use
    return max(round(10 * zipf), 0)


def _glossaries() -> Iterator[Draft]:
    """Yields our own definitions of today's words, whose wording shows their part of speech."""
    parts = {"to": "verb", "a": "noun", "an": "noun", "the": "noun"}
    for path in sorted(bitlex_assets.FOLDER.glob("glossary*.tsv")):
        for entry in read_dictionary(path):
            part = parts.get(entry.definition.split()[0], "expression")
            yield Draft(entry.word, part, entry.definition, place=0, support=1)


def _by_key(senses: Iterable[Draft]) -> Senses:
    found = defaultdict(list)
    for sense in senses:
        found[sense.key].append(sense)
    return found


if __name__ == "__main__":
    make(Path(sys.argv[1]), Sources.find(Path(sys.argv[2])))
