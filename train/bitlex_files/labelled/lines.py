"""Reads one text from each line, with fastText's `__label__` tags or after a class number."""

import re
from collections import Counter
from collections.abc import Iterator

from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.labelled.cells import TAG, split, tags_of
from bitlex_files.labelled.examples import Entry
from bitlex_files.opening import Source
from bitlex_files.rows.headers import is_name

# Rules of thumb for lines like SST-2's: the share that start with a number, and the most distinct
# numbers for each line, which a numbered list exceeds.
_NUMBERED_SHARE, _CLASSES_PER_LINE = 0.9, 0.8
_NUMBERED = re.compile(r"\s*([-+]?\d+)(?: +|$)([^\t]*)")
_TAGS = re.compile(r"(?<!\S)__label__\S*")
# Not the `__label__a,some text` of a CSV file.
_TAGGED = re.compile(r"(?<!\S)__label__[^\s,;]++(?:[,;]__label__[^\s,;]++)*+(?:[,;]?\s|$)")
_FIRST_CELL = re.compile(r"(__label__[^,;\t]++)[,;](?!\s|__label__)")
_UNSPACED_TAG = re.compile(r"[,;]__label__\w+")


def count_tagged(lines: list[str]) -> int:
    """Counts fastText's lines. A CSV of rows such as `__label__card lost,some text` has none."""
    cells = [found[1] for line in lines if (found := _FIRST_CELL.match(line))]
    if len(cells) == len(lines) and 2 * len(set(cells)) <= len(cells):
        return 0
    return sum(_TAGGED.search(line) is not None for line in lines)


def tagged_entries(source: Source, *, keep_untagged: bool) -> Iterator[Entry]:
    """Parses fastText's lines. One with no tag may be an unlabelled text, a title or a comment."""
    stripped = (line.lstrip("\ufeff").strip() for line in source.lines())
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line]
    whole = _whole_fields(source.name, lines)
    untagged = [number for number, line in lines if TAG not in line]
    if untagged and keep_untagged:
        warn(
            f"{source.name}: read {len(untagged)} line(s) with no tag as texts with no label; "
            f"the first is line {untagged[0]}"
        )
    for number, line in lines:
        where, fields = f"{source.name}, line {number}", line.split("\t")
        tags = [field for field in fields if field in whole]
        text = "\t".join(field for field in fields if field not in whole)
        labels = tags_of(" ".join(tags + _TAGS.findall(text)))
        text = _TAGS.sub("", text)
        if unspaced := _UNSPACED_TAG.search(text):
            raise BitlexError(
                f"{where}: expected a space before a tag, found {quoted(unspaced[0])}"
            )
        yield Entry(where, text if labels or keep_untagged else "", labels, split(",".join(labels)))


def _whole_fields(name: str, lines: list[tuple[int, str]]) -> set[str]:
    """Finds the tab-separated fields that are all tags, spaces included.

    In `__label__a some<tab>words` the tab may end the label or be part of the text. It ends the
    label if that field comes again, or if the file is a table of labels and texts.
    """
    counts: Counter[str] = Counter()
    numbers: dict[str, int] = {}
    distinct = {line: number for number, line in lines}
    for line, number in distinct.items():
        for field in line.split("\t") if "\t" in line else ():
            if field.lstrip().startswith(TAG):
                counts[field] += 1
                numbers.setdefault(field, number)
    short = [field for field in counts if all(map(is_name, tags_of(field)))]
    recurring = {field for field in counts if counts[field] > 1}
    if 2 * sum(counts[field] for field in recurring.union(short)) > len(distinct):
        return set(counts)
    if unsure := [f for f in short if f not in recurring and " " in "".join(tags_of(f))]:
        warn(
            f"{name}, line {numbers[unsure[0]]}: ended the label of {quoted(unsure[0])} at its "
            "first space, since most lines have no tab after their label"
        )
    return recurring.intersection(short)


def is_numbered(lines: list[str]) -> bool:
    """Tells whether lines are a class number, a space and a text, and not a numbered list."""
    matches = filter(None, map(_NUMBERED.fullmatch, lines))
    numbers = [match[1] for match in matches if not match[2].startswith((",", ";", "|"))]
    repeats = len(set(numbers)) <= max(_CLASSES_PER_LINE * len(numbers), 2)
    return repeats and len(numbers) > _NUMBERED_SHARE * len(lines)


def numbered_entries(source: Source) -> Iterator[Entry]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            match = _NUMBERED.fullmatch(line.replace("\t", " "))
            label, text = match.groups() if match else ("", "")
            yield Entry(f"{source.name}, line {number}", text, (label,))
