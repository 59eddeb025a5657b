"""Persistent arrays, strings and maps: none changes, and a longer one is made cheaply.

An index is built of these, so a change makes a new index aside and leaves the old one whole.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel.inverted import Haystack
from bitlex.kernel.runs import bounds_of
from bitlex.sharing import lazy
from bitlex.strings import Strings, check_size


class Column:
    """`values` may be the start of a larger buffer, whose spare capacity one successor takes."""

    def __init__(self, values: Array, buffer: "Array | None" = None) -> None:
        self.values = values
        self._spare = [] if buffer is None else [buffer]

    def __len__(self) -> int:
        return len(self.values)

    def item(self, row: int) -> Any:
        return self.values.item(row)

    def plus(self, values: Array) -> "Column":
        old, new = len(self.values), len(self.values) + len(values)
        try:
            buffer = self._spare.pop()  # in one step, so two threads cannot both get it
        except IndexError:
            buffer = self.values[:0]
        if new >= len(buffer):
            kind = object if values.dtype == object else self.values.dtype
            buffer = np.empty((new + old // 2 + 16, *self.values.shape[1:]), kind)
            buffer[:old] = self.values
        buffer[old:new] = values
        return Column(buffer[:new], buffer)

    def plus_runs(self, sizes: "Array | Sequence[int]") -> "Column":
        """Returns a column of bounds with those of further runs of these sizes."""
        return self.plus(np.add.accumulate(sizes, dtype=np.int64) + self.values[-1])


@dataclass(frozen=True)
class TextColumn:
    data: Column  # uint8: UTF-8, end to end
    offsets: Column  # int64[n + 1]

    @classmethod
    def of(cls, strings: Strings) -> "TextColumn":
        return cls(Column(strings.data), Column(strings.offsets.astype(np.int64)))

    @classmethod
    def empty(cls) -> "TextColumn":
        return cls.of(Strings.pack([]))

    @lazy
    def strings(self) -> Strings:
        return Strings(self.data.values, self.offsets.values)

    @lazy
    def haystack(self) -> Haystack:
        return Haystack(self.data.values, self.offsets.values)

    def plus(self, texts: Iterable[str]) -> "TextColumn":
        encoded = [text.encode() for text in texts]
        data = self.data.plus(np.frombuffer(b"".join(encoded), np.uint8))
        return TextColumn(data, self.offsets.plus_runs([len(text) for text in encoded]))

    def arrays(self, name: str) -> dict[str, Array]:
        """Returns its two arrays by name, as a file holds them."""
        check_size(len(self.data))
        return {name: self.data.values, f"{name}.offsets": self.offsets.values.astype(np.uint32)}

    def select(self, rows: Ints) -> "TextColumn":
        data, offsets = take_runs(self.data.values, self.offsets.values, rows)
        return TextColumn(Column(data), Column(offsets))


class Numbering(NamedTuple):
    """It maps keys to rows, in levels that shrink as those of a log-structured merge tree do."""

    levels: tuple[dict[Hashable, int], ...] = ()

    @classmethod
    def of(cls, keys: Iterable[Hashable]) -> "Numbering":
        return cls(({key: row for row, key in enumerate(keys)},))

    def get(self, key: Hashable) -> int | None:
        for level in reversed(self.levels):
            if key in level:
                return level[key]
        return None

    def plus(self, keys: Iterable[Hashable], first: int) -> "Numbering":
        levels, top = list(self.levels), {key: row for row, key in enumerate(keys, first)}
        while levels and len(levels[-1]) <= 8 * len(top) + 256:
            top = levels.pop() | top
        return Numbering((*levels, top))


def take_runs(values: Array, bounds: Ints, rows: Ints) -> tuple[Array, Ints]:
    """Returns the values of some runs, and their bounds, without an index for every value."""
    starts, ends = bounds[rows], bounds[rows + 1]
    gaps = np.flatnonzero(starts[1:] != ends[:-1])
    firsts = [*starts[:1].tolist(), *starts[gaps + 1].tolist()]
    lasts = [*ends[gaps].tolist(), *ends[-1:].tolist()]
    slices = [values[first:last] for first, last in zip(firsts, lasts, strict=True)]
    return np.concatenate([values[:0], *slices]), bounds_of(ends - starts)
