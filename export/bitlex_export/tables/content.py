"""Assembles a table's sections, and cuts a table down."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bitlex import blx
from bitlex.arrays import Array, Codes, Ints
from bitlex.codec import Codec
from bitlex.errors import BitlexError
from bitlex.intents.languages import negators_of
from bitlex.network import ContextLayer
from bitlex.stack import Stack
from bitlex.text.language import Language
from bitlex.text.layers import Spellings
from bitlex.text.normalise import fold
from bitlex.text.oov import NGrams
from bitlex.text.respelling import Respelling
from bitlex.text.tokenise import PHRASES, WORDS, Tokenizer

# How a file's size is shared. Chosen, with no tuning on record.
_MAX_NGRAM_BYTES = 750_000
_WORDS_PER_NGRAM = 6  # at the least
_MAX_CODEC_SHARE = 0.1
_MAX_CONTEXT_SHARE = 1 / 3


def context_fits(layer: ContextLayer | None, size: int) -> bool:
    """Tell whether a file of this size can hold the layer beside enough words."""
    return not layer or layer.size <= _MAX_CONTEXT_SHARE * size


@dataclass(frozen=True)
class TableContent:
    """This is a table taken apart. Rows are most frequent first."""

    words: Sequence[str]
    codes: Codes
    weights: Array  # uint8
    tokenizer: Tokenizer
    about: dict[str, Any] = field(default_factory=dict)  # "licence", "credit", how it was made
    codec: Codec | None = None
    extra: "Codes | None" = None
    alphabet: str = ""
    endings: list[list[str]] = field(default_factory=list)
    ngrams: NGrams | None = None
    has_phrases: bool = False
    context: ContextLayer | None = None
    ranks: "Ints | None" = None  # each row's by frequency, where that is not their order
    space: str | None = None  # of another table, whose codes these can be compared with
    negators: list[str] = field(default_factory=list)  # of its language, unless that is bundled
    languages: "tuple[TableContent, ...]" = ()  # of a table: its further ones
    # Of a language's pack:
    language: str | None = None  # its code
    prefixes: list[list[str]] = field(default_factory=list)
    links: str = ""
    respelling: Respelling = field(default_factory=Respelling)
    translations: "Array | None" = None
    first_rows: Sequence[int] = ()  # those that stay before the most frequent, when it is cut

    @classmethod
    def of(cls, stack: Stack) -> "TableContent":
        """Merge its layers into one table, which reads every text as they do, in order of rank."""
        return replace(
            cls._of_words(stack.language, stack.space),
            codec=stack.codec if stack.has_codec else None,
            extra=stack.extra,
            ngrams=stack.language.guesser.ngrams,
            context=stack.encoder.context,
            negators=[
                word for part in stack.parts if "language" not in part for word in negators_of(part)
            ],
            languages=tuple(cls._of_pack(other, stack.space) for other in stack.others),
        )

    @classmethod
    def _of_pack(cls, language: Language, space: str) -> "TableContent":
        translations = language.translations
        return replace(
            cls._of_words(language, space),
            negators=negators_of(language.part),
            language=language.name,
            prefixes=language.guesser.prefixes,
            links=language.guesser.links,
            respelling=language.respelling,
            translations=None if translations is None else translations[language.by_frequency],
        )

    @classmethod
    def _of_words(cls, language: Language, space: str) -> "TableContent":
        words, rows = list(language.vocabulary.words), language.by_frequency
        return cls(
            [words[row] for row in rows.tolist()],
            language.codes[rows],
            language.weights[rows],
            language.tokenizer,
            language.part.field("about", dict),
            alphabet=language.guesser.alphabet,
            endings=language.guesser.endings,
            has_phrases=language.has_phrases,
            space=space,
        )

    @classmethod
    def in_rows_of(cls, stack: Stack) -> "TableContent":
        """Merge its layers, with each word in its own row. The result is not for pruning."""
        content, own = cls.of(stack), stack.language
        if (np.diff(own.ranks) > 0).all():
            return content
        words = list(own.vocabulary.words)
        return replace(content, words=words, codes=own.codes, weights=own.weights, ranks=own.ranks)

    def with_guessing(self) -> "TableContent":
        """Learn what `Table.guess` needs."""
        from bitlex_train.codes import morphology

        keys = [fold(word) for word in self.words]
        ngram_bytes = self.codes.shape[1] + 5  # bytes: a code, a uint32 id and a weight
        max_ngrams = min(_MAX_NGRAM_BYTES // ngram_bytes, len(keys) // _WORDS_PER_NGRAM)
        return replace(
            self,
            alphabet=morphology.alphabet(keys),
            endings=morphology.endings(keys, self.codes),
            ngrams=morphology.ngram_codes(keys, self.codes, max_ngrams),
        )

    def select(self, rows: Ints) -> "TableContent":
        """Keep these rows, in order; n-grams in proportion; and as many rows of each language."""
        rows = np.unique(rows)
        words = [self.words[row] for row in rows.tolist()]
        return replace(
            self,
            words=words,
            languages=tuple(other._first(len(rows)) for other in self.languages),
            translations=None if self.translations is None else self.translations[rows],
            respelling=self.respelling.leading_to(words),
            codes=self.codes[rows],
            weights=self.weights[rows],
            extra=None if self.extra is None else self.extra[rows],
            ngrams=self.ngrams and self.ngrams.strongest(len(rows) // _WORDS_PER_NGRAM),
        )

    def favouring(self, rows: "Sequence[Sequence[int]]") -> "TableContent":
        """Set the `first_rows` of each further language."""
        pairs = zip(self.languages, rows, strict=True)
        return replace(self, languages=tuple(replace(a, first_rows=b) for a, b in pairs))

    def _first(self, count: int) -> "TableContent":
        return self.select(prioritised(self.first_rows, len(self.words))[:count])

    def within(self, size: int, priority: "Ints | None" = None) -> "TableContent":
        """Keep the most rows that fit a file of `size` bytes, in the order of `priority`.

        The encoder and decoder go if they would take more than a tenth of that, and the context
        layer if it would take more than a third.
        """
        content, rows = self, np.arange(len(self.words)) if priority is None else priority
        codec_weights = self.codec.encoder.size + self.codec.decoder.size if self.codec else 0
        if 2 * codec_weights > _MAX_CODEC_SHARE * size:  # as float16
            content = replace(self, codec=None)
        if not context_fits(self.context, size):
            content = replace(content, context=None)
        counts = range(1, min(len(rows), size // self.codes.shape[1]) + 1)
        fitting = bisect_right(counts, size, key=lambda n: content.select(rows[:n]).open().size)
        if not fitting:
            least = content.select(rows[:1]).open().size
            raise BitlexError(f"a table takes {least:,} bytes at the least, but has {size:,}")
        return content.select(rows[:fitting])

    def sections(self) -> blx.Sections:
        return self._sections({"table.ranges": blx.Section(self.tokenizer.ranges)}, {})

    def sections_over(self, base: Stack) -> blx.Sections:
        """Serialise a table over a bundled one that lacks all its words. Ranks are in that one."""
        below = {"table.base": blx.Section({"fingerprint": base.fingerprint})}
        return self._sections({"table.ranges": blx.Section(self.tokenizer.ranges)}, below)

    def sections_as_pack(self) -> blx.Sections:
        """Serialise a pack. Its ranks are in the table that it will be laid over."""
        role = {"table.pack": blx.Section({})}
        if self.language:
            role |= {"table.language": blx.Section({"code": self.language})}
            role |= self.respelling.sections()
        if self.translations is not None:
            role["table.translations"] = blx.Section(self.translations)
        return self._sections({}, role)

    def _sections(self, ranges: blx.Sections, role: blx.Sections) -> blx.Sections:
        # The fingerprint covers all that decides how a text is read, and nothing else.
        fields = {
            "words": len(self.words),
            "bits": 8 * self.codes.shape[1],
            "tokenizer": PHRASES if self.has_phrases else WORDS,
            "alphabet": self.alphabet,
            "endings": self.endings,
        }
        optional = {"negators": self.negators, "prefixes": self.prefixes, "links": self.links}
        fields |= {key: value for key, value in optional.items() if value}
        arrays = Spellings.of(self.words).sections() | {
            "table.codes": blx.Section(self.codes),
            "table.weights": blx.Section(self.weights),
            **ranges,
            **({} if self.ranks is None else {"table.ranks": blx.Section(self.ranks.astype("u4"))}),
            **role,
            **(self.context.sections() if self.context else {}),
            **_embedded_packs([blx.File.of(other.sections_as_pack()) for other in self.languages]),
        }
        if self.ngrams and len(self.ngrams.ids):
            names = ("table.ngrams", "table.ngrams.codes", "table.ngrams.weights")
            for name, array in zip(names, self.ngrams, strict=True):
                arrays[name] = blx.Section(array, required=False)
        digest = hashlib.sha256(blx.serialise(fields))
        for section in arrays.values():
            digest.update(blx.serialise(section.content))
        fields |= {"fingerprint": digest.hexdigest()[:32], "about": self.about}
        if self.space:
            fields["space"] = self.space
        if self.codec:
            fields["bound"] = self.codec.bound
            arrays |= self.codec.sections()
        if self.extra is not None:
            arrays["table.extra"] = blx.Section(self.extra, required=False)
        return {"table": blx.Section(fields)} | arrays

    def open(self) -> blx.File:
        """Returns the file that this would be, in memory."""
        return blx.File.of(self.sections())


def prioritised(first: "Sequence[int] | Ints", count: int) -> Ints:
    """Returns these distinct rows, and then the others in order."""
    return np.concatenate([np.array(first, int), np.setdiff1d(np.arange(count), first)])


def _embedded_packs(packs: Sequence[blx.File]) -> blx.Sections:
    data, ends = bytearray(), []
    for pack in packs:
        data += bytes(-len(data) % blx.ALIGNMENT) + pack.data
        ends.append(len(data))
    sections = {"languages": np.frombuffer(data, np.uint8), "languages.ends": np.array(ends, "u4")}
    return {f"table.{name}": blx.Section(array) for name, array in sections.items() if packs}
