"""Three ways to run one network: the built-in kernel, onnxruntime and a TFLite interpreter."""

import shlex
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bitlex.arrays import Floats
from bitlex.classifier import litert_java
from bitlex.classifier.features import Inputs
from bitlex.classifier.runtimes import (
    PACKAGES,
    import_runtime,
    is_installed,
    java_classes,
    onnx_session,
)
from bitlex.classifier.text_graph import TextGraph, has_fingerprint, takes_text
from bitlex.errors import BitlexError, warn
from bitlex.sharing import ProcessLock

Graph = Callable[[Inputs], Floats]  # one that takes codes: from a text's to float32[labels]

BACKENDS = ("numpy", *PACKAGES)
_UNSEALED = b"00000000"


def installed_backends() -> list[str]:
    """Returns the values of `backend=` that can run here, "numpy" first."""
    return ["numpy", *filter(is_installed, PACKAGES)]


def blank_seal(fingerprint: str) -> str:
    """What a graph's metadata holds until `sealed` has filled in the checksum."""
    return f"bitlex:{fingerprint}:{_UNSEALED.decode()}"


def sealed(graph: bytes, fingerprint: str) -> bytes | None:
    """The graph with its own CRC-32 in its seal, or None if it has no seal of this model.

    A seal is found without parsing the graph, so no interpreter ever sees a damaged one.
    """
    mark = blank_seal(fingerprint).encode().removesuffix(_UNSEALED)
    head, found, tail = graph.partition(mark)
    tail = tail[len(_UNSEALED) :]
    checksum = b"%08x" % zlib.crc32(head + mark + _UNSEALED + tail)
    return head + mark + checksum + tail if found else None


def is_damaged(graph: bytes, fingerprint: str) -> bool:
    """Whether the graph has a seal of this model, and is not what was sealed."""
    return sealed(graph, fingerprint) not in (graph, None)


def open_graph(
    backend: str, model: Path, fingerprint: str, table: str | None = None
) -> Graph | TextGraph | None:
    """The graph beside a model's file, if it was exported from the model with that fingerprint.

    A graph that takes text answers as the model does only if it holds the very `table`. For one
    that holds another, the result is None, with a warning.
    """
    if not java_classes(backend):
        import_runtime(backend)
    path = model.with_suffix(f".{backend}")
    advice = f"write it with: {shlex.join(['bitlex', 'export', str(model), '-o', str(path)])}"
    try:
        graph = path.read_bytes()
    except OSError as error:
        raise BitlexError(f"{path}: cannot read: {error.strerror}; {advice}") from error
    if is_damaged(graph, fingerprint):
        raise BitlexError(f"{path}: the file is damaged; {advice}")
    if takes_text(graph) and has_fingerprint(graph, fingerprint):  # those of 1.1.0 have no seal
        if table and not has_fingerprint(graph, table):
            warn(
                f"{path}: its table is pruned or has other packs, so numpy answers in its place; "
                f"to score the graph itself, run: {shlex.join(['bitlex', 'evaluate', str(path)])}"
            )
            return None
        try:
            return TextGraph(backend, graph, delegates=False)
        except BitlexError as error:
            raise BitlexError(f"{path}: {error}; {advice}") from error
    if not sealed(graph, fingerprint):
        raise BitlexError(f"{path}: it is not the graph of {model}; {advice}")
    return _Portable(backend, graph)


def start_graph(backend: str, graph: bytes) -> Graph:
    """Start a graph that takes codes."""
    if java := java_classes(backend):
        return litert_java.start(java, graph)
    return (_start_onnx if backend == "onnx" else _start_tflite)(import_runtime(backend), graph)


class _Portable:
    """A running graph that pickles, by starting again from its bytes."""

    def __init__(self, backend: str, graph: bytes) -> None:
        self._source, self._run = (backend, graph), start_graph(backend, graph)

    def __call__(self, inputs: Inputs) -> Floats:
        return self._run(inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Portable, self._source


def _start_onnx(runtime: Any, graph: bytes) -> Graph:
    session = onnx_session(runtime, graph)
    return lambda inputs: session.run(None, inputs.feed())[0]


def _start_tflite(runtime: Any, graph: bytes) -> Graph:
    # The default delegate would prepare its weights again for each new length of text.
    plain = runtime.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = runtime.Interpreter(model_content=graph, experimental_op_resolver_type=plain)
    places = {tensor["name"]: tensor["index"] for tensor in interpreter.get_input_details()}
    output = interpreter.get_output_details()[0]["index"]
    lock = ProcessLock()  # an interpreter holds one call's tensors

    def run(inputs: Inputs) -> Floats:
        feed = inputs.feed()
        with lock():
            for name, array in feed.items():
                interpreter.resize_tensor_input(places[name], array.shape)
            interpreter.allocate_tensors()
            for name, array in feed.items():
                interpreter.set_tensor(places[name], array)
            interpreter.invoke()
            return interpreter.get_tensor(output)

    return run
