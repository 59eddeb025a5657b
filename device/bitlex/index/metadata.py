"""A note's metadata, stored so that a filter is a search for bytes and parses nothing.

Each field is a line of compact JSON, `"year":2026`, between line feeds. The items of a list each
have such a line too, before the list's own.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from bitlex.arguments import as_storable
from bitlex.arrays import Array
from bitlex.errors import BitlexError, quoted
from bitlex.index.columns import TextColumn
from bitlex.kernel import inverted

Metadata: TypeAlias = Mapping[str, Any]

MAX_DEPTH = 32  # of lists and dicts within each other
MAX_KEY = 500  # characters; it is written again for each item of a list

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode


def encode(metadata: Metadata) -> str:
    lines = [
        _line(key, each)
        for key, value in _fields("metadata", metadata)
        for each in ([*value, value] if isinstance(value, list) else [value])
    ]
    return as_storable(["\n".join(["", *lines, ""])])[0] if lines else ""


def decode(record: bytes) -> dict[str, Any]:
    try:  # the last line of a key wins
        return json.loads(b"{" + record.strip().replace(b"\n", b",") + b"}")
    except (ValueError, RecursionError) as error:
        raise BitlexError(f"the index is damaged: its metadata cannot be read: {error}") from error


def matching(records: TextColumn, where: Metadata) -> Iterator[Array]:
    """Yields bool[records] for each key of a filter: which have its value, or one of its values."""
    haystack = records.haystack
    for key, wanted in _fields("where", where):
        found = np.zeros(haystack.count, np.bool_)
        for value in wanted if isinstance(wanted, list) else [wanted]:
            for spelling in _spellings(value):
                needle = f"\n{_line(key, spelling)}\n".encode(errors="surrogatepass")
                found[inverted.containing(haystack, needle)] = True
        yield found


def _line(key: str, value: Any) -> str:
    return f"{_to_json(key)}:{_to_json(value)}"


def _spellings(value: Any) -> list[Any]:
    """Returns the values that are equal to one but are written otherwise, as 2 and 2.0 are."""
    is_whole = type(value) in (int, float) and abs(value) < 2**53 and value == int(value)
    return [int(value), float(value)] if is_whole else [value]


def _fields(what: str, fields: object, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if not isinstance(fields, Mapping):
        raise BitlexError(f"expected a dict as {what}, found {type(fields).__name__}")
    for key, value in fields.items():
        if not isinstance(key, str) or len(key) > MAX_KEY:
            raise BitlexError(
                f"{what}: expected keys of up to {MAX_KEY} characters, found {key!r:.60}"
            )
        yield key, _plain(what if depth else f"{what}, under {quoted(key)}", value, depth + 1)


def _plain(what: str, value: Any, depth: int) -> Any:
    """Returns a value as JSON would give it back, if JSON can hold it."""
    if depth > MAX_DEPTH:
        raise BitlexError(f"{what}: nested deeper than the limit of {MAX_DEPTH}")
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind not in "mM":
        value = value.tolist()
    if isinstance(value, Mapping):
        return dict(_fields(what, value, depth))
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_plain(what, item, depth + 1) for item in value]
    if (
        value is None
        or isinstance(value, str)
        or (isinstance(value, int | float) and abs(value) < 1e308)
    ):
        return value
    raise BitlexError(
        f"{what}: expected text, a finite number, a bool, None, a list or a dict, "
        f"found {type(value).__name__}"
    )
