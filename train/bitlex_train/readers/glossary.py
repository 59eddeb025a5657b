"""Glossaries: a word and its definition on each row, or dict2vec's `word token token ...`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from bitlex.errors import BitlexError, quoted, warn
from bitlex.textfile import Row, Source, split_rows
from bitlex_train.readers.records import file_name, is_workbook, workbook_rows
from bitlex_train.readers.senses import Entry, sense

WORD_NAMES = (
    *("word", "words", "term", "terms", "headword", "lemma", "entry", "keyword", "phrase", "name"),
    *("wort", "begriff", "mot", "terme", "palabra", "término", "parola", "termine", "termo"),
)
DEFINITION_NAMES = (
    *("definition", "definitions", "meaning", "meanings", "gloss", "description", "explanation"),
    *("sense", "def", "text", "bedeutung", "erklärung", "beschreibung", "définition"),
    *("definición", "definizione", "definição", "significado"),
)
_SAMPLE = 500  # rows
_MARK = re.compile(r":\s|\s[-–—=]\s")  # "word: definition", "word - definition"


def glossary_entries(source: Source) -> Iterator[Entry]:
    if is_workbook(source):
        return _table(source.name, iter(workbook_rows(source)))
    lines = source.lines()
    sample = list(islice(lines, _SAMPLE))
    filled = [line for line in sample if line.strip()]
    rows = [row.cells for row in split_rows(sample)]
    marked = sum(_is_marked(line) for line in filled)
    # Commas inside the definitions of a space-separated file do not make it a table.
    termed = sum(len(cells) > 1 and min(len(c.split()) for c in cells[:2]) <= 3 for cells in rows)
    named = file_name(source).endswith((".csv", ".tsv"))
    if not filled:
        return iter(())
    if marked > 0.8 * len(filled):
        numbered = enumerate(chain(sample, lines), 1)
        return _table(source.name, (Row(n, _MARK.split(s, 1)) for n, s in numbered if s.strip()))
    if named or termed > 0.6 * len(rows):
        return _table(source.name, split_rows(chain(sample, lines)))
    return _tokens(chain(sample, lines))


def _is_marked(line: str) -> bool:
    mark = _MARK.search(line, 0, 60)
    return mark is not None and not re.search("[\t,;|]", line[: mark.start()])


def _tokens(lines: Iterator[str]) -> Iterator[Entry]:
    for line in lines:
        word, *tokens = line.split() or [""]
        if tokens:
            yield Entry(word, " ".join(tokens))


def _table(name: str, rows: Iterator[Row]) -> Iterator[Entry]:
    sample = list(islice(rows, _SAMPLE))
    if not sample:
        return
    start, word_at, definition_at, last = _layout(name, sample)
    skipped = []
    for line, cells, _ in chain(sample[start:], rows):
        word = " ".join(cells[word_at].split()) if word_at < len(cells) else ""
        # A definition in the last column may hold the separator without quotes.
        parts = cells[definition_at : None if last else definition_at + 1]
        definition = ", ".join(filter(None, map(str.strip, parts)))
        if not word or not definition:
            skipped.append(line)
        elif start and cells == sample[start - 1].cells:  # the header again, in joined files
            continue
        elif entry := sense(word, definition):
            yield entry
    if skipped:
        warn(
            f"{name}: skipped {len(skipped)} row(s) with no word or no definition, "
            f"the first on line {skipped[0]}"
        )


def _layout(name: str, sample: list[Row]) -> tuple[int, int, int, bool]:
    """The first row of data, the word's column, the definition's, and whether that is the last."""
    for index, (_, cells, _) in enumerate(sample[:10]):
        names = [cell.strip(" :*#").lower() for cell in cells]
        word_at = next((names.index(n) for n in WORD_NAMES if n in names), None)
        definition_at = next((names.index(n) for n in DEFINITION_NAMES if n in names), None)
        if word_at is not None and definition_at is not None:
            return index + 1, word_at, definition_at, not any(names[definition_at + 1 :])
    filled: Counter[int] = Counter()
    lengths: Counter[int] = Counter()
    for _, cells, _ in sample:
        for column, cell in enumerate(cells):
            if any(map(str.isalpha, cell)):  # a column of numbers is neither
                filled[column] += 1
                lengths[column] += len(cell)
    columns = sorted(c for c in filled if 2 * filled[c] > max(filled.values()))
    if len(columns) < 2:
        raise BitlexError(
            f"{name}, line {sample[0].line}: expected a word and its definition, "
            f"found {quoted(' '.join(sample[0].cells))}"
        )
    word_at = columns[0]
    definition_at = max(columns[1:], key=lengths.__getitem__)
    if len(columns) == 2 and lengths[word_at] > 2 * lengths[definition_at]:
        word_at, definition_at = definition_at, word_at
    ragged = len({len(cells) for _, cells, _ in sample if len(cells) > 1}) > 1
    if ragged and word_at < definition_at:
        return 0, word_at, columns[1], True
    return 0, word_at, definition_at, definition_at == columns[-1] > word_at
