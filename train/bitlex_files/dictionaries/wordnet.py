"""Reads WordNet's database files, and the YAML sources of the Open English Wordnet."""

import re
from collections.abc import Iterator, Sequence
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
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
ANTONYM, USAGE, REGION = "!", ";u", ";r"  # symbols of pointers
_RELATED = ("@", "@i", "&")  # hypernym, instance hypernym, similar to
_YAML_POINTERS = {"hypernym": "@", "instance_hypernym": "@i", "similar": "&", "exemplifies": USAGE}
_EXAMPLES = re.compile(r'(?:^|[;:,.)]|\be\.g\.,?)\s*"')
_POSITION = re.compile(r"\((?:a|p|ip)\)$")  # where an adjective may stand
# A synset names the labels of its usage as other synsets. These words are in the offensive ones.
_OFFENCES = {"ethnic slur", "obscenity"}
_CALLED_OFFENSIVE = re.compile(r"\b(?:offensive|obscene|vulgar) (?:slang|terms?|names?) for\b")


class Pointer(NamedTuple):
    symbol: str
    target: str  # a synset's key
    source_word: int = 0  # the number of a member, from 1, or 0 for the whole synset
    target_word: int = 0


class Synset(NamedTuple):
    members: tuple[str, ...]
    definitions: list[str]
    pointers: list[Pointer]
    examples: Sequence[str] = ()  # only from YAML, as is the next
    ili: str = ""  # its id in the Interlingual Index
    lexicographer_file: int = 0  # only from the database: its broad kind, as `lexnames` lists them


class WordNet:
    """Gathers synsets from any number of files, since links lead from one file to another."""

    def __init__(self) -> None:
        self.synsets: dict[str, Synset] = {}
        self._forms: list[Entry] = []

    def __bool__(self) -> bool:
        return bool(self.synsets)

    def take(self, source: Source) -> bool:
        """Reads the source if it is one of WordNet's files, and tells whether it was."""
        if source.kind:
            return False
        if _DATA_LINE.search(source.start, 0, 8192):
            self.synsets.update(_database(source))
        elif _YAML_KEY.search(source.start, 0, 8192):
            self.synsets.update(_yaml(source))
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

    def linked(self, synset: Synset, *symbols: str) -> Iterator[str]:
        """Yields the words of the synsets that it points to in these ways."""
        for pointer in synset.pointers:
            if pointer.symbol in symbols and pointer.target in self.synsets:
                yield from self.synsets[pointer.target].members

    def entries(self) -> Iterator[Entry]:
        for key, synset in self.synsets.items():
            members, definition = synset.members, "; ".join(map(clean, synset.definitions))
            related = dict.fromkeys(w for w in self.linked(synset, *_RELATED) if w not in members)
            labelled = not _OFFENCES.isdisjoint(self.linked(synset, USAGE))
            offensive = labelled or bool(_CALLED_OFFENSIVE.search(definition))
            for word in members:
                synonyms = tuple(other for other in members if other != word)
                part = PARTS_OF_SPEECH.get(key[-1:], "")
                yield Entry(word, definition, synonyms, tuple(related), None, offensive, part)
        yield from self._forms


def _database(source: Source) -> Iterator[tuple[str, Synset]]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip() or re.match(r" +\d+( |$)", line):  # the licence
            continue
        try:
            yield _synset(line)
        except (ValueError, IndexError) as error:
            raise BitlexError(
                f"{source.name}, line {number}: expected a WordNet synset, found {quoted(line)}"
            ) from error


def _synset(line: str) -> tuple[str, Synset]:
    """Parses: offset file type n (word id)*n m (symbol offset type words)*m ... | gloss"""
    record, gloss = line.split("|", 1)
    fields = record.split()
    end = 4 + 2 * int(fields[3], 16)
    members = (_POSITION.sub("", word).replace("_", " ") for word in fields[4:end:2])
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    pointers = [
        Pointer(symbol, _key(offset, kind), *divmod(int(words, 16), 256))
        for symbol, offset, kind, words in (fields[at : at + 4] for at in starts)
    ]
    if examples := _EXAMPLES.search(gloss):
        gloss = gloss[: examples.start() + examples[0].startswith(")")]
    synset = Synset(tuple(dict.fromkeys(members)), [gloss.strip(" ;:,")], pointers)
    return _key(fields[0], fields[2]), synset._replace(lexicographer_file=int(fields[1]))


def _key(offset: str, kind: str) -> str:
    return offset + ("a" if kind == "s" else kind)  # pointers call a satellite an adjective


def _exceptions(source: Source) -> Iterator[Entry]:
    for line in source.lines():
        words = [word.replace("_", " ") for word in line.split()]
        yield from (Entry(words[0], "", lemma=lemma) for lemma in words[1:] if lemma != words[0])


def _yaml(source: Source) -> Iterator[tuple[str, Synset]]:
    with yaml_errors(source.name):
        for line, key, fields in _records(source.name, yaml_loader()(source.text())):
            if not all(fields.get("members") or [""]):
                raise BitlexError(
                    f"{source.name}, line {line}: expected members in the synset {quoted(key)}, "
                    "found none"
                )
            pointers = [
                Pointer(symbol, target)
                for name, symbol in _YAML_POINTERS.items()
                for target in fields.get(name, ())
            ]
            definitions, examples = fields.get("definition", []), fields.get("example", ())
            ili = "".join(fields.get("ili", ()))
            yield key, Synset(tuple(fields["members"]), definitions, pointers, examples, ili)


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
