"""Sentences beside their translations."""

from collections.abc import Iterator

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.opening import Source, data_sources
from bitlex_files.opening.paths import only_text
from bitlex_files.rows.delimited import read_rows
from bitlex_files.rows.workbook import is_workbook, workbook_rows

Pair = tuple[str, str]


def read_translations(path: StrPath, *, encoding: str | None = None) -> Iterator[list[Pair]]:
    """For each file of a path, the first two texts of each row.

    Cells that are numbers are passed over, as Tatoeba's ids are, and so are further columns.
    Raises BitlexError for a file in which most rows have no two texts.
    """
    for source in data_sources(path, encoding):
        yield _pairs(source if is_workbook(source) else next(only_text(path, [source])))


def _pairs(source: Source) -> list[Pair]:
    rows = workbook_rows(source) if is_workbook(source) else read_rows(source.lines(), source.name)
    pairs, lacking = [], []
    for row in rows:
        cells = [cell for cell in map(str.strip, row.cells) if not cell.isdecimal()][:2]
        if len(cells) == 2 and all(cells):
            pairs.append((cells[0], cells[1]))
        else:
            lacking.append(row)
    if len(lacking) >= len(pairs):
        line, found = (lacking[0].line, "\t".join(lacking[0].cells)) if lacking else (1, "")
        raise BitlexError(
            f"{source.name}, line {line}: expected an English text and its translation in two "
            f"columns, found {quoted(found)}"
        )
    if lacking:
        first = lacking[0].line
        warn(
            f"{source.name}: left out {len(lacking):,} row(s) without two texts, from line {first}"
        )
    return pairs
