"""Takes the calls to Java through a real pyjnius and JVM, to the stand-ins in this folder.

Usage: python java.py, with a JDK, and with pyjnius, numpy, bitlex and bitlex_app importable.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import MagicMock

import jnius_config
import numpy as np

from bitlex.classifier import litert_java
from bitlex.classifier.codes_graph import CodesGraph, feed
from bitlex.classifier.text_graph import TextGraph
from bitlex_app.ui import android


def check_litert(jnius):
    assert litert_java.classes()  # on the main thread, as an app calls it

    def answers():
        run = CodesGraph("tflite", bytes(range(256))).run
        codes, weights = np.array([[1, 200], [255, 0]], np.uint8), np.array([255, 51], np.uint8)
        found = [run(feed(codes, weights, np.array(ids, np.int32))) for ids in ([7, 70_000], [])]
        run = TextGraph("tflite", bytes(range(256)))  # three bytes, and a truncation flag
        found += [run(text)["sums"].view(np.float32) for text in (b"\xff\1", b"\0\0\2\7\7")]
        jnius.detach()
        return found

    with ThreadPoolExecutor(1) as thread:
        found = thread.submit(answers).result()
    assert np.allclose(found, [[456, 1.2, 70_007], [456, 1.2, 0], [256, 0, 0], [3, 0, 0]]), found
    print("pyjnius", jnius.__version__, "carried every input and output of both kinds of graph")


def check_export_name():
    sys.modules["android"], android._activity = MagicMock(), MagicMock()
    android.pick(print, save_as="notes 📝.json")
    intent, _ = android._activity().startActivityForResult.call_args.args
    assert intent.getStringExtra("title") == "notes 📝.json"
    print("the document picker gets an export's name as a string")


def check_sharing():
    text, received = "crêpes 🥞\nمرحبا", []
    android.share(text)
    android._activity().getIntent.return_value = android._activity().startActivity.call_args.args[0]
    android.receive_shares(received.append)
    assert received == [text], received
    print("a shared text comes back as it went")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run(["javac", "-d", classes, *Path(__file__).parent.glob("*.java")], check=True)
        jnius_config.set_classpath(classes)
        import jnius

        os.environ["ANDROID_ARGUMENT"] = "app"  # only now, or pyjnius would look for Android's JVM
        check_litert(jnius)
        check_export_name()
        check_sharing()
