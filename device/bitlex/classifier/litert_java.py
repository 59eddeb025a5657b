"""The TFLite back end on Android: LiteRT's Java interpreter, through pyjnius."""

import os
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from bitlex.arrays import Floats
from bitlex.classifier.features import Inputs


@cache
def interpreter_class() -> Any:
    """None unless this is an Android app that was built with LiteRT.

    The first call must be on the main thread, whose class loader alone sees an app's classes.
    """
    if "ANDROID_ARGUMENT" not in os.environ:  # python-for-android sets it
        return None
    from jnius import JavaException, autoclass

    try:
        return autoclass("org.tensorflow.lite.Interpreter")
    except JavaException:
        return None


def start(graph: bytes) -> Callable[[Inputs], Floats]:
    """After the look-up above, only Java's own types cross the bridge, so any thread will do."""
    from jnius import autoclass

    buffers, order = autoclass("java.nio.ByteBuffer"), autoclass("java.nio.ByteOrder").nativeOrder()

    def direct(content: bytes) -> Any:
        buffer = buffers.allocateDirect(len(content))
        buffer.order(order)
        if content:
            buffer.put(content)
        buffer.rewind()
        return buffer

    interpreter = interpreter_class()(direct(graph))
    names = sorted(Inputs._fields, key=interpreter.getInputIndex)
    output = direct(bytes(len(graph)))  # room enough: the graph holds a bias for each label
    outputs = autoclass("java.util.HashMap")()
    outputs.put(0, output)
    lock = Lock()  # an interpreter holds one call's tensors

    def run(inputs: Inputs) -> Floats:
        arrays = [*map(inputs.feed().__getitem__, names)]
        with lock:
            for place, array in enumerate(arrays):
                interpreter.resizeInput(place, list(array.shape))
            output.clear()
            interpreter.runForMultipleInputsOutputs([direct(a.tobytes()) for a in arrays], outputs)
            output.flip()
            result = bytearray(output.remaining())
            output.get(result)
        return np.frombuffer(result, np.float32)

    return run
