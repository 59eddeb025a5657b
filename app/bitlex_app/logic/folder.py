"""The user's data folder. Nothing in it is half written, and nothing damaged is overwritten."""

import json
import os
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from bitlex import BitlexError

T = TypeVar("T")


class Folder:
    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.notices: list[str] = []  # for the user, who has not seen them yet
        self._lock = (path / ".lock").open("wb")
        try:
            _lock(self._lock.fileno())
        except OSError:
            self.close()
            raise BitlexError(f"{path}: the app is already open on this folder") from None
        for name in ("notes.blx", "*.json"):  # drafts that a kill left behind
            for draft in path.glob(f".{name}*.tmp"):
                draft.unlink()

    def close(self) -> None:
        self._lock.close()

    def read(self, name: str, reader: Callable[[Path], T]) -> T | None:
        """None for a file that is missing, or that had to be set aside."""
        path = self.path / name
        if not path.exists():
            return None
        try:
            return reader(path)
        except (BitlexError, OSError, ValueError, RecursionError) as error:
            names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
            aside = path.rename(next(name for name in names if not name.exists()))
            cause = str(error).removeprefix(f"{path}: ")
            self.notices.append(f"{path.name} could not be read: {cause}.\n\nIt is kept as {aside}")
            return None

    def write_json(self, name: str, value: object) -> None:
        write_whole(self.path / name, json.dumps(value).encode())


def read_json(path: Path) -> dict[str, Any]:
    value = json.loads(path.read_bytes())
    if not isinstance(value, dict):
        raise BitlexError("expected a JSON object")
    return value


def write_whole(path: Path, content: bytes) -> None:
    """A kill at any moment leaves the old file or the new one."""
    draft = path.with_name(f".{path.name}.tmp")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _lock(descriptor: int) -> None:
    """Two windows on one folder would save over each other's notes."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
