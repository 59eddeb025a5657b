"""Checks the installed bitlex: each C kernel has loaded, and answers as plain numpy does.

pip and setuptools carry on after a failed compile, so a wheel that builds proves nothing.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np

import bitlex
from bitlex.kernel import hamming

warnings.simplefilter("error", bitlex.BitlexWarning)  # the slow path gives one
kernels = hamming.available()
assert "site-packages" in Path(bitlex.__file__).parts, bitlex.__file__
assert "plain" in kernels, kernels

random = np.random.default_rng(0)
for width in (5, 32):
    codes = random.integers(0, 256, (3000, width), np.uint8)
    for queries in (codes[:1], codes[:40]):  # a batch takes another path
        distances = np.unpackbits(queries[:, None] ^ codes, axis=2).sum(axis=2)
        nearest = distances.argsort(kind="stable")[:, :10]
        for kernel in kernels:
            with hamming.forced(kernel):
                _, ids = bitlex.HammingIndex(codes).search(queries, 10)
            assert np.array_equal(ids, nearest), (kernel, width)

table = bitlex.load()
assert "king" in dict(table.most_similar("queen"))
for text in ("my card is lost", "my crad is lost"):
    assert bitlex.Classifier.load().predict(text)[0].label == "report_lost_card"

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "café.blx")
    notes = bitlex.TextIndex(table)
    for text in ("buy oat milk", "call the dentist"):  # the second save replaces an opened file
        notes.add([text])
        notes.save(path)
        notes = bitlex.TextIndex.load(path)
    assert notes.search("tooth doctor")[0].text == "call the dentist"

print("bitlex", bitlex.__version__, "answers on", *kernels)
