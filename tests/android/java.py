"""Takes the LiteRT bridge through a real pyjnius and JVM, to the stand-in Interpreter.java.

Usage: python java.py, with a JDK, and with pyjnius, numpy and bitlex installed.
"""

import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jnius_config
import numpy as np

from bitlex.classifier import litert_java
from bitlex.classifier.features import Inputs


def check(classes):
    subprocess.run(
        ["javac", "-d", classes, Path(__file__).with_name("Interpreter.java")], check=True
    )
    jnius_config.set_classpath(classes)
    import jnius

    os.environ["ANDROID_ARGUMENT"] = "app"  # only now, or pyjnius would look for Android's JVM
    java = litert_java.classes()

    def answers():
        run = litert_java.start(java, bytes(range(256)))
        codes, weights = np.array([[1, 200], [255, 0]], np.uint8), np.array([255, 51], np.uint8)
        found = [run(Inputs(codes, weights, np.array(ids, np.int32))) for ids in ([7, 70_000], [])]
        jnius.detach()
        return found

    with ThreadPoolExecutor(1) as thread:
        found = thread.submit(answers).result()
    assert np.allclose(found, [[456, 1.2, 70_007], [456, 1.2, 0]]), found
    print("pyjnius", jnius.__version__, "carried every input and output")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(folder)
