"""Reads the PNGs of a colour font, which python-for-android's SDL2_ttf is built without.

The tables are OpenType's: `cmap` maps characters to glyphs, `GSUB` joins glyphs into ligatures
such as flags and skin tones, and `CBLC` locates each glyph's bitmap in `CBDT`.
"""

import mmap
import struct
from collections.abc import Iterator
from functools import cached_property
from itertools import count, pairwise
from pathlib import Path
from typing import Any

_LIGATURE, _EXTENSION = 4, 7  # lookup types
_MAX_LIGATURE = 10  # glyphs


class EmojiFont:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        tables = self._records("4s4xI4x", 12, *self._read("H", 4))
        self._tables = {tag.decode(): offset for tag, offset in tables}

    def __contains__(self, character: str) -> bool:
        return self._glyphs.get(character) in self._bitmaps

    def pngs(self, text: str) -> Iterator[bytes]:
        """Yields a PNG for each emoji. Joiners and variation selectors have none of their own."""
        glyphs, start = tuple(self._glyphs[c] for c in text if c in self._glyphs), 0
        while start < len(glyphs):
            parts = glyphs[start : start + _MAX_LIGATURE]
            while len(parts) > 1 and parts not in self._ligatures:
                parts = parts[:-1]
            if bitmap := self._bitmaps.get(self._ligatures.get(parts, parts[0])):
                record = self._data[bitmap]
                yield record[record.index(b"\x89PNG") :]  # past the glyph's metrics
            start += len(parts)

    @cached_property
    def _glyphs(self) -> dict[str, int]:
        """Reads the character map of format 12, the only one that reaches past U+FFFF."""
        cmap = self._tables["cmap"]
        offsets = self._records("4xI", cmap + 4, *self._read("2xH", cmap))
        subtables = (cmap + at for (at,) in offsets)
        return {
            chr(point): glyph + point - first
            for table in subtables
            if self._read("H", table) == (12,)
            for first, last, glyph in self._records("3I", table + 16, *self._read("12xI", table))
            for point in range(first, last + 1)
            if point != 0xFE0F  # it asks for a picture, and is part of no ligature
        }

    @cached_property
    def _bitmaps(self) -> dict[int, slice]:
        """Locates each glyph's record. Noto has one strike, that is, one size of bitmap."""
        cblc = self._tables["CBLC"]
        found: dict[int, slice] = {}
        array, subtables = self._read("I4xI", cblc + 8)
        for first, last, at in self._records("HHI", cblc + array, subtables):
            form, base = self._read("H2xI", table := cblc + array + at)
            offsets = self._read(f"{last - first + 2}{'H' if form == 3 else 'I'}", table + 8)
            bounds = pairwise(self._tables["CBDT"] + base + offset for offset in offsets)
            found |= {glyph: slice(a, b) for glyph, (a, b) in zip(count(first), bounds) if a < b}
        return found

    @cached_property
    def _ligatures(self) -> dict[tuple[int, ...], int]:
        found = {}
        for table in self._ligature_tables():
            firsts = self._coverage(table + self._read("2xH", table)[0])
            for first, group in zip(firsts, self._children(table, 4), strict=True):
                for ligature in self._children(group, 0):
                    glyph, length = self._read("HH", ligature)
                    found[first, *self._read(f"{length - 1}H", ligature + 4)] = glyph
        return found

    def _ligature_tables(self) -> Iterator[int]:
        gsub = self._tables["GSUB"]
        for lookup in self._children(gsub + self._read("8xH", gsub)[0], 0):
            (kind,) = self._read("H", lookup)
            for table in self._children(lookup, 4):
                inner, offset = self._read("2xHI", table) if kind == _EXTENSION else (kind, 0)
                if inner == _LIGATURE:
                    yield table + offset

    def _coverage(self, table: int) -> list[int]:
        form, size = self._read("HH", table)
        if form == 1:
            return [*self._read(f"{size}H", table + 4)]
        ranges = self._records("HH2x", table + 4, size)
        return [glyph for first, last in ranges for glyph in range(first, last + 1)]

    def _children(self, table: int, at: int) -> list[int]:
        """Follows the counted list of 16-bit offsets that stands `at` bytes into a table."""
        offsets = self._records("H", table + at + 2, *self._read("H", table + at))
        return [table + offset for (offset,) in offsets]

    def _records(self, layout: str, at: int, number: int) -> Iterator[tuple[Any, ...]]:
        record = struct.Struct(f">{layout}")
        return record.iter_unpack(self._data[at : at + number * record.size])

    def _read(self, layout: str, at: int) -> tuple[Any, ...]:
        return struct.unpack_from(f">{layout}", self._data, at)
