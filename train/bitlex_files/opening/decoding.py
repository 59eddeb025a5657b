"""Decodes bytes as text."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from bitlex.errors import BitlexError, quoted, warn

MAX_LINE = 16_000_000  # characters
LOOKAHEAD = 8 << 20  # bytes from which the encoding is guessed
_INVALID = "\ufdd0"  # not a character, so it tells invalid bytes from a U+FFFD in the file
codecs.register_error("bitlex", lambda error: (_INVALID, error.end))


def check_encoding(name: str | None) -> None:
    """Raises BitlexError unless Python has a text encoding of this name."""
    try:
        b"a".decode("utf-8" if name is None else name, "replace")
    except (LookupError, ValueError) as error:
        raise BitlexError(
            f"expected an encoding such as utf-8, cp1252 or shift_jis, found {quoted(name or '')}"
        ) from error


def decoded(
    stream: IO[bytes],
    name: str,
    encoding: str,
    *,
    is_guess: bool,
    size: int | None = None,
    newline: str | None = None,
    report: Callable[[str], None] = warn,
) -> Iterator[str]:
    """Yields the text in chunks of `size` characters, or else a line at a time.

    `newline` is as for `open`. Invalid bytes become U+FFFD, and `report` is told their line.
    """
    advice = "name the right encoding with --encoding"
    if is_guess and not encoding.lower().startswith("utf"):
        report(f"{name}: not UTF-8, so read as {encoding}, which is a guess; if wrong, {advice}")
    text = io.TextIOWrapper(stream, encoding, errors="bitlex", newline=newline)
    read = partial(text.read, size) if size else partial(text.readline, MAX_LINE)
    line = 1
    try:
        for chunk in iter(read, ""):
            if (invalid := chunk.find(_INVALID)) >= 0:
                where = f"{name}, line " + str(line + chunk.count("\n", 0, invalid))
                report(f"{where}: bytes that are not {encoding.upper()} became \ufffd; {advice}")
                chunk = chunk.replace(_INVALID, "\ufffd")
            chunk = chunk.lstrip("\ufeff") if line == 1 else chunk
            line += chunk.count("\n")
            yield chunk.removesuffix("\x1a")  # DOS's end-of-file mark
    except UnicodeError as error:  # "utf-16" wants a byte-order mark
        raise BitlexError(f"{name}: {error}; {advice}") from error


def split_lines(chunks: Iterator[str], name: str, limit: int = MAX_LINE) -> Iterator[str]:
    """Yields each line without its line feed. Raises BitlexError for one past the limit."""
    rest, count = "", 0
    for chunk in chunks:
        lines = chunk.split("\n")
        lines[0] = rest + lines[0]
        if len(lines[0]) > limit:
            raise BitlexError(
                f"{name}, line {count + 1}: longer than the limit of {limit:,} characters"
            )
        rest = lines.pop()
        count += len(lines)
        yield from lines
    if rest:
        yield rest
