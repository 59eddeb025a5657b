"""The Open English Wordnet's senses, with the counts, opposites and names of Princeton's."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bitlex.dictionary.meanings import key
from bitlex.text.language import Language
from bitlex_export.bundled.dictionary.drafts import COUNTED, Draft, parsed, usage_labels
from bitlex_files.dictionaries import wordnet
from bitlex_files.dictionaries.wordnet import PARTS_OF_SPEECH, Pointer, Synset, WordNet
from bitlex_files.opening import data_sources, read_lines

FILES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}  # and their letters in a synset's key

_NAME_RANKS = 25_000  # in the table
# By lexicographer file: animal, artifact, body, object, plant and substance, and then food.
_CONCRETE = dict.fromkeys((5, 6, 8, 17, 20, 27), 1) | {13: 2}
_PLACE = re.compile(
    r"(?:an?|the) (?:[\w-]+ ){0,2}(?:country|monarchy|nation|planet|republic|state|capital)\b"
)
_LATIN = re.compile(r"(?:(?:sub|super)?(?:genus|family|order|class|phylum|division) [A-Z].*)"
    r"|[A-Z][a-z]+(?: [a-z-]+)* [a-z-]+(?:a|ae|us|um|is|i|ens|ans|es|or|ex|os|ale)")  # fmt: skip


def read(path: Path) -> WordNet:
    found = WordNet()
    for source in data_sources(path, None):
        found.take(source)
    return found


class WordNets:
    def __init__(self, newer: WordNet, older: WordNet, folder: Path, language: Language) -> None:
        self._newer, self._older, self._language = newer, older, language
        # The Interlingual Index numbers Princeton's synsets in this order.
        numbered = sorted(older.synsets, key=lambda name: ("arvn".index(name[-1]), name))
        self._by_ili = {f"i{number}": name for number, name in enumerate(numbered, 1)}
        self._frequencies = dict(_frequencies(folder))

    def senses(self) -> Iterator[Draft]:
        """Yields all but Latin names, species that only specialists know, and obscure names."""
        taken, covered = set(), set[str]()
        for name, synset in self._newer.synsets.items():
            taken.add(old := self._by_ili.get(synset.ili, ""))
            known = {word for word in synset.members if self._language.row(word) is not None}
            words = tuple(w for w in synset.members if w in known or not _LATIN.fullmatch(w))
            if known or words == synset.members:
                covered.update(map(key, words))
                yield from self._drafts(synset._replace(members=words), name[-1], old, self._newer)
        for name, synset in self._older.synsets.items():
            if name not in taken and self._is_well_known(name, synset, covered):
                yield from self._drafts(synset, name[-1], name, self._older)

    def _is_well_known(self, name: str, synset: Synset, covered: set[str]) -> bool:
        """A name that is also a word must be a place, as Turkey is, or a usual sense, as God is."""
        first, *others = synset.members
        if first.islower() or any(map(_LATIN.fullmatch, others)):
            return False
        is_place = _PLACE.match(synset.definitions[0])
        if is_place and " " in first:  # the table has no rank for "New Zealand"
            return True
        for word in synset.members:
            place, count = self._frequencies.get((key(word), name), (0, 0))
            row = self._language.row(word)
            common = row is not None and self._language.ranks[row] < _NAME_RANKS
            if common and (key(word) not in covered or (word == first and (is_place or count))):
                return bool(is_place) or place < 3  # of the people who share a surname
        return False

    def _drafts(
        self, synset: Synset, letter: str, old_name: str, source: WordNet
    ) -> Iterator[Draft]:
        labels, definition = parsed("; ".join(synset.definitions).rstrip(":;, "))
        old = self._older.synsets.get(old_name, Synset((), [], []))
        # The newer one calls a burglar, a critic and a teacher disparaging, so that is no label.
        usages = [] if old_name else [*source.linked(synset, wordnet.USAGE)][:1]
        labels += {*usage_labels(" ".join(usages))} - {"derogatory"}
        for word in synset.members:
            number = old.members.index(word) + 1 if word in old.members else None
            own = [pointer for pointer in old.pointers if pointer.source_word in (0, number)]
            draft = Draft(word, PARTS_OF_SPEECH[letter], definition, [*labels], synset.members)
            counted = key(_american(word) if _american(word) in synset.members else word)
            draft.place, draft.count = self._frequencies.get((counted, old_name), (None, 0))
            draft.labels += self._labels(draft, own)
            draft.examples = synset.examples
            draft.concrete = _CONCRETE.get(old.lexicographer_file, 0)
            draft.opposites = self._antonyms(own) or self._antonyms(old.pointers)
            yield draft

    def _labels(self, sense: Draft, pointers: list[Pointer]) -> list[str]:
        """A whole synset's region is only where the thing is, and its usage may be one word's.

        So "parliament" is not British, and "slowly" is not informal because ‘slow’ is.
        """
        is_meant = f"‘{sense.word}’" in sense.definition or "‘" not in sense.definition
        usage = (wordnet.USAGE,) if is_meant and sense.count < COUNTED else ()
        names = (
            self._target(each)
            for each in pointers
            if each.symbol in ((wordnet.USAGE, wordnet.REGION) if each.source_word else usage)
        )
        return usage_labels(" ".join(names))

    def _antonyms(self, pointers: list[Pointer]) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(self._target(p) for p in pointers if p.symbol == wordnet.ANTONYM)
        )

    def _target(self, pointer: Pointer) -> str:
        members = self._older.synsets[pointer.target].members
        return members[min(pointer.target_word or 1, len(members)) - 1]


def _american(word: str) -> str:
    """SemCor is American, and has no count for "colour" or "centre"."""
    for british, american in (
        ("our", "or"),
        ("re$", "er"),
        ("is(?=e$|ation)", "iz"),
        ("ey$", "ay"),
    ):
        word = re.sub(british, american, word)
    return word


def _frequencies(folder: Path) -> Iterator[tuple[tuple[str, str], tuple[int, int]]]:
    """Yields each word's key and synset, with that sense's place and its count in SemCor."""
    counts = defaultdict(list)
    for sense, _, count in map(str.split, read_lines(folder / "cntlist.rev")):
        word, _, kind = sense.partition("%")
        counts[word, "nvara"[int(kind[0]) - 1]].append(int(count))
    for file, letter in FILES.items():
        lines = (line for line in read_lines(folder / f"index.{file}") if line[0] != " ")
        for word, _, senses, *rest in map(str.split, lines):
            tagged, *offsets = rest[-int(senses) - 1 :]
            # The index is in order of count. The list's own numbers are partly an older edition's.
            found = sorted(counts.get((word, letter), ()), reverse=True)[: int(tagged)]
            for place, offset in enumerate(offsets):
                yield (key(word), offset + letter), (place, sum(found[place : place + 1]))
