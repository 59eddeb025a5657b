"""The words of one language: those of a table with its glossaries, or of a language's pack."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.blx import Part
from bitlex.kernel.text import Keys, pieces
from bitlex.sharing import lazy
from bitlex.text import oov, phrases, respelling, scripts
from bitlex.text.layers import Layer
from bitlex.text.normalise import fold
from bitlex.text.respelling import Respelling
from bitlex.text.tokenise import Tokenizer, ascends
from bitlex.text.vocabulary import Vocabulary

ARRAYS = ("language", "translations", *respelling.ARRAYS)


class Language:
    """A vocabulary with its codes, weights and rules. Its rows are its layers', end to end."""

    def __init__(self, name: str, layers: list[Layer], part: Part, table: Part) -> None:
        """`part` holds its rules, and `table` the tokenizer of its whole stack."""
        self.name, self.layers, self.part, self._table = name, layers, part, table
        self.count = sum(layer.count for layer in layers)
        self.has_phrases = any(layer.has_phrases for layer in layers)

    @lazy
    def codes(self) -> Codes:
        """All the codes, copied if there are several layers. Single words do without this."""
        codes = joined([layer.codes for layer in self.layers])
        for layer in self.layers if self.layers[1:] else ():
            layer.part.file.release("table.codes")
        return codes

    @property
    def code_blocks(self) -> list[Codes]:
        """The codes where they lie: in `codes` once that is made, and until then in each layer."""
        return [self.codes] if "codes" in vars(self) else [layer.codes for layer in self.layers]

    @lazy
    def weights(self) -> Array:
        """uint8[count]: how much each word says about a text, from 1 to 255."""
        return joined([layer.weights for layer in self.layers])

    @lazy
    def by_frequency(self) -> Ints:
        """int32[count]: the rows, most frequent first."""
        ranks = joined([layer.ranks for layer in self.layers])
        return ranks.argsort(kind="stable").astype(np.int32)

    @lazy
    def ranks(self) -> Ints:
        """int32[count]: each row's place in `by_frequency`."""
        ranks = np.empty_like(self.by_frequency)
        ranks[self.by_frequency] = np.arange(self.count, dtype=np.int32)
        return ranks

    @lazy
    def translations(self) -> "Array | None":
        """uint32[count], for a pack: the CRC-32 of the English word that each row stands for."""
        if "language" not in self.part:
            return None
        return self.part.array("translations", np.uint32, self.count)

    @lazy
    def tokenizer(self) -> Tokenizer:
        ranges = self._table.array("ranges", np.uint32, None, 2)
        if not ascends(ranges):
            raise self._table.file.damaged("its character ranges do not ascend from zero")
        return Tokenizer(ranges)

    @lazy
    def respelling(self) -> Respelling:
        return Respelling.read(self.part)

    @lazy
    def respelling_keys(self) -> Keys | None:
        """The same rules as the file holds them, which is how the C library reads them."""
        if not (rules := respelling.stored_rules(self.part)):
            return None
        return Keys(rules.data, rules.offsets, np.arange(len(rules), dtype=np.uint32))

    @lazy
    def scripts(self) -> frozenset[str]:
        return scripts.covered(self.layers)

    @lazy
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.layers)

    @lazy
    def guesser(self) -> oov.Guesser:
        rows = (self.vocabulary, self.codes, self.weights, self.ranks, self.translations)
        return oov.Guesser(self.part, *rows, self.layers[0].part)

    def code(self, row: int) -> Codes:
        for codes in self.code_blocks:
            if row < len(codes):
                return codes[row]
            row -= len(codes)
        raise IndexError(row)

    def spelt(self, word: str) -> str:
        """Returns the word as this language's keys would spell it."""
        return fold(word).translate(self.respelling) if self.respelling else word

    def row(self, word: str) -> int | None:
        """Returns the row of a word as typed: exact, then folded, then without punctuation."""
        row = self.vocabulary.row(word := self.spelt(word))
        if row is not None or (word.isascii() and word.isalnum()):
            return row
        spellings = (
            word.split(),
            word.strip(" \t\r\n.,;:!?\"'()").split(),  # with its case kept
            self.tokenizer(word),
        )
        gaps = "_ " if self.has_phrases else "_"
        rows = (self.vocabulary.row(gap.join(parts)) for parts in spellings for gap in gaps)
        return next((row for row in rows if row is not None), None)

    def look_up(self, folded: bytes, spans: Ints) -> Ints:
        """Returns the rows of some tokens, with their phrases joined, as reader.c finds them."""
        if not len(spans):
            return np.empty(0, np.int32)
        stretch, spans = folded[spans[0, 0] : spans[-1, 1]], spans - spans[0, 0]
        stretch, spans = self.respelling.applied(stretch, spans)
        keys = self.vocabulary.keys
        rows = np.fromiter(map(cache(keys.row_plain), pieces(stretch, spans)), np.int32)
        if self.has_phrases:
            phrases.join(keys, stretch, spans, rows)
        return rows


def name_of(pack: Part) -> str | None:
    """Returns the code of a pack's language. A glossary's pack has none."""
    if "language" not in pack:
        return None
    name = Part(pack.file, "table.language", ()).field("code", str)
    if not (name.isascii() and name.isalpha()):
        raise pack.file.damaged("expected letters as the code of its language")
    return name


def joined(arrays: Sequence[Array]) -> Array:
    whole = np.concatenate(arrays) if arrays[1:] else arrays[0]
    whole.flags.writeable = False
    return whole
