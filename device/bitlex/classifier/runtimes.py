"""The libraries that run a graph: onnxruntime, a TFLite interpreter, or LiteRT through Java."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bitlex.classifier import litert_java
from bitlex.errors import BitlexError

PACKAGES = {"onnx": ("onnxruntime",), "tflite": ("ai_edge_litert", "tflite_runtime")}


def is_installed(backend: str) -> bool:
    return bool(java_classes(backend)) or any(map(find_spec, PACKAGES[backend]))


def java_classes(backend: str) -> tuple[Any, Any] | None:
    return litert_java.classes() if backend == "tflite" else None


def import_runtime(backend: str) -> Any:
    names = PACKAGES[backend]
    name = next(filter(find_spec, names), names[0])
    try:
        return import_module(name if backend == "onnx" else f"{name}.interpreter")
    except ImportError as error:
        raise BitlexError(
            f"the {backend} back end cannot start ({error}); "
            f'install it with: pip install "bitlex[{backend}]"'
        ) from error


def onnx_session(runtime: Any, graph: bytes) -> Any:
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # one text is too little work to share
    return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
