"""Files that come into the app, and the one that goes out."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

import bitlex
from bitlex_app.logic import lessons
from bitlex_app.logic.folder import FAULTS, INCOMING, as_json, read_json, replacing, unmap
from bitlex_app.logic.session import STARTER, Session

EXPORT_NAME = "bitlex-notes.json"

_SUFFIXES = (".blx", ".json", ".onnx", ".tflite")
_HIDDEN = re.compile(r"^\.|[\ud800-\udfff]")  # Kivy cannot draw a name that is not Unicode


class Document(NamedTuple):
    """A file that the user has picked. On Android it has a name but no path."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def at(cls, path: Path, *, writing: bool = False) -> "Document":
        return cls(path.name, partial(replacing, path) if writing else lambda: path.open("rb"))


def export(session: Session, document: Document) -> str:
    """Returns what to tell the user, as the other functions here do."""
    notes, examples = session.notebook.texts(), session.lessons.examples
    content = as_json({"notes": notes, "examples": examples})
    with document.open() as file:
        file.write(content)
    return f"Exported {_counts(len(notes), examples)} to {document.name}"


def receive(session: Session, document: Document) -> str:
    """Take in a table, a classifier, its graph, an index of notes, or an export."""
    with copied(document, session.folder.path / INCOMING) as copy:
        try:
            match Path(document.name).suffix.lower()[1:]:
                case "json":
                    return _restore(session, copy)
                case "onnx" | "tflite" as backend:
                    return _adopt_graph(session, copy, backend)
                case _:
                    return _adopt(session, copy, Path(document.name).stem)
        except FAULTS as error:  # not chained, because its traceback keeps the copy mapped
            cause = str(error).removeprefix(f"{copy}: ")
    raise bitlex.BitlexError(f"{document.name} was not imported: {cause}")


@contextmanager
def copied(document: Document, copy: Path) -> Iterator[Path]:
    """Give a document a path, which bitlex needs, for as long as the block lasts."""
    copy.parent.mkdir(exist_ok=True)
    try:
        with document.open() as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        yield copy
    finally:
        unmap()
        copy.unlink(missing_ok=True)


def discard(session: Session, kind: str, name: str) -> str:
    """Delete the app's copy of an imported "table" or "model"."""
    session.let_go(kind, name)
    unmap()
    for suffix in (".onnx", ".tflite", ".blx"):
        session.imported(kind, name).with_suffix(suffix).unlink(missing_ok=True)
    return f"Removed “{name}”"


def typed_path(text: str) -> Path:
    return Path.home() / text[2:] if text[:2] in ("~", "~/") else Path(text).absolute()


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  pathlib raises on a forbidden or overlong path


def browse(text: str) -> list[tuple[str, Path]]:
    """The folders, and the files that the app can read, beside a path that is being typed."""
    path = typed_path(text)
    folder = path if is_folder(path) else path.parent
    try:
        entries = [e for e in sorted(folder.iterdir()) if not _HIDDEN.search(e.name)]
    except (OSError, ValueError):
        return []
    folders = [(f"{entry.name}/", entry) for entry in entries if is_folder(entry)]
    files = [(entry.name, entry) for entry in entries if entry.suffix.lower() in _SUFFIXES]
    return [("../", folder.parent), *folders, *files]


def _adopt(session: Session, copy: Path, stem: str) -> str:
    kind = bitlex.info(copy)["kind"]  # it checks every section
    if kind == "text index":
        added = session.notebook.merge(bitlex.TextIndex.load(copy, session.table).values())
        return f"Added {_counted(added, 'note')}"
    if kind == "pack":
        raise bitlex.BitlexError("it is a pack; import a whole table from: bitlex extend GLOSSARY")
    stem = re.sub(r"[^\w -]", "", stem).strip()[:40] or "Imported"
    taken = {name.casefold() for name in (STARTER, *session.tables(), *session.models())}
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    if kind == "table":
        bitlex.load(copy).explain(stem)  # opens all that reading a text needs
        unmap()
        copy.rename(session.imported("table", name))
        session.choose_table(name)
        return f"Now using the table “{name}”"
    bitlex.Classifier.load(copy)  # a fitted one needs its table here first
    unmap()
    copy.rename(session.imported("model", name))
    session.choose_model(name)
    return f"Classify now uses “{name}”"


def _adopt_graph(session: Session, copy: Path, backend: str) -> str:
    name = session.settings.model
    if not (model := session.imported("model", name)).exists():
        raise bitlex.BitlexError("import the classifier's .blx file first")
    if (graph := model.with_suffix(f".{backend}")).exists():
        raise bitlex.BitlexError(f"“{name}” has its {backend} graph already")
    copy.rename(graph)
    try:
        session.choose_model(name, backend)
    except bitlex.BitlexError:
        graph.unlink()
        raise
    return f"“{name}” now runs on {backend}"


def _restore(session: Session, copy: Path) -> str:
    saved = read_json(copy)
    notes = saved.get("notes")
    if not isinstance(notes, list) or not all(isinstance(note, str) for note in notes):
        raise bitlex.BitlexError("expected a file that this app exported")
    examples = lessons.checked(saved.get("examples", {}))
    merged = session.lessons.merged(examples)  # either half may be refused, so neither is kept yet
    session.notebook.merge(notes)
    session.lessons.keep(merged)
    return f"Read {_counts(len(notes), examples)}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _counts(notes: int, examples: dict[str, list[str]]) -> str:
    return f"{_counted(notes, 'note')} and {_counted(sum(map(len, examples.values())), 'example')}"
