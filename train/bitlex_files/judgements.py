"""Reads evaluation sets: word or sentence similarity judgements, and analogies."""

import math
import re
import unicodedata
from collections.abc import Iterator

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.opening import Source, sources, text_sources
from bitlex_files.rows.delimited import Row, read_rows
from bitlex_files.rows.headers import is_key_column

Analogy = tuple[str, str, str, str]
_TITLES = 10  # rows that may stand above the first pair
_SAMPLE = 200  # rows that show the columns
_COMMENT = re.compile(r"#+(\s|$)")  # "# word1 word2 score" is one, but "#tag" may be a word
_SCORE_NAME = re.compile(r"score|sim|mean|rating|related|human|gold|label", re.I)


def read_similarity(path: StrPath, *, encoding: str | None = None) -> list[tuple[str, str, float]]:
    """Reads two words or texts and a score from each line, with or without a header.

    Reads a file, folder or archive, in `encoding` if that is given. Raises BitlexError for a row
    with no score, and where the columns leave a doubt.
    """
    pairs = [pair for source in text_sources(path, encoding=encoding) for pair in _pairs(source)]
    if not pairs:
        raise BitlexError(f"{path}: expected two words or texts and a score, found none")
    return pairs


def _pairs(source: Source) -> Iterator[tuple[str, str, float]]:
    rows = _rows(source)
    start = next((i for i, row in enumerate(rows[:_TITLES]) if _is_scored(row)), 0)
    if not rows:
        return
    header = rows[start - 1].cells if start and len(rows[start - 1].cells) > 2 else []
    first, second, score_at = _columns(source.name, header, rows[start:])
    for row in rows[:start]:
        if len(row.cells) > 2 and not any(map(_SCORE_NAME.search, row.cells)):
            warn(f"{source.name}: left out line {row.line}, which has no score")
    width = max(len(header), min(len(row.cells) for row in rows[start : start + 100]), 3)
    for row in rows[start:]:
        a, b, score = row.cell(first).strip(), row.cell(second).strip(), _score(row.cell(score_at))
        if row.cells == header:
            continue
        if not a or not b or score is None or (width == 3 and any(map(str.strip, row.cells[3:]))):
            raise _unscored(source.name, row)
        yield a, b, score


def _rows(source: Source) -> list[Row]:
    lines = ["" if _COMMENT.match(line) else line for line in source.lines()]
    rows = list(read_rows(lines, source.name))
    if 2 * sum(len(row.cells) > 2 for row in rows) >= len(rows):
        return rows
    return [Row(number, line.split(), " ") for number, line in enumerate(lines, 1) if line.strip()]


def _score(cell: str) -> float | None:
    try:
        score = float(unicodedata.normalize("NFKC", cell).replace(",", "."))  # never thousands
    except ValueError:
        return None
    return score if math.isfinite(score) else None


def _is_scored(row: Row) -> bool:
    return len(row.cells) > 2 and any(_score(cell) is not None for cell in row.cells)


def _columns(name: str, header: list[str], rows: list[Row]) -> tuple[int, int, int]:
    sample = rows[:_SAMPLE]
    texts, numbers = [], []
    for at in range(max(len(row.cells) for row in sample[:10])):
        cells = [row.cell(at).strip() for row in sample]
        scores = [_score(cell) for cell in cells if cell]
        if 2 * len(scores) <= len(cells):
            continue
        if 2 * scores.count(None) > len(scores):
            texts.append((is_key_column(cells), -len(set(cells)), at))
        elif len(scores) < 3 or scores not in ([*range(len(cells))], [*range(1, len(cells) + 1)]):
            numbers.append(at)  # and not row numbers
    if len(texts) < 2 or not numbers:
        raise _unscored(name, rows[0])
    first, second = sorted(at for _, _, at in sorted(texts)[:2])  # the most varied, and no ids
    named = [at for at in numbers if at < len(header) and _SCORE_NAME.search(header[at])]
    if not named and len(numbers) > 1:
        raise BitlexError(
            f"{name}, line {rows[0].line}: expected one column of scores, found {len(numbers)}; "
            'add a header that calls one "score"'
        )
    return first, second, (named or numbers)[0]


def _unscored(name: str, row: Row) -> BitlexError:
    return BitlexError(
        f"{name}, line {row.line}: expected two words or texts and a score, "
        f"found {quoted(row.delimiter.join(row.cells))}"
    )


def read_analogies(path: StrPath, *, encoding: str | None = None) -> dict[str, list[Analogy]]:
    """Reads four words from each line, grouped by `: section`, which defaults to "analogies".

    Reads a file, folder or archive, in `encoding` if that is given. Raises BitlexError for any
    other line but a comment.
    """
    sections: dict[str, list[Analogy]] = {}
    for source in text_sources(path, encoding=encoding):
        section = "analogies"
        for number, line in enumerate(map(str.strip, source.lines()), 1):
            if line.startswith(":"):
                section = line[1:].strip()
            elif not line or line.startswith("# "):
                continue
            elif analogy := _analogy(line):
                sections.setdefault(section, []).append(analogy)
            else:
                raise BitlexError(
                    f"{source.name}, line {number}: expected four words or a `: section`, "
                    f"found {quoted(line)}"
                )
    if not sections:
        raise BitlexError(f"{path}: expected four words on a line, found none")
    return sections


def is_analogy_file(path: StrPath, *, encoding: str | None = None) -> bool:
    """Tells whether a file starts as analogies do, and not as scored pairs or labelled texts."""
    source = next(sources(path, encoding=encoding))
    if source.kind:
        return False
    lines = [line.strip() for line in source.first_lines[:50] if not line.startswith("# ")]
    if lines and lines[0].startswith(":"):
        return True
    analogies = [_analogy(line) for line in lines if not line.startswith(":")]
    return bool(lines) and all(
        words and not any(_score(word) is not None or re.search("[,;]|__", word) for word in words)
        for words in analogies
    )


def _analogy(line: str) -> Analogy | None:
    words = re.split(r" *\t\s*", line) if "\t" in line else line.split()
    return (words[0], words[1], words[2], words[3]) if len(words) == 4 else None
