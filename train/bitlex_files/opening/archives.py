"""Takes compression and zip and tar archives off a file, within limits."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple

from bitlex.errors import BitlexError, printable, warn
from bitlex_files.opening.decoding import LOOKAHEAD
from bitlex_files.opening.source import BLOCK, HEAD, SPREADSHEET, Source

MAX_LAYERS = 4  # of compression and archives around one file; .tar.gz is two
MAX_RATIO = 200  # unpacked to packed bytes; real text stays under 30
ALLOWANCE = 32_000_000  # unpacked bytes that are read whatever the ratio
_COMPRESSION = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<lzma>\xfd7zXZ)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P|.{0,5}\Z))"
)
_HIDDEN = re.compile(r"(^|/)(\.(?!\.?/)|~\$|(__macosx|thumbs\.db|desktop\.ini)(/|$))", re.I)
_ZIP_LOCKED, _ZIP_UTF8 = 0x1, 0x800  # a member's flags
_DOCUMENTS = {
    "xl/workbook.xml": SPREADSHEET,
    "xl/workbook.bin": "a binary Excel workbook; save it as .xlsx or .csv",
    "word/document.xml": "a Word document; save it as plain text",
    "ppt/presentation.xml": "a PowerPoint presentation; save it as plain text",
    "META-INF/manifest.xml": "an OpenDocument file; save it as .xlsx, .csv or plain text",
    "Index/Document.iwa": "a Numbers or Pages file; save it as .xlsx, .csv or plain text",
}


class _Place(NamedTuple):
    name: str
    relative: str
    layers: int = 0

    def member(self, member: str) -> "_Place":
        relative = f"{self.relative}/{member}" if self.relative else member
        return _Place(f"{self.name}/{printable(member)}", relative, self.layers + 1)


def is_hidden(relative: str) -> bool:
    """Whether a system or an editor left this file, or a folder above it."""
    return _HIDDEN.search(relative) is not None


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Around a call into a decompressor, each of which has its own many kinds of exception."""
    try:
        yield
    except BitlexError:
        raise
    except MemoryError as error:  # an xz header may ask for gigabytes
        raise BitlexError(f"{name}: not enough memory to unpack it") from error
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise BitlexError(f"{name}: cannot read: {error.strerror}") from error
        cause = printable(str(error)[:200])
        raise BitlexError(f"{name}: the archive is damaged or cut short ({cause})") from error


class _Counted(io.RawIOBase):
    """A stream whose bytes are counted, and whose errors are ours."""

    def __init__(self, place: _Place, inner: IO[bytes], count: Callable[[_Place, int], None]):
        self._place, self._inner, self._count = place, inner, count

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return not self._place.layers and self._inner.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._inner.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        with _reading(self._place.name):
            size: int = self._inner.readinto(buffer)  # type: ignore[attr-defined]
        self._count(self._place, size)
        return size


class Unpacker:
    """Takes the layers off the files of one path, which take `total` bytes on disk."""

    def __init__(self, total: int, allowance: int, encoding: str | None) -> None:
        self._total, self._allowance, self._encoding = total, allowance, encoding
        self._read = [0] * (MAX_LAYERS + 1)  # bytes by layer, from the disk's
        self._reported: set[str] = set()

    def unpack(self, path: Path, relative: str, size: int) -> Iterator[Source]:
        """The sources in one file. A pipe's `size` is 0."""
        place = _Place(printable(str(path)), relative)
        with _reading(place.name), path.open("rb") as file:
            yield from self._open(place, file, path if size else None)

    def _done(self) -> float:
        return min(self._read[0] / self._total, 1.0) if self._total else 0.0

    def _report(self, message: str) -> None:
        """Warn once of what many files in a folder have in common."""
        if (cause := message.rpartition(": ")[2]) not in self._reported:
            self._reported.add(cause)
            warn(message)

    def _count(self, place: _Place, size: int) -> None:
        self._read[place.layers] += size
        self._check(place, self._read[place.layers], self._read[0])

    def _check(self, place: _Place, unpacked: int, packed: int) -> None:
        if unpacked > max(self._allowance, MAX_RATIO * packed):
            raise BitlexError(
                f"{place.name}: unpacks to more than the limit of {MAX_RATIO} times its size; "
                "if that is right, unpack it first"
            )

    def _source(self, place: _Place, lookahead: bytes, stream: IO[bytes], **more: Any) -> Source:
        shared = self._encoding, self._report, self._done
        return Source(place.name, place.relative, lookahead, stream, *shared, **more)

    def _open(self, place: _Place, inner: IO[bytes], file: Path | None = None) -> Iterator[Source]:
        if place.layers > MAX_LAYERS:
            raise BitlexError(
                f"{place.name}: nested in more than the limit of {MAX_LAYERS} archives"
            )
        stream = io.BufferedReader(_Counted(place, inner, self._count), HEAD)
        head = stream.peek(HEAD)
        if compression := _COMPRESSION.match(head):
            unpacked = import_module(str(compression.lastgroup)).open(stream)
            yield from self._open(place._replace(layers=place.layers + 1), unpacked)
        elif head.startswith((b"PK\3\4", b"PK\5\6")):
            yield from self._zip(place, head, stream)
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            yield from self._tar(place, stream)
        else:
            longer = stream if len(head) < HEAD else io.BufferedReader(stream, LOOKAHEAD)
            yield self._source(place, longer.peek(), longer, file=file)

    def _zip(self, place: _Place, head: bytes, stream: IO[bytes]) -> Iterator[Source]:
        import shutil
        import tempfile
        import zipfile

        with _reading(place.name), ExitStack() as stack:
            if not stream.seekable():  # a zip's directory is at its end
                copy = stack.enter_context(tempfile.SpooledTemporaryFile(16 * BLOCK))
                shutil.copyfileobj(stream, copy)
                stream = copy
            archive = stack.enter_context(zipfile.ZipFile(stream))
            members = {member: member.filename.replace("\\", "/") for member in archive.infolist()}
            unpacked = sum(member.file_size for member in members)
            self._check(place, unpacked, max(self._read[0], self._total))
            if document := next(filter(None, map(_DOCUMENTS.get, members.values())), None):
                stream.seek(0)
                yield self._source(place, head, stream, document=document)
                return
            for member, name in sorted(members.items(), key=lambda item: item[1].split("/")):
                if name.endswith("/") or is_hidden(name):
                    continue
                if not member.flag_bits & _ZIP_UTF8:  # macOS writes UTF-8 without saying so
                    with suppress(UnicodeError):
                        name = name.encode("cp437").decode()
                inside = place.member(name)
                if member.flag_bits & _ZIP_LOCKED:
                    raise BitlexError(f"{inside.name}: locked with a password; unpack it first")
                with archive.open(member) as opened:
                    yield from self._open(inside, opened)

    def _tar(self, place: _Place, stream: IO[bytes]) -> Iterator[Source]:
        import tarfile

        with _reading(place.name), tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                opened = archive.extractfile(member) if member.isfile() else None
                if opened and not is_hidden(member.name):
                    yield from self._open(place.member(member.name.removeprefix("./")), opened)
            # tarfile takes a missing or broken header for the end, which is really all zeros.
            # Reading those also reaches a compressed file's checksum.
            rest: Any = archive.fileobj
            ended = rest.tell() == archive.offset + tarfile.BLOCKSIZE
            if any(block.strip(b"\0") for block in iter(lambda: rest.read(HEAD), b"")) or not ended:
                raise EOFError("expected the next file's header")
