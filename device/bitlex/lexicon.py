"""What a table and its packs hold, and how they turn text into bags of codes.

`Table`, `Classifier` and `TextIndex` all stand on this.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

import bitlex_assets
from bitlex import blx, codec
from bitlex.arrays import Array, Codes, Ints
from bitlex.encoder import Encoder, WeightedSum, context
from bitlex.errors import BitlexError, quoted
from bitlex.kernel import text as kernel
from bitlex.locate import bundled_table, find_file
from bitlex.sharing import lazy
from bitlex.words import cues, guess, layers
from bitlex.words.bags import Bags, phrases
from bitlex.words.layers import Layer
from bitlex.words.tokenizer import Tokenizer, ascends, folded_bytes
from bitlex.words.vocabulary import Vocabulary

_ARRAYS = (
    *("base", "pack", "ranges", "extra"),
    *(*layers.ARRAYS, *codec.ARRAYS, *guess.ARRAYS, *context.ARRAYS),
)
_BATCH_BYTES = 1 << 16  # of text at a time, so that a batch's arrays stay in the cache


def table_part(file: blx.File) -> blx.Part:
    """Of a table or of a pack."""
    return file.part("table", _ARRAYS)


class Lexicon:
    """The rows are those of the table's base, if it is laid over one; its own; then its packs'."""

    def __init__(self, file: blx.File, packs: Sequence[blx.File] = ()) -> None:
        if file.kind == "pack":
            raise BitlexError(
                f"{file.name}: expected a table, found a pack; lay it over one with --pack, packs="
            )
        self.part = part = table_part(file)
        self.base: Lexicon | None = _base_of(part) if "base" in part else None
        self.packs = tuple(packs)
        self.about: dict[str, Any] = part.field("about", dict)  # licence, credit, how it was made
        self.space = space_of(part)
        own, laid = Layer(part), [Layer(table_part(pack)) for pack in packs]
        self.bits = own.bits
        below = self.base.layers if self.base else []
        if any(layer.bits != own.bits for layer in below):
            raise file.damaged(f"expected {below[0].bits} bits as in its base, found {own.bits}")
        for pack in laid:
            self._check(pack)
        self.layers: list[Layer] = reduce(layers.stacked, laid, [*below, own])
        self.count = sum(layer.count for layer in self.layers)
        self.has_phrases = any(layer.has_phrases for layer in (*below, own, *laid))
        self._parts = [layer.part for layer in (own, *laid)]
        self.fingerprint = "+".join(part.field("fingerprint", str) for part in self._parts)
        self._cues: dict[str, cues.Cues] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A bundled table is pickled by its name. Any other goes whole, as its file may change."""
        file = self.part.file
        if file.path and file.path.parent == bitlex_assets.FOLDER:
            return _bundled, (file.path.name, self.packs)
        return Lexicon, (file, self.packs)

    def __deepcopy__(self, memo: object) -> "Lexicon":
        return self  # it never changes

    @property
    def paths(self) -> list[Path | None]:
        """Of the files that it has mapped."""
        return [*(self.base.paths if self.base else ()), *(part.file.path for part in self._parts)]

    @property
    def credit(self) -> dict[str, Any]:
        """What every file made from this table carries."""
        return {key: self.about[key] for key in ("licence", "credit") if key in self.about}

    @lazy
    def encoder(self) -> Encoder:
        return self.context or WeightedSum()

    @lazy
    def context(self) -> context.ContextLayer | None:
        return context.ContextLayer.read(self.part, self.bits) if "context" in self.part else None

    @lazy
    def codes(self) -> Codes:
        """A copy, where there are several layers. Questions about single words do without it."""
        return _joined([layer.codes for layer in self.layers])

    @lazy
    def extra(self) -> "Codes | None":
        """More bits for each word, which reorder the nearest candidates. A pack has none."""
        if "extra" not in self.part or self.packs:
            return None
        return self.part.array("extra", np.uint8, self.count, None)

    @lazy
    def weights(self) -> Array:
        """uint8[count]: how much each word says about a text, from 1 to 255."""
        return _joined([layer.weights for layer in self.layers])

    @lazy
    def by_frequency(self) -> Ints:
        """int32[count]: the rows, most frequent first."""
        ranks = _joined([layer.ranks for layer in self.layers])
        return ranks.argsort(kind="stable").astype(np.int32)

    @lazy
    def ranks(self) -> Ints:
        """int32[count]: each row's place in `by_frequency`."""
        ranks = np.empty_like(self.by_frequency)
        ranks[self.by_frequency] = np.arange(self.count, dtype=np.int32)
        return ranks

    @lazy
    def tokenizer(self) -> Tokenizer:
        ranges = self.part.array("ranges", np.uint32, None, 2)
        if not ascends(ranges):
            raise self.part.file.damaged("its character ranges do not ascend from zero")
        return Tokenizer(ranges)

    @lazy
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.layers)

    @property
    def has_codec(self) -> bool:
        return "encoder" in self.layers[0].part

    @lazy
    def codec(self) -> codec.Codec:
        return codec.Codec.read(self.layers[0].part, self.bits)

    @lazy
    def guesser(self) -> guess.Guesser:
        rows = (self.vocabulary, self.codes, self.weights, self.ranks)
        return guess.Guesser(self.part, *rows, self.layers[0].part)

    @lazy
    def negation(self) -> list[cues.Patterns]:
        """What the table and each pack bring, if anything."""
        return list(filter(None, map(cues.read_patterns, self._parts)))

    def cues(self, built_in: str) -> cues.Cues:
        """Those of a named set, and its own."""
        if built_in not in self._cues:
            patterns = cues.merged([cues.BUILT_IN[built_in], *self.negation])
            self._cues[built_in] = cues.Cues(patterns, self.tokenizer)
        return self._cues[built_in]

    def serving(self, fingerprint: str) -> "Lexicon | None":
        """Itself, or else its packs over its base: whichever starts with the named stack."""
        if f"{self.fingerprint}+".startswith(f"{fingerprint}+"):
            return self
        if not (base := self.base):
            return None
        return (Lexicon(base.part.file, self.packs) if self.packs else base).serving(fingerprint)

    def code(self, row: int) -> Codes:
        for layer in self.layers:
            if row < layer.count:
                return layer.codes[row]
            row -= layer.count
        raise IndexError(row)

    def row(self, word: str) -> int | None:
        """The row of a word as someone typed it: exact, then folded, then without punctuation."""
        if (row := self.vocabulary.row(word)) is not None or (word.isascii() and word.isalnum()):
            return row
        spellings = (
            word.split(),
            word.strip(" \t\r\n.,;:!?\"'()").split(),  # with its case kept
            self.tokenizer(word),
        )
        gaps = "_ " if self.has_phrases else "_"
        rows = (self.vocabulary.row(gap.join(parts)) for parts in spellings for gap in gaps)
        return next((row for row in rows if row is not None), None)

    def read(self, texts: Iterable[str]) -> Bags:
        """Tokenise, look up, and guess at what is missing."""
        return self._read([folded_bytes(text) for text in texts])

    def read_batches(self, texts: Iterable[str]) -> Iterator[Bags]:
        """`read` for any number of texts, in bounded memory. It yields at least once."""
        batch: list[bytes] = []
        size = 0
        for text in texts:
            if size > _BATCH_BYTES:
                yield self._read(batch)
                batch, size = [], 0
            batch.append(folded_bytes(text))
            size += len(batch[-1]) + 16
        yield self._read(batch)

    def vectors(self, texts: Iterable[str]) -> Iterator[Ints]:
        """The encoder's int32[texts, bits], a batch at a time."""
        # A generator would hold on to one batch while it reads the next.
        return map(self.encoder.vectors, map(attrgetter("words"), self.read_batches(texts)))

    def names(self, bags: Bags) -> Iterator[str]:
        """Each token's text, or else that of the phrase which it is in."""
        joined: dict[int, str] = {}
        for first, end in phrases(bags.rows):
            name = self.vocabulary.keys.raw(bags.rows.item(first)).decode(errors="replace")
            joined |= dict.fromkeys(range(first, end), name)
        return map(joined.get, range(len(bags.rows)), bags.iter_tokens())

    def look_up(self, folded: bytes) -> tuple[Ints, Ints]:
        """The spans and rows of a text's tokens, as `Bags` has them."""
        spans = self.tokenizer.spans(folded)
        rows = kernel.find(self.vocabulary.keys, folded, spans)
        if self.has_phrases:
            kernel.join(self.tokenizer.ranges, self.vocabulary.keys, folded, spans, rows)
        return spans, rows

    def _read(self, texts: list[bytes]) -> Bags:
        text = b"\n".join(texts)
        spans, rows = self.look_up(text)
        starts = [0, *accumulate(len(part) + 1 for part in texts)]
        bounds = spans[:, 0].searchsorted(starts)
        codes = self.codes.take(rows, axis=0, mode="clip")
        weights, guesses = self.weights.take(rows, mode="clip"), {}
        if len(missing := (rows < 0).nonzero()[0]):
            codes[missing] = weights[missing] = 0
            ends = spans.data
            for token in missing[rows[missing] == kernel.UNKNOWN].data:
                if guessed := self.guesser(text[ends[token, 0] : ends[token, 1]].decode()):
                    codes[token], weights[token] = guessed.code, guessed.weight
                    guesses[token] = guessed
        return Bags(text, spans, rows, codes, weights, bounds, guesses)

    def _check(self, pack: Layer) -> None:
        file = pack.part.file
        if file.kind != "pack":
            advice = "; bitlex extend --as-pack makes one"
            raise BitlexError(f"{file.name}: expected a pack, found a {file.kind}{advice}")
        if (space := space_of(pack.part)) != self.space or pack.bits != self.bits:
            raise BitlexError(
                f"{file.name}: its codes are in the space {quoted(space)}, and those of "
                f"{self.part.file.name} in {quoted(self.space)}; make the pack again for this table"
            )


def space_of(part: blx.Part) -> str:
    """A table that names no space defines its own."""
    if "space" in part.fields:
        return part.field("space", str)
    fingerprint = part.field("fingerprint", str)
    return bitlex_assets.TABLE_NAMES.get(fingerprint, fingerprint)


def find_table(file: blx.File, fingerprint: str) -> Lexicon | None:
    """The stack with this fingerprint: in the file, in files beside it, or bundled."""
    if "table" in file.entries:
        return Lexicon(file)
    found = [find_file(file, part) for part in fingerprint.split("+")]
    files = list(filter(None, found))
    return Lexicon(files[0], files[1:]) if files == found else None


def _base_of(part: blx.Part) -> Lexicon:
    fingerprint = blx.Part(part.file, "table.base", ()).field("fingerprint", str)
    if not (path := bundled_table(fingerprint)):
        raise BitlexError(
            f"{part.file.name}: it is laid over the table {quoted(fingerprint)}, which this "
            "version of bitlex does not have; upgrade bitlex"
        )
    return Lexicon(blx.File.open(path))


def _joined(arrays: Sequence[Array]) -> Array:
    whole = np.concatenate(arrays) if arrays[1:] else arrays[0]
    whole.flags.writeable = False
    return whole


def _bundled(name: str, packs: Sequence[blx.File] = ()) -> Lexicon:
    return Lexicon(blx.File.open(bitlex_assets.FOLDER / name), packs)
