"""Reads glossaries: a word and its definition on each row, or dict2vec's `word token token ...`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.dictionaries.senses import Entry, sense
from bitlex_files.opening import Source
from bitlex_files.rows.delimited import Row, first_cells, read_rows
from bitlex_files.rows.headers import (
    HEADER_ROWS,
    NAME_WORDS,
    has_letters,
    is_key_column,
    is_name,
    normalise_name,
)
from bitlex_files.rows.workbook import table_rows

# An earlier name wins.
WORD_NAMES = (
    *("word", "words", "term", "terms", "headword", "lemma", "entry", "keyword", "phrase"),
    *("acronym", "abbreviation", "concept", "expression", "name", "title"),
    *("wort", "begriff", "mot", "terme", "palabra", "término", "parola", "termine", "termo"),
)
DEFINITION_NAMES = (
    *("definition", "definitions", "meaning", "meanings", "gloss", "description", "explanation"),
    *("sense", "senses", "def", "text", "bedeutung", "erklärung", "beschreibung", "définition"),
    *("definición", "definizione", "definição", "significado"),
)
_SAMPLE = 500  # rows
_MIN_TERM_SHARE = 0.6  # of rows, that start with a short term if it is a table; a rule of thumb
# "word: definition" and "word - definition", or else the same without spaces
_SEPARATORS = (re.compile(r":\s|\s[-–—=]\s"), re.compile(r"[:：=–—]"))
_QUESTION = re.compile(r"what (does )?(it|this) (is|means?|stands? for)\??", re.I)  # heads a column
_HEADING = re.compile("#+ ")  # or a comment
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")


class _Layout(NamedTuple):
    start: int  # the index of the first row of data
    word: int
    definition: int
    last: bool  # then the definition may hold the separator without quotes


def glossary_entries(source: Source) -> Iterator[Entry]:
    if source.is_workbook:
        return _table(source.name, table_rows(source))
    lines = source.lines()
    sample = [line for line in source.first_lines[:_SAMPLE] if not _HEADING.match(line)]
    delimited = sum(_split_line(line) is not None for line in sample)
    if 2 * delimited > len(sample):
        numbered = ((n, line) for n, line in enumerate(lines, 1) if not _HEADING.match(line))
        rows = (Row(n, _split_line(line) or [line]) for n, line in numbered if line.strip())
        return _table(source.name, rows)
    # Commas inside the definitions of a space-separated file do not make it a table.
    cells = first_cells(sample)
    terms = sum(
        len(row) > 1 and min(len(c.split()) for c in row[:2]) <= NAME_WORDS for row in cells
    )
    if source.file_name.endswith((".csv", ".tsv")) or terms > _MIN_TERM_SHARE * len(cells):
        return _table(source.name, read_rows(lines, source.name))
    if 4 * sum(line[0].isupper() or line.rstrip().endswith(".") for line in sample) > len(sample):
        warn(f"{source.name}: found no separator, and took each line's first word for its headword")
    return _tokens(lines)


def _split_line(line: str) -> list[str] | None:
    """Splits a line into word and definition at a colon, dash or equals sign, if it has one."""
    bullet = _BULLET.match(line)
    line = line[bullet.end() if bullet else 0 :].replace("**", "")
    for pattern in _SEPARATORS:
        found = pattern.search(line, 1, 60)
        if found and not re.search('[\t,;|]|^"[^"]*$', line[: found.start()]):
            return [line[: found.start()].strip('`"'), line[found.end() :]]
    return None


def _tokens(lines: Iterator[str]) -> Iterator[Entry]:
    for line in lines:
        word, *tokens = line.split() or [""]
        if tokens and not _HEADING.match(line):
            yield Entry(word, " ".join(tokens))


def _table(name: str, rows: Iterator[Row]) -> Iterator[Entry]:
    sample = list(islice(rows, _SAMPLE))
    if not sample:
        return iter(())
    layout = _by_header(sample) or _by_content(name, sample)
    header = sample[layout.start - 1].cells if layout.start else None
    data = chain(sample[layout.start :], rows)
    # Files that were joined repeat the header.
    return senses_of(name, (_pair(row, layout) for row in data if row.cells != header))


def _pair(row: Row, layout: _Layout) -> Row:
    parts = row.cells[layout.definition : None if layout.last else layout.definition + 1]
    joiner = row.delimiter.strip() or ","
    definition = f"{joiner} ".join(filter(None, map(str.strip, parts)))
    return Row(row.line, [row.cell(layout.word), definition])


def senses_of(name: str, pairs: Iterable[Row]) -> Iterator[Entry]:
    """Yields the entries of rows that have two cells: a word and its definition."""
    skipped = []
    for line, cells, _ in pairs:
        word, definition = (" ".join(cell.replace("\0", "").split()) for cell in cells)
        if not word or not definition:
            skipped.append(line)
        elif entry := sense(word, definition):
            yield entry
    if skipped:
        warn(
            f"{name}: skipped {len(skipped)} row(s) with no word or no definition, "
            f"the first on line {skipped[0]}"
        )


def named_column(cells: list[str], known: tuple[str, ...]) -> int | None:
    """Finds the cell that has one of these names, or ends in one, as "Business term" does."""
    names = [normalise_name(cell) if is_name(cell) else "" for cell in cells]
    endings = [name.partition(" ")[2] for name in names]
    return next((found.index(n) for found in (names, endings) for n in known if n in found), None)


def _by_header(sample: list[Row]) -> _Layout | None:
    for index, (_, cells, _) in enumerate(sample[:HEADER_ROWS]):
        word, definition = named_column(cells, WORD_NAMES), named_column(cells, DEFINITION_NAMES)
        if word is not None and definition is not None:
            last = not "".join(cells[definition + 1 :]).strip()
            return _Layout(index + 1, word, definition, last)
    return None


def _by_content(name: str, sample: list[Row]) -> _Layout:
    filled: Counter[int] = Counter()
    lengths: Counter[int] = Counter()
    for _, cells, _ in sample:
        for column, cell in enumerate(cells):
            if has_letters(cell):  # a column of numbers is neither
                filled[column] += 1
                lengths[column] += len(cell)
    columns = sorted(c for c in filled if 2 * filled[c] > max(filled.values()))
    if len(columns) > 2 and is_key_column([row.cell(columns[0]) for row in sample[-100:]]):
        del columns[0]
    if len(columns) < 2:
        raise BitlexError(
            f"{name}, line {sample[0].line}: expected a word and its definition, "
            f"found {quoted(' '.join(sample[0].cells))}"
        )
    start = _partial_header(sample)
    widths = {len(cells) for _, cells, _ in sample if len(cells) > 1}
    is_ragged = len(widths) > 1 and sample[0].delimiter
    if is_ragged and columns[0] != max(columns, key=lengths.__getitem__):
        return _Layout(start, columns[0], columns[1], True)
    definition = max(columns[1:], key=lengths.__getitem__)
    if lengths[columns[0]] > 2 * lengths[definition]:
        definition = columns[0]
    # A category or a part of speech comes again and again; headwords seldom do.
    others = [column for column in columns if column != definition]
    distinct = {column: len({row.cell(column) for row in sample}) for column in others}
    word = next(column for column in others if 2 * distinct[column] > max(distinct.values()))
    return _Layout(start, word, definition, definition == columns[-1])


def _partial_header(sample: list[Row]) -> int:
    """Returns the index after a row of short names of which one is known, or else 0."""
    for index, row in enumerate(sample[:HEADER_ROWS]):
        if row.filled > 1:
            cells = row.cells
            known = any(normalise_name(cell) in WORD_NAMES + DEFINITION_NAMES for cell in cells)
            names = (len(cell.split()) <= 2 or _QUESTION.fullmatch(cell.strip()) for cell in cells)
            return index + 1 if known and all(names) else 0
    return 0
