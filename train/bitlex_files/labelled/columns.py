"""Infers a table's header row, text column and label column."""

import re
from collections import Counter
from typing import NamedTuple

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.rows.delimited import Row
from bitlex_files.rows.headers import (
    HEADER_ROWS,
    NAME_WORDS,
    has_letters,
    is_name,
    listed,
    normalise_name,
    select_columns,
)

# A name in an earlier pattern wins. Two columns that match the same one are ambiguous.
_TEXT = (
    "texts?|texte|texto|testo|tekst",
    "(sentence|message|utterance|query|review|tweet|content|body|phrase|question|document|example"
    "|pattern|input)s?|sms|nachricht|satz|mensaje|frase|(?!label |class |category ).+ text",
    "description|comments?|feedback|title|headline|subject|prompt|abstract|summary",
)
_LABEL = (
    "labels?",
    "class(es)?|categor(y|ies|ia)|intents?|target|tags?|sentiment|topic|polarity|kategorie|klasse"
    "|catégorie|categoría|classe|clase|etiqueta|étiquette|.+ label"
    "|(label|class|category|intent) (name|text|index|id)",
    "type|emotion|rating|stars|output|y",
)
_ANY = _TEXT + _LABEL
_GENERATED_NAME = r"(v|col|column|field|var|unnamed|x|c) ?\d+"
_PROMPT = ("?", ":")  # how a form's questions end
SAMPLE = 2000  # rows, spread over the file, since it may be sorted by label
# Rules of thumb, which hold for the layouts and the published sets in the tests.
_DISTINCT_TEXTS = 0.7  # the least share of distinct cells in a column of texts
_DISTINCT_IDS = 0.9  # the same for ids, and for sentences beside a column of longer ones
_DISTINCT_LABELS = 0.95  # the most in a column of labels, once it has _FEW_ROWS
_FEW_ROWS = 30
_LENGTH_RATIO = 1.3  # a column of texts is this many times as long as the next, or both may be it


class Table(NamedTuple):
    name: str  # the file's
    rows: list[Row]
    unit: str  # "line", "row" or "record", for messages
    has_header: bool = False  # the first row is known to be one, as JSON's keys are

    def where(self, row: Row) -> str:
        return f"{self.name}, {self.unit} {row.line}"


class Columns(NamedTuple):
    """The user chose these columns, by name or number."""

    text: str | None
    label: str | None

    def refuse(self, name: str, found: str) -> None:
        if self != (None, None):
            raise BitlexError(
                f"{name}: --text-column and --label-column expect a table, found {found}"
            )


class Layout(NamedTuple):
    start: int  # the index of the first row of data
    width: int
    texts: tuple[int, ...]
    label: int
    more_labels: tuple[int, ...] = ()  # such as `tag2` and `tag3` beside `tag1`


class _ColumnStats(NamedTuple):
    filled: int
    distinct: float  # as a share of the filled cells
    length: float  # mean characters
    words: float  # mean
    alphabetic: bool
    constant: bool  # below its first cell, which may be a name
    is_id: bool  # ids, dates or amounts


def find_layout(table: Table, chosen: Columns) -> Layout:
    name, rows = table.name, table.rows
    requested_names = [normalise_name(c) for c in chosen if c and not c.isdecimal()]
    start = 1 if table.has_header else _named_header(rows, requested_names)
    header = rows[start - 1].cells if start else []
    if start == len(rows):
        raise BitlexError(f"{name}: expected examples under the header, found none")
    sample = rows[start :: 1 + len(rows) // SAMPLE]
    if header and all(len(r.cells) == len(header) + 1 and r.cells[0].isdecimal() for r in sample):
        header = ["", *header]  # R names every column but the row numbers
    width = _width(header, sample)
    regular = [row for row in sample if not row.delimiter or len(row.cells) <= width] or sample
    names = [normalise_name(cell) for cell in header]
    columns = [_column_stats([row.cell(at).strip() for row in regular]) for at in range(width)]
    first_row = header or next((row.cells for row in rows if len(row.cells) > 1), rows[0].cells)

    texts, labels = (
        _by_name(names, columns, usual)
        if requested is None
        else select_columns(name, requested, first_row, is_header=bool(header))
        for requested, usual in ((chosen.text, _TEXT), (chosen.label, _LABEL))
    )
    if chosen.label is None:
        labels = [at for at in labels if [at] != texts]
    elif chosen.text is None:
        texts = [at for at in texts if [at] != labels]
    more = _numbered_labels(names, columns, labels) if chosen.label is None else []
    labels = more[:1] or labels
    assigned = texts + labels + more
    unassigned = [at for at in range(width) if at not in assigned and columns[at].filled]
    by_content = bool(header) and not (texts and labels) and not any(chosen)
    texts = texts or _text_like(columns, unassigned)
    labels = labels or _label_like(columns, [at for at in unassigned if at not in texts])

    empty = [at for at, n in enumerate(names) if not columns[at].filled and _is_known(n, _ANY)]
    if empty and not (texts and labels):
        raise BitlexError(f"{name}: the column {quoted(header[empty[0]])} is empty")
    has_title_column = not header and (labels, texts) == ([0], [1, 2]) and not columns[0].alphabetic
    if len(labels) != 1 or not (len(texts) == 1 or has_title_column) or texts == labels:
        raise _ambiguous(name, first_row)
    is_id = labels[0] in unassigned and columns[labels[0]].is_id
    if is_id and columns[texts[0]].distinct < _DISTINCT_TEXTS:
        raise _ambiguous(name, first_row)  # ids and labels, with no text
    layout = Layout(start, width, tuple(texts), labels[0], tuple(more[1:]))
    if not header:
        layout = layout._replace(start=_unnamed_header(name, rows, layout, columns[texts[-1]]))
    if has_title_column and layout.start:
        raise _ambiguous(name, first_row)
    unused = [at for at in _full(columns, [*unassigned, *texts]) if at not in texts + labels]
    if by_content and any(not columns[at].is_id for at in unused):
        text, label = (quoted(Row(0, header).cell(at), 30) for at in (texts[0], labels[0]))
        warn(
            f"{name}: took {text} for the text and {label} for the label; "
            "--text-column and --label-column choose others"
        )
    if has_title_column:  # class number, title, body: how many public sets come
        warn(f"{name}: joined columns 2 and 3 as the text; --text-column picks one of them")
    return layout


def has_text_and_label(keys: list[str], requested: list[str]) -> bool:
    """Whether some keys name a text and a label, or else the columns that the user asked for."""
    names = [normalise_name(key) for key in keys]
    if requested:
        return all(normalise_name(name) in names for name in requested)
    return all(any(_is_known(name, kind) for name in names) for kind in (_TEXT, _LABEL))


def is_text_name(cell: str) -> bool:
    return _is_known(normalise_name(cell), _TEXT)


def is_label_name(cell: str) -> bool:
    return _is_known(normalise_name(cell), _LABEL)


def could_be_labels(cells: list[str]) -> bool:
    """Tells whether a column is mostly filled with a few short values."""
    column = _column_stats(cells)
    is_full = 2 * column.filled >= len(cells)
    repeats = column.distinct < _DISTINCT_TEXTS and column.words <= NAME_WORDS
    return is_full and repeats and not (column.constant or column.is_id)


def _is_known(name: str, patterns: tuple[str, ...]) -> bool:
    return len(name.split()) <= NAME_WORDS and any(re.fullmatch(p, name) for p in patterns)


def _numbered_labels(names: list[str], columns: list[_ColumnStats], named: list[int]) -> list[int]:
    """Finds label columns whose names differ only in a number, unless another is `named`."""
    stems = [name.rstrip(" 0123456789") for name in names]
    stem = stems[named[0]] if named else next(filter(is_label_name, stems), None)
    same = [at for at, other in enumerate(stems) if other == stem and columns[at].filled]
    return same if len({names[at] for at in same}) > 1 else []


def _named_header(rows: list[Row], requested_names: list[str]) -> int:
    """Returns the index after a row with well-known or requested names, or else 0."""
    best, best_score = 0, 0
    for index, row in enumerate(rows[:HEADER_ROWS]):
        names = [normalise_name(cell) for cell in row.cells]
        if row.filled < 2:
            continue
        requested = bool(requested_names) and all(name in names for name in requested_names)
        text, label = (any(_is_known(name, kind) for name in names) for kind in (_TEXT, _LABEL))
        generated = any(names) and all(re.fullmatch(_GENERATED_NAME, n) for n in names if n)
        score = 3 * requested + text + label + 2 * generated
        if score == 1:
            # "question" and "text" are also labels, but then they come again.
            below = [other for other in rows[index + 1 :] if other.cells != row.cells]
            known = [at for at, name in enumerate(names) if _is_known(name, _ANY)]
            recurs = any(other.cell(at) == row.cells[at] for at in known for other in below)
            first = not any(_same_shape(above, row) for above in rows[:index])
            score = first and not recurs and all(map(is_name, row.cells))
        if score > best_score:
            best, best_score = index + 1, score
    above = rows[: max(best - 1, 0)]
    # Whole rows of data above it: it is an example that reads like a header.
    recurring = {cell for row in rows[best : best + SAMPLE] for cell in row.cells if cell.strip()}
    if any(_same_shape(row, rows[best - 1]) and recurring & set(row.cells) for row in above):
        return 0
    return best


def _same_shape(a: Row, b: Row) -> bool:
    return [bool(cell.strip()) for cell in a.cells] == [bool(cell.strip()) for cell in b.cells]


def _unnamed_header(name: str, rows: list[Row], layout: Layout, text: _ColumnStats) -> int:
    """Returns the index after a first row that looks like a header and has a unique label."""
    at = layout.texts[-1]
    index = next((i for i, r in enumerate(rows) if r.cell(layout.label) and r.cell(at)), 0)
    first, below = rows[index], rows[index + 1 :]
    labels = Counter(row.cell(layout.label).strip().casefold() for row in below)
    label = first.cell(layout.label).strip().casefold()
    if not labels or label in labels or len(first.cells) > layout.width:
        return 0
    named = is_name(first.cell(at)) and is_name(label)
    if named and has_letters(label) and not has_letters("".join(labels)):
        return index + 1  # a word over class numbers leaves no doubt
    is_short = len(first.cell(at).split()) <= text.words / 2 and 2 * len(labels) <= labels.total()
    is_question = label.endswith(_PROMPT) and not any(other.endswith(_PROMPT) for other in labels)
    others = set(range(layout.width)) - {*layout.texts, layout.label}
    if not (
        (named and is_short)
        or is_question
        or any(_is_above_numbers(first, below[:SAMPLE], column) for column in others)
        or first.cells == [str(n) for n in range(len(first.cells))]
    ):
        return 0
    warn(f"{name}: took line {first.line} for the header: {quoted(', '.join(first.cells))}")
    return index + 1


def _is_above_numbers(row: Row, below: list[Row], at: int) -> bool:
    """Tells whether a cell with no digit stands over a column of ids, dates or amounts."""
    cells = [cell for other in below if (cell := other.cell(at).strip())]
    numeric = sum(any(map(str.isdigit, cell)) for cell in cells)
    top = row.cell(at).strip()
    return bool(top) and not any(map(str.isdigit, top)) and numeric == len(cells) > len(below) / 2


def _width(header: list[str], sample: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
    if not sample[0].delimiter:  # a sheet's rows end at their last filled cell
        return max(len(header), *widths, 1)
    # A delimiter in a text that lacks its quotes makes a row wider than the table.
    usual = [width for width, count in widths.items() if 5 * count >= widths.total()]
    return len(header) or min(usual or widths, default=1)


def _column_stats(cells: list[str]) -> _ColumnStats:
    filled = [cell for cell in cells if cell]
    count = max(len(filled), 1)
    distinct = len({cell.casefold() for cell in filled}) / count
    alphabetic = 2 * sum(has_letters(cell) for cell in filled) > count
    with_digits = sum(bool(re.fullmatch(r"\S*\d\S*|[\d\W_TZ]+", cell[:100])) for cell in filled)
    dated = sum(bool(re.match(r"\d+[-/.]\d+[-/.]\d+\b[^a-z]*$", cell)) for cell in filled)
    return _ColumnStats(
        filled=len(filled),
        distinct=distinct,
        length=sum(map(len, filled)) / count,
        words=sum(len(cell.split()) for cell in filled) / count,
        alphabetic=alphabetic,
        constant=len(set(filled[len(filled) > 2 :])) < 2,
        is_id=(with_digits + 1 >= count > 1 and distinct > _DISTINCT_IDS) or 2 * dated > count,
    )


def _by_name(names: list[str], columns: list[_ColumnStats], patterns: tuple[str, ...]) -> list[int]:
    for pattern in patterns:
        found = [at for at, name in enumerate(names) if _is_known(name, (pattern,))]
        if found := [at for at in found if columns[at].filled]:
            return found
    return []


def _full(columns: list[_ColumnStats], unassigned: list[int]) -> list[int]:
    most = max(column.filled for column in columns)
    return [at for at in unassigned if 2 * columns[at].filled >= most] or unassigned


def _text_like(columns: list[_ColumnStats], unassigned: list[int]) -> list[int]:
    alphabetic = [at for at in _full(columns, unassigned) if columns[at].alphabetic]
    alphabetic = [at for at in alphabetic if not columns[at].is_id] or alphabetic
    most_distinct = max((columns[at].distinct for at in alphabetic), default=0)
    varied = [at for at in alphabetic if columns[at].distinct > most_distinct / 2]
    longest = max((columns[at].length for at in varied), default=0)
    return [
        at
        for at in varied
        if columns[at].length > longest / _LENGTH_RATIO
        or (columns[at].words > NAME_WORDS and columns[at].distinct > _DISTINCT_IDS)
    ]


def _label_like(columns: list[_ColumnStats], unassigned: list[int]) -> list[int]:
    repeats = [column.distinct < _DISTINCT_LABELS for column in columns]
    found = [
        at for at in _full(columns, unassigned) if repeats[at] or columns[at].filled < _FEW_ROWS
    ]
    found = [at for at in found if not columns[at].is_id] or found
    found = [at for at in found if not columns[at].constant] or found
    return [at for at in found if repeats[at]] or found


def _ambiguous(name: str, first_row: list[str]) -> BitlexError:
    if len(first_row) == 1:
        return BitlexError(
            f"{name}: expected a text and a label on each row, found one column: "
            + quoted(first_row[0])
        )
    return BitlexError(
        f"{name}: cannot tell the text and the label among the columns {listed(first_row)}; "
        "give their names or numbers with --text-column and --label-column"
    )
