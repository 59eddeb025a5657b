"""Reads WordNet's database files, and the YAML sources of the Open English Wordnet."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from bitlex.errors import BitlexError, quoted
from bitlex_files.dictionaries.senses import Entry, clean
from bitlex_files.opening import Source
from bitlex_files.rows.json_values import check_depth
from bitlex_files.rows.yaml_nodes import yaml_errors, yaml_loader

_DATA_LINE = re.compile(r"^\d{8} \d\d [nvasr] [0-9a-f]{2} ", re.M)
_YAML_KEY = re.compile(r"""^["']?\w*-?\d{8}-[nvasr]["']?:""", re.M)
_AUXILIARY = re.compile(
    r"(index\.(noun|verb|adj|adv|sense)|cntlist(\.rev)?|lexnames|\w+\.vrb|verb\.framestext|log\.grind.*"
    r"|entries-\w+\.yaml|frames\.yaml)"
)
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_POINTERS = {"@", "@i", "&"}  # hypernym, instance hypernym, similar to
_YAML_RELATIONS = ("hypernym", "instance_hypernym", "similar")
_EXAMPLES = re.compile(r'(?:^|[;:,.)]|\be\.g\.,?)\s*"')
_POSITION = re.compile(r"\((?:a|p|ip)\)$")  # where an adjective may stand
# A synset names the labels of its usage as other synsets. These words are in the offensive ones.
_USAGE, _YAML_USAGE, _OFFENCES = ";u", "exemplifies", {"ethnic slur", "obscenity"}
_CALLED_OFFENSIVE = re.compile(r"\b(?:offensive|obscene|vulgar) (?:slang|terms?|names?) for\b")


class _Synset(NamedTuple):
    members: tuple[str, ...]
    definitions: list[str]
    links: list[str]
    usages: list[str]


class WordNet:
    """Gathers synsets from any number of files, since links lead from one file to another."""

    def __init__(self) -> None:
        self._synsets: dict[str, _Synset] = {}
        self._forms: list[Entry] = []

    def __bool__(self) -> bool:
        return bool(self._synsets)

    def take(self, source: Source) -> bool:
        """Reads the source if it is one of WordNet's files, and tells whether it was."""
        if source.kind:
            return False
        if _DATA_LINE.search(source.start, 0, 8192):
            self._synsets.update(_database(source))
        elif _YAML_KEY.search(source.start, 0, 8192):
            self._synsets.update(_yaml(source))
        elif source.file_name.endswith(".exc"):
            self._forms += _exceptions(source)
        elif not _AUXILIARY.fullmatch(source.file_name):
            return False
        elif not source.relative:
            raise BitlexError(
                f"{source.name}: expected WordNet's synsets, found a file that only comes with "
                "them; name the folder"
            )
        return True

    def entries(self) -> Iterator[Entry]:
        for key, (members, definitions, links, usages) in self._synsets.items():
            linked = [self._synsets[link].members for link in links if link in self._synsets]
            related = dict.fromkeys(w for words in linked for w in words if w not in members)
            definition = "; ".join(map(clean, definitions))
            labels = (self._synsets[usage].members for usage in usages if usage in self._synsets)
            labelled = not _OFFENCES.isdisjoint(chain(*labels))
            offensive = labelled or bool(_CALLED_OFFENSIVE.search(definition))
            for word in members:
                synonyms = tuple(other for other in members if other != word)
                part = _PARTS_OF_SPEECH.get(key[-1:], "")
                yield Entry(word, definition, synonyms, tuple(related), None, offensive, part)
        yield from self._forms


def _database(source: Source) -> Iterator[tuple[str, _Synset]]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip() or re.match(r" +\d+( |$)", line):  # the licence
            continue
        try:
            yield _synset(line)
        except (ValueError, IndexError) as error:
            raise BitlexError(
                f"{source.name}, line {number}: expected a WordNet synset, found {quoted(line)}"
            ) from error


def _synset(line: str) -> tuple[str, _Synset]:
    """Parses: offset file type n (word id)*n m (symbol offset type words)*m ... | gloss"""
    record, gloss = line.split("|", 1)
    fields = record.split()
    end = 4 + 2 * int(fields[3], 16)
    members = (_POSITION.sub("", word).replace("_", " ") for word in fields[4:end:2])
    pointers = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    links = [_key(fields[at + 1], fields[at + 2]) for at in pointers if fields[at] in _POINTERS]
    usages = [_key(fields[at + 1], fields[at + 2]) for at in pointers if fields[at] == _USAGE]
    if examples := _EXAMPLES.search(gloss):
        gloss = gloss[: examples.start() + examples[0].startswith(")")]
    synset = _Synset(tuple(dict.fromkeys(members)), [gloss.strip(" ;:,")], links, usages)
    return _key(fields[0], fields[2]), synset


def _key(offset: str, kind: str) -> str:
    return offset + ("a" if kind == "s" else kind)  # pointers call a satellite an adjective


def _exceptions(source: Source) -> Iterator[Entry]:
    for line in source.lines():
        words = [word.replace("_", " ") for word in line.split()]
        yield from (Entry(words[0], "", lemma=lemma) for lemma in words[1:] if lemma != words[0])


def _yaml(source: Source) -> Iterator[tuple[str, _Synset]]:
    with yaml_errors(source.name):
        for line, key, fields in _records(source.name, yaml_loader()(source.text())):
            if not all(fields.get("members") or [""]):
                raise BitlexError(
                    f"{source.name}, line {line}: expected members in the synset {quoted(key)}, "
                    "found none"
                )
            links = [link for kind in _YAML_RELATIONS for link in fields.get(kind, ())]
            definitions, usages = fields.get("definition", []), fields.get(_YAML_USAGE, [])
            yield key, _Synset(tuple(fields["members"]), definitions, links, usages)


def _records(name: str, parser: Any) -> Iterator[tuple[int, str, dict[str, list[str]]]]:
    """Yields the line, key and fields of each synset, from the parser's events.

    Building YAML's node tree would take several times as long. Every value stays a string,
    so the words "no" and "null" are not read as constants.
    """
    import yaml

    depth = line = 0
    key, field = "", None
    fields: dict[str, list[str]] = {}
    for event in iter(parser.get_event, None):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            if depth == 1:
                line, key, fields = event.start_mark.line + 1, event.value, {}
            elif depth == 2 and field is None:
                field = fields[event.value] = []
            elif depth <= 3 and field is not None:
                field.append(event.value)
                field = None if depth == 2 else field
        elif kind is yaml.SequenceStartEvent or kind is yaml.MappingStartEvent:
            depth += 1
            check_depth(f"{name}, line {line}", depth)
        elif kind is yaml.SequenceEndEvent or kind is yaml.MappingEndEvent:
            depth -= 1
            field = None if depth <= 2 else field
            if depth == 1:
                yield line, key, fields
