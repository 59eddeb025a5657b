"""`evaluate`, which chooses what to do by the kind of file."""

from pathlib import Path
from typing import Any

import bitlex
from bitlex import blx
from bitlex.atomic import StrPath
from bitlex.errors import BitlexError
from bitlex.locate import table_path
from bitlex_export.pipeline.arguments import checked, flag
from bitlex_export.pipeline.graph_files import GRAPH_SUFFIXES
from bitlex_export.pipeline.preflight import Paths, listed
from bitlex_export.pipeline.scores import evaluate_table, evaluate_vectors
from bitlex_export.pipeline.sources import data_folder
from bitlex_train.progress import Progress, silent


@checked
def evaluate(
    file: StrPath | None = None,
    data: Paths = (),
    *,
    packs: Paths = (),
    guess: bool = False,
    encoding: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> dict[str, Any]:
    """Score vectors or a table on similarity and analogy sets, or a classifier on labelled texts.

    Args:
        file: The vectors, table or classifier, or a classifier's `.onnx` or `.tflite` graph that
            takes text. By default, the bundled table.
        data: The test files, or folders of them. For vectors and tables the default is `eval/` in
            the folder that BITLEX_DATA names.
        packs: To lay over the table, or over the classifier's.
        guess: Let a table guess the words that it lacks. Otherwise their pairs are left out.
        encoding: Of the text files. By default it is detected.
        progress: Called with a stage's name and the share of it that is done.
        options: For a classifier: `table`, `text_column`, `label_column` and `none_label` as for
            `fit`; the `backend` to run it on; a `threshold` in place of the stored one; and a
            `picture`, the `.png`, `.svg` or `.pdf` file for its confusion matrix.

    Returns:
        `kind`, and the scores of that kind, which docs/commands.md lists.

    Raises:
        BitlexError: There is no data, a file cannot be read, an option does not suit the kind of
            file, or the data has none of the classifier's labels.
    """
    file = table_path(file or None)
    if file.suffix.lower() in GRAPH_SUFFIXES:
        kind = "classifier"
    else:
        kind = blx.File.open(file).kind if _is_blx(file) else "vectors"
    if packs and kind == "vectors":
        raise BitlexError(f"{file}: --pack needs a table or a classifier, found {kind}")
    if guess and kind != "table":
        raise BitlexError(f"{file}: --guess needs a table, found {kind}")
    if kind == "classifier":
        from bitlex_export.pipeline.classifiers import evaluate_classifier

        options |= {"packs": packs, "encoding": encoding, "progress": progress}
        return evaluate_classifier(file, data, **options)
    if unused := [name for name, value in options.items() if value is not None]:
        raise BitlexError(f"{file}: {flag(unused[0])} needs a classifier, found {kind}")
    sets = [each for path in listed(data) or [_default_sets()] for each in _files(Path(path))]
    if kind == "vectors":
        return evaluate_vectors(file, sets, encoding, progress)
    return evaluate_table(bitlex.load(file, packs=packs), sets, guess, encoding, progress)


def _default_sets() -> Path:
    folder = data_folder()
    if not (folder and (folder / "eval").is_dir()):
        raise BitlexError("evaluate needs DATA: files of scored pairs or analogies, or a folder")
    return folder / "eval"


def _files(path: Path) -> list[Path]:
    inside = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    if not inside and (path.is_dir() or not path.exists()):
        raise BitlexError(f"{path}: expected a file or a folder of files, found nothing")
    return inside or [path]


def _is_blx(path: Path) -> bool:
    if path.suffix.lower() == ".blx" or not path.is_file():
        return path.suffix.lower() == ".blx"
    with path.open("rb") as file:
        return file.read(len(blx.MAGIC)) == blx.MAGIC
