"""`build`: every stage in turn."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from bitlex.atomic import StrPath, replacing
from bitlex_export.pipeline.codes import binarize
from bitlex_export.pipeline.preflight import Paths, staged
from bitlex_export.pipeline.vectors import train
from bitlex_train.progress import Progress, silent
from bitlex_train.readers.labelled import read_labelled
from bitlex_train.settings import Binarizing


def build(
    corpus: Paths,
    output: StrPath,
    *,
    labelled: StrPath | None = None,
    seed: int = 1,
    threads: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> dict[str, Any]:
    """Run `train`, `binarize`, and with labels `fit` and `export`, whose options it takes.

    The files replace earlier ones only when all are made, so the folder never mixes two runs.
    """
    shared: dict[str, Any] = {"seed": seed, "threads": threads, "progress": progress}
    coding = {
        key.name: settings.pop(key.name) for key in fields(Binarizing) if key.name in settings
    }
    Binarizing(**coding)  # a mistake in a late stage should show before the long first one
    if labelled:
        from bitlex_export.pipeline import classifiers

        read_labelled(labelled)

    with staged(Path(output)) as folder:
        vectors, table, model = folder / "vectors.bin", folder / "table.blx", folder / "model.blx"
        for stale in folder.glob("model.*"):  # from a run that failed at its last step
            stale.unlink()
        report = {
            "vectors": train(corpus, vectors, **settings, **shared),
            "table": binarize(vectors, table, **coding, **shared),
        }
        if labelled:
            report["model"] = classifiers.fit(labelled, model, table=table, **shared)
            for suffix in ("onnx", "tflite"):
                graph = model.with_suffix(f".{suffix}")
                report[suffix] = classifiers.export_graph(model, graph, data=labelled)
        for stage in report.values():
            stage["path"] = str(Path(output, Path(stage["path"]).name))
        report["files"] = {
            str(Path(output, p.name)): p.stat().st_size for p in sorted(folder.iterdir())
        }
        with replacing(folder / "report.json") as file:
            file.write(json.dumps(report, indent=2).encode())
    return report
