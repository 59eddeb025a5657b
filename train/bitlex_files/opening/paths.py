"""Lists the files in a path: all of them, or those that hold text or data."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path

from bitlex.atomic import StrPath
from bitlex.errors import BitlexError, printable, warn
from bitlex_files.opening.archives import ALLOWANCE, Skip, Unpacker, is_hidden
from bitlex_files.opening.decoding import check_encoding
from bitlex_files.opening.source import Source


def sources(
    path: StrPath,
    *,
    encoding: str | None = None,
    allowance: int = ALLOWANCE,
    empty: bool = False,
    skip: Skip | None = None,
) -> Iterator[Source]:
    """Yields each file of a path, unpacked: folders and zips in sorted order, tars as stored.

    `encoding` takes the place of the guess. A reader that keeps nothing in memory may raise the
    `allowance` of unpacked bytes. Raises BitlexError for what cannot be read, for a path with no
    file and, unless `empty` is set, for a lone file with nothing in it. `skip` is given the error
    of a file in a folder or an archive that cannot be unpacked, and then the others are read.
    """
    check_encoding(encoding)
    files = _files(path)
    unpacker = Unpacker(sum(size for _, _, size in files), allowance, encoding, skip)
    source = None
    for file in files:
        for source in unpacker.unpack(*file):
            if not (source.relative or empty) and source.is_blank:
                raise BitlexError(f"{source.name}: the file is empty")
            yield source
    if source is None:
        raise BitlexError(f"{printable(str(path))}: expected files in it, found none")


def text_sources(
    path: StrPath, *, encoding: str | None = None, allowance: int = ALLOWANCE
) -> Iterator[Source]:
    """Yields the `sources` that hold text, and warns of the others."""
    found = sources(path, encoding=encoding, allowance=allowance)
    return only_text(path, (source for source in found if not source.is_blank))


def only_text(
    path: StrPath, found: Iterable[Source], or_if: Callable[[Source], bool] = lambda _: False
) -> Iterator[Source]:
    """Leaves out a path's other files with a warning. Raises BitlexError if that leaves none."""
    others, texts = [], 0
    for source in found:
        if source.kind and not or_if(source):
            others.append((source.name, source.kind))
        else:
            texts += 1
            yield source
    if not (others or texts):
        raise BitlexError(f"{printable(str(path))}: the file is empty, or every file in it")
    if others:
        name, kind = others[0]
        if not texts:
            raise BitlexError(f"{name}: expected text, found {kind}")
        warn(f"left out {len(others)} file(s) that are not text; the first, {name}, is {kind}")


def data_sources(path: StrPath, encoding: str | None) -> Generator[Source, None, None]:
    """Yields the `sources` that are data. Raises BitlexError if there is none."""
    source = None
    for source in (found for found in sources(path, encoding=encoding) if found.is_data):
        yield source
    if source is None:
        raise BitlexError(f"{path}: expected data in it, found only empty files and notices")


def read_lines(path: StrPath, *, encoding: str | None = None) -> Iterator[str]:
    """Yields the lines of all `text_sources`, without their ends."""
    for source in text_sources(path, encoding=encoding):
        yield from source.lines()


def packed_size(path: StrPath) -> int:
    """Returns the bytes on disk that `sources` will read, or 0 for a pipe."""
    return sum(size for _, _, size in _files(path))


def _files(path: StrPath) -> list[tuple[Path, str, int]]:
    """Returns the path, relative path and size of a file, or of each file under a folder."""
    if not os.fspath(path):
        raise BitlexError("expected the name of a file, found empty text")
    root = Path(path)
    try:
        if not root.is_dir():
            return [(root, "", root.stat().st_size)]
        files = _walk(root, frozenset())
        return [(file, file.relative_to(root).as_posix(), file.stat().st_size) for file in files]
    except (OSError, ValueError) as error:
        name = getattr(error, "filename", None) or path
        cause = getattr(error, "strerror", None) or error
        raise BitlexError(f"{printable(str(name))}: cannot read: {cause}") from error


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that holds it
        return
    for child in sorted(folder.iterdir(), key=lambda child: child.name):
        if is_hidden(child.name):
            continue
        if child.is_dir():
            yield from _walk(child, above | {real})
        elif child.is_file() or not child.exists():  # a broken link is reported, a socket is not
            yield child
