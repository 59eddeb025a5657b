"""The TFLite back end on Android: LiteRT's Java interpreter, through pyjnius."""

import os
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from bitlex.arrays import Floats
from bitlex.classifier.features import Inputs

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
    try:
        return autoclass(_INTERPRETER), autoclass(f"{_INTERPRETER}$Options")
    except JavaException:
        return None


def start(java: tuple[Any, Any], graph: bytes) -> Callable[[Inputs], Floats]:
    """Besides those classes, only Java's own types cross the bridge, so any thread will do."""
    from jnius import autoclass

    buffers, order = autoclass("java.nio.ByteBuffer"), autoclass("java.nio.ByteOrder").nativeOrder()

    def direct(content: bytes) -> Any:
        buffer = buffers.allocateDirect(len(content))
        buffer.order(order)
        buffer.put(content)
        buffer.rewind()
        return buffer

    new_interpreter, new_options = java
    options = new_options()
    options.setUseXNNPACK(False)  # it would prepare its weights again for each length of text
    interpreter = new_interpreter(direct(graph), options)
    output = buffers.allocateDirect(len(graph))  # room enough: the graph has a bias for each label
    outputs = autoclass("java.util.HashMap")()
    outputs.put(0, output)
    lock = Lock()  # an interpreter holds one call's tensors

    def run(inputs: Inputs) -> Floats:
        feed = inputs.feed()
        arrays = [feed[name] for name in Inputs._fields]  # the graph's order too
        # Java refuses to fill an empty tensor, but lets the last inputs be left out. Only the
        # features can be empty, because a text without a token is never classified.
        filled = [direct(array.tobytes()) for array in arrays if array.size]
        with lock:
            for place, array in enumerate(arrays):
                interpreter.resizeInput(place, list(array.shape))
            output.clear()
            interpreter.runForMultipleInputsOutputs(filled, outputs)
            output.flip()
            result = bytearray(output.remaining())
            output.get(result)
        return np.frombuffer(result, np.float32)

    return run
