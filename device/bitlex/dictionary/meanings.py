"""The `dictionary` part of a `.blx` file, read in place. docs/format.md lists its sections."""

from bisect import bisect_left
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from bitlex import blx
from bitlex.arrays import Array, Ints
from bitlex.sharing import lazy
from bitlex.strings import Strings
from bitlex.text import usage
from bitlex.text.normalise import fold, unaccented

NUMBER_BITS = 18  # of an index entry hold a meaning's number, and those above it a word's hash
OFFENSIVE = 0x80  # in a kind, above the number of the part of speech
BETWEEN_WORDS, BETWEEN_FIELDS, BETWEEN_ITEMS = "|", "\t", ";"  # in the stored texts

_ARRAYS = (
    *("pieces", "pieces.offsets", "tokens", "lengths"),  # the texts
    *("kinds", "familiarity", "index", "checks"),
    *("details", "details.lengths", "originals", "forms", "forms.offsets"),  # optional
)
_NUMBER = (1 << NUMBER_BITS) - 1


class Details(NamedTuple):
    """These belong to one word in one meaning, and not to its synonyms."""

    example: str | None = None
    labels: tuple[str, ...] = ()
    opposites: tuple[str, ...] = ()


class Meaning(NamedTuple):
    """A synset: some synonyms, and what they mean."""

    words: tuple[str, ...]
    part_of_speech: str
    definition: str
    offensive: bool = False
    details: tuple[Details, ...] = ()  # for each word, or for none


class Entry(NamedTuple):
    word: str  # one of the meaning's, as the dictionary spells it
    meaning: Meaning

    @property
    def details(self) -> Details:
        by_word = dict(zip(self.meaning.words, self.meaning.details, strict=False))
        return by_word.get(self.word, Details())

    @property
    def offensive(self) -> bool:
        """Whether the sense, or the word in any sense, is a slur or an obscenity."""
        return self.meaning.offensive or usage.is_offensive(key(self.word))


class Lemma(NamedTuple):
    """One reading of a form: "saw" is the verb "see", or "saw" itself."""

    word: str
    part_of_speech: str = ""  # empty for any


class MeaningStore:
    """It keeps each meaning as a run of ids of subword pieces: mostly a space and a word."""

    def __init__(self, file: blx.File) -> None:
        self.part = part = file.part("dictionary", _ARRAYS)
        self.count = part.field("meanings", int)
        self._parts_of_speech = [*map(str, part.field("parts_of_speech", list))]

    def __getitem__(self, number: int) -> Meaning:
        text = self._text(self.piece_ids, self.bounds, number)
        words, _, definition = text.partition(BETWEEN_FIELDS)
        kind = self.kinds.item(number)
        details = self._text(*self._details, number) if "details" in self.part else ""
        return Meaning(
            _split(words, BETWEEN_WORDS),
            self._parts_of_speech[kind & ~OFFENSIVE],
            definition.strip(),
            bool(kind & OFFENSIVE),
            tuple(map(_parsed_details, details.split(BETWEEN_WORDS))) if details else (),
        )

    def words(self, number: int) -> tuple[str, ...]:
        """Returns a meaning's words, without reading its details."""
        text = self._text(self.piece_ids, self.bounds, number)
        return _split(text.partition(BETWEEN_FIELDS)[0], BETWEEN_WORDS)

    @property
    def shown_count(self) -> int:
        """Counts the meanings, without the wordings that follow them."""
        return self.count - len(self.originals)

    def have_part(self, numbers: Ints, part_of_speech: str) -> Array:
        """Returns bool: which of some meanings have this part of speech."""
        is_it = np.array([each == part_of_speech for each in self._parts_of_speech])
        return is_it[self.kinds[numbers] % OFFENSIVE]

    def shown(self, numbers: Ints) -> Ints:
        """Returns the meanings to show for these, which may be wordings for search alone."""
        shown, first = numbers.copy(), self.shown_count
        shown[numbers >= first] = self.originals[numbers[numbers >= first] - first]
        return shown

    def lemmas(self, form: str) -> list[Lemma]:
        """Returns a key's readings, commonest first, if the regular endings do not give them."""
        if "forms" not in self.part:  # release 1.1.0 wrote none
            return [Lemma(word) for lemma in usage.lemmas(form) for word in (form, lemma)]
        at = bisect_left(self._forms, start := form + BETWEEN_FIELDS)
        line = next((line for line in self._forms[at : at + 1] if line.startswith(start)), "")
        readings = line.split(BETWEEN_FIELDS)[1:]
        return [Lemma(*reading.split(BETWEEN_WORDS)[:2]) for reading in readings]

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
        return self._piece_ids("tokens", self.bounds)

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
        return _bounds(self.lengths)

    def _text(self, piece_ids: Array, bounds: Ints, number: int) -> str:
        start, end = bounds[number : number + 2].tolist()
        text = b"".join(map(self.pieces.raw, piece_ids[start:end].tolist()))
        return text.decode(errors="replace")

    def _piece_ids(self, name: str, bounds: Ints) -> Array:
        piece_ids = self.part.array(name, np.uint16, bounds.item(-1))
        if piece_ids.max(initial=0) >= len(self.pieces):
            raise self.part.file.damaged("a definition names a piece that it lacks")
        self.part.file.release(f"dictionary.{name}")  # the checks read it all, a look-up little
        return piece_ids

    @lazy
    def _details(self) -> tuple[Array, Ints]:
        bounds = _bounds(self.part.array("details.lengths", np.uint8, self.count))
        return self._piece_ids("details", bounds), bounds

    @lazy
    def originals(self) -> Array:
        """uint32: the meaning that each of the last ones says again."""
        if "originals" not in self.part:
            return np.zeros(0, np.uint32)
        originals = self.part.array("originals", np.uint32, None)
        if int(originals.max(initial=0)) >= self.count - len(originals):
            raise self.part.file.damaged("a second wording has no original")
        return originals

    @lazy
    def _forms(self) -> Strings:
        return Strings.read(self.part, "forms", self.part.field("forms", int))

    @lazy
    def kinds(self) -> Array:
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


def _bounds(lengths: Array) -> Ints:
    return np.append(np.int32(0), lengths.cumsum(dtype=np.int32))


def _split(text: str, between: str) -> tuple[str, ...]:
    return tuple(map(str.strip, text.split(between))) if text else ()


def _parsed_details(text: str) -> Details:
    example, labels, opposites, *_ = *text.split(BETWEEN_FIELDS), "", ""
    lists = (_split(items, BETWEEN_ITEMS) for items in (labels, opposites))
    return Details(example.strip() or None, *lists)


def key(word: str) -> str:
    """Returns one spelling for "Ice-cream" and "ice cream", and for "café" and "cafe"."""
    return " ".join(unaccented(fold(word)).replace("-", " ").replace("_", " ").split())


def hashed(key: str) -> tuple[int, int]:
    """Returns the high bits of a key's index entries, and a check that spares reading others'."""
    crc = crc32(key.encode(errors="replace"))
    return crc & ~_NUMBER, crc & 0xFF


def describe(file: blx.File) -> dict[str, Any]:
    """Returns what `bitlex info` prints for a dictionary."""
    part = (store := MeaningStore(file)).part
    return {
        "words": part.field("words", int),
        "meanings": store.shown_count,
        **{name: part.field("about", dict).get(name) for name in ("licence", "credit")},
    }
