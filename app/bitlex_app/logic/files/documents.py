"""The files that a user picks."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

_LOOSE_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".html", ".htm", ".json", ".enex", ".jex")
# In a folder, these others are likelier to be a note's attachments than notes.
NOTE_SUFFIXES = (*_LOOSE_SUFFIXES, ".zip", ".bear2bk", ".textpack", ".tgz", ".gz", ".csv", ".tsv")
_SUFFIXES = (*NOTE_SUFFIXES, ".blx", ".onnx", ".tflite")
_HIDDEN = re.compile(r"^\.|[\ud800-\udfff]")  # a name that is not Unicode cannot be shown


class Document(NamedTuple):
    """A picked file. On Android it has a name but no path."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    path: Path | None = None
    modified: float | None = None  # in seconds since 1970, if it has no path and that is known

    @classmethod
    def at(cls, path: Path) -> "Document":
        return cls(path.name, lambda: path.open("rb"), path)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


@contextmanager
def copied(document: Document, copy: Path) -> Iterator[Path]:
    """Copies a document to a temporary path, since bitlex opens paths."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        with document.open() as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        if document.modified:
            os.utime(copy, (document.modified, document.modified))
        yield copy
    finally:
        copy.unlink(missing_ok=True)


def texts_in(folder: Path) -> list[Document]:
    """Returns the files of notes in and below a folder, except hidden ones."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _HIDDEN.search(name))
        paths = (Path(parent, name) for name in sorted(names) if not _HIDDEN.search(name))
        found += [p for p in paths if p.suffix.lower() in _LOOSE_SUFFIXES and p.is_file()]
    return [*map(Document.at, found)]


def typed_path(text: str) -> Path:
    return Path.home() / text[2:] if text[:2] in ("~", "~/") else Path(text).absolute()


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  pathlib raises on a forbidden or overlong path


def browse(text: str) -> list[tuple[str, Path]]:
    """Lists the folders and readable files beside a path that is being typed."""
    path = typed_path(text)
    folder = path if is_folder(path) else path.parent
    try:
        entries = [e for e in sorted(folder.iterdir()) if not _HIDDEN.search(e.name)]
    except (OSError, ValueError):
        return []
    folders = [(f"{entry.name}/", entry) for entry in entries if is_folder(entry)]
    files = [(entry.name, entry) for entry in entries if entry.suffix.lower() in _SUFFIXES]
    return [("../", folder.parent), *folders, *files]
