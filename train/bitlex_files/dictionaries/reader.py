"""Reads a dictionary of any known format, as one entry for each sense."""

from collections.abc import Iterator
from itertools import chain, islice

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.dictionaries.glossary import glossary_entries
from bitlex_files.dictionaries.glossary_json import json_glossary
from bitlex_files.dictionaries.senses import Entry
from bitlex_files.dictionaries.wiktionary import is_wiktionary, wiktionary_entries
from bitlex_files.dictionaries.wordnet import WordNet
from bitlex_files.opening import Source, data_sources
from bitlex_files.rows.json_values import is_json, json_values

__all__ = ["Entry", "read_dictionary"]

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx")


def read_dictionary(
    path: StrPath, *, encoding: str | None = None, slurs: bool = False
) -> Iterator[Entry]:
    """Yields the senses in a file, an archive or a folder. Formats are detected by content.

    `encoding` takes the place of the guess. With `slurs`, the senses whose definitions were left
    out come too. Raises BitlexError for a file that is damaged or defines no word.
    """
    found = False
    for entry in _entries(path, encoding):
        if slurs or entry.definition or not entry.offensive:
            found = True
            yield entry
    if not found:
        raise BitlexError(f"{path}: expected words with definitions, found none")


def _entries(path: StrPath, encoding: str | None) -> Iterator[Entry]:
    wordnet = WordNet()
    unknown = []
    for source in data_sources(path, encoding):
        if wordnet.take(source):
            continue
        if is_json(source):
            yield from _json_entries(source)
        elif _is_unrelated(source):
            unknown.append(source.name)
        elif source.is_markup:
            raise BitlexError(
                f"{source.name}: expected WordNet, Wiktextract or a glossary, "
                f"found markup: {quoted(source.start)}"
            )
        else:
            yield from glossary_entries(source)
    if unknown and not wordnet:  # a WordNet folder also holds its browser and manuals
        warn(f"left out {len(unknown)} file(s) that are no dictionary, the first {unknown[0]}")
    yield from wordnet.entries()


def _json_entries(source: Source) -> Iterator[Entry]:
    records = (
        (line, record)
        for line, value in json_values(source)
        for record in (value if isinstance(value, list) and not _is_pair(value) else [value])
    )
    first = list(islice(records, 1))
    read = wiktionary_entries if first and is_wiktionary(first[0][1]) else json_glossary
    return read(source.name, chain(first, records))


def _is_pair(items: list[object]) -> bool:
    return len(items) == 2 and isinstance(items[0], str)


def _is_unrelated(source: Source) -> bool:
    """Any text parses as `word token token`, so in a folder a glossary needs a table's suffix."""
    readable = source.kind is None or source.is_workbook
    return bool(source.relative) and not (readable and source.file_name.endswith(_TABLES))
