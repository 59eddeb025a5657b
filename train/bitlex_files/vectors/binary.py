"""Reads word2vec's binary format: a header, then a key, a space and float32s for each word."""

import io
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from bitlex.errors import BitlexError
from bitlex_files.opening import Source
from bitlex_files.opening.source import is_binary
from bitlex_files.vectors.batches import MAX_KEY, Batch, check_dim, count_mismatch
from bitlex_files.vectors.text import HEADER, count_numbers

_KEY_BYTES = 4 * MAX_KEY
_CHECKED = 64  # bytes of a row that show whether it starts where it seems to
_NEXT_WORD = re.compile(rb"[^\0- \x7f]{1,60} ")
# The last byte of a float that is 0, or between about 1e-9 and 1e5 in size.
_USUAL_EXPONENTS = bytes(sign | top for sign in (0, 0x80) for top in (0, *range(0x30, 0x48)))


def is_word2vec_binary(source: Source) -> bool:
    header = HEADER.match(source.head)
    if not header:
        return False
    dim, body = int(header[2]), source.head[header.end() :]
    line = body.lstrip().partition(b"\n")[0].decode(errors="replace").rstrip()
    numbers = count_numbers(line)
    if numbers >= max(dim, 2):
        return False
    if is_binary(body):
        return True
    # A few floats may hold no control character. Then the first row decides.
    if numbers >= dim:
        return False
    floats = body.partition(b" ")[2][: 4 * dim]
    if numbers:  # a short row of text, and then another row's key
        floats = floats.partition(b"\n")[0]
    return re.search(rb"[^\t\n\r -~]", floats) is not None


def binary_batches(source: Source) -> Iterator[Batch]:
    count, dim = map(int, source.stream.readline().split())
    check_dim(f"{source.name}, line 1", dim)
    width = 4 * dim
    if 0 < source.size < count * (width + 1):
        raise BitlexError(
            f"{source.name}, line 1: expected {count:,} rows of {dim} numbers, as the header "
            f"says, found room for at most {source.size // (width + 1):,}"
        )
    data, seen = b"", 0
    for block in chain(source.blocks(), [b""]):
        keys, floats, data = _records(data + block, width, _KEY_BYTES if block else 0)
        positions = range(seen + 1, min(seen + len(keys), count) + 1)
        matrix = np.frombuffer(floats, "<f4").reshape(-1, dim)[: len(positions)]
        yield Batch(_decoded(source, keys[: len(positions)], positions), matrix, "row", positions)
        seen += len(keys)
        if len(data) > 2 * _KEY_BYTES + width:
            raise BitlexError(
                f"{source.name}, row {seen + 1}: expected a key within the limit of "
                f"{MAX_KEY:,} characters, found no end to it"
            )
    if seen != count or data.strip():
        part = " and part of another" if data.strip() else ""
        raise count_mismatch(source.name, count, f"{seen:,}{part}")


def _records(
    data: bytes, width: int, margin: int, spaced: bool = False
) -> tuple[list[bytes], bytes, bytes]:
    """Returns the keys, their floats and the unparsed rest. `margin` bytes wait for more data."""
    keys, rows, at = [], [], 0
    last = len(data) - width - margin
    while 0 <= (space := data.find(b" ", at)) < last:
        if spaced:
            space = _key_end(data, space, width)
        keys.append(data[at:space].lstrip(b"\r\n"))
        at = space + 1 + width
        rows.append(data[space + 1 : at])
    floats = b"".join(rows)
    exponents = b"".join(floats[top::width] for top in range(3, min(width, _CHECKED), 4))
    if not spaced and exponents.translate(None, _USUAL_EXPONENTS):
        return _records(data, width, margin, spaced=True)
    return keys, floats, data[at:]


def _key_end(data: bytes, first: int, width: int) -> int:
    """Finds the space that ends a key. gensim writes keys with spaces, and cannot read them.

    Floats read from the wrong byte have wild exponents, so the key ends where ordinary ones start.
    """
    space = first
    while space < min(len(data) - width, first + _KEY_BYTES):
        exponents = data[space + 4 : space + 1 + min(width, _CHECKED) : 4]
        if not exponents.translate(None, _USUAL_EXPONENTS):
            return space
        word = _NEXT_WORD.match(data, space + 1)
        if not word or "\ufffd" in word[0].decode(errors="replace"):
            break
        space = word.end() - 1
    return first


def _decoded(source: Source, keys: list[bytes], positions: range) -> list[str]:
    joined = b" \n".join([*keys, b""])  # no key holds a space before a line feed
    if b"\0" in joined:  # floats were taken for a key
        position = next(position for position, key in zip(positions, keys, strict=True) if 0 in key)
        raise BitlexError(
            f"{source.name}, row {position}: expected a key, found binary data; the header's "
            "dimensions are wrong or the file is damaged"
        )
    pieces = source.decode(io.BytesIO(joined), source.encoding or "utf-8", newline="")
    return "".join(pieces).split(" \n")[:-1]
