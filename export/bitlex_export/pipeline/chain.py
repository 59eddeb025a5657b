"""`build`: every stage in turn."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from bitlex.atomic import StrPath, replacing
from bitlex.errors import BitlexError
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.codes import binarize
from bitlex_export.pipeline.options import binarizing_settings
from bitlex_export.pipeline.preflight import Paths, check_output, listed, staged
from bitlex_export.pipeline.vectors import train
from bitlex_files.labelled.reader import read_labelled
from bitlex_train.progress import Progress, silent
from bitlex_train.settings import Binarizing


@checked
def build(
    corpus: Paths,
    output: StrPath,
    *,
    labelled: StrPath | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    multi_label: bool | None = None,
    none_label: str | None = None,
    seed: int = 1,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> dict[str, Any]:
    """Run `train` and `binarize`, and with labelled texts `fit` and `export`.

    The graphs take codes: they are the small classifier that bitlex's own runtime runs beside the
    table. The files replace earlier ones only when all are made, so the folder never mixes runs.

    Args:
        corpus: Text files, folders, archives or Wikipedia dumps.
        output: The folder for the vectors, the table, the models and `report.json`.
        labelled, text_column, label_column, multi_label, none_label: As for `fit`.
        seed: Of every random choice.
        encoding: Of the text files. By default it is detected.
        threads: By default one for each core. Only with one is the result repeatable.
        progress: Called with a stage's name and the share of it that is done.
        settings: The other keywords of `train`, and the settings of `binarize`.

    Returns:
        The stages' results as `vectors`, `table`, `model`, `onnx` and `tflite`, and the sizes of
        the `files`.

    Raises:
        BitlexError: As the stages do, or if the folder holds a model that needs the old table.
    """
    shared: dict[str, Any] = {"seed": seed, "threads": threads, "progress": progress}
    names = [setting.name for setting in fields(Binarizing)]
    coding = {name: settings.pop(name) for name in names if name in settings}
    binarizing_settings(coding)  # a mistake in a late stage should show before the long first one
    settings["dictionaries"] = listed(settings.get("dictionaries"))  # a generator serves once
    coding |= {"dictionaries": settings["dictionaries"], "encoding": encoding}
    _check_folder(Path(output), corpus, labelled, settings)
    reading: dict[str, Any] = {"text_column": text_column, "label_column": label_column}
    reading["encoding"] = encoding
    if labelled:
        from bitlex_export.pipeline import exporting, fitting

        read_labelled(labelled, multi_label=multi_label, **reading)
    elif text_column or label_column or multi_label or none_label:
        options = "--text-column, --label-column, --multi-label and --none-label"
        raise BitlexError(f"{options} need --labelled")

    with staged(Path(output)) as folder:
        vectors, table, model = folder / "vectors.bin", folder / "table.blx", folder / "model.blx"
        for stale in folder.glob("model.*"):  # from a run that failed at its last step
            stale.unlink()
        report = {
            "vectors": train(corpus, vectors, encoding=encoding, **settings, **shared),
            "table": binarize(vectors, table, **coding, **shared),
        }
        if labelled:
            labels: dict[str, Any] = {"multi_label": multi_label, "none_label": none_label}
            report["model"] = fitting.fit(
                labelled, model, table=table, **labels, **reading, **shared
            )
            for suffix in ("onnx", "tflite"):
                graph = model.with_suffix(f".{suffix}")
                report[suffix] = exporting.export(
                    model, graph, input="codes", data=labelled, **reading
                )
        for stage in report.values():
            stage["path"] = str(Path(output, Path(stage["path"]).name))
        report["files"] = {
            str(Path(output, p.name)): p.stat().st_size for p in sorted(folder.glob("[!.]*"))
        }
        with replacing(folder / "report.json") as file:
            file.write(json.dumps(report, indent=2).encode())
    return report


def _check_folder(
    folder: Path, corpus: Paths, labelled: StrPath | None, settings: dict[str, Any]
) -> None:
    """Nothing that the run reads, or that needs the old table, may be lost to its files."""
    inputs = [corpus, labelled, *map(settings.get, ("dictionaries", "stop_words", "vectors"))]
    for name in ("vectors.bin", "vectors.bin.json", "table.blx", "report.json"):
        check_output(folder / name, inputs)
    if not labelled and (folder / "model.blx").exists():
        raise BitlexError(
            f"{folder / 'model.blx'}: it needs the table that this run would replace; "
            "pass --labelled to fit it again, or choose another folder"
        )
