"""Reads Wiktionary as JSON: Wiktextract's records, or senses nested under etymologies."""

import reprlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from bitlex.errors import BitlexError, printable, quoted, warn
from bitlex_files.dictionaries.senses import Entry, sense
from bitlex_files.rows.json_values import encodable

_SAMPLE = 2000  # records that show the main language
_LEFT_OUT = ("misspelling", "misconstruction", "offensive", "slur")
_SHORTENINGS = ("abbreviation", "acronym", "clipping", "contraction", "ellipsis", "initialism")


def is_wiktionary(record: Any) -> bool:
    if not isinstance(record, dict):
        return False
    parts = record.get("senses") or record.get("etymologies")
    if isinstance(parts, list):
        return "word" in record and isinstance(parts[0], dict) and "definition" not in parts[0]
    is_redirect = _is_redirect(record) and len(record) < 5
    return is_redirect or {"word", "lang_code", "pos"} <= record.keys()


def wiktionary_entries(name: str, records: Iterator[tuple[int, Any]]) -> Iterator[Entry]:
    """Yields the main language's senses, so that German "Gift" does not define "gift".

    `records` come with their line numbers.
    """
    sample = list(islice(records, _SAMPLE))
    counts = Counter(filter(None, (_language(record) for _, record in sample)))
    main, others = max(counts, key=lambda code: (counts[code], code == "en"), default=""), 0
    for line, record in chain(sample, records):
        if main and _language(record) not in ("", main):
            others += 1
            continue
        try:
            yield from filter(None, _entries(record))
        except (AttributeError, LookupError, TypeError) as error:
            raise BitlexError(
                f'{name}, line {line}: expected a "word" with "senses" or "etymologies", '
                f"found {printable(reprlib.repr(record))}"
            ) from error
    if others:
        warn(
            f"{name}: read the words in {quoted(main)}, and left out {others:,} in other languages"
        )


def _language(record: Any) -> str:
    """Returns a record's language code, or "" for the symbols that every language uses."""
    code = record.get("lang_code") if isinstance(record, dict) else None
    return code if isinstance(code, str) and code != "mul" else ""


def _is_redirect(record: Any) -> bool:
    return "redirect" in record and "title" in record


def _entries(record: Any) -> Iterator[Entry | None]:
    if "etymologies" in record:
        for etymology in record["etymologies"] or ():
            for part in etymology.get("partsOfSpeech") or ():
                for found in part.get("senses") or ():
                    yield sense(_text(record["word"]), _text(found["sense"]))
    elif not _is_redirect(record):
        yield from _wiktextract(record)


def _wiktextract(record: Any) -> Iterator[Entry | None]:
    word = _text(record["word"])
    # Synonyms listed for the word as a whole go with its first definition.
    shared = _words(record, "synonyms")
    for found in record.get("senses") or ():
        tags = found.get("tags") or ()
        # A subsense repeats the glosses of the senses above it; its own comes last.
        gloss = _text((found.get("glosses") or [""])[-1])
        lemmas = _words(found, "form_of") or _words(found, "alt_of") or _words(record, "form_of")
        if any(tag in tags for tag in _LEFT_OUT):
            continue
        if word and lemmas and not any(tag in tags for tag in _SHORTENINGS):
            yield Entry(word, "", lemma=lemmas[0]) if lemmas[0] != word else None
            continue
        synonyms = dict.fromkeys(w for w in (*_words(found, "synonyms"), *shared) if w != word)
        entry = sense(word, gloss, tuple(synonyms))
        shared = [] if entry and entry.definition else shared
        yield entry


def _words(record: Any, relation: str) -> list[str]:
    return [_text(link["word"]) for link in record.get(relation) or () if link.get("word")]


def _text(value: Any) -> str:
    return encodable(value.strip())
