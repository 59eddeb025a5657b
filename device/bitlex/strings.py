"""A list of strings as two arrays, which is read without being unpacked."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, overload

import numpy as np

from bitlex.arrays import Array
from bitlex.blx import Part, Section, Sections
from bitlex.errors import BitlexError


def check_size(size: int) -> None:
    """A file's offsets have 32 bits."""
    if size >= 1 << 32:
        raise BitlexError(f"a file may hold 4 GB of text, found {size / 1e9:.1f} GB")


class _Encoded(Sequence[str]):
    """Strings that are decoded as they are asked for."""

    _places: range

    @abstractmethod
    def raw(self, index: int) -> bytes: ...

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[i] for i in self._places[index]]
        return self.raw(self._places[index]).decode(errors="replace")

    def __repr__(self) -> str:
        return f"<{len(self):,} strings, starting {self[:3]}>"


class Strings(_Encoded):
    """String i is the UTF-8 in `data[offsets[i]:offsets[i + 1]]`."""

    def __init__(self, data: Array, offsets: Array) -> None:
        self.data = data  # uint8[bytes]
        self.offsets = offsets  # uint32[n + 1]
        self._data, self._offsets = data.data, offsets.data  # quicker to index
        self._places = range(len(offsets) - 1)

    @classmethod
    def pack(cls, strings: Iterable[str]) -> "Strings":
        strings = list(strings)
        joined = "".join(strings)
        data = joined.encode(errors="replace")
        check_size(len(data))
        plain = len(data) == len(joined)  # then a character is a byte, which saves most of the work
        sizes = map(len, strings if plain else (s.encode(errors="replace") for s in strings))
        offsets = np.zeros(len(strings) + 1, np.uint32)
        np.fromiter(sizes, np.uint32, len(strings)).cumsum(out=offsets[1:])
        return cls(np.frombuffer(data, np.uint8), offsets)

    @classmethod
    def read(cls, part: Part, name: str, count: int) -> "Strings":
        data = part.array(name, np.uint8, None)
        offsets = part.array(f"{name}.offsets", np.uint32, count + 1)
        if count < 0 or offsets[-1] != len(data) or (offsets[1:] < offsets[:-1]).any():
            raise part.file.damaged(f"the offsets of its {name} are out of order")
        return cls(data, offsets)

    def sections(self, name: str) -> Sections:
        return {name: Section(self.data), f"{name}.offsets": Section(self.offsets)}

    def raw(self, index: int) -> bytes:
        return bytes(self._data[self._offsets[index] : self._offsets[index + 1]])

    def __reduce__(self) -> tuple[Any, ...]:
        return Strings, (self.data, self.offsets)

    def __iter__(self) -> Iterator[str]:
        for start, end in pairwise(self._offsets):
            yield str(self._data[start:end], "utf-8", "replace")


class Chain(_Encoded):
    """Several `Strings`, end to end."""

    def __init__(self, parts: Sequence[Strings]) -> None:
        self._parts = [(part, len(part)) for part in parts]
        self._places = range(sum(map(len, parts)))

    def raw(self, index: int) -> bytes:
        for part, count in self._parts:
            if index < count:
                return part.raw(index)
            index -= count
        raise IndexError(index)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(part for part, _ in self._parts)
