"""The TFLite back end on Android: LiteRT's Java interpreter, through pyjnius."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from bitlex.arrays import Array
from bitlex.sharing import ProcessLock

_INTERPRETER = "org.tensorflow.lite.Interpreter"


@cache
def classes() -> tuple[Any, Any] | None:
    """Returns the interpreter and its options, in an Android app that was built with LiteRT.

    The first call must be on the main thread, whose class loader alone sees an app's classes.
    """
    if "ANDROID_ARGUMENT" not in os.environ:  # python-for-android sets it
        return None
    try:
        from jnius import JavaException, autoclass
    except ImportError:
        return None
    with suppress(JavaException):  # what `start` gets back from an interpreter
        autoclass("org.tensorflow.lite.TensorImpl")
    try:
        return autoclass(_INTERPRETER), autoclass(f"{_INTERPRETER}$Options")
    except JavaException:
        return None


def start(
    java: tuple[Any, Any], graph: bytes, static: bool
) -> tuple[dict[str, int], Callable[[dict[str, Array]], dict[str, Array]]]:
    """Returns a static graph's input sizes by name, and a function from inputs to raw outputs.

    The other kind is a classifier's that takes codes. Any thread will do, once `classes` has run.
    """
    from jnius import autoclass

    new_interpreter, new_options = java
    options = new_options()
    if static:
        options.setNumThreads(1)
    else:
        options.setUseXNNPACK(False)  # it would prepare its weights again for each length of text
    interpreter = new_interpreter(_direct(graph), options)
    if static:
        inputs = _sizes(interpreter.getInputTensor, interpreter.getInputTensorCount())
        sizes = _sizes(interpreter.getOutputTensor, interpreter.getOutputTensorCount())
    else:  # the graph has a bias for each label, so its own size is enough
        inputs, sizes = {}, {"probabilities": len(graph)}
    buffers = {name: _direct(bytes(size)) for name, size in sizes.items()}
    outputs, lock = autoclass("java.util.HashMap")(), ProcessLock()
    for place, buffer in enumerate(buffers.values()):
        outputs.put(place, buffer)

    def run(feed: dict[str, Array]) -> dict[str, Array]:
        # Java refuses to fill an empty tensor, but lets the last inputs be left out. Only the
        # features can be empty, because a text without a token is never classified.
        filled = [_direct(array.tobytes()) for array in feed.values() if array.size]
        with lock():  # an interpreter holds one call's tensors
            for place, array in enumerate(() if static else feed.values()):  # in the graph's order
                interpreter.resizeInput(place, list(array.shape))
            for buffer in buffers.values():
                buffer.clear()
            interpreter.runForMultipleInputsOutputs(filled, outputs)
            return {name: _written(buffer) for name, buffer in buffers.items()}

    return inputs, run


def _sizes(tensor_at: Callable[[int], Any], count: int) -> dict[str, int]:
    return {tensor.name(): tensor.numBytes() for tensor in map(tensor_at, range(count))}


def _direct(content: bytes) -> Any:
    """Returns the one kind of ByteBuffer that LiteRT takes: direct, in the machine's byte order."""
    from jnius import autoclass

    buffer = autoclass("java.nio.ByteBuffer").allocateDirect(len(content))
    buffer.order(autoclass("java.nio.ByteOrder").nativeOrder())
    buffer.put(content)
    buffer.rewind()
    return buffer


def _written(buffer: Any) -> Array:
    buffer.flip()
    content = bytearray(buffer.remaining())
    buffer.get(content)
    return np.frombuffer(content, np.uint8)
