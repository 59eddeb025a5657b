"""The TFLite back end on Android: LiteRT's Java interpreter, through pyjnius."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.sharing import ProcessLock

_INTERPRETER = "org.tensorflow.lite.Interpreter"


@cache
def classes() -> tuple[Any, Any] | None:
    """The interpreter and its options, if this is an Android app that was built with LiteRT.

    The first call must be on the main thread, whose class loader alone sees an app's classes.
    """
    if "ANDROID_ARGUMENT" not in os.environ:  # python-for-android sets it
        return None
    try:
        from jnius import JavaException, autoclass
    except ImportError:
        return None
    with suppress(JavaException):  # what `start_static` gets back from an interpreter
        autoclass("org.tensorflow.lite.TensorImpl")
    try:
        return autoclass(_INTERPRETER), autoclass(f"{_INTERPRETER}$Options")
    except JavaException:
        return None


def start(java: tuple[Any, Any], graph: bytes) -> Callable[[dict[str, Array]], Floats]:
    """A classifier's graph that takes codes. Any thread will do, once `classes` has run."""
    from jnius import autoclass

    new_interpreter, new_options = java
    options = new_options()
    options.setUseXNNPACK(False)  # it would prepare its weights again for each length of text
    interpreter = new_interpreter(_direct(graph), options)
    output = _direct(graph)  # room enough: the graph has a bias for each label
    outputs = autoclass("java.util.HashMap")()
    outputs.put(0, output)
    lock = ProcessLock()  # an interpreter holds one call's tensors

    def run(inputs: dict[str, Array]) -> Floats:
        arrays = list(inputs.values())  # in the graph's order
        # Java refuses to fill an empty tensor, but lets the last inputs be left out. Only the
        # features can be empty, because a text without a token is never classified.
        filled = [_direct(array.tobytes()) for array in arrays if array.size]
        with lock():
            for place, array in enumerate(arrays):
                interpreter.resizeInput(place, list(array.shape))
            output.clear()
            interpreter.runForMultipleInputsOutputs(filled, outputs)
            return np.frombuffer(_written(output), np.float32)

    return run


def start_static(
    java: tuple[Any, Any], graph: bytes
) -> tuple[dict[str, int], Callable[[bytes], dict[str, Array]]]:
    """A graph whose shapes are fixed, for one thread.

    Returns its inputs' sizes by name, and a function from the first one's bytes to each output's.
    """
    from jnius import autoclass

    new_interpreter, new_options = java
    options = new_options()
    options.setNumThreads(1)
    interpreter = new_interpreter(_direct(graph), options)
    inputs = map(interpreter.getInputTensor, range(interpreter.getInputTensorCount()))
    outputs, buffers = autoclass("java.util.HashMap")(), {}
    for place in range(interpreter.getOutputTensorCount()):
        tensor = interpreter.getOutputTensor(place)
        buffer = buffers[tensor.name()] = _direct(bytes(tensor.numBytes()))
        outputs.put(place, buffer)

    def run(content: bytes) -> dict[str, Array]:
        for buffer in buffers.values():
            buffer.clear()
        interpreter.runForMultipleInputsOutputs([_direct(content)], outputs)
        return {name: np.frombuffer(_written(buffer), np.uint8) for name, buffer in buffers.items()}

    return {tensor.name(): tensor.numBytes() for tensor in inputs}, run


def _direct(content: bytes) -> Any:
    """A ByteBuffer of the one kind that LiteRT takes: direct, and in the machine's byte order."""
    from jnius import autoclass

    buffer = autoclass("java.nio.ByteBuffer").allocateDirect(len(content))
    buffer.order(autoclass("java.nio.ByteOrder").nativeOrder())
    buffer.put(content)
    buffer.rewind()
    return buffer


def _written(buffer: Any) -> bytearray:
    buffer.flip()
    content = bytearray(buffer.remaining())
    buffer.get(content)
    return content
