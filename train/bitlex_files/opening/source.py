"""Gives one unpacked file as bytes, text or lines, and detects its type."""

import io
import re
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from bitlex.charset import guess_encoding
from bitlex.errors import BitlexError
from bitlex_files.opening.decoding import decoded, split_lines

MAX_WHOLE = 500_000_000  # bytes
BLOCK = 1 << 20
_PIECE = 1 << 17  # characters decoded at a time; eight times as many were slower
HEAD = 1 << 16  # bytes that can be seen before a source is read
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A)])

SPREADSHEET = "an Excel workbook"
PDF, WORD = "a PDF document", "a Word document; save it as plain text"
NUMPY = "a NumPy array"
FASTTEXT = "a fastText model"
_SIGNATURES = {
    b"%PDF-": PDF,
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"II*\0": "a TIFF image",
    b"MM\0*": "a TIFF image",
    b"{\\rtf": "an RTF document; save it as plain text",
    b"\xd0\xcf\x11\xe0": "an old or locked Office file; save it as .xlsx, .csv or plain text",
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it first",
    b"Rar!\x1a": "a RAR archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive; unpack it first",
    b"PAR1\x15": "a Parquet file; save it as CSV or JSON Lines",
    b"SQLite format 3\0": "an SQLite database",
    b"version https://git-lfs": "a Git LFS pointer; fetch the file itself with `git lfs pull`",
    b"\x7fELF": "a program",
    b"\x80\x04\x95": "a Python pickle, which is unsafe to load",
    b"\x80\x05\x95": "a Python pickle, which is unsafe to load",
    b"\x80\x02c": "a Python pickle, which is unsafe to load",
    b"\x93NUMPY": NUMPY,
    b"\xba\x16\x4f\x2f": FASTTEXT,
}
_SIGNATURE = re.compile(b"|".join(map(re.escape, _SIGNATURES)))
_NOTICE = re.compile(r"(read_?me|licen[cs]e|copying|notice|citation|changelog)(\.\w+)?")


@dataclass
class Source:
    """A source is one unpacked file. It can be read once, and only until the next is opened."""

    name: str  # for messages
    relative: str  # the path inside its folder or archive; "" for a lone file
    lookahead: bytes  # the first bytes, which `stream` gives again
    stream: IO[bytes]
    encoding: str | None  # as the user named it
    report: Callable[[str], None]  # takes warnings about the encoding
    done: Callable[[], float]  # the share read of the path that it came from, by bytes on disk
    file: Path | None = None  # where these very bytes lie; None if they are packed or piped
    modified: float | None = None  # in seconds since 1970, if the disk or its archive says
    document: str | None = None  # what it is, if it is a zip that is no archive of files

    @cached_property
    def head(self) -> bytes:
        return self.lookahead[:HEAD]

    @property
    def signature(self) -> str | None:
        """The file type that its magic number names, such as "a PNG image"."""
        found = _SIGNATURE.match(self.head)
        return _SIGNATURES[found[0]] if found else self.document

    @cached_property
    def kind(self) -> str | None:
        """The file type, or None for text. UTF-16 looks binary only until it is decoded."""
        binary = not self.signature and is_binary(self.head) and is_binary(self.start.encode())
        return "binary data" if binary else self.signature

    @cached_property
    def file_name(self) -> str:
        """The last part of the name in lower case, without a compression suffix."""
        return re.sub(r"\.(gz|bz2|xz)$", "", re.split(r"[/\\]", self.name)[-1].lower())

    @cached_property
    def codec(self) -> str:
        """The encoding that the user named, or else the guess."""
        return self.encoding or guess_encoding(self.lookahead)

    @cached_property
    def start(self) -> str:
        """The decoded `head`, by which formats are detected without consuming the stream."""
        text = self.head.decode(self.codec, "replace")
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").lstrip()

    @property
    def first_lines(self) -> list[str]:
        """The complete lines of `start` that are not blank."""
        lines = self.start.split("\n")
        whole = lines if len(self.head) < HEAD else lines[:-1] or lines
        return [line for line in whole if line.strip()]

    @property
    def is_markup(self) -> bool:
        """Whether it is HTML or XML, as a failed download and some `.xls` exports are."""
        return re.match(r"<(\?xml|!doctype|html|table|mediawiki)\b", self.start, re.I) is not None

    @property
    def is_blank(self) -> bool:
        return len(self.head) < HEAD and not self.kind and not self.start

    @property
    def is_workbook(self) -> bool:
        return self.kind == SPREADSHEET

    @property
    def is_data(self) -> bool:
        """Whether it is data, and not an empty file, read-me or licence that comes with data."""
        return not (self.relative and (self.is_blank or _NOTICE.fullmatch(self.file_name)))

    @property
    def size(self) -> int:
        """The size in bytes, or 0 where that is not known."""
        return self.file.stat().st_size if self.file else 0

    def blocks(self) -> Iterator[bytes]:
        return iter(lambda: self.stream.read(BLOCK), b"")

    def read(self) -> bytes:
        """Returns all the bytes. Raises BitlexError past the limit."""
        whole = io.BytesIO()
        for block in self.blocks():
            if len(block) == BLOCK and max(whole.tell() + BLOCK, self.size) > MAX_WHOLE:
                raise BitlexError(
                    f"{self.name}: larger than the limit of {MAX_WHOLE // 10**6} MB for a file "
                    "that is held in memory"
                )
            whole.write(block)
        return whole.getvalue()

    def in_memory(self, content: bytes | None = None) -> "Source":
        """Returns a copy that outlasts the next source. `content` is what `read` returned."""
        twin = copy(self)
        twin.lookahead = self.read() if content is None else content
        twin.stream = io.BytesIO(twin.lookahead)
        return twin

    def chunks(self, newline: str | None = None) -> Iterator[str]:
        """Yields the text in chunks, cut anywhere. `newline` is as for `open`."""
        if self.kind:
            raise BitlexError(f"{self.name}: expected text, found {self.kind}")
        return filter(None, self.decode(self.stream, self.codec, newline))

    def decode(self, stream: IO[bytes], codec: str, newline: str | None) -> Iterator[str]:
        """Decodes some of this file's bytes, with warnings in its name."""
        name, guess = self.name, not self.encoding
        return decoded(
            stream, name, codec, is_guess=guess, size=_PIECE, newline=newline, report=self.report
        )

    def text(self) -> str:
        """Returns all the text, up to the limit of `read`."""
        return "".join((self if self.kind or len(self.head) < HEAD else self.in_memory()).chunks())

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """Yields each line without its end, the empty ones too, so that they can be numbered."""
        return split_lines(self.chunks(newline), self.name)


def is_binary(data: bytes) -> bool:
    """Tells whether more than 1 byte in 50 is a control character."""
    return len(data) - len(data.translate(None, _CONTROLS)) > 2 + len(data) // 50
