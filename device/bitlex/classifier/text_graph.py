"""Runs a graph that takes text as an app would: on one thread, from a buffer of fixed length."""

import re

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.classifier.runtimes import Session
from bitlex.errors import BitlexError

# Neither TFLite's Python interpreter nor Java's shows the metadata, so its text is searched for.
_TEXT_INPUT = b'{"text": "uint8['


def takes_text(graph: bytes) -> bool:
    """Tells whether a file's metadata describes the input `text`."""
    return _TEXT_INPUT in graph


def has_fingerprint(graph: bytes, fingerprint: str) -> bool:
    """Tells whether a file's metadata has this fingerprint, with no more packs after it."""
    return bool(re.search(re.escape(fingerprint.encode()) + rb"(?!\+[0-9a-f]{32})", graph))


class TextGraph:
    def __init__(self, backend: str, graph: bytes, delegates: bool = True) -> None:
        """Starts the content of an "onnx" or "tflite" file, or raises BitlexError."""
        self._session = Session(backend, graph, static=True, delegates=delegates)
        if (inputs := list(self._session.inputs)) != ["text"]:
            raise BitlexError(f"expected a graph that takes text, found inputs {', '.join(inputs)}")
        self.has_policy = "declined" in self(b"")  # a graph of 1.1.0 has none

    def __call__(self, text: bytes) -> dict[str, Array]:
        """Returns the outputs by name, for UTF-8 of any length. Through Java, each is raw bytes."""
        last = self._session.inputs["text"] - 1
        buffer = text[:last].ljust(last, b"\0") + bytes([len(text) > last])
        return self._session.run({"text": np.frombuffer(buffer, np.uint8)})

    def probabilities(self, text: bytes) -> Floats | None:
        """Returns a classifier's float32[labels], or None if the graph truncated the text."""
        outputs = self(text)
        return None if outputs["truncated"].any() else outputs["probabilities"].view(np.float32)
