"""A classifier's graph that takes text, opened with no `.blx` file, as an app ships it."""

import json
from itertools import compress, pairwise
from pathlib import Path

import numpy as np

from bitlex.classifier.backends import is_damaged
from bitlex.classifier.engine import Prediction
from bitlex.classifier.text_graph import TextGraph, takes_text
from bitlex.errors import BitlexError
from bitlex_files.labelled.reader import Span

GRAPH_SUFFIXES = (".onnx", ".tflite")


class GraphClassifier:
    """It has what `evaluate` needs of a classifier, and counts the texts that were too long."""

    def __init__(self, path: Path) -> None:
        backend = path.suffix.lower().removeprefix(".")
        try:
            content = path.read_bytes()
        except OSError as error:
            raise BitlexError(f"{path}: cannot read: {error.strerror}") from error
        if not takes_text(content):
            raise BitlexError(
                f"{path}: expected a graph from bitlex export that takes text; "
                f"score one that takes codes through its .blx file, with --backend {backend}"
            )
        try:
            metadata = _onnx_metadata(content) if backend == "onnx" else _tflite_metadata(content)
            self.labels: list[str] = json.loads(metadata.get("labels", "[]"))
            self.threshold = float(metadata.get("threshold", 0))
        except ImportError:
            raise
        except Exception as error:  # the parsers' errors have no narrower class in common
            raise BitlexError(f"{path}: the file is damaged, or it is not {backend}") from error
        if not self.labels:
            raise BitlexError(
                f"{path}: expected a classifier's graph, found a table's or an index's"
            )
        if is_damaged(content, metadata.get("fingerprint", "")):
            raise BitlexError(f"{path}: the file is damaged; export it again")
        try:
            self._graph = TextGraph(backend, content, delegates=False)
        except BitlexError as error:
            raise BitlexError(f"{path}: {error}") from error
        self.multi_label, self.truncated = "multi_label" in metadata, 0
        names = self._graph(b"").get("slot_names", ())
        self.slot_names = [name.tobytes().rstrip(b"\0").decode(errors="replace") for name in names]

    def ranked(self, text: str) -> list[Prediction]:
        """Return the best label, or all if several may apply, or none for a text it cannot read."""
        outputs = self._graph(text.encode(errors="replace"))
        if outputs["truncated"].item():  # a graph of 1.1.0 answers all the same
            self.truncated += 1
            return []
        found = outputs["probabilities"]
        if found.max() >= self.threshold and not outputs["answered"].item():
            return []
        order = (-found).argsort(kind="stable")[: len(found) if self.multi_label else 1]
        return [Prediction(self.labels[at], found.item(at)) for at in order]

    def parsed(self, text: str) -> tuple[set[str], set[Span]]:
        """Returns the labels that it answers, and their slots with offsets in characters."""
        outputs = self._graph(data := text.encode(errors="replace"))
        best = np.arange(len(self.labels)) == outputs["probabilities"].argmax()
        applies = outputs.get("applies", best * outputs["answered"])
        starts_character = np.frombuffer(data, np.uint8) >> 6 != 0b10
        tags = outputs["slots"][np.flatnonzero(starts_character[: len(outputs["slots"])])]
        edges = np.append(np.flatnonzero((tags == 0) | (tags % 2 == 1)), len(tags)).tolist()
        spans = {Span(self.slot_names[tags[a] // 2], a, b) for a, b in pairwise(edges) if tags[a]}
        return set(compress(self.labels, applies)), spans


def _onnx_metadata(content: bytes) -> dict[str, str]:
    import onnx

    return {entry.key: entry.value for entry in onnx.load_from_string(content).metadata_props}


def _tflite_metadata(content: bytes) -> dict[str, str]:
    from ai_edge_litert.schema_py_generated import Model

    model = Model.GetRootAs(content)
    return {
        entry.Name().decode(): model.Buffers(entry.Buffer()).DataAsNumpy().tobytes().decode()
        for entry in map(model.Metadata, range(model.MetadataLength()))
    }
