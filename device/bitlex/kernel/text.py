"""The tokenizer and the vocabulary's look-up: the calls into text.c, and their numpy twins."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel.binding import Struct, library, pointer

SEPARATOR, LETTER, SINGLE = range(3)  # character classes; a single is a token by itself
_HINTS = 4096  # places that the C library remembers, to spare most binary searches


class Ranges(Struct):
    """Runs of code points, each with a value: `Ranges` in text.h."""

    def __init__(self, ranges: Array) -> None:
        super().__init__(ranges, len(ranges))
        self.array = ranges  # uint32[n, 2]: the first code point of a run, and its value

    def __reduce__(self) -> tuple[type["Ranges"], tuple[Array]]:
        return Ranges, (self.array,)

    def values(self, points: Array) -> Array:
        return self.array[np.searchsorted(self.array[:, 0], points, side="right") - 1, 1]


class Keys(Struct):
    """Folded words and their sorted order, and then those of a pack: `Keys` in text.h."""

    def __init__(
        self, data: Array, offsets: Array, order: Array, pack: "Keys | None" = None
    ) -> None:
        super().__init__(data, offsets, order, len(order), np.zeros(_HINTS, np.uint32), pack)
        self._data, self._offsets, self._pack = data.data, offsets.data, pack  # quicker to index
        self._order, self._count = order, len(order)  # uint32[n]: rows, by key and then by row
        self._native = library()

    def __len__(self) -> int:
        return self._count + (0 if self._pack is None else len(self._pack))

    def raw(self, row: int) -> bytes:
        """Returns a row's key."""
        if row >= self._count and self._pack is not None:
            return self._pack.raw(row - self._count)
        return bytes(self._data[self._offsets[row] : self._offsets[row + 1]])

    def between(self, low: bytes, high: bytes) -> Array:
        """Returns the rows whose key is at least `low`, and below `high`."""
        rows = self._order[self._place(low) : self._place(high)]
        if self._pack is None:
            return rows
        return np.concatenate([rows, self._pack.between(low, high) + self._count])

    def row(self, key: bytes) -> int:
        """Returns the first row with this key, or -1."""
        if self._native:
            return self._native.bitlex_row(self.address, key, len(key))
        return self.row_plain(key)

    def row_plain(self, key: bytes) -> int:
        if (place := self._place(key)) < self._count and self.raw(self._order[place]) == key:
            return int(self._order[place])
        row = -1 if self._pack is None else self._pack.row_plain(key)
        return row + self._count if row >= 0 else -1

    def rows(self, data: bytes, offsets: Array) -> Ints:
        """Returns int32[n]: the `row` of each `data[offsets[i]:offsets[i + 1]]`, of uint32."""
        if not self._native or len(offsets) < 2:
            keys = (data[start:end] for start, end in pairwise(offsets.data))
            return np.fromiter(map(lru_cache(1 << 16)(self.row_plain), keys), np.int32)
        rows = np.empty(len(offsets) - 1, np.int32)
        self._native.bitlex_find(self.address, data, offsets.tobytes(), len(rows), pointer(rows))
        return rows

    def _place(self, key: bytes) -> int:
        return bisect_left(self._order.data, key, key=self.raw)


def split(classes: Ranges, text: bytes) -> Ints:
    """Returns int32[n, 2]: the spans of the tokens in folded UTF-8."""
    if not (native := library()):
        return split_numpy(classes, text)
    spans = np.empty((len(text) + 1, 2), np.int32)
    count = native.bitlex_split(classes.address, text, len(text), pointer(spans))
    spans.resize((count, 2), refcheck=False)
    return spans


def split_numpy(classes: Ranges, text: bytes) -> Ints:
    points = np.frombuffer(f"  {text.decode()} ".encode("utf-32-le"), np.uint32)
    kinds = classes.values(points)
    letter, single, apostrophe = kinds == LETTER, kinds == SINGLE, points == ord("'")
    word = letter | (apostrophe & np.roll(letter, 1) & np.roll(letter, -1))
    starts = np.flatnonzero(single | (word & ~np.roll(word, 1)))
    ends = np.flatnonzero(single | (word & ~np.roll(word, -1))) + 1
    ends -= 2 * (word[ends - 2] & apostrophe[ends - 2] & (points[ends - 1] == ord("s")))
    sizes = np.searchsorted([0, 0x80, 0x800, 0x10000], points, side="right")
    offsets = np.cumsum(sizes) - sizes - 2  # less the two spaces put in front
    return offsets[np.column_stack([starts, ends])].astype(np.int32)


def pieces(text: bytes, spans: Ints) -> Iterator[bytes]:
    """Yields what each span holds. A list of them would be huge for a long text."""
    return map(text.__getitem__, map(slice, spans[:, 0].data, spans[:, 1].data))
