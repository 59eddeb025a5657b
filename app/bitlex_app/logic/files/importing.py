"""Imports what the user picks: notes, an export, an index, a table, a classifier or a graph."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import bitlex
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.files import backup, texts
from bitlex_app.logic.files.documents import NOTE_SUFFIXES, Document, copied
from bitlex_app.logic.folder import INCOMING, PARSE_ERRORS
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import STARTER
from bitlex_app.logic.wording import quoted


def receive(session: Session, documents: Sequence[Document]) -> str | backup.Offer:
    """Imports one file of any kind, or several files of notes."""
    if not documents:
        raise UserError("That folder has no notes, so pick another.")
    document = documents[0]
    if documents[1:] or (
        document.suffix in (*NOTE_SUFFIXES, "") and not backup.is_export(document)
    ):
        return texts.add_files(session, documents)
    advice = "pick a text or Markdown file, or an export"
    if document.suffix in (".json", ".blx", ".onnx", ".tflite"):
        with copied(document, session.folder.path / INCOMING) as copy:
            try:
                return _import_file(session, copy, document)
            except PARSE_ERRORS as error:
                if isinstance(error, UserError) or isinstance(error.__cause__, OSError):
                    raise
        advice = "check that it is whole, and that this app or bitlex made it"
    raise UserError(f"The app cannot read {quoted(document.name)}, so {advice}.")


def discard(session: Session, kind: str, name: str) -> str:
    """Deletes the app's copy of an imported "table" or "model"."""
    session.release(kind, name)
    for suffix in (".onnx", ".tflite", ".blx"):
        session.imported(kind, name).with_suffix(suffix).unlink(missing_ok=True)
    return f"Removed {quoted(name)}"


def _import_file(session: Session, copy: Path, document: Document) -> str | backup.Offer:
    if document.suffix == ".json":
        return backup.merge(session, copy)
    if document.suffix != ".blx":
        return _import_graph(session, copy, document.suffix[1:])
    match bitlex.info(copy)["kind"]:  # it checks every section
        case "text index":
            return texts.add(session, [*bitlex.TextIndex.load(copy, session.table).values()])
        case "table":
            return _import_table(session, copy, _unique_name(session, document))
        case "classifier":
            return _import_model(session, copy, _unique_name(session, document))
        case kind:
            raise UserError(f"The app takes no {kind}, so pick a whole table or a classifier.")


def _unique_name(session: Session, document: Document) -> str:
    stem = re.sub(r"[^\w -]", "", Path(document.name).stem).strip()[:40] or "Imported"
    taken = {name.casefold() for name in (STARTER, *session.tables(), *session.models())}
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def _import_table(session: Session, copy: Path, name: str) -> str:
    bitlex.load(copy).explain(name)  # opens all that reading a text needs
    copy.rename(session.imported("table", name))
    session.choose_table(name)
    return f"Now using the table “{name}”"


def _import_model(session: Session, copy: Path, name: str) -> str:
    try:
        bitlex.Classifier.load(copy)
    except bitlex.BitlexError:
        raise UserError("That classifier needs its table, so import the table first.") from None
    copy.rename(session.imported("model", name))
    session.choose_model(name)
    return f"Classify now uses “{name}”"


def _import_graph(session: Session, copy: Path, backend: str) -> str:
    name = session.settings.model
    if not (model := session.imported("model", name)).exists():
        raise UserError("A graph needs its classifier, so import the .blx file first.")
    if (graph := model.with_suffix(f".{backend}")).exists():
        raise UserError(f"“{name}” has its {backend} graph, so remove it to import another.")
    copy.rename(graph)
    try:
        session.choose_model(name, backend)
    except UserError:
        graph.unlink()
        raise UserError(f"That graph does not run “{name}” here, so export it again.") from None
    return f"“{name}” now runs on {backend}"
