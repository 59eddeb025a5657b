"""From bytes to text, in whatever encoding an editor or a spreadsheet saved it."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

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
_ESCAPED = re.compile("[\udc80-\udcff]")
# In Windows-1252, ß or É before a closing quote is valid UTF-8 for a rare letter.
_PLAUSIBLE = re.compile("[^\0-\x7f\u0240-\u027f\u07c0-\u07ff\udc80-\udcff]")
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
    return codecs.charmap_decode(data, "strict", _WINDOWS)[0]


class Decoder:
    """Reads UTF-8 until the bytes show another encoding, which may be far into the file."""

    def __init__(self, name: str, head: bytes) -> None:
        self._name = name
        self._is_utf8 = head.startswith(codecs.BOM_UTF8)  # beyond doubt
        self._warned = False
        self.encoding = wide_encoding(head) or "utf-8"
        self._decoder = codecs.getincrementaldecoder(self.encoding)()

    def decode(self, blocks: Iterable[bytes]) -> Iterator[str]:
        for block in chain(blocks, [b""]):
            pending = self._decoder.getstate()[0]
            try:
                text = self._decoder.decode(block, final=not block)
                self._is_utf8 |= self.encoding == "utf-8" and not text.isascii()
            except UnicodeError as error:
                if self.encoding not in ("utf-8", "cp1252"):
                    raise BitlexError(
                        f"{self._name}: expected {self.encoding.upper()} text throughout, "
                        "found it damaged or cut short"
                    ) from error
                text = self._recover(pending + block, final=not block)
            yield text

    def _recover(self, data: bytes, final: bool) -> str:
        """The text of bytes that are not all UTF-8. One such block does not condemn the next."""
        text, used = codecs.utf_8_decode(data, "surrogateescape", final)
        wrong = len(_ESCAPED.findall(text))
        right = len(_PLAUSIBLE.findall(text))
        # Other encodings spell valid UTF-8 by chance, East Asian ones in up to a third of bytes.
        if wrong > right and self.encoding == "utf-8" and not self._is_utf8:
            self.encoding = self._legacy_encoding(data)
        if self.encoding not in ("utf-8", "cp1252"):
            self._decoder = codecs.getincrementaldecoder(self.encoding)("replace")
            return self._decoder.decode(data, final)
        if self.encoding == "cp1252" and wrong > 10 * right:
            self._decoder.reset()
            return from_windows(data)
        if not self._warned:
            self._warned = True
            warn(f"{self._name}: some bytes are not UTF-8; they were read as Windows-1252")
        self._decoder.setstate((data[used:], 0))
        return _ESCAPED.sub(lambda byte: _WINDOWS[ord(byte[0]) - 0xDC00], text)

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
