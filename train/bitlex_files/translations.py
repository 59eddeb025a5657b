"""Reads parallel text: English sentences beside their translations."""

import re
from collections.abc import Iterator

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.opening import data_sources
from bitlex_files.rows.delimited import Row
from bitlex_files.rows.headers import is_key_column, is_name, listed, normalise_name
from bitlex_files.rows.workbook import table_rows

Pair = tuple[str, str]

_SAMPLE = 500  # rows
_TEXT_NAME = re.compile(r"(\w+ )?(en|eng|english|source|src|original|translation|msgid)( \w+)?")
_METADATA_NAME = re.compile(
    r"(\w+ )?(key|id|identifier|name|context|comments?|notes?|description|location|status|lang\w*)"
)
_ATTRIBUTION = re.compile(r"CC[- ]BY|https?://")  # as in ManyThings' copy of Tatoeba


def read_translations(path: StrPath, *, encoding: str | None = None) -> Iterator[list[Pair]]:
    """Yields the pairs of texts in each file of a path, in the order of its columns.

    Raises BitlexError unless exactly two columns hold texts, beside any keys and comments.
    """
    for source in data_sources(path, encoding):
        yield _pairs(source.name, list(table_rows(source)))


def _pairs(name: str, rows: list[Row]) -> list[Pair]:
    start = next((at for at, row in enumerate(rows) if row.filled > 1), None)
    if start is None:
        raise _not_parallel(name, rows[0] if rows else Row(1, []))
    header = rows[start].cells if _is_header(rows[start]) else []
    data = [row for row in rows[start:] if row.cells != header] if header else rows
    columns = _text_columns(header, data[:: 1 + len(data) // _SAMPLE])
    if len(columns) > 2:
        raise BitlexError(
            f"{name}: cannot tell English and its translation among the columns "
            f"{listed(rows[start].cells)}; keep only those two"
        )
    if len(columns) < 2:
        raise _not_parallel(name, rows[start])
    pairs = [(row.cell(columns[0]).strip(), row.cell(columns[1]).strip()) for row in data]
    if lines := [row.line for row, pair in zip(data, pairs, strict=True) if not all(pair)]:
        warn(f"{name}: left out {len(lines):,} row(s) without two texts, from line {lines[0]}")
    return list(filter(all, pairs))


def _is_header(row: Row) -> bool:
    names = [normalise_name(cell) for cell in row.cells]
    has_metadata = row.filled > 2 and any(map(_METADATA_NAME.fullmatch, names))
    return all(map(is_name, row.cells)) and (has_metadata or any(map(_TEXT_NAME.fullmatch, names)))


def _text_columns(header: list[str], rows: list[Row]) -> list[int]:
    width = max((len(row.cells) for row in rows), default=0)
    cells = [[cell for row in rows if (cell := row.cell(at).strip())] for at in range(width)]
    metadata = [at for at, n in enumerate(header) if _METADATA_NAME.fullmatch(normalise_name(n))]
    columns = [at for at in range(width) if cells[at] and at not in metadata]
    columns = [at for at in columns if not is_key_column(cells[at])]
    if len(columns) > 2:  # so some may be language codes, attributions or occasional comments
        columns = [
            at
            for at in columns
            if len(set(cells[at])) > (len(rows) > 1)
            and not _ATTRIBUTION.match(cells[at][0])
            and (header or 2 * len(cells[at]) > len(rows))
        ]
    return columns


def _not_parallel(name: str, row: Row) -> BitlexError:
    return BitlexError(
        f"{name}, line {row.line}: expected an English text and its translation in two columns, "
        f"found {listed(row.cells) if row.filled > 1 else quoted(''.join(row.cells))}"
    )
