"""Reads glossaries in JSON: records, pairs, or an object from each word to its definitions."""

import reprlib
from collections.abc import Iterable, Iterator
from typing import Any

from bitlex.errors import BitlexError, printable
from bitlex_files.dictionaries.glossary import DEFINITION_NAMES, WORD_NAMES, named_column, senses_of
from bitlex_files.dictionaries.senses import Entry
from bitlex_files.rows.delimited import Row
from bitlex_files.rows.json_values import encodable

# An object with more keys is a whole dictionary, which may well define "word" and "meaning".
_RECORD_KEYS = 30


def json_glossary(name: str, records: Iterable[tuple[int, Any]]) -> Iterator[Entry]:
    """Yields the entries of JSON records, which come with their line numbers."""
    return senses_of(name, _rows(name, records))


def _rows(name: str, records: Iterable[tuple[int, Any]]) -> Iterator[Row]:
    words: list[str] = []  # of the last object that mapped words to definitions
    for line, record in records:
        try:
            if pair := _pair(record):
                pairs = [pair]
            elif wrapped := _wrapped(record):
                pairs = wrapped
            elif len(record) > 1 and words == list(record):  # they are fields, not words
                raise TypeError
            else:
                words, pairs = list(record), record.items()
            for word, value in pairs:
                for definition in list(_definitions(value)) or [""]:
                    yield Row(line, [encodable(word or ""), encodable(definition)])
        except (AttributeError, TypeError, RecursionError) as error:
            raise BitlexError(
                f'{name}, line {line}: expected a "word" and its "definition", '
                f"found {printable(reprlib.repr(record))}"
            ) from error


def _pair(record: Any) -> tuple[Any, Any] | None:
    """Returns a record's word and definition. A record with only a word has no definition."""
    if isinstance(record, list) and len(record) == 2:
        return record[0], record[1]
    if not isinstance(record, dict) or len(record) > _RECORD_KEYS:
        return None
    values = list(record.values())
    word, gloss = (named_column(list(record), names) for names in (WORD_NAMES, DEFINITION_NAMES))
    if word is not None and gloss is not None and isinstance(values[word], str | None):
        return values[word], values[gloss]
    if len(record) == 1 and "word" in map(str.lower, record):
        return values[0], None
    return None


def _wrapped(record: dict[str, Any]) -> list[Any]:
    """Returns the pairs of an object such as {"version": 1, "terms": [records]}."""
    lists = [value for value in record.values() if isinstance(value, list) and value]
    if len(lists) == 1 and isinstance(lists[0][0], dict) and _pair(lists[0][0]):
        return [_pair(item) or (None, None) for item in lists[0]]
    return []


def _definitions(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _definitions(item)
    elif value is not None:
        at = named_column(list(value), DEFINITION_NAMES)
        if at is None:
            raise TypeError
        yield from _definitions(list(value.values())[at])
