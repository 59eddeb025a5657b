"""`demo`: the main job on bundled data, with whatever is installed."""

import tempfile
from contextlib import suppress
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import bitlex
import bitlex_assets
from bitlex_export import pipeline

_NOTES = ["buy oat milk", "call the dentist", "renew my passport", "fix the bicycle brakes"]
_TEXTS = ["I could murder a plate of noodles", "will there be sleet tonight", "qwfp zxcv"]
_WRITERS = {"onnx": "onnx", "tflite": "ai_edge_litert"}  # the package that writes each graph


def demo() -> dict[str, Any]:
    """Query the bundled table, fit and export a classifier, and run it on each back end.

    Its graphs take codes: they are the small network that bitlex runs beside the table.

    Returns:
        `table`, `queries`, the sizes of the `files` made, some `texts` and their `answers` by back
        end, and the back ends that are `missing` from the install.

    Raises:
        BitlexError: The temporary folder cannot be written.
    """
    table, about = bitlex.load(), bitlex.info()
    size = about["size"] + (about["base"] or {"size": 0})["size"]
    notes = bitlex.TextIndex(table)
    notes.add(_NOTES)
    queries = {
        "similar queen": [word for word, _ in table.most_similar("queen", topn=5)],
        "analogy man king woman": [table.most_similar(["king", "woman"], ["man"], 1)[0][0]],
        "compare car truck": [f"{table.similarity('car', 'truck'):.2f}"],
        "compare car banana": [f"{table.similarity('car', 'banana'):.2f}"],
        'search "tooth doctor"': [hit.text for hit in notes.search("tooth doctor", k=1)],
    }
    with tempfile.TemporaryDirectory() as folder:
        model, files, backends = _make_model(Path(folder))
        answers = {
            name: bitlex.Classifier.load(model, name).predict_many(_TEXTS) for name in backends
        }
    return {
        "table": {key: about[key] for key in ("words", "bits", "kernel")} | {"size": size},
        "queries": queries,
        "files": files,
        "texts": _TEXTS,
        "answers": {
            name: [asdict(found[0]) if found else None for found in predictions]
            for name, predictions in answers.items()
        },
        "missing": [name for name in _WRITERS if name not in backends],
    }


def _make_model(folder: Path) -> tuple[Path, dict[str, int], list[str]]:
    """Returns the model, the size of each file that was made, and the back ends that can run it."""
    with suppress(ModuleNotFoundError):
        model, backends = folder / "model.blx", ["numpy"]
        files = {model.name: pipeline.fit(bitlex_assets.DEMO_TEXTS, model)["size"]}
        for name, writer in _WRITERS.items():
            if name in bitlex.installed_backends() and find_spec(writer):
                graph = model.with_suffix(f".{name}")
                files[graph.name] = pipeline.export(model, graph, input="codes")["size"]
                backends.append(name)
        return model, files, backends
    return bitlex_assets.CLASSIFIER, {}, ["numpy"]  # a plain install cannot fit
