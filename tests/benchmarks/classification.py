"""Classification on one thread, beside fastText, tf-idf and WordLlama.

Usage: python -m tests.benchmarks.classification [SECTION...]

Rivals' scores, never their times, are kept in build/rivals.json until rivals.py changes.
"""

import json
import os
import random
import sys
import time
import zlib
from functools import cache
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import
os.environ["TOKENIZERS_PARALLELISM"] = "false"

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

import bitlex
from bitlex import Classifier
from bitlex_export import pipeline
from bitlex_files.labelled.reader import read_labelled
from bitlex_train.evaluation.labels import calibration_error
from tests.benchmarks import rivals
from tests.benchmarks.markdown import heading, row
from tests.benchmarks.typos import with_typo
from tests.needs import ROOT, data

SETS = ("banking77", "clinc150", "ag_news", "dbpedia14", "yelp_polarity", "sst2", "sms_spam")
RIVALS_SCORES = ROOT / "build" / "rivals.json"
FOLDER = Path(rivals.scratch.name)


def path_of(name, part):
    (path,) = data(f"classification/{name}").glob(f"{part}.tsv*")
    return path


@cache
def rows(name, part):
    examples = read_labelled(path_of(name, part))
    return examples.texts, examples.labels


def subset(texts_and_labels, places):
    return tuple([column[place] for place in places] for column in texts_and_labels)


def drawn(name, each, seed, labels=None):
    """Places of `each` training rows for every label, or for these."""
    column, draw = np.array(rows(name, "train")[1]), np.random.default_rng(seed)
    groups = (np.flatnonzero(column == label) for label in labels or np.unique(column))
    return [place for group in groups for place in draw.permutation(group)[:each]]


def cached_score(key, compute):
    key = f"{zlib.crc32(Path(rivals.__file__).read_bytes()):08x} {key}"
    known = json.loads(RIVALS_SCORES.read_text()) if RIVALS_SCORES.exists() else {}
    if key not in known:
        known[key] = compute()
        RIVALS_SCORES.parent.mkdir(exist_ok=True)
        RIVALS_SCORES.write_text(json.dumps(known, indent=1))
    return known[key]


def scored(name, answers):
    """Accuracy and macro-F1, in points."""
    truths = rows(name, "test")[1]
    f1 = f1_score(truths, answers, labels=sorted(set(truths)), average="macro", zero_division=0)
    return [100 * accuracy_score(truths, answers), 100 * f1]


def answers(model, texts, threshold=0):
    return [found[0].label if found else "" for found in model.predict_many(texts, 1, threshold)]


def share_right(model, texts, labels, threshold=0):
    return 100 * accuracy_score(labels, answers(model, texts, threshold))


@cache
def fitted(name, standalone=False):
    path, size = FOLDER / f"{name}-{standalone}.blx", 1_000_000 if standalone else None
    options = {"standalone": standalone, "max_size": size, "threads": 1}
    pipeline.fit(path_of(name, "train"), path, **options)
    return path


@cache
def table():
    """Opened once, so that each unknown word is guessed once."""
    return bitlex.load()


def fitted_and_taught(texts, labels):
    source, path, examples = FOLDER / "few.json", FOLDER / "few.blx", {}
    pairs = list(zip(texts, labels, strict=True))
    source.write_text(json.dumps([{"text": text, "label": label} for text, label in pairs]))
    pipeline.fit(source, path, threads=1)
    for text, label in pairs:
        examples.setdefault(label, []).append(text)
    return Classifier.load(path, table=table()), Classifier.teach(table(), examples)


def show(header, lines, mean=False):
    def cell(value):
        numbers = [] if isinstance(value, str) else np.ravel(value)
        return " / ".join(f"{number:.1f}" for number in numbers) or value

    if mean:
        columns = list(zip(*lines, strict=True))[1:]
        lines = [*lines, ["Mean", *(np.mean(column, axis=0) for column in columns)]]
    heading(*header)
    for line in lines:
        row(*map(cell, line))


def full_rivals(name):
    def compute():
        train, texts = rows(name, "train"), rows(name, "test")[0]
        order = np.random.default_rng(0).permutation(len(train[0]))
        held = len(order) // 6
        settings = rivals.tuned(
            rivals.GRID, subset(train, order[held:]), subset(train, order[:held])
        )
        path = rivals.fasttext_file(*train)
        model = rivals.train_fasttext(path, **settings)
        whole = scored(name, rivals.fasttext_answers(model, texts))
        size = rivals.quantise(model, path, 1_000_000)
        return {
            "settings": settings,
            "fastText": whole,
            "quantised": [scored(name, rivals.fasttext_answers(model, texts))[0], size / 1e3],
            "tf-idf": scored(name, rivals.tf_idf(train, texts)),
        }

    return cached_score(f"full {name}", compute)


def few_shot_rivals(name):
    def compute():
        whole, texts = rows(name, "train"), rows(name, "test")[0]
        draws = [drawn(name, 10, seed) for seed in range(3)]
        rest = np.random.default_rng(0).permutation(np.setdiff1d(range(len(whole[0])), draws[0]))
        chosen = rivals.tuned(
            rivals.FEW_SHOT_GRID, subset(whole, draws[0]), subset(whole, rest[:2000])
        )

        def plain(train, texts):
            model = rivals.train_fasttext(rivals.fasttext_file(*train), **chosen)
            return rivals.fasttext_answers(model, texts)

        methods = (plain, rivals.pretrained_fasttext, rivals.wordllama_regression)
        scores = [
            [scored(name, by(subset(whole, draw), texts)) for by in methods] for draw in draws
        ]
        return np.mean(scores, axis=0).tolist()

    return cached_score(f"few {name}", compute)


def full():
    lines = []
    for name in SETS:
        ours = scored(name, answers(Classifier.load(fitted(name)), rows(name, "test")[0]))
        size, theirs = fitted(name).stat().st_size / 1e3, full_rivals(name)
        lines.append([name, ours, size, theirs["fastText"], theirs["tf-idf"]])
    show(["Data", "fit", "KB", "fastText", "tf-idf"], lines, True)


def few():
    lines = []
    for name in SETS:
        draws = (subset(rows(name, "train"), drawn(name, 10, seed)) for seed in range(3))
        texts = rows(name, "test")[0]
        ours = [[scored(name, answers(m, texts)) for m in fitted_and_taught(*d)] for d in draws]
        lines.append([name, *np.mean(ours, axis=0), *few_shot_rivals(name)])
    header = ["Data", "fit", "teach", "fastText", "fastText, pretrained", "WordLlama"]
    show(header, lines, True)


def standalone():
    lines = []
    for name in SETS:
        path = fitted(name, standalone=True)
        ours = share_right(Classifier.load(path), *rows(name, "test")), path.stat().st_size / 1e3
        lines.append([name, ours, full_rivals(name)["quantised"]])
    show(["Data", "fit", "Quantised fastText"], lines, True)


def abstention():
    test, off_topic = rows("clinc150", "test"), path_of("clinc150", "out_of_scope")
    out_of_scope = read_labelled(off_topic).texts

    def figures(model):
        in_scope = subset(test, [at for at, label in enumerate(test[1]) if label in model.labels])
        refused = share_right(model, out_of_scope, [""] * len(out_of_scope), None)
        return share_right(model, *in_scope, None), refused

    dozens = []
    for seed in range(10):
        labels = random.Random(seed).sample(sorted(set(test[1])), 12)
        train = subset(rows("clinc150", "train"), drawn("clinc150", 15, seed, labels))
        dozens.append([figures(model) for model in fitted_and_taught(*train)])
    by_fit, by_teach = np.mean(dozens, axis=0)
    lines = [
        ["fit, all of clinc150", *figures(Classifier.load(fitted("clinc150")))],
        ["fit, 12 intents of 15 rows", *by_fit],
        ["teach, 12 intents of 15 rows", *by_teach],
    ]
    show(["Model", "In scope, right", "Out of scope, refused"], lines)


def robustness():
    lines = []
    for name in ("banking77", "clinc150"):
        (texts, labels), draw = rows(name, "test"), random.Random(0)
        model = Classifier.load(fitted(name))
        tops = [found[0].probability if found else 0 for found in model.predict_many(texts, 1, 0)]
        right = np.array(answers(model, texts)) == labels
        mistyped = share_right(model, [with_typo(text.lower(), draw) for text in texts], labels)
        error = calibration_error(np.array(tops), right)
        lines.append([name, f"{error:.3f}", 100 * right.mean(), mistyped])
    show(["Data", "Calibration error", "Accuracy", "With a typo"], lines)


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def speed():
    train, texts = rows("clinc150", "train"), rows("clinc150", "test")[0]
    fitted_and_taught(*subset(train, range(0, 300, 10)))  # numba compiles, or loads its cache
    source, path = rivals.fasttext_file(*train), FOLDER / "timed.blx"
    older = FOLDER / "timed-1.blx"
    ours, _ = seconds(pipeline.fit, path_of("clinc150", "train"), path, threads=1)
    first, _ = seconds(
        pipeline.fit, path_of("clinc150", "train"), older, table="english-1", threads=1
    )
    theirs, rival = seconds(rivals.train_fasttext, source, epoch=25, lr=0.5, wordNgrams=2)
    lines = [["Fitting, s", ours, first, theirs]]

    # fastText's own `predict("text")` raises under numpy 2. This is the call inside it.
    models = [Classifier.load(path), Classifier.load(older)]
    lines_of = [rivals.spaced(text) + "\n" for text in texts]
    for name, summary in (("mean, first time", np.mean), ("mean", np.mean), ("median", np.median)):
        ours = [summary([seconds(model.predict, text)[0] for text in texts]) for model in models]
        theirs = summary([seconds(rival.f.predict, s, 1, 0.0, "strict")[0] for s in lines_of])
        lines.append([f"One text, µs, {name}", *(1e6 * np.array([*ours, theirs]))])
    header = ["", "`english-2`", "`english-1`", "fastText", "Ratios"]
    show(header, [[*line, " / ".join(f"{t / line[3]:.2f}" for t in line[1:3])] for line in lines])


if __name__ == "__main__":
    functions = (full, few, standalone, abstention, robustness, speed)
    parts = {part.__name__: part for part in functions}
    for name in sys.argv[1:] or parts:
        parts[name]()
