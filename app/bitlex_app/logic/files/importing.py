"""Takes in what the user picks: texts, an export, an index, a table, a classifier or a graph."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import bitlex
from bitlex_app.logic.errors import PlainError
from bitlex_app.logic.files import backup, texts
from bitlex_app.logic.files.documents import TEXT_SUFFIXES, Document, copied
from bitlex_app.logic.folder import FAULTS, INCOMING
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import STARTER
from bitlex_app.logic.wording import quoted


def receive(session: Session, documents: Sequence[Document]) -> str | backup.Offer:
    """Several at once must be texts."""
    if not documents:
        raise PlainError("That folder has no text or Markdown file, so pick another.")
    document = documents[0]
    if documents[1:] or document.suffix in (*TEXT_SUFFIXES, ""):
        return texts.add_files(session, documents)
    advice = "pick a text or Markdown file, an export or a .blx file"
    if document.suffix in (".json", ".blx", ".onnx", ".tflite"):
        with copied(document, session.folder.path / INCOMING) as copy:
            try:
                return _take(session, copy, document)
            except FAULTS as error:
                if isinstance(error, PlainError) or isinstance(error.__cause__, OSError):
                    raise
        advice = "check that it is whole, and that this app or bitlex made it"
    raise PlainError(f"The app cannot read {quoted(document.name)}, so {advice}.")


def discard(session: Session, kind: str, name: str) -> str:
    """Delete the app's copy of an imported "table" or "model"."""
    session.let_go(kind, name)
    for suffix in (".onnx", ".tflite", ".blx"):
        session.imported(kind, name).with_suffix(suffix).unlink(missing_ok=True)
    return f"Removed {quoted(name)}"


def _take(session: Session, copy: Path, document: Document) -> str | backup.Offer:
    if document.suffix == ".json":
        return backup.merge(session, copy)
    if document.suffix != ".blx":
        return _adopt_graph(session, copy, document.suffix[1:])
    match bitlex.info(copy)["kind"]:  # it checks every section
        case "text index":
            return texts.add(session, [*bitlex.TextIndex.load(copy, session.table).values()])
        case "table":
            return _adopt_table(session, copy, _free_name(session, document))
        case "classifier":
            return _adopt_model(session, copy, _free_name(session, document))
        case kind:
            raise PlainError(f"The app takes no {kind}, so pick a whole table or a classifier.")


def _free_name(session: Session, document: Document) -> str:
    stem = re.sub(r"[^\w -]", "", Path(document.name).stem).strip()[:40] or "Imported"
    taken = {name.casefold() for name in (STARTER, *session.tables(), *session.models())}
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def _adopt_table(session: Session, copy: Path, name: str) -> str:
    bitlex.load(copy).explain(name)  # opens all that reading a text needs
    copy.rename(session.imported("table", name))
    session.choose_table(name)
    return f"Now using the table “{name}”"


def _adopt_model(session: Session, copy: Path, name: str) -> str:
    try:
        bitlex.Classifier.load(copy)
    except bitlex.BitlexError:
        raise PlainError("That classifier needs its table, so import the table first.") from None
    copy.rename(session.imported("model", name))
    session.choose_model(name)
    return f"Classify now uses “{name}”"


def _adopt_graph(session: Session, copy: Path, backend: str) -> str:
    name = session.settings.model
    if not (model := session.imported("model", name)).exists():
        raise PlainError("A graph needs its classifier, so import the .blx file first.")
    if (graph := model.with_suffix(f".{backend}")).exists():
        raise PlainError(f"“{name}” has its {backend} graph, so remove it to import another.")
    copy.rename(graph)
    try:
        session.choose_model(name, backend)
    except PlainError:
        graph.unlink()
        raise PlainError(f"That graph does not run “{name}” here, so export it again.") from None
    return f"“{name}” now runs on {backend}"
