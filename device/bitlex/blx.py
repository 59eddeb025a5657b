"""The `.blx` container: named, aligned, checksummed sections. docs/format.md specifies it.

Sections are grouped into parts. The part `table` is the JSON section "table" and the arrays
"table.codes", "table.words" and so on. A file holds one part, or a table and a part that uses it.
"""

import json
import math
import struct
import sys
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from mmap import ACCESS_READ
from mmap import mmap as memory_map
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import numpy as np

import bitlex_assets
from bitlex.arguments import as_path
from bitlex.arrays import Array
from bitlex.atomic import StrPath, replacing
from bitlex.errors import BitlexError, quoted

MAGIC = b"\x89BLX\r\n\x1a\n"
VERSION = 1
# By part.
KINDS = {
    "model": "classifier",
    "index": "text index",
    "table": "table",
    "dictionary": "dictionary",
    "requests": "request model",
}

_HEADER = struct.Struct("<8sIIQ")  # magic, version, number of sections, file size
_ENTRY = struct.Struct("<32s4sIIIQQ")  # the fields of _Entry
_CHECKSUM = struct.Struct("<I")  # of the header and the entries
ALIGNMENT = 64
_REQUIRED = 1
_MOST_SECTIONS = 4096  # that `read_directory` reads; a real file has a few dozen
_NUMBERS = ("u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8")

T = TypeVar("T")


class Section(NamedTuple):
    """An array of one or two dimensions, or a JSON object."""

    content: "Array | dict[str, Any]"
    required: bool = True  # whether a reader that does not know it must refuse the file


Sections = dict[str, Section]


class _Entry(NamedTuple):
    name: str
    type: str  # "json", or numpy's name for a little-endian number: "u1", "f4"
    flags: int
    crc: int
    columns: int  # 0 for one dimension
    offset: int
    size: int


def serialise(content: "Array | dict[str, Any]") -> memoryview:
    """Returns the bytes that a section is stored as."""
    if isinstance(content, dict):
        return memoryview(json.dumps(content, sort_keys=True, allow_nan=False).encode())
    little = np.ascontiguousarray(content, content.dtype.newbyteorder("<"))
    return little.reshape(-1).view(np.uint8).data


def chunks(sections: Mapping[str, Section]) -> list[bytes | memoryview]:
    """Returns the bytes of a whole file. The first chunk is its header and directory."""
    entries = b""
    body: list[bytes | memoryview] = []
    end = _directory_size(len(sections))
    for name, (content, required) in sections.items():
        if isinstance(content, dict):
            kind, columns = "json", 0
        else:
            kind, columns = content.dtype.str[1:], content.shape[1] if content.ndim == 2 else 0
        data, padding = serialise(content), -end % ALIGNMENT
        place = (end + padding, len(data))
        flags = _REQUIRED if required else 0
        entries += _ENTRY.pack(
            name.encode(), kind.encode(), flags, zlib.crc32(data), columns, *place
        )
        body += [bytes(padding), data]
        end = sum(place)
    directory = _HEADER.pack(MAGIC, VERSION, len(sections), end) + entries
    return [directory + _CHECKSUM.pack(zlib.crc32(directory)), *body]


def write(path: StrPath, sections: Mapping[str, Section]) -> None:
    with replacing(path) as file:
        file.writelines(chunks(sections))


class File:
    """An open `.blx` file. Only its directory is read at once."""

    def __init__(self, data: bytes | memory_map | memoryview, path: Path | None = None) -> None:
        self.path = path and path.absolute()  # the program may change its folder later
        self.name = str(path or "(in memory)")
        self.size = len(data)
        self._data = memoryview(data)
        self.entries = {entry.name: entry for entry in self._read_directory()}
        self._verified: set[str] = set()
        for entry in self.entries.values():
            if entry.name.partition(".")[0] not in KINDS:
                self.refuse_if_required(entry.name)

    @classmethod
    def open(cls, path: StrPath, *, mmap: bool = False) -> "File":
        """Read a file whole, or map it if it is bundled or `mmap` says so.

        The system kills a program whose mapped file is written over, as `cp` does.
        """
        path = as_path(path)
        with _reading(path) as file:
            start = file.read(len(MAGIC))
            if start != MAGIC:
                return cls(start, path)  # raises, without reading a large stranger
            if not file.seekable():  # a pipe
                return cls(start + file.read(), path)
            if mmap or path.absolute().parent == bitlex_assets.FOLDER:
                return cls(memory_map(file.fileno(), 0, access=ACCESS_READ), path)
            file.seek(0)
            return cls(file.read(), path)

    @classmethod
    def of(cls, sections: Mapping[str, Section]) -> "File":
        """Returns a file that exists in memory alone."""
        return cls(b"".join(chunks(sections)))

    def inner(self, data: memoryview) -> "File":
        """Returns a whole file that lies in one of its sections."""
        try:
            file = File(data)
        except BitlexError as error:
            raise self.damaged("a file inside it cannot be read") from error
        file.name = self.name
        return file

    @property
    def data(self) -> memoryview:
        return self._data

    @property
    def directory(self) -> bytes:
        """Its first bytes, which hold every section's checksum and so identify the content."""
        return bytes(self._data[: _directory_size(len(self.entries))])

    def __reduce__(self) -> tuple[Any, ...]:
        return File, (bytes(self._data), self.path)

    @property
    def kind(self) -> str:
        """What the file is for. One that embeds a table goes by its other part."""
        if "table.pack" in self.entries:
            return "pack"
        for part, kind in KINDS.items():
            if part in self.entries:
                return kind
        raise self.damaged("it holds no table, classifier, text index or dictionary")

    def part(self, name: str, known: Collection[str]) -> "Part":
        """Returns one part, for a reader that understands the arrays named in `known`."""
        if name not in self.entries:
            raise BitlexError(f"{self.name}: expected a {KINDS[name]}, found a {self.kind}")
        for section in self.entries:
            part, _, array = section.partition(".")
            if part == name and array and array not in known:
                self.refuse_if_required(section)
        return Part(self, name, known)

    def content(self, name: str) -> "Array | dict[str, Any]":
        """Returns a section, checked against its CRC on first use. Arrays are read-only views."""
        data, entry = self._checked(name), self.entries[name]
        try:
            if entry.type == "json":
                return {**json.loads(bytes(data), parse_float=_finite, parse_constant=_finite)}
            if entry.type not in _NUMBERS:
                raise TypeError(f"its type is {quoted(entry.type)}")
            array = np.frombuffer(data, np.dtype("<" + entry.type))
            return array.reshape(-1, entry.columns) if entry.columns else array
        except (ValueError, TypeError, RecursionError) as error:
            raise self.damaged(f"section {quoted(name)} cannot be read: {error}") from error

    def release(self, name: str) -> None:
        """Give back the memory of a section that has been copied. It can still be read."""
        entry, mapping = self.entries[name], self._data.obj
        if (
            isinstance(mapping, memory_map)
            and len(mapping) == self.size
            and sys.platform != "win32"
        ):
            from mmap import MADV_DONTNEED, PAGESIZE

            start = entry.offset - entry.offset % PAGESIZE
            mapping.madvise(MADV_DONTNEED, start, entry.offset + entry.size - start)

    def verify(self) -> None:
        """Check every section now, and not on first use."""
        for name in self.entries:
            self._checked(name)

    def damaged(self, cause: str) -> BitlexError:
        return BitlexError(f"{self.name}: the file is damaged: {cause}")

    def refuse_if_required(self, name: str) -> None:
        if self.entries[name].flags & _REQUIRED:
            raise BitlexError(
                f"{self.name}: it needs section {quoted(name)}, which this version of bitlex "
                "does not know; upgrade bitlex"
            )

    def _checked(self, name: str) -> memoryview:
        entry = self.entries.get(name)
        if entry is None:
            raise self.damaged(f"section {quoted(name)} is missing")
        data = self._data[entry.offset : entry.offset + entry.size]
        if name not in self._verified:
            if zlib.crc32(data) != entry.crc:
                raise self.damaged(f"section {quoted(name)} fails its checksum")
            self._verified.add(name)
        return data

    def _read_directory(self) -> Iterator[_Entry]:
        data = self._data
        if data[: len(MAGIC)] != MAGIC:
            found = f"one that starts with {bytes(data[:8])!r}" if data else "an empty one"
            raise BitlexError(f"{self.name}: expected a .blx file, found {found}")
        if len(data) < _HEADER.size:
            raise self.damaged("it ends inside its header")
        _, version, count, size = _HEADER.unpack_from(data)
        if version != VERSION:
            raise BitlexError(
                f"{self.name}: expected format version {VERSION}, found {version}; "
                "the file is damaged or needs a newer bitlex"
            )
        if size != len(data):
            raise self.damaged(f"expected {size:,} bytes, found {len(data):,}")
        end = _HEADER.size + count * _ENTRY.size
        if data[end : end + _CHECKSUM.size] != _CHECKSUM.pack(zlib.crc32(data[:end])):
            raise self.damaged("its directory fails its checksum")
        for name, kind, *numbers in _ENTRY.iter_unpack(data[_HEADER.size : end]):
            entry = _Entry(_unpad(name), _unpad(kind), *numbers)
            if entry.offset % ALIGNMENT or entry.offset + entry.size > size:
                raise self.damaged(f"section {quoted(entry.name)} is out of place")
            yield entry


def peek(path: Path, part: str) -> dict[str, Any]:
    """Returns a part's JSON fields without the rest of its file, or {} if they cannot be had."""
    if not path.is_file():  # a pipe can be read only once
        return {}
    with suppress(BitlexError, ValueError, TypeError, RecursionError), _reading(path) as file:
        entries = read_directory(file)[_HEADER.size : -_CHECKSUM.size]
        whole = entries[: len(entries) - len(entries) % _ENTRY.size]
        for name, *_, offset, size in _ENTRY.iter_unpack(whole):
            if _unpad(name) == part and offset + size <= path.stat().st_size:
                file.seek(offset)
                return {**json.loads(file.read(size))}
    return {}


def read_directory(file: BinaryIO) -> bytes:
    """Returns `File.directory`, unchecked, or the first bytes of any other kind of file."""
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        return header
    count = min(_HEADER.unpack(header)[2], _MOST_SECTIONS)
    return header + file.read(_directory_size(count) - len(header))


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise BitlexError(f"{path}: cannot read: {error.strerror or error}") from error


def _directory_size(sections: int) -> int:
    return _HEADER.size + sections * _ENTRY.size + _CHECKSUM.size


def _unpad(field: bytes) -> str:
    return field.rstrip(b"\0").decode("latin-1")


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"it holds {value}")
    return value


class Part:
    """The JSON fields and arrays of one table, classifier or text index, checked as they are read.

    The C kernels trust the types and shapes that are checked here.
    """

    def __init__(self, file: File, name: str, known: Collection[str]) -> None:
        self.file = file
        self.name = name
        self._known = {name, *(f"{name}.{array}" for array in known)}
        fields = file.content(name)
        if not isinstance(fields, dict):
            raise file.damaged(f"section {quoted(name)} is not JSON")
        self.fields = fields

    def __contains__(self, array: str) -> bool:
        return f"{self.name}.{array}" in self.file.entries

    def field(self, name: str, kind: type[T]) -> T:
        value = self.fields.get(name)
        if kind is float and type(value) is int and abs(value) < 2**53:
            value = float(value)  # other languages write 1.0 as 1
        if type(value) is not kind:
            raise self.file.damaged(f"expected a {kind.__name__} as {self.name}'s {quoted(name)}")
        return value

    def array(self, name: str, dtype: type[np.generic], *shape: int | None) -> Array:
        """Returns an array of this type and shape, where None stands for any length."""
        name = f"{self.name}.{name}"
        array = self.file.content(name)
        if (
            isinstance(array, dict)
            or array.dtype != dtype
            or array.ndim != len(shape)
            or any(want not in (None, have) for want, have in zip(shape, array.shape, strict=True))
        ):
            expected = ", ".join("n" if length is None else str(length) for length in shape)
            raise self.file.damaged(f"expected {dtype.__name__}[{expected}] in {quoted(name)}")
        return array

    def sections(self) -> Sections:
        """Returns all that this reader knows of the part, to be written into another file."""
        return {
            name: Section(self.file.content(name), bool(entry.flags & _REQUIRED))
            for name, entry in self.file.entries.items()
            if name in self._known
        }
