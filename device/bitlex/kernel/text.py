"""Splitting and look-up: the calls into text.c, and their numpy twins."""

import ctypes
import re
from bisect import bisect_left
from collections.abc import Iterator
from ctypes import c_char_p, c_int32, c_int64, c_void_p
from functools import cache, lru_cache

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel import library, pointer

SEPARATOR, LETTER, SINGLE = range(3)  # character classes; a single is a token by itself
UNKNOWN, JOINED = -1, -2  # in place of a row: the table lacks the token, or it goes on a phrase
LONGEST_PHRASE = 64  # bytes

_GAPS = re.compile(rb"[ \t_-]+")


class Keys(ctypes.Structure):
    """Folded words and their sorted order, and then those of a pack: `Keys` in text.h."""

    _fields_ = (("arrays", c_void_p * 3), ("count", c_int64), ("next", c_void_p))

    def __init__(
        self, data: Array, offsets: Array, order: Array, pack: "Keys | None" = None
    ) -> None:
        addresses = tuple(array.ctypes.data for array in (data, offsets, order))
        super().__init__(addresses, len(order), None if pack is None else ctypes.addressof(pack))
        self._data, self._offsets, self._pack = data.data, offsets.data, pack  # quicker to index
        self._order = order  # uint32[n]: rows, sorted by key and then by row
        self._address, native = c_void_p(ctypes.addressof(self)), library()
        self._row = native and native.bitlex_row

    def __len__(self) -> int:
        return self.count + (0 if self._pack is None else len(self._pack))

    def raw(self, row: int) -> bytes:
        """A row's key."""
        if row >= self.count and self._pack is not None:
            return self._pack.raw(row - self.count)
        return bytes(self._data[self._offsets[row] : self._offsets[row + 1]])

    def between(self, low: bytes, high: bytes) -> Array:
        """The rows whose key is at least `low`, and below `high`."""
        rows = self._order[self._place(low) : self._place(high)]
        if self._pack is None:
            return rows
        return np.concatenate([rows, self._pack.between(low, high) + self.count])

    def row(self, key: bytes) -> int:
        """The first row with this key, or -1."""
        return self._row(self._address, key, len(key)) if self._row else self.row_plain(key)

    def row_plain(self, key: bytes) -> int:
        if (place := self._place(key)) < self.count and self.raw(self._order[place]) == key:
            return int(self._order[place])
        row = -1 if self._pack is None else self._pack.row_plain(key)
        return row + self.count if row >= 0 else -1

    def _place(self, key: bytes) -> int:
        return bisect_left(self._order.data, key, key=self.raw)


@cache
def _native() -> ctypes.CDLL | None:
    if native := library():
        native.bitlex_split.argtypes = (c_void_p, c_int64, c_char_p, c_int32, c_void_p)
        native.bitlex_find.argtypes = (ctypes.POINTER(Keys), c_char_p, c_void_p, c_int64, c_void_p)
        rules, tokens = (c_void_p, c_int64), (c_char_p, c_int32, c_void_p, c_int64)
        native.bitlex_join.argtypes = (*rules, ctypes.POINTER(Keys), *tokens, c_void_p)
    return native


def split(ranges: Array, text: bytes) -> Ints:
    """int32[n, 2]: the spans of the tokens in folded UTF-8."""
    if not (native := _native()):
        return split_numpy(ranges, text)
    spans = np.empty((len(text) + 1, 2), np.int32)
    count = native.bitlex_split(ranges.ctypes.data, len(ranges), text, len(text), pointer(spans))
    spans.resize((count, 2), refcheck=False)
    return spans


def split_numpy(ranges: Array, text: bytes) -> Ints:
    points = np.frombuffer(f"  {text.decode()} ".encode("utf-32-le"), np.uint32)
    classes = ranges[np.searchsorted(ranges[:, 0], points, side="right") - 1, 1]
    letter, single, apostrophe = classes == LETTER, classes == SINGLE, points == ord("'")
    word = letter | (apostrophe & np.roll(letter, 1) & np.roll(letter, -1))
    starts = np.flatnonzero(single | (word & ~np.roll(word, 1)))
    ends = np.flatnonzero(single | (word & ~np.roll(word, -1))) + 1
    ends -= 2 * (word[ends - 2] & apostrophe[ends - 2] & (points[ends - 1] == ord("s")))
    sizes = np.searchsorted([0, 0x80, 0x800, 0x10000], points, side="right")
    offsets = np.cumsum(sizes) - sizes - 2  # less the two spaces put in front
    return offsets[np.column_stack([starts, ends])].astype(np.int32)


def pieces(text: bytes, spans: Ints) -> Iterator[bytes]:
    """What each span holds, one at a time: a list for a long text would be huge."""
    ends = iter(spans.ravel().data)
    return (text[start:end] for start, end in zip(ends, ends, strict=True))


def find(keys: Keys, text: bytes, spans: Ints) -> Ints:
    """int32[n]: the first row whose key is each span, or -1."""
    if not (native := _native()):
        return find_numpy(keys, text, spans)
    rows = np.empty(len(spans), np.int32)
    if len(spans):
        native.bitlex_find(keys, text, spans.ctypes.data, len(spans), pointer(rows))
    return rows


def find_numpy(keys: Keys, text: bytes, spans: Ints) -> Ints:
    row_of = lru_cache(1 << 16)(keys.row_plain)
    return np.fromiter(map(row_of, pieces(text, spans)), np.int32, len(spans))


def phrase_key(text: bytes) -> bytes:
    """Folded text with one space for each run of spaces, tabs, hyphens and underscores."""
    return _GAPS.sub(b" ", text)


def join(ranges: Array, keys: Keys, text: bytes, spans: Ints, rows: Ints) -> None:
    """Give each phrase's row to its first token, and `JOINED` to its others, in place.

    A phrase is a run of tokens on one line whose `phrase_key` is a key. From the left, the longest
    is taken.
    """
    if not (native := _native()):
        join_plain(keys, text, spans, rows)
    elif len(spans) > 1:
        tokens = (text, len(text), spans.ctypes.data, len(spans))
        native.bitlex_join(ranges.ctypes.data, len(ranges), keys, *tokens, pointer(rows))


def join_plain(keys: Keys, text: bytes, spans: Ints, rows: Ints) -> None:
    starts_a_key = lru_cache(1 << 16)(lambda key: len(keys.between(key, key + b"\xff")))
    for first, start in enumerate(spans[:, 0].data):
        if rows[first] == JOINED:
            continue
        for last in range(first + 1, len(spans)):
            key = phrase_key(text[start : spans[last, 1]])
            if len(key) > LONGEST_PHRASE or b"\n" in key or not starts_a_key(key):
                break
            if (row := keys.row_plain(key)) >= 0:
                rows[first], rows[first + 1 : last + 1] = row, JOINED
