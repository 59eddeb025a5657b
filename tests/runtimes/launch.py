"""Starts a graph that takes text on any runtime that bitlex supports.

Two run in this process. Each of the others is installed under build/ by a script in .ci, and
runs in a process of its own: a text goes in as a line of hex, and its outputs come back as JSON.
"""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from bitlex.classifier.text_graph import TextGraph
from tests.needs import ROOT

HERE, BUILD = Path(__file__).parent, ROOT / "build"
NODE_MODULES = BUILD / "web" / "node_modules"
BROWSER = HERE / "browser.cjs"


class Runtime(NamedTuple):
    backend: str
    script: str | None = None  # in .ci, and its folder under build/
    command: tuple = ()


_OLDEST = (BUILD / "tflite-runtime" / "env" / "bin" / "python", HERE / "serve.py")
_A53 = (BUILD / "arm" / "python", HERE / "serve.py")
RUNTIMES = {
    "ai-edge-litert": Runtime("tflite"),
    "onnxruntime": Runtime("onnx"),
    "tflite-runtime-2.14": Runtime("tflite", "tflite-runtime", _OLDEST),
    "onnxruntime-1.17": Runtime("onnx", "tflite-runtime", _OLDEST),
    "onnxruntime-web": Runtime("onnx", "web", ("node", HERE / "serve.cjs")),
    "litert-js": Runtime("tflite", "web", ("node", "--require", BROWSER, HERE / "serve.cjs")),
    "ai-edge-litert-a53": Runtime("tflite", "arm", _A53),
    "onnxruntime-a53": Runtime("onnx", "arm", _A53),
}
TESTED = os.environ.get("BITLEX_RUNTIMES", "ai-edge-litert onnxruntime").split()


def missing(runtime):
    """Why it cannot run here, or None."""
    script = RUNTIMES[runtime].script
    absent = script and not (BUILD / script).is_dir()
    return f".ci/{script} has not installed it" if absent else None


@contextmanager
def started(runtime, path):
    """A function from UTF-8 to the outputs by name, as `TextGraph` gives."""
    backend, script, command = RUNTIMES[runtime]
    if not script:
        yield TextGraph(backend, Path(path).read_bytes())
        return
    if reason := missing(runtime):
        pytest.skip(reason)
    packages = os.pathsep.join(str(ROOT / folder) for folder in ("assets", "device"))
    environment = os.environ | {"PYTHONPATH": packages, "NODE_PATH": str(NODE_MODULES)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, path], env=environment, **pipes) as server:

        def run(text):
            print(text.hex(), file=server.stdin, flush=True)
            outputs = json.loads(server.stdout.readline())
            return {
                name: np.array(values, dtype).reshape(*shape or [np.shape(values)])
                for name, (dtype, values, *shape) in outputs.items()
            }

        yield run
