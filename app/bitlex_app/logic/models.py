"""The sizes of the table and the classifier in use, and their benchmark."""

import json
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import bitlex
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.files.documents import Document, copied
from bitlex_app.logic.folder import INCOMING
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import ENGLISH, STARTER, TAUGHT, Settings
from bitlex_app.logic.wording import quoted

Rows = list[tuple[str, str]]

_RUNS = 200  # fewer than bitlex.bench's own, because someone is waiting on a phone


class Facts(NamedTuple):
    settings: Settings
    rows: Rows
    imported: list[tuple[str, str]]  # kind and name


class Timings(NamedTuple):
    times: Rows
    memory: Rows
    report: str  # the whole result, as `bitlex bench --json` prints it


def facts(session: Session) -> Facts:
    words = len(session.table)
    if session.settings.model not in (STARTER, TAUGHT):
        session.classifier()
    settings = session.settings  # only now, because opening a damaged file changes them
    table = bitlex.info(session.table_path())
    rows = [
        ("Words", f"{words:,}"),
        ("Bits in each", str(table["bits"])),
        ("Table size", _size(table["size"] + (table["base"]["size"] if table["base"] else 0))),
        ("Kernel", table["kernel"] + (" (the slow path)" if table["kernel"] == "numpy" else "")),
    ]
    if settings.model != TAUGHT:
        model = bitlex.info(session.model_path(settings.model))
        rows.insert(3, ("Classifier", f"{len(model['labels'])} labels, {_size(model['size'])}"))
    return Facts(settings, rows, session.imports())


def benchmark(session: Session, graph: Document | None = None) -> Timings:
    """Times the chosen table and model, and a text graph if the user has picked one.

    It opens its own copy of everything, so it may run on another thread than the session.
    """
    table, model = _to_time(session)
    with ExitStack() as cleanup, warnings.catch_warnings():
        warnings.simplefilter("ignore", bitlex.BitlexWarning)  # of back ends with no graph
        copy = session.folder.path / f"{INCOMING}-graph{Path(graph.name).suffix if graph else ''}"
        graphs = [cleanup.enter_context(copied(graph, copy))] if graph else []
        try:
            result = bitlex.bench(table, model, runs=_RUNS, graphs=graphs)
        except bitlex.BitlexError as error:
            if not graph:
                raise
            advice = "so make one with “bitlex export”"
            raise UserError(f"{quoted(graph.name)} cannot run on texts here, {advice}.") from error
    latency = result["latency_us"].items()
    times = [(name.capitalize(), _time(figures["median"])) for name, figures in latency]
    times.append(("Open the table", _time(1000 * result["load_ms"]["warm"])))
    memory = result["memory_bytes"] | {"the app at its peak": result["bytes"]["peak memory"]}
    sizes = [(name.capitalize(), _size(count)) for name, count in memory.items() if count]
    return Timings(times, sizes, json.dumps(result, indent=1))


def _to_time(session: Session) -> tuple[Path | None, Path | None]:
    """Returns the table and model for `bitlex.bench`, where None stands for its default."""
    table = None if session.settings.table == ENGLISH else session.table_path()
    if (name := session.settings.model) in (STARTER, TAUGHT):
        return table, None
    model = bitlex.info(session.model_path(name))
    if model["standalone"] or model["table"] != bitlex.info(table)["fingerprint"]:
        table = None  # the model finds its own
    return table, session.model_path(name)


def _size(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{count / 1e3:.0f} KB"


def _time(microseconds: float) -> str:
    return f"{microseconds / 1000:.1f} ms" if microseconds >= 1000 else f"{microseconds:.0f} µs"
