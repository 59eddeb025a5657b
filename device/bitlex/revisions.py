"""Optimistic locking: a save does not replace what another program has saved in the meantime."""

import os
from pathlib import Path
from typing import Any

from bitlex import blx
from bitlex.arguments import as_path
from bitlex.atomic import StrPath, replacing
from bitlex.errors import BitlexError
from bitlex.sharing import ProcessLock


class Revisions:
    """What one index or classifier last read from or wrote to each of its paths.

    A revision is a file's directory, so it depends on the content and not on any clock.
    """

    def __init__(self, known: dict[str, set[bytes]] | None = None) -> None:
        self._known = dict(known or {})
        self.lock = ProcessLock()  # held while a state is taken and saved, so saves land in order

    def __reduce__(self) -> tuple[Any, ...]:
        return Revisions, (self._known,)

    @classmethod
    def of(cls, file: blx.File) -> "Revisions":
        return cls({os.path.realpath(file.path): {file.directory}} if file.path else None)

    def save(self, path: StrPath, sections: blx.Sections, overwrite: bool) -> None:
        target, chunks = os.path.realpath(as_path(path)), blx.chunks(sections)
        new = bytes(chunks[0])

        def check() -> None:
            found = _revision(Path(target)) or new
            if not overwrite and found != new and found not in self._known.get(target, {found}):
                raise BitlexError(
                    f"{path}: something else has changed the file since it was last read or "
                    "written here; load it again and repeat your changes, save to another path, "
                    "or pass overwrite=True"
                )
            self._known[target] = {found, new}  # an interrupt may come before or after the rename

        with replacing(path, check=check) as file:
            file.writelines(chunks)
        self._known[target] = {new}


def _revision(path: Path) -> bytes:
    """Returns the file's revision, which is empty where there is nothing to lose."""
    try:
        with path.open("rb") as file:
            return blx.read_directory(file)
    except FileNotFoundError:
        return b""
