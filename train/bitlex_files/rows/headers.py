"""Matches the names of columns, for all the readers of tables."""

import re

from bitlex.errors import BitlexError, quoted

HEADER_ROWS = 20  # a header is looked for in this many rows
NAME_WORDS, _NAME_LENGTH = 3, 40  # a name, a date or a category is seldom longer
HELD_OUT = re.compile(r"(?<![a-z])(test|testing|dev|eval|val|valid|validation)(?![a-z])", re.I)
_ABBREVIATION = re.compile(r"\b(n[or]|num|ref|cat|dept|desc|qty)\.$", re.IGNORECASE)
# s12, btn_save, menu.open, saveFile, 0.93, 2024-05-01
_KEY = re.compile(r"(?=.*(\d|\w[_./:]\w|[a-z][A-Z]))[!-~]{1,200}")


def normalise_name(name: str) -> str:
    """Normalises a name, so that "Review_Text", "reviewText" and "Review text (raw):" match."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=.)[(（][^()]*[)）]", " ", name[:200])
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def select_columns(
    where: str, requested: str, cells: list[str], *, is_header: bool = True
) -> list[int]:
    """Finds the columns with this name, or else this number from 1, or raises BitlexError."""
    for spelling in (str.strip, normalise_name) if is_header else ():
        name = spelling(requested)
        if name and (found := [at for at, cell in enumerate(cells) if spelling(cell) == name]):
            return found
    if re.fullmatch(r" *[0-9]{1,6} *", requested) and 1 <= int(requested) <= len(cells):
        return [int(requested) - 1]
    raise BitlexError(f"{where}: expected a column {quoted(requested)}, found {listed(cells)}")


def listed(cells: list[str]) -> str:
    return ", ".join(f"{at} {quoted(cell, 30)}" for at, cell in enumerate(cells[:30], 1))


def has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def is_key_column(cells: list[str]) -> bool:
    """Tells whether nearly all of a column's cells are identifiers or numbers, and not words."""
    filled = [cell for cell in map(str.strip, cells) if cell]
    return sum(_KEY.fullmatch(cell[:201]) is not None for cell in filled) > 0.7 * len(filled)


def is_name(cell: str) -> bool:
    """Tells whether a cell is short enough to name a column, and no sentence."""
    short = len(cell) <= _NAME_LENGTH and len(cell.split()) <= NAME_WORDS
    return short and not _ABBREVIATION.sub("", cell.rstrip()).endswith((".", "!"))
