"""dict2vec's pair files: two words on each line."""

import re
from collections.abc import Iterator
from pathlib import Path

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, quoted
from bitlex.textfile import sources, text_sources

_NAME = re.compile(r"(strong|weak).*\.txt(\.(gz|bz2|xz|zip))?", re.I)


def read_pairs(path: StrPath) -> Iterator[tuple[str, str]]:
    """The pairs in a file. An empty one is fine: a small glossary may have no strong pair."""
    if Path(path).is_file() and not Path(path).stat().st_size:
        return
    for source in text_sources(path):
        for number, line in enumerate(source.lines(), 1):
            words = _words(line)
            if len(words) == 2:
                yield words[0], words[1]
            elif words:
                raise BitlexError(
                    f"{source.name}, line {number}: expected two words, found {quoted(line)}"
                )


def pair_files(path: StrPath) -> tuple[Path | None, Path | None] | None:
    """The files of strong and of weak pairs that a path stands for; None if it is no such path.

    A lone file holds strong pairs unless its name says "weak".
    """
    path = Path(path)
    if path.is_dir():
        strong, weak = _named(path, "strong"), _named(path, "weak")
        return (strong, weak) if strong or weak else None
    if not path.is_file() or not _holds_pairs(path):  # looking into a pipe would use it up
        return None
    return (None, path) if "weak" in path.name.lower() else (path, None)


def _named(folder: Path, kind: str) -> Path | None:
    files = [f for f in sorted(folder.glob("*")) if _NAME.fullmatch(f.name) and f.is_file()]
    files = [f for f in files if f.name.lower().startswith(kind) and _holds_pairs(f)]
    if len(files) > 1:
        names = ", ".join(file.name for file in files)
        raise BitlexError(f"{folder}: expected one file of {kind} pairs, found {names}")
    return files[0] if files else None


def _holds_pairs(file: Path) -> bool:
    named = _NAME.fullmatch(file.name) is not None
    if not file.stat().st_size:
        return named
    source = next(sources(file))
    lines = source.start.split("\n")
    lines = [line for line in lines[: max(len(lines) - 1, 1)] if line.strip()]  # the last is cut
    if source.kind or not lines or source.name.lower().endswith(".exc"):
        return False
    if named:
        return len(_words(lines[0])) == 2
    # With a tab, a comma or a colon, the two words are a term and its definition.
    return all(len(_words(line)) == 2 and not re.search(r'[\t,;:|"]', line) for line in lines)


def _words(line: str) -> list[str]:
    return [word for word in line.replace("\t", " ").split(" ") if word]
