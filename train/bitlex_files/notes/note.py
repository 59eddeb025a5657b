"""What the readers of notes give."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from bitlex.errors import BitlexError
from bitlex.index import headings
from bitlex_files.notes.details import Details
from bitlex_files.rows.json_values import encodable

_LONGEST_FIELD = 100  # characters. Nobody filters by a longer value
_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,14})(\.0|\.[0-9]{0,8}[1-9])?")  # and not 007 or 1.10


class Note(NamedTuple):
    where: str  # for messages
    id: str
    text: str
    metadata: Mapping[str, Any] = {}
    details: Details = Details()  # which an index does not keep


class UnreadableError(BitlexError):
    """A document cannot be read, which is no reason to leave out the others."""


def titled(title: str, body: str) -> str:
    """Puts the title before the body, unless one of the body's first two lines is that title."""
    body = body.strip("\n")
    lines = body.split("\n", 2)[:2]
    if not title or headings.title_key(title) in map(headings.title_key, lines):
        return body
    # Above a heading, a plain line would be a passage by itself.
    return f"{headings.marked(title, 1) if headings.heading_at(body, 0) else title}\n{body}"


def as_metadata(fields: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """Returns the fields that hold a short value or a list of them, with numbers as numbers."""
    metadata: dict[str, Any] = {}
    for key, value in fields:
        items = [*map(_scalar, filter(_is_short, value if isinstance(value, list) else [value]))]
        if items and _is_short(key):
            metadata[composed(key)] = items if isinstance(value, list) else items[0]
    return metadata


def _is_short(value: Any) -> bool:
    is_text = isinstance(value, str)
    return 0 < len(value.strip()) <= _LONGEST_FIELD if is_text else isinstance(value, bool)


def _scalar(value: str | bool) -> Any:
    if isinstance(value, bool):
        return value
    if number := _NUMBER.fullmatch(value.strip()):
        return float(value) if number[2] else int(value)
    return composed(value)


def composed(text: str) -> str:
    """Returns a name or value as it is typed. macOS decomposes the names of files."""
    return unicodedata.normalize("NFC", encodable(text)).strip()
