"""Checks that come before long work, so that it does not fail at its last step."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from threadpoolctl import threadpool_limits

import bitlex_assets
from bitlex.arguments import as_list, as_path
from bitlex.atomic import StrPath, refuse_input, writing
from bitlex.errors import BitlexError
from bitlex.locate import table_path

Paths = StrPath | Iterable[StrPath]

_MAX_THREADS = 1024
_TEXT = (".txt", ".vec")  # outputs that a reader of a whole folder would take in


def listed(paths: Paths | None) -> list[StrPath]:
    """Returns one path or several as a list. A set is sorted, since order decides the result."""
    if paths is None:
        return []
    found = [paths] if isinstance(paths, str | os.PathLike) else as_list("paths", paths)
    for path in found:
        as_path(path)
    return sorted(found, key=os.fspath) if isinstance(paths, set | frozenset) else found


def check_output(output: StrPath, inputs: Iterable[Paths | None], *suffixes: str) -> Path:
    """Check that the inputs exist, and that the output is writable, well named and no input."""
    path = as_path(output)
    if suffixes and path.suffix.lower() not in suffixes:
        raise BitlexError(f"{output}: expected a name that ends in {' or '.join(suffixes)}")
    if path.is_dir():
        raise BitlexError(f"{output}: expected the name of a file, found a folder")
    refuse_input(path, *bitlex_assets.FOLDER.glob("*.blx"))
    for source in map(table_path, filter(None, chain(*map(listed, inputs)))):
        if not os.path.exists(source):  # noqa: PTH110 (Path raises if a name is too long)
            raise BitlexError(f"{source}: no such file")
        refuse_input(path, source)
        if path.suffix.lower() in _TEXT and source.resolve() in path.resolve().parents:
            refuse_input(path, path)  # if it exists, it is read with its folder
    with writing(output):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    return path


@contextmanager
def using_threads(threads: int | None) -> Iterator[int]:
    """Yields the number of threads, by default one for each core, and hold BLAS to it."""
    if threads is None:
        affinity = getattr(os, "sched_getaffinity", None)
        threads = len(affinity(0)) if affinity else os.cpu_count() or 1
    elif not 1 <= threads <= _MAX_THREADS:
        raise BitlexError(f"--threads must be from 1 to {_MAX_THREADS:,}, found {threads}")
    with threadpool_limits(threads):
        yield threads


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yields a folder whose files move into `folder` on success, or else wait for `--resume`."""
    stage = folder / "unfinished"
    try:
        yield stage
        for draft in stage.glob(".*.tmp"):  # of a run that was killed
            draft.unlink()
        for file in sorted(stage.iterdir()):
            file.replace(folder / file.name)
    finally:
        with suppress(OSError):
            stage.rmdir()  # only if it is empty
