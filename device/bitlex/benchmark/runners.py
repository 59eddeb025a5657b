"""The ways to answer a text: a classifier on one back end, or a graph that takes text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from bitlex.arguments import as_path
from bitlex.atomic import StrPath
from bitlex.classifier.backends import installed_backends
from bitlex.classifier.classifier import Classifier
from bitlex.classifier.text_graph import TextGraph
from bitlex.errors import BitlexError
from bitlex.table import load

CLASSIFY, TEXT_GRAPH = "classify", "text graph"

Answer = Callable[[str], object]


class Runner(NamedTuple):
    """It holds only names, so that another process can start it too."""

    task: str  # CLASSIFY or TEXT_GRAPH
    backend: str
    path: str
    table: str | None = None  # a classifier's, if it is not to look for its own
    packs: Sequence[str] = ()

    @property
    def name(self) -> str:
        return f"{self.task}, {self.backend}"

    def start(self) -> Answer:
        if self.task == TEXT_GRAPH:
            return _start_graph(self.backend, Path(self.path))
        table = load(self.table, packs=self.packs) if self.table or self.packs else None
        return Classifier.load(self.path, self.backend, table=table).predict


def text_graph(path: StrPath) -> Runner:
    """Returns the runner of a graph that takes text, if one can run here."""
    path = as_path(path)
    if (backend := path.suffix.lower()[1:]) not in ("onnx", "tflite"):
        raise BitlexError(f"{path}: expected a text graph's .onnx or .tflite file")
    if not path.is_file():
        raise BitlexError(f"{path}: cannot read: there is no such file")
    if backend not in installed_backends():
        raise BitlexError(
            f"{path}: the {backend} back end is not installed; "
            f'run pip install "bitlex[{backend}]", or on Android build with LiteRT for .tflite'
        )
    return Runner(TEXT_GRAPH, backend, str(path))


def _start_graph(backend: str, path: Path) -> Answer:
    try:
        run = TextGraph(backend, path.read_bytes())
    except OSError as error:
        raise BitlexError(f"{path}: cannot read: {error.strerror}") from error
    except BitlexError as error:
        advice = "write one with: bitlex export FILE -o OUT --input text"
        raise BitlexError(f"{path}: {error}; {advice}") from error
    return lambda text: run(text.encode())
