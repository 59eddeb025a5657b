"""The recipe of the bundled dictionary: `make model`.

    BITLEX_DATA=FOLDER python -m bitlex_export.bundled.dictionary FILE WORDNET

The Open English Wordnet is its heart. Princeton's WordNet adds well-known names and says which
senses are common. Wiktionary adds the words that both lack and a second wording of well-known
ones, and our glossaries add a few of today's.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from math import log1p
from pathlib import Path
from zlib import crc32

from wordfreq import zipf_frequency

import bitlex
import bitlex_assets
from bitlex import blx
from bitlex.dictionary.meanings import Meaning, key
from bitlex.table import stack_of
from bitlex.text import usage
from bitlex.text.language import Language
from bitlex.text.oov import read_endings
from bitlex_export import dictionary
from bitlex_export.bundled.sense_order import PARTS, Frequencies, overlap
from bitlex_export.bundled.sources import LICENCE, Sources
from bitlex_files.dictionaries.reader import Entry, read_dictionary
from bitlex_files.dictionaries.senses import sense
from bitlex_files.opening import read_lines

CREDIT = (
    "Open English Wordnet 2025 (CC BY 4.0); WordNet 3.0, © 2006 Princeton University (WordNet "
    "licence); Wiktionary contributors (CC BY-SA); wordfreq, by Robyn Speer (CC BY-SA 4.0)"
)
FOLDS = 50  # of Wiktionary's senses. None of the first two is taken: one tests, and one tunes.

_NAME_RANKS, _WELL_KNOWN = 25_000, 45_000  # ranks in the table
# On the Zipf scale: the most that a word gets, and the loss of a new phrase or a late sense.
_MAX_ZIPF, _PHRASE_PENALTY, _LATE_SENSE_PENALTY = 3.5, 2, 0.5
_DUPLICATE_OVERLAP = 0.5  # the Jaccard index from which two definitions say the same
_WIKTIONARY_SENSES, _WIKTIONARY_LENGTH = 2, 200  # for each part of speech; characters
_OUT_OF_USE = re.compile(
    r"\([^)]*\b(?:obsolete|archaic|dated|outdated|rare|dialect\w*|nonstandard)\b"
)
_DEROGATORY = re.compile(r"\([^)]*\b(?:derogatory|pejorative|disparaging)\b")
_SLUR_LABEL = re.compile(
    r"\b(?:ethnic slur|(?:offensive|disparaging|derogatory|obscene|vulgar|pejorative)\)?"
    r" (?:\w+ ){0,2}(?:slang|terms?|names?|words?|reference)"
    r"|term of (?:disparagement|abuse)|considered offensive)\b"
    r"|^\((?:\w+ )?(?:offensive|derogatory|disparaging)"
)
# In WordNet's definitions these have their harmless sense.
_HARMLESS = (
    "ass asses booty chink cock cocks homo nigra prick pricks retard retards shag sod spastic"
)
_PLACE = re.compile(r"an? (?:\w+ )?(?:country|monarchy|nation|planet|republic|state)\b")
_LATIN = re.compile(r"(?:(?:sub|super)?(?:genus|family|order|class|phylum|division) [A-Z].*)"
    r"|[A-Z][a-z]+(?: [a-z-]+)* [a-z-]+(?:a|ae|us|um|is|i|ens|ans|es|or|ex|os|ale)")  # fmt: skip


def fold_of(word: str, definition: str) -> int:
    return crc32((word + definition).encode()) % FOLDS


def wiktionary_senses(path: Path) -> Iterator[Meaning]:
    """Yields the senses that are in use, in Wiktionary's order."""
    for record in map(json.loads, read_lines(path)):
        parts = (part for each in record["etymologies"] for part in each.get("partsOfSpeech") or ())
        for part in parts:
            for wording in (each["sense"] for each in part.get("senses") or ()):
                entry = sense(record["word"], wording)
                if entry and entry.definition and not _OUT_OF_USE.match(wording):
                    offensive = entry.offensive or bool(_DEROGATORY.match(wording))
                    name = part["partOfSpeech"].strip().lower()
                    yield Meaning((entry.word,), name, entry.definition, offensive)


def make(path: Path, sources: Sources) -> None:
    language = stack_of(bitlex.load()).language
    open_wordnet, wiktionary, princeton = sources.dictionaries
    meanings = [*_general(_synsets(read_dictionary(open_wordnet)), language)]
    defined = {meaning.definition for meaning in meanings}
    old = [m for m in _synsets(read_dictionary(princeton)) if m.definition not in defined]
    meanings += _names(old, _keys(meanings), language)
    meanings += _forms(sources.wordnet, _keys(meanings))
    in_wordnets = len(meanings)
    meanings += [*_from_wiktionary(wiktionary_senses(wiktionary), meanings, language)]
    meanings += [*_glossaries(_keys(meanings))]
    senses = defaultdict(list)
    for number, meaning in enumerate(meanings):
        for word in dict.fromkeys(map(key, meaning.words)):
            senses[word].append(number)
    frequencies = Frequencies(sources.wordnet)
    for word, numbers in senses.items():
        numbers.sort(key=lambda n: frequencies.rank(word, meanings[n], n >= in_wordnets))
    about = {"licence": LICENCE, "credit": CREDIT}
    familiarity = _familiarity(senses, len(meanings), language)
    blx.write(path, dictionary.sections(meanings, senses, familiarity, about))


def _familiarity(senses: Mapping[str, list[int]], count: int, language: Language) -> list[int]:
    """A sense is as familiar as its most frequent word, less for a late sense of that word."""
    found = [0] * count
    for word, numbers in senses.items():
        unknown_phrase = " " in word and language.row(word) is None
        zipf = min(zipf_frequency(word, "en"), _MAX_ZIPF) - _PHRASE_PENALTY * unknown_phrase
        for position, number in enumerate(numbers):
            familiarity = round(10 * (zipf - _LATE_SENSE_PENALTY * log1p(position)))
            found[number] = max(found[number], familiarity)
    return found


def _synsets(entries: Iterable[Entry]) -> list[Meaning]:
    """A reader gives each of a synset's words in turn, and the first has the others in order."""
    found: dict[object, Meaning] = {}
    for entry in (entry for entry in entries if entry.definition):
        words = (entry.word, *entry.synonyms)
        offensive = entry.offensive or bool(
            _SLUR_LABEL.search(entry.definition)
            or _profanity(entry.definition).difference(_HARMLESS.split())
        )
        meaning = Meaning(words, entry.part_of_speech, entry.definition, offensive)
        found.setdefault((frozenset(words), entry.definition), meaning)
    return [*found.values()]


def _general(synsets: Iterable[Meaning], language: Language) -> Iterator[Meaning]:
    """Drop Latin names, and the species that only specialists know."""
    for meaning in synsets:
        known = {word for word in meaning.words if language.row(word) is not None}
        words = tuple(word for word in meaning.words if word in known or not _LATIN.fullmatch(word))
        if known or words == meaning.words:
            yield meaning._replace(words=words)


def _names(synsets: Iterable[Meaning], covered: set[str], language: Language) -> Iterator[Meaning]:
    for meaning in synsets:
        is_place = _PLACE.match(meaning.definition)  # and so needed beside a word: Turkey, Chad
        rows = (language.row(x) for x in meaning.words if is_place or key(x) not in covered)
        known = any(row is not None and language.ranks[row] < _NAME_RANKS for row in rows)
        first, *others = meaning.words
        if known and first[0].isupper() and not any(map(_LATIN.fullmatch, others)):
            brief = meaning.definition.partition("; ")[0]
            yield meaning._replace(words=meaning.words[:3], definition=brief)


def _forms(wordnet: Path, covered: set[str]) -> Iterator[Meaning]:
    """Yields the irregular forms that are headwords too, such as "saw" and "left"."""
    for file, part in PARTS.items():
        for form, lemma, *_ in map(str.split, read_lines(wordnet / f"{file}.exc")):
            if form in covered and lemma in covered and not form.startswith(lemma):
                yield Meaning((form,), part, f"a form of “{lemma}”")


def _from_wiktionary(
    senses: Iterable[Meaning], covered: list[Meaning], language: Language
) -> Iterator[Meaning]:
    """Yields senses for the table's words that have none, and a well-known word's first.

    That second wording finds a tenth more of everyday descriptions.
    """
    definitions, taken = defaultdict(list), Counter[object]()
    for meaning in covered:
        for word in meaning.words:
            definitions[word].append(meaning.definition)
    parts = {(word, meaning.part_of_speech) for meaning in covered for word in meaning.words}
    endings = read_endings(language.part)
    for meaning in senses:
        (word,), part, definition = meaning.words, meaning.part_of_speech, meaning.definition
        row = language.row(word)
        if row is None or fold_of(word, definition) <= 1 or _profanity(definition):
            continue
        if part not in PARTS.values():  # WordNet has no class for the function words
            quota = _WIKTIONARY_SENSES
        elif word in definitions:
            quota = language.ranks[row] < _WELL_KNOWN and (word, part) in parts
        else:  # a mere form gets the senses of its word
            lemmas = usage.stems(word, endings).union(usage.lemmas(word))
            quota = _WIKTIONARY_SENSES * definitions.keys().isdisjoint(lemmas)
        if taken[word, part] < quota and len(definition) <= _WIKTIONARY_LENGTH:
            taken[word, part] += 1
            others = definitions.get(word, ())
            if all(overlap(definition, other) < _DUPLICATE_OVERLAP for other in others):
                yield meaning._replace(definition=_like_wordnet(definition, definitions))


def _glossaries(covered: set[str]) -> Iterator[Meaning]:
    """Yields our own definitions of today's words, whose wording shows their part of speech."""
    for path in sorted(bitlex_assets.FOLDER.glob("glossary*.tsv")):
        for entry in read_dictionary(path):
            parts = {"to": "verb", "a": "noun", "an": "noun", "the": "noun"}
            if key(entry.word) not in covered:
                covered.add(key(entry.word))
                part = parts.get(entry.definition.split()[0], "expression")
                yield Meaning((entry.word,), part, entry.definition)


def _like_wordnet(definition: str, lower_case: Container[str]) -> str:
    """Drop the full stop, and the capital unless the definition starts with a name."""
    first = definition.partition(" ")[0].strip(",;.")
    plain = first.istitle() and (first.lower() in lower_case or len(first) < 6)
    return (definition[0].lower() + definition[1:] if plain else definition).rstrip(".:;")


def _profanity(definition: str) -> set[str]:
    return set(re.findall(r"[a-z]+", definition.lower())) & usage.offensive_words()


def _keys(meanings: Iterable[Meaning]) -> set[str]:
    return {key(word) for meaning in meanings for word in meaning.words}


if __name__ == "__main__":
    make(Path(sys.argv[1]), Sources.find(Path(sys.argv[2])))
