"""From bytes to text, in whatever encoding an editor or a spreadsheet saved it."""

import codecs
import re
from collections.abc import Iterable, Iterator

from bitlex.errors import BitlexError, warn

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A)])
# The code pages of Windows for other scripts: fewer choices, better guesses.
_LIKELY = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "cp950", "gb18030"]
_NOT_ASCII = bytes(range(0x80, 0x100))
# The five bytes that Windows-1252 leaves undefined keep their number, as they do on Windows.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if the start of a file shows one of them."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    sample = head[:4096]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if even + odd < 2 or 8 * min(even, odd) > max(even, odd):
        return None
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    text = sample.decode(encoding, "ignore")
    # Binary numbers have zero bytes too, but hardly one that belongs to white space.
    spaces = sum(map(text.count, " \t\r\n"))
    return encoding if 50 * spaces >= len(text) and not is_binary(text.encode()) else None


def is_binary(head: bytes) -> bool:
    """Whether the bytes hold more control characters than stray into real text."""
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return controls > 2 + len(head) // 50


def from_windows(data: bytes) -> str:
    return codecs.charmap_decode(data, "strict", _WINDOWS)[0]  # type: ignore[arg-type]


class Decoder:
    """Reads UTF-8 until the bytes show another encoding, which may be far into the file."""

    def __init__(self, name: str, head: bytes) -> None:
        self._name = name
        self._proven = head.startswith(codecs.BOM_UTF8)
        self._warned = False
        self.encoding = wide_encoding(head) or "utf-8"

    def decode(self, blocks: Iterable[bytes]) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        for block in _then_empty(blocks):
            if self.encoding == "cp1252":
                yield from_windows(block)
                continue
            pending = decoder.getstate()[0]
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError as error:
                if self.encoding != "utf-8":
                    raise BitlexError(
                        f"{self._name}: expected {self.encoding.upper()} text throughout, "
                        "found it damaged or cut short"
                    ) from error
                text, decoder = self._recover(pending + block, final=not block)
            self._proven = self._proven or not text.isascii()
            yield text

    def _recover(self, data: bytes, final: bool) -> tuple[str, codecs.IncrementalDecoder]:
        """The text of bytes that are not all UTF-8, and the decoder to go on with."""
        text, used = codecs.utf_8_decode(data, "surrogateescape", final)
        wrong = len(re.findall("[\udc80-\udcff]", text))
        right = len(text) - len(text.encode("ascii", "ignore")) - wrong
        # Other encodings spell valid UTF-8 by chance, East Asian ones in up to a third of bytes.
        if wrong > right and not self._proven:
            self.encoding = self._legacy_encoding(data)
            decoder = codecs.getincrementaldecoder(self.encoding)("replace")
            return from_windows(data) if self.encoding == "cp1252" else decoder.decode(
                data
            ), decoder
        if not self._warned:
            self._warned = True
            warn(f"{self._name}: some bytes are not UTF-8; they were read as Windows-1252")
        decoder = codecs.getincrementaldecoder("utf-8")()
        decoder.setstate((data[used:], 0))
        return re.sub("[\udc80-\udcff]", lambda c: _WINDOWS[ord(c[0]) - 0xDC00], text), decoder

    def _legacy_encoding(self, data: bytes) -> str:
        """Western text has an accent here and there; other scripts have whole words of them."""
        high = len(data) - len(data.translate(None, _NOT_ASCII))
        in_words = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", data)))
        if high < 16 or 2 * in_words < high:
            return "cp1252"
        encoding = _guess(data[: data.rfind(b"\n") + 1] or data)
        if encoding is None:
            raise BitlexError(
                f"{self._name}: expected UTF-8, UTF-16 or Windows-1252 text, "
                "found another encoding; save the file as UTF-8"
            )
        warn(f"{self._name}: read as {encoding}, which is a guess; save the file as UTF-8")
        return encoding


def _guess(data: bytes) -> str | None:
    try:
        from charset_normalizer import from_bytes
    except ImportError:
        return None
    worded = b"\n".join(re.findall(rb"[\x80-\xff][^\n]*", data))
    best = from_bytes(worded, cp_isolation=_LIKELY).best()
    return best.encoding if best else None


def _then_empty(blocks: Iterable[bytes]) -> Iterator[bytes]:
    yield from blocks
    yield b""
