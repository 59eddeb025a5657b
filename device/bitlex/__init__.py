"""Word meaning, search and text classification, offline, on 256-bit word codes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bitlex.errors import BitlexError, BitlexWarning, UnknownWordError

if TYPE_CHECKING:
    from bitlex.benchmark.timing import bench
    from bitlex.classifier.backends import installed_backends
    from bitlex.classifier.classifier import Classifier
    from bitlex.classifier.engine import Influence, Prediction
    from bitlex.describe import info
    from bitlex.dictionary import Dictionary, Sense
    from bitlex.hamming import HammingIndex
    from bitlex.index import Hit, TextIndex
    from bitlex.intents.results import Declined, Intent, Parse, Slot
    from bitlex.intents.values import Money, parse_value
    from bitlex.table import Table, Token, load

__version__ = "2.0.0"

__all__ = [
    "BitlexError",
    "BitlexWarning",
    "Classifier",
    "Declined",
    "Dictionary",
    "HammingIndex",
    "Hit",
    "Influence",
    "Intent",
    "Money",
    "Parse",
    "Prediction",
    "Sense",
    "Slot",
    "Table",
    "TextIndex",
    "Token",
    "UnknownWordError",
    "bench",
    "info",
    "installed_backends",
    "load",
    "parse_value",
]

# Imported on first use, so that an app pays only for what it needs, and can draw its first frame
# before numpy is loaded.
_LAZY = {
    "load": "bitlex.table",
    "Table": "bitlex.table",
    "Token": "bitlex.table",
    "info": "bitlex.describe",
    "HammingIndex": "bitlex.hamming",
    "Dictionary": "bitlex.dictionary",
    "Sense": "bitlex.dictionary",
    "bench": "bitlex.benchmark.timing",
    "Classifier": "bitlex.classifier.classifier",
    "Influence": "bitlex.classifier.engine",
    "Prediction": "bitlex.classifier.engine",
    "Parse": "bitlex.intents.results",
    "Intent": "bitlex.intents.results",
    "Slot": "bitlex.intents.results",
    "Declined": "bitlex.intents.results",
    "installed_backends": "bitlex.classifier.backends",
    "Money": "bitlex.intents.values",
    "parse_value": "bitlex.intents.values",
    "Hit": "bitlex.index",
    "TextIndex": "bitlex.index",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'bitlex' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_LAZY[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
