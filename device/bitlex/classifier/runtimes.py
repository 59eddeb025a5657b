"""The libraries that run a graph: onnxruntime, a TFLite interpreter, or LiteRT through Java."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bitlex.arrays import Array
from bitlex.classifier import litert_java
from bitlex.errors import BitlexError
from bitlex.sharing import ProcessLock

PACKAGES = {"onnx": ("onnxruntime",), "tflite": ("ai_edge_litert", "tflite_runtime")}


_Run = Callable[[dict[str, Array]], dict[str, Array]]  # from inputs to outputs, each by name
_Started = tuple[dict[str, int], _Run]  # the inputs' lengths by name, and the run


class Session:
    """A running graph. Threads may share it, and it pickles by starting again from its bytes.

    A `static` graph has fixed shapes. Without `delegates`, TFLite's Python interpreter leaves out
    XNNPACK, which prints a notice and prepares its weights again for each new shape.
    """

    def __init__(self, backend: str, graph: bytes, static: bool, delegates: bool) -> None:
        self._source, runtime = (backend, graph, static, delegates), find_runtime(backend)
        try:
            if backend == "onnx":
                self.inputs, self.run = _start_onnx(runtime, graph)
            elif litert_java.classes():
                self.inputs, self.run = litert_java.start(runtime, graph, static)
            else:
                self.inputs, self.run = _start_tflite(runtime, graph, static, delegates)
        except Exception as error:  # the runtimes' errors have no narrower class in common
            raise BitlexError(f"{backend} cannot open it ({error})") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return Session, self._source


def is_installed(backend: str) -> bool:
    through_java = backend == "tflite" and bool(litert_java.classes())
    return through_java or any(map(find_spec, PACKAGES[backend]))


def find_runtime(backend: str) -> Any:
    """Returns LiteRT's Java classes in an Android app that has them, or else a Python module."""
    if backend == "tflite" and (java := litert_java.classes()):
        return java
    names = PACKAGES[backend]
    name = next(filter(find_spec, names), names[0])
    try:
        return import_module(name if backend == "onnx" else f"{name}.interpreter")
    except ImportError as error:
        raise BitlexError(
            f"the {backend} back end cannot start ({error}); "
            f'install it with: pip install "bitlex[{backend}]"'
        ) from error


def _start_onnx(runtime: Any, graph: bytes) -> _Started:
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # one text is too little work to share
    session = runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    lengths = {tensor.name: tensor.shape[0] for tensor in session.get_inputs()}
    return lengths, lambda feed: dict(zip(names, session.run(names, feed), strict=True))


def _start_tflite(runtime: Any, graph: bytes, static: bool, delegates: bool) -> _Started:
    resolver = runtime.OpResolverType["AUTO" if delegates else "BUILTIN_WITHOUT_DEFAULT_DELEGATES"]
    interpreter = runtime.Interpreter(
        model_content=graph, num_threads=1, experimental_op_resolver_type=resolver
    )
    if static:
        interpreter.allocate_tensors()
    inputs = {tensor["name"]: tensor for tensor in interpreter.get_input_details()}
    outputs = {tensor["name"]: tensor["index"] for tensor in interpreter.get_output_details()}
    lock = ProcessLock()  # an interpreter holds one call's tensors

    def run(feed: dict[str, Array]) -> dict[str, Array]:
        with lock():
            if not static:
                for name, array in feed.items():
                    interpreter.resize_tensor_input(inputs[name]["index"], array.shape)
                interpreter.allocate_tensors()
            for name, array in feed.items():
                interpreter.set_tensor(inputs[name]["index"], array)
            interpreter.invoke()
            return {name: interpreter.get_tensor(index) for name, index in outputs.items()}

    return {name: int(tensor["shape"][0]) for name, tensor in inputs.items()}, run
