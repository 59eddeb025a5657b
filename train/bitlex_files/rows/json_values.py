"""Parses JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from bitlex.errors import BitlexError
from bitlex_files.opening import Source

MAX_DEPTH = 20  # of nesting, in JSON, YAML and XML
# Numbers stay as they were typed: a label 1.10 is not the label 1.1.
_JSON = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
# Around values there may be comments, and the fence of a Markdown block that they were copied from.
_BETWEEN = re.compile(r"(?:[\s,\ufeff]|(?://|#|```).*)*+")
_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false"}
_Value = TypeVar("_Value")


def is_json(source: Source) -> bool:
    opening = r'\{\s*("[^\n]*?"\s*:|\}\s*$)|\[\s*([\[{]|\]\s*$|("([^"\\\n]|\\.)*"|[\d.]+)\s*,)'
    return source.kind is None and re.match(opening, _after_comments(source)) is not None


def _after_comments(source: Source) -> str:
    gap = _BETWEEN.match(source.start)
    return source.start[gap.end() if gap else 0 :]


def json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Yields each top-level value with the line on which it starts. Numbers come as strings."""
    first, _, rest = _after_comments(source).partition("\n")
    line_by_line = re.match(r"\s*([\[{#]|//)", rest) and first.rstrip().endswith(("}", "]"))
    if line_by_line or (not rest and source.file_name.endswith(("jsonl", "ndjson"))):
        for number, line in enumerate(source.lines(), 1):
            yield from _values(source.name, line, number)
    else:
        yield from _values(source.name, source.text(), 1)


def _values(name: str, text: str, line: int) -> Iterator[tuple[int, Any]]:
    first, counted, end = line, 0, 0
    while (gap := _BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = _JSON.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BitlexError(
                f"{name}, line {first + error.lineno - 1}: not valid JSON at column "
                f"{error.colno}: {error.msg}"
            ) from error
        except RecursionError as error:
            raise BitlexError(
                f"{name}, line {line}: nested past the limit of about 1,000 levels"
            ) from error
        yield line, value


def check_depth(where: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise BitlexError(f"{where}: nested past the limit of {MAX_DEPTH} levels")


def encodable(text: str) -> str:
    """Replaces lone surrogates, which JSON can escape and no encoding can write."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def member(where: str, record: Any, key: str, kind: type[_Value]) -> _Value:
    """Returns an object's value, or an empty one. Raises BitlexError if it has another type."""
    if not isinstance(record, dict):
        raise BitlexError(f'{where}: expected an object with "{key}", found {_kind_of(record)}')
    value = record.get(key)
    if value is not None and not isinstance(value, kind):
        raise BitlexError(f'{where}: expected {_KINDS[kind]} for "{key}", found {_kind_of(value)}')
    return value or kind()


def _kind_of(value: Any) -> str:
    return _KINDS.get(type(value), "null")
