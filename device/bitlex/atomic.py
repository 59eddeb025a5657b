"""Writes that leave either the old file or the new one, never a part."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import BinaryIO

from bitlex.arguments import as_path
from bitlex.errors import BitlexError

if sys.platform != "win32":
    import fcntl

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(
    path: StrPath,
    beside: Mapping[Path, bytes] | None = None,
    check: Callable[[], None] | None = None,
) -> Iterator[BinaryIO]:
    """Yields a file to write, which takes the place of `path` once it is whole and on disk.

    The files in `beside` belong with it, so none is replaced until all are on disk. `check` may
    raise to keep the old file. No other writer's file lands between that call and the rename.
    """
    with ExitStack() as drafts:
        for other, content in (beside or {}).items():
            file = drafts.enter_context(_draft(other))
            file.write(content)
            _sync(file)
        yield drafts.enter_context(_draft(path, check))


@contextmanager
def writing(path: StrPath) -> Iterator[None]:
    """Turns the system's errors into a BitlexError that names `path`."""
    try:
        yield
    except OSError as error:
        raise BitlexError(f"{path}: cannot write: {error.strerror or error}") from error


def refuse_input(output: StrPath, *sources: StrPath | None) -> None:
    """An output may not replace a file that it is made from, under any name."""
    for source in filter(None, sources):
        with suppress(OSError):
            if as_path(output).samefile(source):
                raise BitlexError(f"{output}: the output is also an input; choose another name")


@contextmanager
def _draft(path: StrPath, check: Callable[[], None] | None = None) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(as_path(path)))  # write through a link, not over it
    prefix = f".{target.name[:50]}."
    with writing(path), ExitStack() as cleanup:
        if target.exists() and not target.is_file():
            raise BitlexError(f"{path}: expected the name of a file, found a folder or a device")
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(target.parent, prefix)
        while True:  # another writer may remove a draft in the moment before it is claimed
            draft = target.parent / f"{prefix}{os.urandom(4).hex()}.tmp"
            cleanup.callback(_remove, draft)
            file = cleanup.enter_context(draft.open("xb"))
            if _claim(file) and draft.exists():
                break
        with suppress(OSError):  # a private file stays private
            draft.chmod(target.stat().st_mode)
        yield file
        _sync(file)
        if sys.platform == "win32":  # which renames no open file
            file.close()
        with _locked(target.parent):
            if check:
                check()
            draft.replace(target)


def _claim(draft: BinaryIO) -> bool:
    """Locks a draft, unless a living writer has it. The lock ends with the file or the process."""
    if sys.platform != "win32":  # there an open file cannot be removed, which does as well
        try:
            fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # some file systems have no locks
            return not isinstance(error, BlockingIOError)
    return True


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """A kill during a save leaves a draft, which may hold notes that have since been removed."""
    for draft in folder.glob(f"{escape(prefix)}{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError), draft.open("rb") as file:
            if sys.platform == "win32":
                file.close()
            if _claim(file):
                draft.unlink()


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Writers take turns to rename in a folder, which is then synced, on the systems that can."""
    with ExitStack() as cleanup:
        descriptor = None
        with suppress(OSError):
            if sys.platform != "win32":
                descriptor = os.open(folder, os.O_RDONLY)
                cleanup.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                # Closing would not release it while a forked child has the descriptor too.
                cleanup.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
        yield
        with suppress(OSError):
            if descriptor is not None:
                os.fsync(descriptor)  # so that the rename survives a power cut
