"""Checks on what callers pass to the public API."""

import operator
from collections.abc import Iterable
from typing import SupportsIndex

from bitlex.errors import BitlexError


def as_count(name: str, value: SupportsIndex) -> int:
    """An argument that says how many results are wanted."""
    if not hasattr(value, "__index__") or operator.index(value) < 0:
        raise BitlexError(f"{name} must be a whole number, 0 or more, found {value!r}")
    return operator.index(value)


def as_text(text: str) -> str:
    if not isinstance(text, str):
        raise BitlexError(f"expected text, found {type(text).__name__}")
    return text


def as_texts(texts: Iterable[str]) -> list[str]:
    """Several texts. One bare string is refused, since it would be read letter by letter."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise BitlexError(f"expected a list of texts, found {type(texts).__name__}")
    return [as_text(text) for text in texts]
