"""Reads dict2vec's pair files, which have two words on each line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted
from bitlex_files.opening import Source, sources

_NAME = re.compile(r"(strong|weak).*\.txt")


class PairFile(NamedTuple):
    path: Path
    member: str = ""  # the path inside a folder or archive


def read_pairs(file: PairFile, *, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """Yields a file's pairs. It may be empty, since a small glossary may have no strong pair."""
    for source in sources(file.path, encoding=encoding, empty=True):
        if source.relative == file.member:
            yield from _pairs(source)


def _pairs(source: Source) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(source.lines(), 1):
        words = _words(line)
        if len(words) == 2:
            yield words[0], words[1]
        elif words:
            raise BitlexError(
                f"{source.name}, line {number}: expected two words, found {quoted(line)}"
            )


def pair_files(
    path: StrPath, *, encoding: str | None = None
) -> tuple[PairFile | None, PairFile | None] | None:
    """Returns a path's files of strong and of weak pairs, or None if it has neither.

    A lone file holds strong pairs unless its name says "weak".
    """
    path = Path(path)
    if not (path.is_file() or path.is_dir()):  # looking into a pipe would use it up
        return None
    found = _members(path, encoding)
    weak = [member for member, name in found if "weak" in name]
    strong = [member for member, name in found if "weak" not in name]
    return (_only(path, "strong", strong), _only(path, "weak", weak)) if found else None


def _members(path: Path, encoding: str | None) -> list[tuple[str, str]]:
    """Returns the relative path and name of each pair file. Among several, its name must match."""
    found = []
    for count, source in enumerate(sources(path, encoding=encoding, empty=True), 1):
        named = _NAME.fullmatch(source.file_name) is not None
        if (named or (count == 1 and path.is_file())) and _holds_pairs(source, named):
            found.append((source.relative, source.file_name))
        elif count == 1 and path.is_file() and source.is_data:
            break  # a dictionary's archive is not unpacked twice
    return [(member, name) for member, name in found if count == 1 or _NAME.fullmatch(name)]


def _only(path: Path, kind: str, members: list[str]) -> PairFile | None:
    if len(members) > 1:
        names = ", ".join(members[:10])
        raise BitlexError(f"{path}: expected one file of {kind} pairs, found {names}")
    return PairFile(path, members[0]) if members else None


def _holds_pairs(source: Source, named: bool) -> bool:
    lines = source.first_lines
    if source.kind or source.file_name.endswith(".exc"):
        return False
    if named:
        return not lines or len(_words(lines[0])) == 2
    # With a tab, a comma or a colon, the two words are a term and its definition.
    plain = (len(_words(line)) == 2 and not re.search(r'[\t,;:|="]', line) for line in lines)
    return bool(lines) and all(plain)


def _words(line: str) -> list[str]:
    return [word for word in line.replace("\t", " ").split(" ") if word]
