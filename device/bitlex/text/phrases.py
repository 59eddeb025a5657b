"""Phrases: runs of tokens that a table has as one word. This defines what reader.c finds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bitlex.arrays import Ints
from bitlex.kernel.text import Keys
from bitlex.text.tokens import JOINED, Tokens

LONGEST_PHRASE = 64  # bytes

_GAPS = re.compile(rb"[ \t_-]+")


def phrase_key(text: bytes) -> bytes:
    """Returns folded text with one space for each run of spaces, tabs, hyphens and underscores."""
    return _GAPS.sub(b" ", text)


def join(keys: Keys, text: bytes, spans: Ints, rows: Ints) -> None:
    """Gives each phrase's row to its first token, and `JOINED` to its others, in place.

    A phrase is a run of tokens on one line whose `phrase_key` is a key. The longest match is taken,
    from the left.
    """
    starts_a_key = lru_cache(1 << 16)(lambda key: len(keys.between(key, key + b"\xff")))
    for first, start in enumerate(spans[:, 0].data):
        if rows[first] == JOINED:
            continue
        for last in range(first + 1, len(spans)):
            key = phrase_key(text[start : spans[last, 1]])
            if len(key) > LONGEST_PHRASE or b"\n" in key or not starts_a_key(key):
                break
            if (row := keys.row_plain(key)) >= 0:
                rows[first], rows[first + 1 : last + 1] = row, JOINED


def phrases(rows: Ints) -> Iterator[tuple[int, int]]:
    """Yields each phrase's first token, and the one after its last."""
    first = end = 0
    for at in (rows == JOINED).nonzero()[0].data:
        if at != end:
            yield from [(first, end)] if end else []
            first = at - 1
        end = at + 1
    yield from [(first, end)] if end else []


def names(tokens: Tokens) -> Iterator[str]:
    """Yields each token's text, or else that of the phrase which it is in."""
    joined: dict[int, str] = {}
    for first, end in phrases(tokens.rows):
        name = phrase_key(tokens.text[tokens.spans[first, 0] : tokens.spans[end - 1, 1]])
        joined |= dict.fromkeys(range(first, end), name.decode())
    return map(joined.get, range(tokens.count), tokens.strings())
