"""Decompresses files and unpacks zip and tar archives, with limits against zip bombs."""

import errno
import io
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple

from bitlex.errors import BitlexError, printable, warn
from bitlex_files.opening.decoding import LOOKAHEAD
from bitlex_files.opening.source import BLOCK, HEAD, SPREADSHEET, WORD, Source

MAX_LAYERS = 4  # of compression and archives around one file; .tar.gz is two
MAX_RATIO = 200  # unpacked to packed bytes; real text stays under 30
ALLOWANCE = 32_000_000  # unpacked bytes that are read whatever the ratio
_COMPRESSION = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<lzma>\xfd7zXZ)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P|.{0,5}\Z))"
)
_HIDDEN = re.compile(r"(^|/)(\.(?!\.?/)|~\$|(__macosx|thumbs\.db|desktop\.ini)(/|$))", re.I)
_ZIP_LOCKED, _ZIP_UTF8 = 0x1, 0x800  # a member's flags
_ZIP_EPOCH = 1980  # the year of a member that has no date
_DOCUMENTS = {
    "xl/workbook.xml": SPREADSHEET,
    "xl/workbook.bin": "a binary Excel workbook; save it as .xlsx or .csv",
    "word/document.xml": WORD,
    "ppt/presentation.xml": "a PowerPoint presentation; save it as plain text",
    "META-INF/manifest.xml": "an OpenDocument file; save it as .xlsx, .csv or plain text",
    "Index/Document.iwa": "a Numbers or Pages file; save it as .xlsx, .csv or plain text",
}


class UnpackError(BitlexError):
    """A file is damaged or locked, which says nothing of the files beside it."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}")
        self.name = name


Skip = Callable[[UnpackError], object]


class _Location(NamedTuple):
    name: str
    relative: str
    layers: int = 0
    modified: float | None = None

    def member(self, member: str, modified: float | None) -> "_Location":
        relative = f"{self.relative}/{member}" if self.relative else member
        return _Location(f"{self.name}/{printable(member)}", relative, self.layers + 1, modified)


def is_hidden(relative: str) -> bool:
    """Tells whether a system or an editor left this file, or a folder above it."""
    return _HIDDEN.search(relative) is not None


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Turns the many exceptions of the decompressors into BitlexError."""
    try:
        yield
    except BitlexError:
        raise
    except MemoryError as error:  # an xz header may ask for gigabytes
        raise BitlexError(f"{name}: not enough memory to unpack it") from error
    except Exception as error:
        # A damaged zip may give a negative offset, which the system calls an invalid argument.
        if isinstance(error, OSError) and error.strerror and error.errno != errno.EINVAL:
            raise BitlexError(f"{name}: cannot read: {error.strerror}") from error
        cause = printable(str(error)[:200])
        raise UnpackError(name, f"the archive is damaged or cut short ({cause})") from error


class _CountingReader(io.RawIOBase):
    """This stream counts the bytes that are read, and raises only BitlexError."""

    def __init__(
        self, location: _Location, inner: IO[bytes], count: Callable[[_Location, int], None]
    ):
        self._location, self._inner, self._count = location, inner, count

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return not self._location.layers and self._inner.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._inner.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        with _reading(self._location.name):
            size: int = self._inner.readinto(buffer)  # type: ignore[attr-defined]
        self._count(self._location, size)
        return size


class Unpacker:
    """Unpacks the files of one path, which take `total` bytes on disk."""

    def __init__(self, total: int, allowance: int, encoding: str | None, skip: Skip | None) -> None:
        self._total, self._allowance, self._encoding = total, allowance, encoding
        self._skip = skip
        self._read = [0] * (MAX_LAYERS + 1)  # bytes by layer, from the disk's
        self._reported: set[str] = set()

    def unpack(self, path: Path, relative: str, size: int) -> Iterator[Source]:
        """Yields the sources in one file. A pipe's `size` is 0."""
        location = _Location(printable(str(path)), relative)
        with self._unpacking(location), path.open("rb") as file:
            location = location._replace(modified=path.stat().st_mtime)
            yield from self._open(location, file, path if size else None)

    @contextmanager
    def _unpacking(self, location: _Location) -> Iterator[None]:
        try:
            with _reading(location.name):
                yield
        except UnpackError as error:
            if not (self._skip and location.relative):
                raise
            self._skip(error)

    def _done(self) -> float:
        return min(self._read[0] / self._total, 1.0) if self._total else 0.0

    def _report(self, message: str) -> None:
        """Warns once of each cause, since many files in a folder may share it."""
        if (cause := message.rpartition(": ")[2]) not in self._reported:
            self._reported.add(cause)
            warn(message)

    def _count(self, location: _Location, size: int) -> None:
        self._read[location.layers] += size
        self._check(location, self._read[location.layers], self._read[0])

    def _check(self, location: _Location, unpacked: int, packed: int) -> None:
        if unpacked > max(self._allowance, MAX_RATIO * packed):
            raise BitlexError(
                f"{location.name}: unpacks to more than the limit of {MAX_RATIO} times its size; "
                "if that is right, unpack it first"
            )

    def _source(
        self, location: _Location, lookahead: bytes, stream: IO[bytes], **more: Any
    ) -> Source:
        shared = self._encoding, self._report, self._done
        name, relative, _, modified = location
        return Source(name, relative, lookahead, stream, *shared, modified=modified, **more)

    def _open(
        self, location: _Location, inner: IO[bytes], file: Path | None = None
    ) -> Iterator[Source]:
        if location.layers > MAX_LAYERS:
            raise BitlexError(
                f"{location.name}: nested in more than the limit of {MAX_LAYERS} archives"
            )
        stream = io.BufferedReader(_CountingReader(location, inner, self._count), HEAD)
        head = stream.peek(HEAD)
        if compression := _COMPRESSION.match(head):
            unpacked = import_module(str(compression.lastgroup)).open(stream)
            yield from self._open(location._replace(layers=location.layers + 1), unpacked)
        elif head.startswith((b"PK\3\4", b"PK\5\6")):
            yield from self._zip(location, head, stream)
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            yield from self._tar(location, stream)
        else:
            longer = stream if len(head) < HEAD else io.BufferedReader(stream, LOOKAHEAD)
            yield self._source(location, longer.peek(), longer, file=file)

    def _zip(self, location: _Location, head: bytes, stream: IO[bytes]) -> Iterator[Source]:
        import shutil
        import tempfile
        import zipfile

        with _reading(location.name), ExitStack() as stack:
            if not stream.seekable():  # a zip's directory is at its end
                copy = stack.enter_context(tempfile.SpooledTemporaryFile(16 * BLOCK))
                shutil.copyfileobj(stream, copy)
                stream = copy
            is_word = location.name.lower().endswith(".docx")
            try:
                archive = stack.enter_context(zipfile.ZipFile(stream))
            except Exception:
                if not is_word:
                    raise
                stream.seek(0)  # its reader reports the damage, and goes on to the next file
                yield self._source(location, head, stream, document=WORD)
                return
            members = {member: member.filename.replace("\\", "/") for member in archive.infolist()}
            unpacked = sum(member.file_size for member in members)
            self._check(location, unpacked, max(self._read[0], self._total))
            known = filter(None, map(_DOCUMENTS.get, members.values()))
            if document := next(known, WORD if is_word else None):
                stream.seek(0)
                yield self._source(location, head, stream, document=document)
                return
            for member, name in sorted(members.items(), key=lambda item: item[1].split("/")):
                if name.endswith("/") or is_hidden(name):
                    continue
                if not member.flag_bits & _ZIP_UTF8:  # macOS writes UTF-8 without saying so
                    with suppress(UnicodeError):
                        name = name.encode("cp437").decode()
                is_dated = member.date_time[0] > _ZIP_EPOCH
                modified = time.mktime((*member.date_time, 0, 0, -1)) if is_dated else None
                with self._unpacking(inside := location.member(name, modified)):
                    if member.flag_bits & _ZIP_LOCKED:
                        raise UnpackError(inside.name, "locked with a password; unpack it first")
                    with archive.open(member) as opened:
                        yield from self._open(inside, opened)

    def _tar(self, location: _Location, stream: IO[bytes]) -> Iterator[Source]:
        import tarfile

        with _reading(location.name), tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                opened = archive.extractfile(member) if member.isfile() else None
                if opened and not is_hidden(member.name):
                    inside = location.member(member.name.removeprefix("./"), member.mtime or None)
                    yield from self._open(inside, opened)
            # tarfile takes a missing or broken header for the end, which is really all zeros.
            # Reading those also reaches a compressed file's checksum.
            rest: Any = archive.fileobj
            ended = rest.tell() == archive.offset + tarfile.BLOCKSIZE
            if any(block.strip(b"\0") for block in iter(lambda: rest.read(HEAD), b"")) or not ended:
                raise EOFError("expected the next file's header")
