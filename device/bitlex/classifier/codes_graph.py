"""Runs a graph that takes codes: bitlex reads the text, and the graph is the network alone."""

from collections.abc import Callable
from struct import iter_unpack
from typing import Any

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.classifier import litert_java
from bitlex.classifier.runtimes import import_runtime, java_classes, onnx_session
from bitlex.network import Encoder
from bitlex.sharing import ProcessLock
from bitlex.text.tokens import Tokens

_Run = Callable[[dict[str, Array]], Floats]  # the inputs by name to float32[labels]

_LONG_TEXT = 2_000  # tokens
_BIT_PLANES = 20


class CodesGraph:
    """A running graph. Threads may share it, and it pickles by starting again from its bytes."""

    def __init__(self, backend: str, graph: bytes) -> None:
        self._source = (backend, graph)
        if java := java_classes(backend):
            self.run: _Run = litert_java.start(java, graph)
        else:
            start = _start_onnx if backend == "onnx" else _start_tflite
            self.run = start(import_runtime(backend), graph)

    def __call__(self, tokens: Tokens, encoder: Encoder, features: Ints) -> Floats:
        """Returns the probabilities of one text's labels."""
        if encoder.context:
            return self.run(feed(*_bit_planes(tokens.vectors(encoder)[0]), features))
        return self.run(feed(tokens.codes, tokens.weights, features))

    def __reduce__(self) -> tuple[Any, ...]:
        return CodesGraph, self._source


def feed(codes: Codes, weights: Array, features: Ints) -> dict[str, Array]:
    """Returns a graph's inputs by name, from a text's codes and their weights of 0 to 255."""
    weights = weights.astype(np.float32) / np.float32(255)
    if len(codes) > _LONG_TEXT:  # a graph spends kilobytes on each row, so equal rows merge
        distinct: dict[bytes, int] = {}  # np.unique is far slower on rows
        rows = iter_unpack(f"{codes.shape[1]}s", codes.tobytes())
        places = np.fromiter((distinct.setdefault(row, len(distinct)) for (row,) in rows), int)
        weights = np.bincount(places, weights).astype(np.float32)
        codes = np.frombuffer(b"".join(distinct), np.uint8).reshape(len(distinct), -1)
    return {"codes": np.ascontiguousarray(codes), "weights": weights, "features": features}


def _bit_planes(vector: Ints) -> tuple[Codes, Floats]:
    """Returns codes and weights whose weighted sum points as the vector does.

    The graph can only add codes up, so it gets the context layer's vector a binary digit at a time.
    """
    largest, places = np.abs(vector).max(), np.arange(_BIT_PLANES)
    levels = np.rint((vector / max(largest, 1) + 1) * (2**_BIT_PLANES - 1) / 2).astype(int)
    weights = 255.0 * (largest > 0) * 0.5 ** places[::-1]
    return np.packbits(levels >> places[:, None] & 1, axis=1), weights


def _start_onnx(runtime: Any, graph: bytes) -> _Run:
    session = onnx_session(runtime, graph)
    return lambda inputs: session.run(None, inputs)[0]


def _start_tflite(runtime: Any, graph: bytes) -> _Run:
    # The default delegate would prepare its weights again for each new length of text.
    plain = runtime.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = runtime.Interpreter(model_content=graph, experimental_op_resolver_type=plain)
    places = {tensor["name"]: tensor["index"] for tensor in interpreter.get_input_details()}
    output = interpreter.get_output_details()[0]["index"]
    lock = ProcessLock()  # an interpreter holds one call's tensors

    def run(inputs: dict[str, Array]) -> Floats:
        with lock():
            for name, array in inputs.items():
                interpreter.resize_tensor_input(places[name], array.shape)
            interpreter.allocate_tensors()
            for name, array in inputs.items():
                interpreter.set_tensor(places[name], array)
            interpreter.invoke()
            return interpreter.get_tensor(output)

    return run
