"""Dictionaries of any known format, as one entry for each sense."""

from collections.abc import Iterator

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted, warn
from bitlex.textfile import Source
from bitlex_train.readers.glossary import glossary_entries
from bitlex_train.readers.records import data_sources, file_name, is_json, is_workbook
from bitlex_train.readers.senses import Entry
from bitlex_train.readers.wiktionary import json_entries
from bitlex_train.readers.wordnet import WordNet

__all__ = ["Entry", "read_dictionary"]

_TABLES = (".csv", ".tsv", ".txt", ".xlsx")


def read_dictionary(path: StrPath) -> Iterator[Entry]:
    """The senses in a file, an archive or a folder. Formats are told apart by content."""
    found = False
    for entry in _entries(path):
        found = True
        yield entry
    if not found:
        raise BitlexError(f"{path}: expected words with definitions, found none")


def _entries(path: StrPath) -> Iterator[Entry]:
    wordnet = WordNet()
    unknown = []
    for source in data_sources(path):
        if wordnet.take(source):
            continue
        if is_json(source):
            yield from json_entries(source)
        elif _is_stray(source):
            unknown.append(source.name)
        elif source.start.startswith(("<?xml", "<!DOCTYPE", "<html", "<mediawiki")):
            raise BitlexError(
                f"{source.name}: expected WordNet, Wiktextract or a glossary, "
                f"found markup: {quoted(source.start)}"
            )
        else:
            yield from glossary_entries(source)
    if unknown and not wordnet:  # a WordNet folder also holds its browser and manuals
        warn(f"left out {len(unknown)} file(s) that are no dictionary, the first {unknown[0]}")
    yield from wordnet.entries()


def _is_stray(source: Source) -> bool:
    """Any text reads as `word token token`, so among other files a glossary needs its suffix."""
    readable = source.kind is None or is_workbook(source)
    return bool(source.relative) and not (readable and file_name(source).endswith(_TABLES))
