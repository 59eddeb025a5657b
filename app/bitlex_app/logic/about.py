"""The About screen: what is loaded, whose it is, and how fast it runs here."""

import json
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import bitlex
from bitlex_app.logic.session import TAUGHT, Session, Settings

Rows = list[tuple[str, str]]


class Facts(NamedTuple):
    settings: Settings
    rows: Rows
    licences: str
    imported: list[tuple[str, str]]  # kind and name


class Timings(NamedTuple):
    rows: Rows
    report: str  # the whole result, as `bitlex bench --json` prints it


def facts(session: Session) -> Facts:
    words = len(session.table)
    if session.settings.model != TAUGHT:
        session.classifier()
    settings = session.settings  # only now, because opening a damaged file changes them
    table = bitlex.info(session.table_path())
    rows = [
        ("Words", f"{words:,} of {table['bits']} bits"),
        ("Table size", _size(table["size"])),
        ("Kernel", table["kernel"] + (" (the slow path)" if table["kernel"] == "numpy" else "")),
    ]
    credits = [
        f"bitlex {bitlex.__version__}: Apache-2.0.",
        _credit(f"{settings.table} table", table),
    ]
    if settings.model != TAUGHT:
        model = bitlex.info(session.model_path(settings.model))
        rows.insert(2, ("Classifier", f"{len(model['labels'])} labels, {_size(model['size'])}"))
        credits.append(_credit(f"{settings.model} classifier", model, "data_"))
    credits.append("Kivy: MIT. NumPy: BSD-3-Clause. Python: PSF. SDL: zlib. Roboto: Apache-2.0.")
    imported = [("table", name) for name in session.tables()[1:]]
    imported += [("model", name) for name in session.models()[2:]]
    return Facts(settings, rows, "\n\n".join(credits), imported)


def benchmark(table: Path) -> Timings:
    """It opens its own copy of everything, so it may run on another thread than the session."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", bitlex.BitlexWarning)  # of back ends with no graph
        result = bitlex.bench(table, runs=200)
    rows = [(name.capitalize(), _time(own["median"])) for name, own in result["latency_us"].items()]
    rows.append(("Open the table", _time(1000 * result["load_ms"]["warm"])))
    if peak := result["bytes"]["peak memory"]:
        rows.append(("Peak memory", _size(peak)))
    return Timings(rows, json.dumps(result, indent=1))


def _credit(name: str, about: dict[str, Any], prefix: str = "") -> str:
    licence, credit = about.get(f"{prefix}licence"), about.get(f"{prefix}credit")
    return f"{name}: {licence or 'no licence stated'}. {credit or ''}".strip()


def _size(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{count / 1e3:.0f} KB"


def _time(microseconds: float) -> str:
    return f"{microseconds / 1000:.1f} ms" if microseconds >= 1000 else f"{microseconds:.0f} µs"
