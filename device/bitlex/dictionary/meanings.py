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
    "pieces",
    "pieces.offsets",
    "tokens",
    "lengths",
    "kinds",
    "familiarity",
    "index",
    "checks",
)
_NUMBER = (1 << NUMBER_BITS) - 1


class Meaning(NamedTuple):
    """What some synonyms mean."""

    words: tuple[str, ...]
    part_of_speech: str
    definition: str
    offensive: bool = False


class Meanings:
    """Each is a run of tokens, and a token numbers a piece of text: mostly a space and a word."""

    def __init__(self, file: blx.File) -> None:
        self.part = part = file.part("dictionary", _ARRAYS)
        self.count = part.field("meanings", int)
        self._parts_of_speech = [*map(str, part.field("parts_of_speech", list))]

    def __getitem__(self, number: int) -> Meaning:
        start, end = self.bounds[number : number + 2].tolist()
        text = b"".join(map(self.pieces.raw, self.tokens[start:end].tolist()))
        words, _, definition = text.decode(errors="replace").partition(BETWEEN_FIELDS)
        kind = self._kinds.item(number)
        return Meaning(
            tuple(map(str.strip, words.split(BETWEEN_WORDS))),
            self._parts_of_speech[kind & ~OFFENSIVE],
            definition.strip(),
            bool(kind & OFFENSIVE),
        )

    def of(self, word: str) -> list[tuple[str, Meaning]]:
        """A word's meanings, commonest first, each with the word as it spells it."""
        wanted = key(word)
        bucket, check = hashed(wanted)
        first = np.uint32(bucket)
        start = self._index.searchsorted(first)  # the hashes are in order, which is all it needs
        end = self._index.searchsorted(first | np.uint32(_NUMBER), "right")
        entries = self._index[start:end][self._checks[start:end] == check]
        found = (self[entry & _NUMBER] for entry in dict.fromkeys(entries.tolist()))
        spelt = (([own for own in each.words if key(own) == wanted], each) for each in found)
        return [(word if word in own else own[0], each) for own, each in spelt if own]

    @lazy
    def pieces(self) -> Strings:
        return Strings.read(self.part, "pieces", self.part.field("pieces", int))

    @lazy
    def tokens(self) -> Array:
        tokens = self.part.array("tokens", np.uint16, self.bounds.item(-1))
        if tokens.max(initial=0) >= len(self.pieces):
            raise self.part.file.damaged("a definition names a piece that it lacks")
        return tokens

    @lazy
    def lengths(self) -> Array:
        """uint8[count], in tokens. The kernel trusts what is checked here and in `tokens`."""
        lengths = self.part.array("lengths", np.uint8, self.count)
        if not (0 < self.count <= 1 << NUMBER_BITS and lengths.all()):
            raise self.part.file.damaged("it has no definition, too many, or an empty one")
        return lengths

    @lazy
    def familiarity(self) -> Array:
        """uint8[count]: how likely each is to be wanted, in tenths of a power of ten."""
        return self.part.array("familiarity", np.uint8, self.count)

    @lazy
    def bounds(self) -> Ints:
        """int32[count + 1], in `tokens`."""
        bounds = np.zeros(len(self.lengths) + 1, np.int32)
        self.lengths.cumsum(out=bounds[1:], dtype=np.int32)
        return bounds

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
    """One for "Ice-cream" and "ice cream", and for "café" and "cafe"."""
    return " ".join(unaccented(fold(word)).replace("-", " ").replace("_", " ").split())


def hashed(key: str) -> tuple[int, int]:
    """The high bits of its index entries, and their check, which spares reading other words'."""
    crc = crc32(key.encode(errors="replace"))
    return crc & ~_NUMBER, crc & 0xFF


def describe(file: blx.File) -> dict[str, Any]:
    """What `bitlex info` prints for a dictionary."""
    part = Meanings(file).part
    return {
        **{name: part.field(name, int) for name in ("words", "meanings")},
        **{name: part.field("about", dict).get(name) for name in ("licence", "credit")},
    }
