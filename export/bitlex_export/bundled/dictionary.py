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
from bitlex.lexicon import Lexicon
from bitlex.table import lexicon_of
from bitlex.words import usage
from bitlex.words.guess import read_endings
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
_EVERYDAY, _PHRASE, _LATE = 3.5, 2, 0.5
_SAID = 0.5  # the share of their words from which two definitions say the same
_WIKTIONARY_SENSES, _WIKTIONARY_LENGTH = 2, 200  # for each part of speech; characters
_OUT_OF_USE = re.compile(
    r"\([^)]*\b(?:obsolete|archaic|dated|outdated|rare|dialect\w*|nonstandard)\b"
)
_DEROGATORY = re.compile(r"\([^)]*\b(?:derogatory|pejorative|disparaging)\b")
_CALLS_NAMES = re.compile(
    r"\b(?:ethnic slur|(?:offensive|disparaging|derogatory|obscene|vulgar|pejorative)\)?"
    r" (?:\w+ ){0,2}(?:slang|terms?|names?|words?|reference)"
    r"|term of (?:disparagement|abuse)|considered offensive)\b"
    r"|^\((?:\w+ )?(?:offensive|derogatory|disparaging)"
)
# In WordNet's definitions these have their harmless sense.
_PLAIN = "ass asses booty chink cock cocks homo nigra prick pricks retard retards shag sod spastic"
_PLACE = re.compile(r"an? (?:\w+ )?(?:country|monarchy|nation|planet|republic|state)\b")
_LATIN = re.compile(r"(?:(?:sub|super)?(?:genus|family|order|class|phylum|division) [A-Z].*)"
    r"|[A-Z][a-z]+(?: [a-z-]+)* [a-z-]+(?:a|ae|us|um|is|i|ens|ans|es|or|ex|os|ale)")  # fmt: skip


def fold_of(word: str, definition: str) -> int:
    return crc32((word + definition).encode()) % FOLDS


def wiktionary_senses(path: Path) -> Iterator[Meaning]:
    """Those that are in use, in Wiktionary's order."""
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
    lexicon = lexicon_of(bitlex.load())
    open_wordnet, wiktionary, princeton = sources.dictionaries
    meanings = [*_general(_synsets(read_dictionary(open_wordnet)), lexicon)]
    defined = {meaning.definition for meaning in meanings}
    old = [m for m in _synsets(read_dictionary(princeton)) if m.definition not in defined]
    meanings += _names(old, _keys(meanings), lexicon)
    meanings += _forms(sources.wordnet, _keys(meanings))
    in_wordnets = len(meanings)
    meanings += [*_further(wiktionary_senses(wiktionary), meanings, lexicon)]
    meanings += [*_glossaries(_keys(meanings))]
    senses = defaultdict(list)
    for number, meaning in enumerate(meanings):
        for word in dict.fromkeys(map(key, meaning.words)):
            senses[word].append(number)
    frequencies = Frequencies(sources.wordnet)
    for word, numbers in senses.items():
        numbers.sort(
            key=lambda number: frequencies.rank(word, meanings[number], number >= in_wordnets)
        )
    about = {"licence": LICENCE, "credit": CREDIT}
    familiarity = _familiarity(senses, len(meanings), lexicon)
    blx.write(path, dictionary.sections(meanings, senses, familiarity, about))


def _familiarity(senses: Mapping[str, list[int]], count: int, lexicon: Lexicon) -> list[int]:
    """That of a meaning's best-known word, less for a late sense of it."""
    found = [0] * count
    for word, numbers in senses.items():
        unknown_phrase = " " in word and lexicon.row(word) is None
        zipf = min(zipf_frequency(word, "en"), _EVERYDAY) - _PHRASE * unknown_phrase
        for place, number in enumerate(numbers):
            found[number] = max(found[number], round(10 * (zipf - _LATE * log1p(place))))
    return found


def _synsets(entries: Iterable[Entry]) -> list[Meaning]:
    """A reader gives each of a synset's words in turn, and the first has the others in order."""
    found: dict[object, Meaning] = {}
    for entry in (entry for entry in entries if entry.definition):
        words = (entry.word, *entry.synonyms)
        offensive = entry.offensive or bool(
            _CALLS_NAMES.search(entry.definition)
            or _swears(entry.definition).difference(_PLAIN.split())
        )
        meaning = Meaning(words, entry.part_of_speech, entry.definition, offensive)
        found.setdefault((frozenset(words), entry.definition), meaning)
    return [*found.values()]


def _general(synsets: Iterable[Meaning], lexicon: Lexicon) -> Iterator[Meaning]:
    """Without Latin names, and without the species that only specialists know."""
    for meaning in synsets:
        known = [lexicon.row(word) is not None for word in meaning.words]
        latin = [bool(_LATIN.fullmatch(word)) for word in meaning.words]
        if any(known) or not any(latin):
            words = (
                w for w, k, name in zip(meaning.words, known, latin, strict=True) if k or not name
            )
            yield meaning._replace(words=tuple(words))


def _names(synsets: Iterable[Meaning], held: set[str], lexicon: Lexicon) -> Iterator[Meaning]:
    for meaning in synsets:
        is_place = _PLACE.match(meaning.definition)  # and so wanted beside a word: Turkey, Chad
        rows = (lexicon.row(word) for word in meaning.words if is_place or key(word) not in held)
        known = any(row is not None and lexicon.ranks[row] < _NAME_RANKS for row in rows)
        if (
            known
            and meaning.words[0][0].isupper()
            and not any(map(_LATIN.fullmatch, meaning.words[1:]))
        ):
            brief = meaning.definition.partition("; ")[0]
            yield meaning._replace(words=meaning.words[:3], definition=brief)


def _forms(wordnet: Path, held: set[str]) -> Iterator[Meaning]:
    """Those that are words of their own too, such as "saw" and "left", which no rule finds."""
    for file, part in PARTS.items():
        for form, lemma, *_ in map(str.split, read_lines(wordnet / f"{file}.exc")):
            if form in held and lemma in held and not form.startswith(lemma):
                yield Meaning((form,), part, f"a form of “{lemma}”")


def _further(senses: Iterable[Meaning], held: list[Meaning], lexicon: Lexicon) -> Iterator[Meaning]:
    """Of the table's words: those with no sense yet, and the first sense of a well-known one.

    That second wording finds a tenth more of everyday descriptions.
    """
    definitions, taken = defaultdict(list), Counter[object]()
    for meaning in held:
        for word in meaning.words:
            definitions[word].append(meaning.definition)
    parts = {(word, meaning.part_of_speech) for meaning in held for word in meaning.words}
    endings = read_endings(lexicon.part)
    for meaning in senses:
        (word,), part, definition = meaning.words, meaning.part_of_speech, meaning.definition
        if (
            (row := lexicon.row(word)) is None
            or fold_of(word, definition) <= 1
            or _swears(definition)
        ):
            continue
        if part not in PARTS.values():  # WordNet has no class for the small words
            room = _WIKTIONARY_SENSES
        elif word in definitions:
            room = lexicon.ranks[row] < _WELL_KNOWN and (word, part) in parts
        else:  # a mere form gets the senses of its word
            lemmas = usage.stems(word, endings).union(usage.english().lemmas(word))
            room = _WIKTIONARY_SENSES * definitions.keys().isdisjoint(lemmas)
        if taken[word, part] < room and len(definition) <= _WIKTIONARY_LENGTH:
            taken[word, part] += 1
            if all(overlap(definition, other) < _SAID for other in definitions.get(word, ())):
                yield meaning._replace(definition=_like_wordnet(definition, definitions))


def _glossaries(held: set[str]) -> Iterator[Meaning]:
    """Our own definitions of today's words, whose wording shows their part of speech."""
    for path in sorted(bitlex_assets.FOLDER.glob("glossary*.tsv")):
        for entry in read_dictionary(path):
            parts = {"to": "verb", "a": "noun", "an": "noun", "the": "noun"}
            if key(entry.word) not in held:
                held.add(key(entry.word))
                part = parts.get(entry.definition.split()[0], "expression")
                yield Meaning((entry.word,), part, entry.definition)


def _like_wordnet(definition: str, lower_case: Container[str]) -> str:
    """With no full stop, and no capital unless it starts with a name."""
    first = definition.partition(" ")[0].strip(",;.")
    plain = first.istitle() and (first.lower() in lower_case or len(first) < 6)
    return (definition[0].lower() + definition[1:] if plain else definition).rstrip(".:;")


def _swears(definition: str) -> set[str]:
    return set(re.findall(r"[a-z]+", definition.lower())) & usage.english().offensive


def _keys(meanings: Iterable[Meaning]) -> set[str]:
    return {key(word) for meaning in meanings for word in meaning.words}


if __name__ == "__main__":
    make(Path(sys.argv[1]), Sources.find(Path(sys.argv[2])))
