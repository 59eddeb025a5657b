"""The index's term dictionary. A term is the number of a distinct word."""

import zlib
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from bitlex.arrays import Ints
from bitlex.index import encoding, spelling
from bitlex.index.columns import Column, Numbering, TextColumn
from bitlex.kernel import hamming
from bitlex.sharing import lazy
from bitlex.stack import Stack


@dataclass(frozen=True)
class Terms:
    words: TextColumn
    spellings: TextColumn  # each plain form of the word, between line feeds
    hashes: Column  # uint32[terms, 2]: the CRC-32 of its first and its last plain form
    codes: Column  # uint8[terms, bytes]
    weights: Column  # uint8[terms]
    sources: Column  # uint8[terms]: see `encoding`
    inherited: Numbering | None = None

    @classmethod
    def empty(cls, bits: int) -> "Terms":
        texts, bytes_ = TextColumn.empty(), Column(np.empty(0, np.uint8))
        hashes, codes = np.empty((0, 2), np.uint32), np.empty((0, bits // 8), np.uint8)
        return cls(texts, texts, Column(hashes), Column(codes), bytes_, bytes_)

    def __len__(self) -> int:
        return len(self.codes)

    @lazy
    def numbers(self) -> Numbering:
        """It maps words to terms. A search needs none, so opening an index makes none."""
        return self.inherited or Numbering.of(self.words.strings)

    @lazy
    def code_rows(self) -> hamming.Rows:
        return hamming.Rows(self.codes.values)

    @lazy
    def _by_hash(self) -> memoryview:
        """`hash << 32 | term` for each plain form, ascending."""
        keys = self.hashes.values.T.astype(np.uint64) << 32 | np.arange(len(self), dtype=np.uint64)
        return np.sort(np.concatenate([keys[0], keys[1][keys[1] != keys[0]]])).data

    def with_form(self, form: str) -> list[int]:
        """Returns the terms that have this plain form."""
        keys, low, line = self._by_hash, _hash(form) << 32, f"\n{form}\n".encode()
        found = []
        for key in keys[bisect_left(keys, low) :]:
            if key - low >> 32:
                break
            if line in self.spellings.strings.raw(key - low):
                found.append(key - low)
        return found

    def plus(self, stack: Stack, words: list[str]) -> "Terms":
        """Returns a dictionary with these words too, which must be new."""
        if not words:
            return self
        codes, weights, sources = encoding.encode_words(stack, words)
        spellings = ["\n".join(["", *spelling.forms(word), ""]) for word in words]
        ends = (forms[at] for forms in map(str.split, spellings) for at in (0, -1))
        return Terms(
            self.words.plus(words),
            self.spellings.plus(spellings),
            self.hashes.plus(np.fromiter(map(_hash, ends), np.uint32).reshape(-1, 2)),
            self.codes.plus(codes),
            self.weights.plus(weights),
            self.sources.plus(sources),
            self.numbers.plus(words, len(self)),
        )

    def select(self, terms: Ints) -> "Terms":
        columns = (self.hashes, self.codes, self.weights, self.sources)
        hashes, codes, weights, sources = (Column(column.values[terms]) for column in columns)
        words, spellings = self.words.select(terms), self.spellings.select(terms)
        return Terms(words, spellings, hashes, codes, weights, sources)


class Numberer(dict[str, int]):
    """Gives each word its term. Those that are new get the next ones, and are listed in `new`."""

    def __init__(self, terms: Terms) -> None:
        self._numbers, self._first = terms.numbers, len(terms)
        self.new: list[str] = []

    def __missing__(self, word: str) -> int:
        if (term := self._numbers.get(word)) is None:
            term = self._first + len(self.new)
            self.new.append(word)
        self[word] = term
        return term


def _hash(form: str) -> int:
    return zlib.crc32(form.encode())
