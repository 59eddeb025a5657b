"""`export` and `evaluate`, which choose what to do by the kind of file."""

from pathlib import Path
from typing import Any

import bitlex_assets
from bitlex import blx
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex.lexicon import Lexicon
from bitlex_export import foreign
from bitlex_export.pipeline.preflight import Paths, check_output, listed
from bitlex_export.pipeline.scores import evaluate_table, evaluate_vectors
from bitlex_export.report import data_folder
from bitlex_train.progress import Progress, silent


def export(file: StrPath, output: StrPath, **options: Any) -> dict[str, Any]:
    """Write a classifier as a graph, or a table in another tool's format, by the output's suffix.

    The options are those of `classifiers.export_graph`.
    """
    if Path(output).suffix.lower() in (".onnx", ".tflite") or blx.File.open(file).kind != "table":
        from bitlex_export.pipeline.classifiers import export_graph

        return export_graph(file, output, **options)
    _refuse(options, file, "table")
    path = check_output(output, [file], *foreign.WRITERS)
    foreign.WRITERS[path.suffix.lower()](Lexicon(blx.File.open(file)), path)
    return {"path": str(path), "size": path.stat().st_size}


def evaluate(
    file: StrPath | None = None,
    data: Paths = (),
    *,
    guess: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> dict[str, Any]:
    """Score vectors or a table on similarity and analogy sets, or a classifier on labelled texts.

    The options are those of `classifiers.evaluate_classifier`.
    """
    file = file or bitlex_assets.TABLE
    kind = blx.File.open(file).kind if _is_blx(Path(file)) else "vectors"
    if guess and kind != "table":
        raise BitlexError(f"{file}: --guess needs a table, found {kind}")
    if kind == "classifier":
        from bitlex_export.pipeline.classifiers import evaluate_classifier

        return evaluate_classifier(file, data, progress=progress, **options)
    _refuse(options, file, kind)
    if not data and not (data_folder() / "eval").is_dir():
        raise BitlexError("evaluate needs DATA: files of scored pairs or analogies, or a folder")
    sets = listed(data) or [data_folder() / "eval"]
    if kind == "vectors":
        return evaluate_vectors(file, sets, progress)
    return evaluate_table(file, sets, guess, progress)


def _refuse(options: dict[str, Any], file: StrPath, kind: str) -> None:
    for name in (name for name, value in options.items() if value is not None):
        raise BitlexError(f"{file}: --{name.replace('_', '-')} needs a classifier, found {kind}")


def _is_blx(path: Path) -> bool:
    if path.suffix.lower() == ".blx" or not path.is_file():
        return path.suffix.lower() == ".blx"
    with path.open("rb") as file:
        return file.read(len(blx.MAGIC)) == blx.MAGIC
