"""The user's data folder. Writes are atomic, and a damaged file is never overwritten.

docs/app.md specifies its files.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from itertools import count
from pathlib import Path
from typing import IO, Any, TypeVar

from bitlex import BitlexError
from bitlex.atomic import replacing
from bitlex_app.logic.errors import UserError

T = TypeVar("T")

NOTES, TRAINING_SET = "notes.sqlite", "examples.json"
WORDS, SETTINGS, CORRECTIONS = "words.json", "settings.json", "corrections.json"
INDEX, CLASSIFIER = "search.blx", "taught.blx"  # made from NOTES and from TRAINING_SET
FIRST_NOTES = "notes.blx"  # of version 1, until they are in NOTES
IMPORTED = "imported"
INCOMING = f"{IMPORTED}/.incoming"  # a picked file's copy, until it has been read
INCOMING_NOTES = ".incoming"  # a folder for such copies, of files that are read together
PARSE_ERRORS = (BitlexError, ValueError, RecursionError)  # what a reader raises on a bad file
PRIVATE = 0o700  # the mode of a folder that the machine's other users cannot read

_OUTGOING = ".outgoing"  # names the file that an export is being written to
_VERSION = 1  # of the JSON files. A new key that old versions may drop does not raise it.


class NewerVersionError(UserError):
    def __init__(self) -> None:
        super().__init__("This data is from a later version of the app, so update the app.")


class Folder:
    def __init__(self, path: Path) -> None:
        path.mkdir(PRIVATE, parents=True, exist_ok=True)
        self.path = path
        self.notices: list[str] = []  # for the user, who has not seen them yet
        self._lock = (path / ".lock").open("wb")
        try:
            _lock(self._lock.fileno())
        except OSError:
            self.close()
            raise BitlexError(f"{path}: the app is already open on this folder") from None
        self._remove_temporary_files()

    def close(self) -> None:
        self._lock.close()

    def read(self, name: str, reader: Callable[[Path], T]) -> T | None:
        """Returns None for a file that is missing, or that is damaged and has been quarantined."""
        path = self.path / name
        if not path.exists():
            return None
        try:
            return reader(path)
        except PARSE_ERRORS as error:
            if isinstance(error, NewerVersionError) or isinstance(error.__cause__, OSError):
                raise  # the file itself may be intact
        self.quarantine(name)
        return None

    def quarantine(self, name: str) -> Path:
        names = (self.path / f"{name}.damaged-{number}" for number in count(1))
        aside = (self.path / name).rename(next(path for path in names if not path.exists()))
        self.notices.append(
            f"A damaged file was set aside as “{aside.name}”, so import your latest export if "
            "anything is missing."
        )
        return aside

    def write_json(self, name: str, fields: dict[str, Any]) -> None:
        with replacing(self.path / name) as file:
            file.write(as_json(fields))

    @contextmanager
    def exporting(self, path: Path) -> Iterator[IO[bytes]]:
        """Writes a file elsewhere atomically, and records its path for cleaning up after a kill."""
        if path.exists() and not path.is_file():
            raise UserError("That is a folder or a device, so give the name of a file.")
        marker = self.path / _OUTGOING
        try:
            with suppress(OSError):  # a full disk here must not stop an export to another
                marker.write_bytes(os.fsencode(path.resolve()))
            with replacing(path) as file:
                yield file
        finally:
            marker.unlink(missing_ok=True)

    def _remove_temporary_files(self) -> None:
        """Removes what a kill left behind, which may hold texts that the user goes on to delete."""
        with suppress(OSError, ValueError):
            export = Path(os.fsdecode((self.path / _OUTGOING).read_bytes()))
            pattern = f".{escape(export.name[:50])}.{'[0-9a-f]' * 8}.tmp"
            for temporary in export.parent.glob(pattern):
                temporary.unlink()
        shutil.rmtree(self.path / INCOMING_NOTES, ignore_errors=True)
        names = (FIRST_NOTES, INDEX, TRAINING_SET, CLASSIFIER, WORDS, SETTINGS, CORRECTIONS)
        for pattern in (*(f".{name}*.tmp" for name in names), f"{INCOMING}*", _OUTGOING):
            for temporary in self.path.glob(pattern):
                temporary.unlink()


def as_json(fields: dict[str, Any]) -> bytes:
    return json.dumps({"version": _VERSION, **fields}, ensure_ascii=False, indent=1).encode()


def read_json(path: Path) -> dict[str, Any]:
    fields = json.loads(path.read_bytes())
    if not isinstance(fields, dict):
        raise ValueError("expected a JSON object")
    if (version := fields.get("version", _VERSION)) != _VERSION:
        newer = isinstance(version, int) and version > _VERSION
        raise NewerVersionError if newer else ValueError(f"expected version {_VERSION}")
    as_json(fields)  # JSON can spell a lone surrogate, which could be neither shown nor saved
    return fields


def texts(value: Any) -> list[str]:
    """Validates a list of strings that was read from a file."""
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError("expected a list of texts")
    return value


def _lock(descriptor: int) -> None:
    """Takes an exclusive lock, or two windows on one folder would overwrite each other's files."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
