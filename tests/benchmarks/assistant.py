"""What an assistant needs of a classifier: several labels and quick corrections.

Usage: python -m tests.benchmarks.assistant several | corrections
"""

import sys
import time

import numpy as np
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from bitlex import Classifier
from bitlex_export import pipeline
from bitlex_files.labelled.reader import read_labelled
from tests.benchmarks import classification, rivals
from tests.benchmarks.classification import FOLDER, answers, cached_score, show, subset
from tests.needs import data

GRID = [*rivals.GRID, {"epoch": 100, "lr": 1.0, "wordNgrams": 1}]
THRESHOLDS = np.arange(1, 13) / 20
ADDED = 100


def one_versus_all(train, test):
    """Micro- and macro-F1, with the settings and the threshold that do best on validation rows."""
    binarizer = MultiLabelBinarizer().fit(train[1])

    def probabilities(rows, texts, settings):
        model = rivals.train_fasttext(rivals.fasttext_file(*rows), loss="ova", **settings)
        return rivals.fasttext_probabilities(model, texts, binarizer.classes_)

    def f1(rows, given, average="micro"):
        truths = binarizer.transform(rows[1])
        used = np.flatnonzero((truths | given).any(axis=0))
        return 100 * f1_score(truths, given, labels=used, average=average)

    order = np.random.default_rng(0).permutation(len(train[0]))
    held, rest = subset(train, order[: len(order) // 6]), subset(train, order[len(order) // 6 :])
    trials = [(probabilities(rest, held[0], settings), settings) for settings in GRID]
    choices = [
        (f1(held, found >= t), t, settings) for found, settings in trials for t in THRESHOLDS
    ]
    _, threshold, settings = max(choices, key=lambda choice: choice[0])
    given = probabilities(train, test[0], settings) >= threshold
    return [f1(test, given), f1(test, given, "macro")]


def several():
    lines = []
    for name in ("nlupp-banking", "nlupp-hotels", "goemotions"):
        paths = [next(data(f"multilabel/{name}").glob(f"{part}.*")) for part in ("train", "test")]
        size = pipeline.fit(paths[0], FOLDER / "several.blx", multi_label=True)["size"]
        ours = pipeline.evaluate(FOLDER / "several.blx", paths[1])
        parts = (read_labelled(path, multi_label=True) for path in paths)
        sets = [(part.texts, part.label_sets) for part in parts]
        theirs = cached_score(f"several {name}", lambda sets=sets: one_versus_all(*sets))
        f1 = [100 * ours["micro_f1"], 100 * ours["macro_f1"]]
        lines.append([name, f1, size / 1e3, f"{ours['calibration_error']:.4f}", theirs])
    show(["Data", "fit", "KB", "Calibration error", "fastText"], lines)


def corrections():
    """What `add` takes and gives, beside teaching all the examples again."""
    train, texts = classification.rows("clinc150", "train"), classification.rows("clinc150", "test")
    first, examples = classification.drawn("clinc150", 10, seed=0), {}
    for text, label in zip(*subset(train, first), strict=True):
        examples.setdefault(label, []).append(text)
    model = Classifier.teach(classification.table(), examples)
    rest = np.random.default_rng(0).permutation(np.setdiff1d(range(len(train[0])), first))
    start = time.perf_counter()
    for text, label in zip(*subset(train, rest[:ADDED]), strict=True):
        model.add(label, text)
    added = time.perf_counter()
    both = model, Classifier.teach(classification.table(), model.examples)
    times = [1e3 * (added - start) / ADDED, 1e3 * (time.perf_counter() - added)]
    same = [np.equal(*(answers(m, texts[0], least) for m in both)).mean() for least in (0, None)]
    line = [f"After {ADDED} calls of `add`", *times, *(100 * share for share in same)]
    show(["", "One `add`, ms", "`teach`, ms", "Same label, %", "Same answer or none, %"], [line])


if __name__ == "__main__":
    {part.__name__: part for part in (several, corrections)}[sys.argv[1]]()
