"""Reads labelled texts from one folder for each label, with one file for each text."""

import re
import unicodedata
from collections.abc import Iterator

from bitlex.atomic import StrPath
from bitlex.errors import quoted, warn
from bitlex_files.opening import Source
from bitlex_files.rows.headers import HELD_OUT

_TRAINING = re.compile(r"(?<![a-z])train(ing)?(?![a-z])", re.I)
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx")


def is_folder_tree(members: list[Source]) -> bool:
    """Tells whether most files are single texts inside folders, and not sets of examples."""
    data = [source for source in members if source.is_data]
    tables = sum(s.file_name.endswith(_TABLES) or b"__label__" in s.head[:1000] for s in data)
    documents = [source for source in data if "/" in source.relative]
    wrapped = len({tuple(_folders(source)) for source in documents}) == 1
    splits = wrapped and any(HELD_OUT.search(source.file_name) for source in documents)
    return len(documents) > max(2 * tables, 1) and not splits


def by_folder(path: StrPath, members: list[Source]) -> Iterator[tuple[Source, str]]:
    """Yields each file with its label, which is empty outside the labels' folders."""
    depth = _label_depth(members)
    splits = {_folders(s)[depth] for s in members if len(_folders(s)) > depth + 1}
    training = list(filter(_TRAINING.search, splits))
    if len(training) == 1 and any(map(HELD_OUT.search, splits)):
        warn(f"{path}: read the folder {quoted(training[0])}, and left out the rest")
        members = [s for s in members if _folders(s)[depth : depth + 1] == training]
        depth = _label_depth(members)
    for source in members:
        label = "".join(_folders(source)[depth : depth + 1])
        # Among a label's texts, notice.txt is one of them and an empty file counts as skipped.
        if source.is_data or (label and not source.file_name.startswith("readme")):
            yield source, unicodedata.normalize("NFC", label)  # macOS decomposes names


def _folders(source: Source) -> list[str]:
    return source.relative.split("/")[:-1]


def _label_depth(members: list[Source]) -> int:
    """Returns the depth of the labels' folders, which is where the paths diverge."""
    paths = [folders for source in members if source.is_data and (folders := _folders(source))]
    last = max(map(len, paths), default=1) - 1
    parted = (i for i in range(last) if len({"".join(path[i : i + 1]) for path in paths}) > 1)
    return next(parted, last)
