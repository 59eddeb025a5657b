"""Runs a graph that takes text as an app would: on one thread, from a buffer of fixed length."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.classifier import litert_java
from bitlex.classifier.runtimes import import_runtime, java_classes, onnx_session
from bitlex.errors import BitlexError
from bitlex.sharing import ProcessLock

_Run = Callable[[bytes], dict[str, Array]]  # a full buffer to the outputs by name
_Started = tuple[dict[str, int], _Run]  # the inputs' lengths by name, and the run

# Neither TFLite's Python interpreter nor Java's shows the metadata, so its text is searched for.
_TEXT_INPUT = b'{"text": "uint8['


def takes_text(graph: bytes) -> bool:
    """Whether a file's metadata describes the input `text`."""
    return _TEXT_INPUT in graph


def has_fingerprint(graph: bytes, fingerprint: str) -> bool:
    """Whether a file's metadata has this model's or table's fingerprint, with no more packs."""
    return bool(re.search(re.escape(fingerprint.encode()) + rb"(?!\+[0-9a-f]{32})", graph))


class TextGraph:
    """A running graph. Threads may share it, and it pickles by starting again from its bytes."""

    def __init__(self, backend: str, graph: bytes, delegates: bool = True) -> None:
        """Start the content of an "onnx" or "tflite" file, or raise BitlexError.

        Without `delegates`, TFLite's Python interpreter leaves out XNNPACK, which prints a notice.
        """
        java = java_classes(backend)
        runtime = None if java else import_runtime(backend)
        try:
            if java:
                inputs, self._run = litert_java.start_static(java, graph)
            elif backend == "onnx":
                inputs, self._run = _start_onnx(runtime, graph)
            else:
                inputs, self._run = _start_tflite(runtime, graph, delegates)
        except Exception as error:  # the runtimes' errors have no narrower class in common
            raise BitlexError(f"{backend} cannot open it ({error})") from error
        if list(inputs) != ["text"]:
            raise BitlexError(f"expected a graph that takes text, found inputs {', '.join(inputs)}")
        self._length, self._source = inputs["text"], (backend, graph, delegates)
        self._lock = ProcessLock()  # an interpreter holds one call's tensors

    def __call__(self, text: bytes) -> dict[str, Array]:
        """The outputs by name, for UTF-8 of any length. Through Java, each output is raw bytes."""
        last = self._length - 1
        buffer = text[:last].ljust(last, b"\0") + bytes([len(text) > last])
        with self._lock():
            return self._run(buffer)

    def probabilities(self, text: bytes) -> Floats | None:
        """A classifier's float32[labels], or None if the graph could not read the whole text."""
        outputs = self(text)
        return None if outputs["truncated"].any() else outputs["probabilities"].view(np.float32)

    def __reduce__(self) -> tuple[Any, ...]:
        return TextGraph, self._source


def _start_onnx(runtime: Any, graph: bytes) -> _Started:
    session = onnx_session(runtime, graph)
    names = [output.name for output in session.get_outputs()]

    def run(text: bytes) -> dict[str, Array]:
        outputs = session.run(names, {"text": np.frombuffer(text, np.uint8)})
        return dict(zip(names, outputs, strict=True))

    return {tensor.name: tensor.shape[0] for tensor in session.get_inputs()}, run


def _start_tflite(runtime: Any, graph: bytes, delegates: bool) -> _Started:
    resolver = runtime.OpResolverType["AUTO" if delegates else "BUILTIN_WITHOUT_DEFAULT_DELEGATES"]
    interpreter = runtime.Interpreter(
        model_content=graph, num_threads=1, experimental_op_resolver_type=resolver
    )
    interpreter.allocate_tensors()
    inputs, outputs = interpreter.get_input_details(), interpreter.get_output_details()

    def run(text: bytes) -> dict[str, Array]:
        interpreter.set_tensor(inputs[0]["index"], np.frombuffer(text, np.uint8))
        interpreter.invoke()
        return {output["name"]: interpreter.get_tensor(output["index"]) for output in outputs}

    return {tensor["name"]: int(tensor["shape"][0]) for tensor in inputs}, run
