"""Checks on what callers pass to the public API."""

import operator
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import SupportsIndex

from bitlex.errors import BitlexError, quoted

MAX_TEXT = 5_000_000  # characters. So many words, at the top weight, still add up in 32 bits


def as_count(name: str, value: SupportsIndex) -> int:
    """An argument that says how many results are wanted."""
    with suppress(TypeError):
        if (count := operator.index(value)) >= 0:
            return count
    raise BitlexError(f"{name} must be a whole number, 0 or more, found {value!r}")


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise BitlexError(f"expected the path of a file, found {path!r:.60}")
    return Path(path)


def as_text(text: str) -> str:
    if not isinstance(text, str):
        raise BitlexError(f"expected text, found {type(text).__name__}")
    if len(text) > MAX_TEXT:
        raise BitlexError(f"a text may have {MAX_TEXT:,} characters, found {len(text):,}")
    return text


def as_texts(texts: Iterable[str]) -> list[str]:
    """Several texts. One bare string is refused, since it would be read letter by letter."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise BitlexError(f"expected a list of texts, found {type(texts).__name__}")
    return [as_text(text) for text in texts]


def as_storable(texts: Iterable[str]) -> list[str]:
    """Texts that a file will give back as they are."""
    texts = as_texts(texts)
    for text in texts:
        try:
            text.encode()
        except UnicodeEncodeError as error:
            found = quoted(text[error.start :], 20)
            raise BitlexError(f"expected Unicode text, found half a character at {found}") from None
    return texts
