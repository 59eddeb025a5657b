"""An index's graph on one thread, beside the index itself and MiniLM.

Usage: python -m tests.benchmarks.search_graphs accuracy | speed
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import fmean

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import

import numpy as np

import bitlex
from bitlex.classifier.text_graph import TextGraph
from bitlex_export import pipeline
from tests.benchmarks.markdown import heading, row
from tests.benchmarks.teacher import NAMES, coded, in_turns, peer, plain, quality
from tests.recorded.test_ranking_quality import judged

SMALL = 4_000_000
scratch = tempfile.TemporaryDirectory()


def indexes(name):
    """Yields its label and its file, without a teacher and with one."""
    plain(judged(name)[0]).save(path := Path(scratch.name, f"{name}.blx"))
    yield from ((name, path), (f"{name}, teacher", coded(name)))


def exported(index, backend, max_size=None):
    """Its size in bytes, and a function from a query to the hits."""
    path = Path(scratch.name, f"search.{backend}")
    size = pipeline.export(index, path, max_size=max_size)["size"]
    run = TextGraph(backend, path.read_bytes())

    def search(query):
        return [bitlex.Hit(id, "", 0) for id in run(query.encode())["rows"].tolist() if id >= 0]

    return size, search


def accuracy():
    heading("nDCG@10", "Index", "Graph", "Its MB", "At 4 MB", "Off-topic with a hit, at 4 MB")
    for name in NAMES:
        queries, others = judged(name)[1], [judged(other)[1] for other in NAMES if other != name]
        for label, path in indexes(name):
            (size, whole), (_, small) = (exported(path, "tflite", most) for most in (None, SMALL))
            figures = [
                quality(each, queries) for each in (bitlex.TextIndex.load(path).search, whole)
            ]
            share = max(fmean(bool(small(query)) for query, _ in some) for some in others)
            row(label, *figures, f"{size / 1e6:.1f}", quality(small, queries), f"{share:.0%}")


def speed():
    texts, queries = judged(NAMES[0])
    heading("Median, ms", "TFLite", "ONNX", "MiniLM and a scan", "MiniLM / TFLite", "MiniLM / ONNX")
    rival = peer(texts)
    for label, path in indexes(NAMES[0]):
        graphs = [exported(path, backend, SMALL)[1] for backend in ("tflite", "onnx")]
        medians = in_turns([*graphs, rival], queries)
        row(label, *(f"{figure:.2f}" for figure in np.append(medians, medians[2] / medians[:2])))


if __name__ == "__main__":
    {"accuracy": accuracy, "speed": speed}[sys.argv[1]]()
