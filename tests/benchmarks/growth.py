"""Time and memory at a usual size and at ten times that, each in a new process on one thread."""

import ctypes
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import

import numpy as np

import bitlex
from bitlex import blx
from bitlex.benchmark import hardware
from bitlex.text.tokenise import Tokenizer
from bitlex_export import pipeline
from bitlex_export.tables.content import TableContent
from bitlex_files.labelled.reader import read_labelled
from tests.benchmarks.markdown import heading, row
from tests.needs import data


def examples(count, labels=150):
    """Rows of clinc150, each made distinct by one more word. Further labels split its own."""
    source, draw = read_labelled(data("classification/clinc150/train.tsv")), random.Random(0)
    rows, words = list(zip(source.labels, source.texts, strict=True)), bitlex.load().words
    parts = [draw.randrange(labels // 150) for _ in range(count)]
    return [
        (f"{label} {part}", f"{text} {words[1000 + part]} {words[draw.randrange(20_000)]}")
        for (label, text), part in zip(draw.choices(rows, k=count), parts, strict=True)
    ]


def query(words):
    codes = np.random.default_rng(0).integers(256, size=(words, 32), dtype=np.uint8)
    names, weights = [f"w{row}" for row in range(words)], np.ones(words, np.uint8)
    blx.write("t.blx", TableContent(names, codes, weights, Tokenizer.default()).sections())
    return lambda: bitlex.load("t.blx").most_similar("w7")


def fit(count, labels=150):
    def write(name, rows):
        Path(name).write_text("label\ttext\n" + "".join(f"{a}\t{b}\n" for a, b in rows))

    write("warm.tsv", [("a", "cat"), ("b", "rain")])
    pipeline.fit("warm.tsv", "m.blx")  # numba loads its cache
    write("rows.tsv", examples(count, labels))
    return lambda: pipeline.fit("rows.tsv", "m.blx", max_size=2_000_000, threads=1)


def teach(count):
    lessons = {}
    for label, text in examples(count):
        lessons.setdefault(label, []).append(text)
    return lambda: bitlex.Classifier.teach(bitlex.load(), lessons)


def index(count):
    texts, notes = [text for _, text in examples(count)], bitlex.TextIndex()
    return lambda: (notes.add(texts), notes.save("n.blx"))


def with_notes(work):
    def prepare(count):
        index(count)()
        notes = bitlex.TextIndex.load("n.blx")
        return lambda: work(notes)

    return prepare


def with_text(work):
    def prepare(length):
        text = " ".join(text for _, text in examples(length // 40))[:length]
        table, model = bitlex.load(), bitlex.Classifier.load()
        work(table, model, "warm up")
        return lambda: work(table, model, text)

    return prepare


def search(notes):
    for id in range(100):
        notes.search(notes[id])


# name: (the usual size, its unit, a function that prepares a size and returns the work)
JOBS = {
    "Open a table and query it": (100_000, "words", query),
    "`fit`, 150 labels": (15_000, "rows", fit),
    "`fit`, 15,000 rows": (150, "labels", lambda labels: fit(15_000, labels)),
    "`teach`, 150 labels": (1_500, "examples", teach),
    "Add and save": (10_000, "notes", index),
    "Load": (10_000, "notes", with_notes(lambda _: bitlex.TextIndex.load("n.blx"))),
    "Search 100 times": (10_000, "notes", with_notes(search)),
    "`near_duplicates`": (10_000, "notes", with_notes(bitlex.TextIndex.near_duplicates)),
    "`encode`": (100_000, "characters", with_text(lambda table, _, text: table.encode(text))),
    "`predict`": (100_000, "characters", with_text(lambda _, model, text: model.predict(text))),
    "Add one note": (
        100_000,
        "characters",
        with_text(lambda table, _, text: bitlex.TextIndex(table).add([text])),
    ),
}


def measure(name, size):
    """Prints the seconds and the peak memory of the work alone."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        work = JOBS[name][2](int(size))
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
        before, start = hardware.peak_memory(), time.perf_counter()
        work()
        print(time.perf_counter() - start, (hardware.peak_memory() - before) / 1e6)


def main():
    heading("Job", "Usual size", "Seconds", "At ten times", "Ratio", "Added MB", "At ten times")
    for name, (usual, unit, _) in JOBS.items():
        commands = ([sys.executable, "-m", __spec__.name, name, str(usual * n)] for n in (1, 10))
        (a, first), (b, second) = (map(float, subprocess.check_output(c).split()) for c in commands)
        row(name, f"{usual:,} {unit}", a, b, f"{b / a:.1f}", f"{first:.0f}", f"{second:.0f}")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
