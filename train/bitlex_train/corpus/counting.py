"""Counts words and gives each an id, in a compiled hash table."""

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex_train.corpus.token_file import BREAK
from bitlex_train.numerics.jit import compiled

_MAX_WORD_BYTES = 100  # anything longer is no word


class WordCounter:
    """Ids are given in order of first occurrence."""

    def __init__(self) -> None:
        self._size = 0
        self._data = np.zeros(1, np.uint8)
        self._offsets = np.zeros(1, np.int64)
        self._counts: Ints = np.zeros(1, np.int64)
        self._slots = np.full(2, -1, np.int32)

    def __len__(self) -> int:
        return self._size

    @property
    def counts(self) -> Ints:
        return self._counts[: self._size]

    def word(self, index: int) -> bytes:
        return self._data[self._offsets[index] : self._offsets[index + 1]].tobytes()

    def add(self, text: bytes, spans: Ints) -> Array:
        """Count the tokens of a text. Returns their ids, with BREAK between lines."""
        capacity = self._size + len(spans) + 1
        self._data = _grown(self._data, self._offsets[self._size] + len(text))
        self._offsets = _grown(self._offsets, capacity)
        self._counts = _grown(self._counts, capacity)
        if 2 * capacity > len(self._slots):
            self._index(1 << (2 * capacity).bit_length())
        table = (self._slots, self._data, self._offsets, self._counts, self._size)
        tokens, self._size = _count(np.frombuffer(text, np.uint8), spans, *table)
        return tokens

    def prune(self) -> Array:
        """Forget the rarer half of the words. Returns a mask of the rest, which are renumbered."""
        kept = self.counts > np.median(self.counts)
        lengths = np.diff(self._offsets[: self._size + 1])
        self._data = self._data[: self._offsets[self._size]][np.repeat(kept, lengths)]
        self._offsets = np.concatenate([[0], np.cumsum(lengths[kept])])
        self._counts = self.counts[kept]
        self._size = len(self._counts)
        self._index(len(self._slots))
        return kept

    def _index(self, slots: int) -> None:
        self._slots = np.full(slots, -1, np.int32)
        _fill_slots(self._slots, self._data, self._offsets, self._size)


def _grown(array: Array, size: int) -> Array:
    return array if size <= len(array) else np.pad(array, (0, size * 3 // 2 - len(array)))


@compiled
def _hash(data: Array, start: int, end: int) -> int:
    value = 0x811C9DC5  # FNV-1a
    for at in range(start, end):
        value = (value ^ data[at]) * 0x01000193 & 0xFFFFFFFF
    return value ^ value >> 15


@compiled
def _fill_slots(slots: Array, data: Array, offsets: Array, size: int) -> None:
    mask = len(slots) - 1
    for word in range(size):
        slot = _hash(data, offsets[word], offsets[word + 1]) & mask
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = word


@compiled
def _count(
    text: Array, spans: Array, slots: Array, data: Array, offsets: Array, counts: Array, size: int
) -> tuple[Array, int]:
    tokens, found, mask = np.empty(2 * len(spans) + 1, np.int32), 0, len(slots) - 1
    for i in range(len(spans)):
        start, length = spans[i, 0], spans[i, 1] - spans[i, 0]
        for at in range(spans[i - 1, 1] if i else start, start):
            if text[at] == 10:  # a newline
                tokens[found] = BREAK
                found += 1
                break
        if length > _MAX_WORD_BYTES:
            continue
        slot = _hash(text, start, start + length) & mask
        while slots[slot] >= 0:
            offset, matched = offsets[slots[slot]], 0
            if offsets[slots[slot] + 1] - offset == length:
                while matched < length and data[offset + matched] == text[start + matched]:
                    matched += 1
            if matched == length:
                break
            slot = (slot + 1) & mask
        word = int(slots[slot])
        if word < 0:
            word = size
            slots[slot] = word
            for at in range(length):
                data[offsets[word] + at] = text[start + at]
            offsets[word + 1], counts[word] = offsets[word] + length, 0
            size += 1
        counts[word] += 1
        tokens[found] = word
        found += 1
    tokens[found] = BREAK
    return tokens[: found + 1], size
