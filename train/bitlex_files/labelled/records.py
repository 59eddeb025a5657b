"""Reads the members of an assistant's JSON records, with errors that name the record."""

from typing import Any

from bitlex.errors import BitlexError, quoted
from bitlex_files.labelled.slots import Listing
from bitlex_files.rows.json_values import encodable, member


def text_of(where: str, record: Any, key: str) -> str:
    return encodable(member(where, record, key, str))


def texts_of(where: str, record: Any, key: str) -> list[str]:
    return [text_of(where, {key: item}, key) for item in member(where, record, key, list)]


def offset_of(where: str, record: Any, key: str) -> int:
    digits = member(where, record, key, str).removesuffix(".0")  # as pandas writes it
    if not (digits.isascii() and digits.isdecimal() and len(digits) < 10):
        raise BitlexError(f'{where}: expected an offset for "{key}", found {quoted(digits)}')
    return int(digits)


def synonyms_of(
    where: str, entity: str, record: Any, keys: tuple[str, str] = ("value", "synonyms")
) -> Listing:
    """Reads an own form and its synonyms, which have these two keys."""
    form = text_of(where, record, keys[0])
    return Listing(entity, [form, *texts_of(where, record, keys[1])], form)
