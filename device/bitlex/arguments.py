"""Checks on what callers pass to the public API: each gives a plain value, or a BitlexError."""

import operator
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import SupportsIndex, TypeVar

from bitlex.errors import BitlexError, quoted

MAX_TEXT = 5_000_000  # characters. So many words, at the top weight, still add up in 32 bits
MAX_LABEL = 500  # characters

T = TypeVar("T")


def as_count(name: str, value: SupportsIndex) -> int:
    """Checks an argument that says how many results are wanted."""
    with suppress(TypeError):
        if not isinstance(value, bool) and (count := operator.index(value)) >= 0:
            return count
    raise BitlexError(f"{name} must be a whole number, 0 or more, found {value!r}")


def as_path(path: object) -> Path:
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or "\0" in name:
        raise BitlexError(f"expected the path of a file, found {path!r:.60}")
    return Path(as_text(name))


def as_text(text: str) -> str:
    """Returns a plain `str`. For a `str` enum that is its value, where `str()` gives its name."""
    if not isinstance(text, str):
        raise BitlexError(f"expected text, found {type(text).__name__}")
    if len(text) > MAX_TEXT:
        raise BitlexError(f"a text may have {MAX_TEXT:,} characters, found {len(text):,}")
    return text if type(text) is str else str.__str__(text)


def as_list(what: str, values: Iterable[T]) -> list[T]:
    """Returns the items of a flat collection.

    Iterating would give a string's letters, a mapping's keys and a DataFrame's column names.
    """
    if isinstance(values, Mapping):
        advice = "; pass its keys() or its values()"
    elif getattr(values, "ndim", 1) != 1:
        advice = "; pass one column"
    elif isinstance(values, str | bytes | bytearray) or not isinstance(values, Iterable):
        advice = ""
    else:
        return list(values)
    raise BitlexError(f"expected a list of {what}, found {type(values).__name__}{advice}")


def as_ordered(what: str, values: Iterable[T]) -> list[T]:
    """Returns `as_list` of items that are paired with others by their place."""
    if isinstance(values, set | frozenset) and len(values) > 1:
        raise BitlexError(f"expected {what} in order, found a set, which has none; pass a list")
    return as_list(what, values)


def as_texts(texts: Iterable[str]) -> list[str]:
    return [as_text(text) for text in as_list("texts", texts)]


def as_storable(texts: Iterable[str]) -> list[str]:
    """Returns the texts, if a file would give them back as they are."""
    texts = as_texts(texts)
    for text in texts:
        try:
            text.encode()
        except UnicodeEncodeError as error:
            found = quoted(text[error.start :], 20)
            raise BitlexError(f"expected Unicode text, found half a character at {found}") from None
    return texts
