"""Parses a column of label cells: single labels, joined labels, lists or one-hot vectors."""

import json
import re
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

from bitlex.errors import quoted, warn
from bitlex_files.labelled.spellings import label_key
from bitlex_files.rows.json_values import encodable

ITEM_JOINER = "\uffff"  # not a character; joins the items of a JSON list that stands in one cell
TAG = "__label__"
INDICATORS = {
    **dict.fromkeys(["1", "1.0", "true", "yes", "y", "x", "✓", "✔"], True),
    **dict.fromkeys(["0", "0.0", "false", "no", "n", "-"], False),
}
_SEPARATORS = "[,;|\n，；、]"
_CONJUNCTIONS = "[/+&]"  # names hold these too, as "Sci/Tech" does
_BIT = re.compile(r"[01](\.0*)?|true|false")
# An item of a list as JSON, Python or numpy prints it.
_ITEM = re.compile(
    r'("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+")'
    r"|'((?:[^'\\]|\\.)*+)'"
    r"|(-?\d++(?:\.\d*+)?+)"
)
_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern})[\s,]*+)*\]")
# A list without quotes, or a set or a tuple with them.
_BRACKETED = re.compile(r"""\[.*\]|\{.*\}|\((['"].*)?\)""", re.S)


class ParsedCell(NamedTuple):
    """A cell gives these two fields of an `Entry`."""

    labels: tuple[str, ...]
    parts: tuple[str, ...] | None = None


def read_cells(name: str, column: Iterable[str]) -> dict[str, ParsedCell]:
    """Parses each distinct cell. Only the whole column shows which form they have."""
    distinct = dict.fromkeys(column)
    cells = [cell for cell in distinct if cell.strip()]
    if vectors := _one_hot(cells):
        shown = quoted(cells[0].replace(ITEM_JOINER, ", "))
        warn(f"{name}: read cells such as {shown} as one-hot; a label's name is its place, from 0")
        parsed = [ParsedCell(tuple(compress(map(str, range(len(v))), v))) for v in vectors]
    elif any(ITEM_JOINER in cell for cell in cells):
        lists = (cell.split(ITEM_JOINER) for cell in cells)
        parsed = [ParsedCell(tuple(item.removeprefix(TAG) for item in items)) for items in lists]
    elif all(_LIST.fullmatch(cell.strip()) for cell in cells):
        parsed = [ParsedCell(_items(cell)) for cell in cells]
    else:
        # Where one cell has commas beside bars or semicolons, the commas belong to the names.
        is_mixed = any("," in cell and re.search("[;|]", cell) for cell in cells)
        separators = _SEPARATORS.replace(",", "") if is_mixed else _SEPARATORS
        known = {label_key(part) for cell in cells for part in split(cell, separators)}
        parsed = [_plain(cell, separators, known) for cell in cells]
    return dict.fromkeys(distinct, ParsedCell(())) | dict(zip(cells, parsed, strict=True))


def tags_of(field: str) -> tuple[str, ...]:
    """Returns the labels of `__label__a __label__b`, which commas may join too."""
    return tuple(filter(None, (tag.strip().rstrip(",;| ") for tag in field.split(TAG))))


def split(label: str, separators: str = _SEPARATORS) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(separators, label))))


def _plain(cell: str, separators: str, known: set[str]) -> ParsedCell:
    label, bare = cell.removeprefix(TAG), cell.strip()
    if cell.count(TAG) > 1 and not _LIST.fullmatch(bare):
        return ParsedCell(tags_of(cell))
    if _LIST.fullmatch(bare):
        return ParsedCell(items) if len(items := _items(bare)) != 1 else ParsedCell((label,), items)
    if _BRACKETED.fullmatch(bare):
        parts = split(bare[1:-1], separators)
        return ParsedCell((label,), tuple(part.strip("'\"") for part in parts))
    parts = split(label, _CONJUNCTIONS)
    if len(parts) > 1 and all(label_key(part) in known and not part.isdecimal() for part in parts):
        return ParsedCell((label,), parts)
    return ParsedCell((label,), split(label, separators))


def _items(cell: str) -> tuple[str, ...]:
    items = (
        json.loads(double, strict=False) if double else number or re.sub(r"\\(.)", r"\1", single)
        for double, single, number in _ITEM.findall(cell)
    )
    return tuple(encodable(item).removeprefix(TAG) for item in items)


def _one_hot(cells: list[str]) -> list[list[bool]]:
    """Returns the cells as multi-hot vectors, if all are rows of bits of one length."""
    vectors = []
    for cell in cells:
        bits = split(cell.strip().strip("[]()").lower(), rf"[\s,;|{ITEM_JOINER}]")
        if len(bits) < 2 or not all(map(_BIT.fullmatch, bits)):
            return []
        vectors.append([bit[0] in "1t" for bit in bits])
    # "1,0" and "0,0" alone are numbers with a decimal comma.
    is_decimal = all(re.fullmatch(r"\s*[01],0+\s*", cell) for cell in cells)
    return vectors if len(set(map(len, vectors))) == 1 and not is_decimal else []
