"""Labelled texts: tables, JSON, fastText's lines, or one folder for each label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bitlex.arguments import MAX_TEXT
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.columns import Layout, find_layout
from bitlex_files.labelled.folders import HELD_OUT, by_folder, is_folder_tree
from bitlex_files.labelled.json_tables import SEVERAL, json_table
from bitlex_files.opening import Source, sources
from bitlex_files.opening.paths import is_data
from bitlex_files.rows.delimited import Row, read_rows
from bitlex_files.rows.json_values import is_json
from bitlex_files.rows.workbook import is_workbook, workbook_rows

MAX_LABELS = 10_000
MAX_LABEL = 500  # characters
_SAMPLE = 200  # lines that show the format
# Rules of thumb for lines like SST-2's: the share that start with a number, and the most distinct
# numbers for each line, which a numbered list exceeds.
_NUMBERED_SHARE, _CLASSES_PER_LINE = 0.9, 0.8
_TAG = re.compile(r"(?<!\S)__label__(\S*)")
_TOTAL = re.compile(r"(grand )?(total|sum|summe|gesamt):?", re.I)
_NUMBERED = re.compile(r"\s*([-+]?\d+)(?: +|$)([^\t]*)")


@dataclass(frozen=True)
class Examples:
    texts: list[str]
    label_sets: list[tuple[str, ...]]  # the distinct labels of each text
    multi_label: bool = False  # if not, each text has exactly one

    @property
    def labels(self) -> list[str]:
        """The label of each text. Raises BitlexError for multi-label data."""
        if self.multi_label:
            raise BitlexError("expected one label for each text, found multi-label data")
        return [label for (label,) in self.label_sets]


class _Example(NamedTuple):
    where: str
    text: str
    label: str


def read_labelled(
    path: StrPath,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    encoding: str | None = None,
    multi_label: bool | None = False,
) -> Examples:
    """The examples of a file, folder or archive, in their order there.

    A column is given by its name or its number from 1, and is otherwise found, as is `encoding`.
    Raises BitlexError where the columns leave a doubt, for several labels on one text, and past
    a limit.
    """
    if multi_label:
        return _label_sets(_examples(path, text_column, label_column, encoding))
    texts, labels, skipped = [], [], []
    for where, text, label in _examples(path, text_column, label_column, encoding):
        if SEVERAL in label or label.count("__label__") > 1:
            raise BitlexError(
                f"{where}: expected one label, found {quoted(label.replace(SEVERAL, ' '))}; "
                "multi-label data is not supported"
            )
        if len(label) > MAX_LABEL:
            raise BitlexError(
                f"{where}: expected a label within the limit of {MAX_LABEL} characters, "
                f"found {quoted(label)}"
            )
        if len(text) > MAX_TEXT:
            raise BitlexError(
                f"{where}: expected a text within the limit of {MAX_TEXT:,} characters, "
                f"found {len(text):,}"
            )
        text, label = text.replace("\0", ""), label.replace("\0", "")  # fixed-width padding
        if text.strip() and label.strip():
            texts.append(text.strip())
            labels.append(label)
        else:
            skipped.append(where)
    if not texts:
        raise BitlexError(f"{path}: expected texts with labels, found none")
    if skipped:
        warn(f"skipped {len(skipped)} row(s) with no text or no label; the first is {skipped[0]}")
    labels = _one_spelling(path, labels)
    _warn_of_lists(path, labels)
    return Examples(texts, [(label,) for label in labels])


def _label_sets(examples: Iterator[_Example]) -> Examples:
    found: dict[str, dict[str, None]] = {}
    for _, text, cell in examples:
        labels = filter(None, map(str.strip, re.split(f"[,;|{SEVERAL}]", cell)))
        if text.strip():
            found.setdefault(text.strip(), {}).update(dict.fromkeys(labels))
    return Examples(list(found), [tuple(labels) for labels in found.values()], multi_label=True)


def _warn_of_lists(path: StrPath, labels: list[str]) -> None:
    """A table has no form for several labels, so people join them in one cell."""
    parts = {
        label: [part.strip(" []'\"") for part in re.split("[,;|]", label)]
        for label in dict.fromkeys(labels)
    }
    single = {items[0] for items in parts.values() if len(items) == 1}
    lists = [label for label, items in parts.items() if len(items) > 1 and single >= set(items)]
    if lists:
        warn(
            f"{path}: multi-label data is not supported, so {quoted(lists[0])} and any like it "
            "are labels of their own"
        )


def _one_spelling(path: StrPath, labels: list[str]) -> list[str]:
    """Labels that differ only in case, spacing, Unicode form or a full stop take one spelling."""
    groups: dict[str, list[str]] = {}
    for label, _ in Counter(labels).most_common():
        key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
        key = re.sub(r"[\u200b\ufeff]|(?<=\w)\.$", "", key)
        groups.setdefault(key, []).append(label)
    if len(groups) > MAX_LABELS:
        raise BitlexError(
            f"{path}: expected labels within the limit of {MAX_LABELS:,}, found {len(groups):,}; "
            "check --label-column"
        )
    if merged := [group for group in groups.values() if len(group) > 1]:
        listed = "; ".join(", ".join(map(quoted, group)) for group in merged[:5])
        warn(f"{path}: merged the spellings of {len(merged)} label(s): {listed}")
    spelling = {label: group[0].strip() for group in groups.values() for label in group}
    return [spelling[label] for label in labels]


def _examples(
    path: StrPath, text: str | None, label: str | None, encoding: str | None
) -> Iterator[_Example]:
    members = []
    for source in sources(path, encoding=encoding):
        # Held whole first, so that a file past a limit is refused before its rows fill memory.
        members.append(source if source.kind and not is_workbook(source) else source.kept())
    if is_folder_tree(members):
        _refuse_columns(str(path), "a folder for each label", text, label)
        for source, folder in by_folder(path, members):
            yield _Example(source.name, "" if source.kind else source.text(), folder)
        return
    members = list(filter(is_data, members))
    names = [source.file_name for source in members]
    if len(names) > 1 and any(HELD_OUT.search(source.relative) for source in members):
        raise BitlexError(
            f"{path}: expected one set of examples, found {', '.join(names[:10])}; "
            "name the file to read"
        )
    for source in members:
        yield from _file(source, text, label)


def _refuse_columns(name: str, found: str, *columns: str | None) -> None:
    if any(column is not None for column in columns):
        raise BitlexError(f"{name}: --text-column and --label-column expect a table, found {found}")


def _file(source: Source, text: str | None, label: str | None) -> Iterator[_Example]:
    headed, unit = False, "line"
    lines = source.first_lines[:_SAMPLE]
    tagged = sum(bool(re.search(r"(?<!\S)__label__[^\s,;]+([,;]?\s|$)", s)) for s in lines)
    if is_workbook(source):
        rows, unit = workbook_rows(source), "row"
    elif source.kind or (source.is_markup and not tagged):
        found = source.kind or "HTML or XML; save it as CSV or .xlsx"
        raise BitlexError(f"{source.name}: expected labelled texts, found {found}")
    elif is_json(source):
        rows, headed, unit = json_table(source, [name for name in (text, label) if name])
    elif 2 * tagged >= len(lines) > 0:
        _refuse_columns(source.name, "fastText's __label__ lines", text, label)
        return _tagged(source)
    elif _is_numbered(lines):
        _refuse_columns(source.name, "a number and a text on each line", text, label)
        return _numbered(source)
    else:
        rows = list(read_rows(source.lines(), source.name))
    if not rows:
        return iter(())
    layout = find_layout(source.name, rows, text, label, headed=headed)
    return _table(f"{source.name}, {unit}", rows, layout)


def _tagged(source: Source) -> Iterator[_Example]:
    for number, line in enumerate(source.lines(), 1):
        if line := line.lstrip("\ufeff").strip():
            tags = dict.fromkeys(tag.rstrip(",;") for tag in _TAG.findall(line))
            label = SEVERAL.join(tags).replace("__label__", SEVERAL)
            yield _Example(f"{source.name}, line {number}", _TAG.sub("", line), label)


def _is_numbered(lines: list[str]) -> bool:
    """Whether lines are a class number, a space and a text, and not a numbered list."""
    matches = filter(None, map(_NUMBERED.fullmatch, lines))
    numbers = [match[1] for match in matches if not match[2].startswith((",", ";", "|"))]
    repeats = len(set(numbers)) <= max(_CLASSES_PER_LINE * len(numbers), 2)
    return repeats and len(numbers) > _NUMBERED_SHARE * len(lines)


def _numbered(source: Source) -> Iterator[_Example]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            match = _NUMBERED.fullmatch(line.replace("\t", " "))
            label, text = match.groups() if match else ("", line)
            yield _Example(f"{source.name}, line {number}", text, label)


def _table(place: str, rows: list[Row], layout: Layout) -> Iterator[_Example]:
    header = rows[layout.start - 1].cells if layout.start else None
    data = [row for row in rows[layout.start :] if row.cells != header]  # joined files repeat it
    known = {row.cell(layout.label) for row in data if len(row.cells) <= layout.width}
    if _is_total(data, layout):
        warn(f"{place} {data.pop().line}: left out a row of totals")
    mended = []
    for row in data:
        where = f"{place} {row.line}"
        if row.separator and any(map(str.strip, row.cells[layout.width :])):
            mended.append(where)
            row = _rejoined(where, row, layout, known)
        text = " ".join(filter(None, (row.cell(at).strip() for at in layout.texts)))
        label = row.cell(layout.label)
        label = label if label.count("__label__") > 1 else label.removeprefix("__label__")
        for one in text.split(SEVERAL) if not row.separator else [text]:
            yield _Example(where, one, label)
    if mended:
        warn(
            f"{len(mended)} row(s) have more cells than the table has columns, and the text "
            f"was taken to hold the separator; the first is {mended[0]}"
        )


def _is_total(rows: list[Row], layout: Layout) -> bool:
    """Whether the last row is a spreadsheet's sum, whose number would pass for one more label."""
    if len(rows) < 2 or not _TOTAL.fullmatch(rows[-1].cell(0).strip()):
        return False
    *labels, last = (row.cell(layout.label) for row in rows)
    return last not in labels and not any(map(str.isalpha, last))


def _rejoined(where: str, row: Row, layout: Layout, known: set[str]) -> Row:
    """A row whose text holds the separator without quotes."""
    start = layout.texts[-1]
    end = start + 1 + len(row.cells) - layout.width
    text = row.separator.join(row.cells[start:end])
    joined = row._replace(cells=[*row.cells[:start], text, *row.cells[end:]])
    if joined.cell(layout.label) not in known and row.cell(layout.label) in known - {""}:
        raise BitlexError(f"{where}: expected {layout.width} cells, found {len(row.cells)}")
    return joined
