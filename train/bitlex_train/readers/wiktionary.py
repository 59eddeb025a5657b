"""Dictionaries in JSON: Wiktextract's, nested senses, and plain words with definitions."""

import reprlib
from collections.abc import Iterator
from typing import Any

from bitlex.errors import BitlexError, printable
from bitlex.textfile import Source
from bitlex_train.readers.glossary import DEFINITION_NAMES, WORD_NAMES
from bitlex_train.readers.records import json_values
from bitlex_train.readers.senses import Entry, sense

_LEFT_OUT = ("misspelling", "misconstruction", "offensive", "slur")
_SHORTENINGS = ("abbreviation", "acronym", "clipping", "contraction", "ellipsis", "initialism")


def json_entries(source: Source) -> Iterator[Entry]:
    for line, value in json_values(source):
        for record in value if isinstance(value, list) else [value]:
            try:
                yield from filter(None, _entries(record))
            except (AttributeError, KeyError, TypeError) as error:
                raise BitlexError(
                    f'{source.name}, line {line}: expected a "word" with "senses", "etymologies" '
                    f'or a "definition", found {printable(reprlib.repr(record))}'
                ) from error


def _entries(record: Any) -> Iterator[Entry | None]:
    if "word" in record and "etymologies" in record:
        for etymology in record["etymologies"] or ():
            for part in etymology.get("partsOfSpeech") or ():
                for found in part.get("senses") or ():
                    yield sense(_text(record["word"]), _text(found["sense"]))
    elif "word" in record and ("senses" in record or "lang_code" in record):
        yield from _wiktextract(record)
    elif not ("redirect" in record and "title" in record):  # Wiktextract's redirects
        fields = {key.strip().lower(): value for key, value in record.items()}
        word = next((fields[name] for name in WORD_NAMES if name in fields), None)
        wording = next((name for name in DEFINITION_NAMES if name in fields), None)
        if bool(word) != bool(wording) and len(fields) < 5:
            raise KeyError("definition")
        # Without those names, the object maps each word to its definitions.
        for key, value in [(word, fields[wording])] if word and wording else record.items():
            for definition in value if isinstance(value, list) else [value or ""]:
                yield sense(_text(key), _text(definition))


def _wiktextract(record: Any) -> Iterator[Entry | None]:
    word = _text(record["word"])
    # Synonyms listed for the word as a whole go with its first definition.
    shared = _words(record, "synonyms")
    for found in record.get("senses") or ():
        tags = found.get("tags") or ()
        # A subsense repeats the glosses of the senses above it; its own comes last.
        gloss = _text((found.get("glosses") or [""])[-1])
        lemmas = _words(found, "form_of") or _words(found, "alt_of")
        if any(tag in tags for tag in _LEFT_OUT):
            continue
        if lemmas and not any(tag in tags for tag in _SHORTENINGS):
            yield Entry(word, "", lemma=lemmas[0]) if lemmas[0] != word else None
            continue
        synonyms = dict.fromkeys(w for w in (*_words(found, "synonyms"), *shared) if w != word)
        entry = sense(word, gloss, tuple(synonyms))
        shared = [] if entry and entry.definition else shared
        yield entry


def _words(record: Any, relation: str) -> list[str]:
    return [_text(link["word"]) for link in record.get(relation) or () if link.get("word")]


def _text(value: Any) -> str:
    text: str = value.strip()
    return text if text.isascii() else text.encode(errors="replace").decode()  # lone surrogates
