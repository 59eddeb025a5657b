"""The function behind each desktop command.

Each takes paths, writes its files, prints nothing and returns what the command prints as JSON.
An argument of the type `Paths` is one path or any collection of them. Messages name an option by
its flag: `--min-count` is the keyword `min_count`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bitlex_export.pipeline.chain import build
    from bitlex_export.pipeline.codes import binarize
    from bitlex_export.pipeline.distilling import distill
    from bitlex_export.pipeline.evaluating import evaluate
    from bitlex_export.pipeline.exporting import export
    from bitlex_export.pipeline.fitting import fit
    from bitlex_export.pipeline.indexing import index
    from bitlex_export.pipeline.languages import language
    from bitlex_export.pipeline.tables import extend, plot, prune
    from bitlex_export.pipeline.tour import demo
    from bitlex_export.pipeline.vectors import pairs, retrofit, train

__all__ = [
    "binarize",
    "build",
    "demo",
    "distill",
    "evaluate",
    "export",
    "extend",
    "fit",
    "index",
    "language",
    "pairs",
    "plot",
    "prune",
    "retrofit",
    "train",
]

_MODULES = {
    "chain": ("build",),
    "codes": ("binarize",),
    "distilling": ("distill",),
    "evaluating": ("evaluate",),
    "exporting": ("export",),
    "fitting": ("fit",),
    "indexing": ("index",),
    "languages": ("language",),
    "tables": ("extend", "plot", "prune"),
    "tour": ("demo",),
    "vectors": ("pairs", "retrofit", "train"),
}


def __getattr__(name: str) -> Any:
    """A function is imported on first use, so that it needs only the extra that it calls."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
