"""The rows that one file gives a table, and how a pack's are laid on those below."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.blx import Part, Section, Sections
from bitlex.errors import BitlexError, quoted
from bitlex.kernel.text import Keys
from bitlex.sharing import lazy
from bitlex.strings import Strings
from bitlex.text.normalise import fold
from bitlex.text.tokenise import PHRASES, WORDS

ARRAYS = ("codes", "weights", "ranks", "words", "words.offsets", "keys", "keys.offsets", "order")


class Spellings(NamedTuple):
    words: Strings  # as they were given
    keys: Strings  # folded
    order: Array  # uint32[n]: the rows, sorted by key and then by row

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        keys, packed = [fold(word) for word in words], Strings.pack(words)
        order = sorted(range(len(keys)), key=keys.__getitem__)  # code points sort as UTF-8 does
        folded = packed if keys == list(words) else Strings.pack(keys)
        return cls(packed, folded, np.array(order, np.uint32))

    def sections(self) -> Sections:
        keys = {} if self.keys is self.words else self.keys.sections("table.keys")
        return self.words.sections("table.words") | keys | {"table.order": Section(self.order)}


class Layer:
    """The rows of one file. Each array is a view of it, and is checked when first used."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.count, self.bits = part.field("words", int), part.field("bits", int)
        if (algorithm := part.field("tokenizer", str)) not in (WORDS, PHRASES):
            raise BitlexError(
                f"{part.file.name}: expected the tokenizer {quoted(WORDS)} or {quoted(PHRASES)}, "
                f"found {quoted(algorithm)}; upgrade bitlex"
            )
        self.has_phrases = algorithm == PHRASES
        if self.count < 1 or self.bits < 8 or self.bits % 8:
            raise part.file.damaged(f"it claims {self.count} words of {self.bits} bits")

    @lazy
    def codes(self) -> Codes:
        return self.part.array("codes", np.uint8, self.count, self.bits // 8)

    @lazy
    def weights(self) -> Array:
        weights = self.part.array("weights", np.uint8, self.count)
        if not weights.all():
            raise self.part.file.damaged("a word's weight is zero")
        return weights

    @lazy
    def ranks(self) -> Array:
        """uint32[count]: for each word, the row of the lowest table that is about as frequent."""
        if "ranks" in self.part:
            return self.part.array("ranks", np.uint32, self.count)
        return np.arange(len(self.weights), dtype=np.uint32)

    @lazy
    def spellings(self) -> Spellings:
        words = Strings.read(self.part, "words", self.count)
        order = self.part.array("order", np.uint32, self.count)
        if order.max(initial=0) >= self.count:
            raise self.part.file.damaged("its word order names a row that does not exist")
        keys = Strings.read(self.part, "keys", self.count) if "keys" in self.part else words
        return Spellings(words, keys, order)

    def keys(self, pack: Keys | None = None) -> Keys:
        _, keys, order = self.spellings
        return Keys(keys.data, keys.offsets, order, pack)

    def select(self, rows: Ints) -> "Layer":
        layer = copy(self)
        layer.spellings = Spellings.of([self.spellings.words[row] for row in rows.tolist()])
        layer.codes, layer.weights = self.codes[rows], self.weights[rows]
        layer.ranks, layer.count = self.ranks[rows], len(rows)
        return layer


def stacked(layers: Sequence[Layer], pack: Layer) -> list[Layer]:
    """Returns the layers with the pack's entry for each word that both have, and then its others.

    So no key is in two layers, and a word keeps its row whatever is laid over it.
    """
    keys = list(map(pack.spellings.keys.raw, range(pack.count)))
    result, new = [], np.ones(pack.count, np.bool_)
    for layer in layers:
        below = layer.keys()
        if shared := [row for row, key in enumerate(keys) if below.row(key) >= 0]:
            layer = copy(layer)
            layer.codes, layer.weights = layer.codes.copy(), layer.weights.copy()
            for row in reversed(shared):  # of equal keys, the first counts
                rows = below.between(keys[row], keys[row] + b"\0")
                layer.codes[rows], layer.weights[rows] = pack.codes[row], pack.weights[row]
            layer.codes.flags.writeable = new[shared] = False
        result.append(layer)
    return [*result, pack.select(np.flatnonzero(new))] if new.any() else result
