"""The `dictionary` part of a `.blx` file, read in place. docs/format.md lists its sections."""

from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from bitlex import blx
from bitlex.arrays import Array, Ints
from bitlex.sharing import lazy
from bitlex.strings import Strings
from bitlex.text.normalise import fold, unaccented

NUMBER_BITS = 18  # of an index entry hold a meaning's number, and those above it a word's hash
OFFENSIVE = 0x80  # in a kind, above the number of the part of speech
BETWEEN_WORDS, BETWEEN_FIELDS = "|", "\t"  # in a meaning's text

_ARRAYS = (
    *("pieces", "pieces.offsets", "tokens", "lengths"),  # the texts
    *("kinds", "familiarity", "index", "checks"),
)
_NUMBER = (1 << NUMBER_BITS) - 1


class Meaning(NamedTuple):
    """A synset: some synonyms, and what they mean."""

    words: tuple[str, ...]
    part_of_speech: str
    definition: str
    offensive: bool = False


class Entry(NamedTuple):
    word: str  # one of the meaning's, as the dictionary spells it
    meaning: Meaning


class MeaningStore:
    """It keeps each meaning as a run of ids of subword pieces: mostly a space and a word."""

    def __init__(self, file: blx.File) -> None:
        self.part = part = file.part("dictionary", _ARRAYS)
        self.count = part.field("meanings", int)
        self._parts_of_speech = [*map(str, part.field("parts_of_speech", list))]

    def __getitem__(self, number: int) -> Meaning:
        start, end = self.bounds[number : number + 2].tolist()
        text = b"".join(map(self.pieces.raw, self.piece_ids[start:end].tolist()))
        words, _, definition = text.decode(errors="replace").partition(BETWEEN_FIELDS)
        kind = self._kinds.item(number)
        return Meaning(
            tuple(map(str.strip, words.split(BETWEEN_WORDS))),
            self._parts_of_speech[kind & ~OFFENSIVE],
            definition.strip(),
            bool(kind & OFFENSIVE),
        )

    def of(self, word: str) -> list[Entry]:
        """Returns a word's entries, commonest first."""
        folded = key(word)
        bucket, check = hashed(folded)
        first = np.uint32(bucket)
        start = self._index.searchsorted(first)  # the hashes are in order, which is all it needs
        end = self._index.searchsorted(first | np.uint32(_NUMBER), "right")
        entries = self._index[start:end][self._checks[start:end] == check]
        found = (self[entry & _NUMBER] for entry in dict.fromkeys(entries.tolist()))
        spellings = (([own for own in each.words if key(own) == folded], each) for each in found)
        return [Entry(word if word in own else own[0], each) for own, each in spellings if own]

    @lazy
    def pieces(self) -> Strings:
        return Strings.read(self.part, "pieces", self.part.field("pieces", int))

    @lazy
    def piece_ids(self) -> Array:
        piece_ids = self.part.array("tokens", np.uint16, self.bounds.item(-1))
        if piece_ids.max(initial=0) >= len(self.pieces):
            raise self.part.file.damaged("a definition names a piece that it lacks")
        return piece_ids

    @lazy
    def lengths(self) -> Array:
        """uint8[count], in pieces. The kernel trusts what is checked here and in `piece_ids`."""
        lengths = self.part.array("lengths", np.uint8, self.count)
        if not (0 < self.count <= 1 << NUMBER_BITS and lengths.all()):
            raise self.part.file.damaged("it has no definition, too many, or an empty one")
        return lengths

    @lazy
    def familiarity(self) -> Array:
        """uint8[count]: how likely each is to be searched for, in tenths of a power of ten."""
        return self.part.array("familiarity", np.uint8, self.count)

    @lazy
    def bounds(self) -> Ints:
        """int32[count + 1], in `piece_ids`."""
        return np.append(np.int32(0), self.lengths.cumsum(dtype=np.int32))

    @lazy
    def _kinds(self) -> Array:
        kinds = self.part.array("kinds", np.uint8, self.count)
        if (kinds % OFFENSIVE).max(initial=0) >= len(self._parts_of_speech):
            raise self.part.file.damaged("a definition has a part of speech that it lacks")
        return kinds

    @lazy
    def _index(self) -> Array:
        index = self.part.array("index", np.uint32, None)
        if (index & _NUMBER).max(initial=0) >= self.count:
            raise self.part.file.damaged("a word has a meaning that it lacks")
        return index

    @lazy
    def _checks(self) -> Array:
        return self.part.array("checks", np.uint8, len(self._index))


def key(word: str) -> str:
    """Returns one spelling for "Ice-cream" and "ice cream", and for "café" and "cafe"."""
    return " ".join(unaccented(fold(word)).replace("-", " ").replace("_", " ").split())


def hashed(key: str) -> tuple[int, int]:
    """Returns the high bits of a key's index entries, and a check that spares reading others'."""
    crc = crc32(key.encode(errors="replace"))
    return crc & ~_NUMBER, crc & 0xFF


def describe(file: blx.File) -> dict[str, Any]:
    """Returns what `bitlex info` prints for a dictionary."""
    part = MeaningStore(file).part
    return {
        **{name: part.field(name, int) for name in ("words", "meanings")},
        **{name: part.field("about", dict).get(name) for name in ("licence", "credit")},
    }
