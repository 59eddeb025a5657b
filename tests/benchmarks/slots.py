"""Slots on one thread, beside a CRF on words and affixes.

Usage: python -m tests.benchmarks.slots [PART...]

Both taggers get the intents that `parse` gives, so a wrong or missing one costs both their slots.
"""

import os
import random
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

os.environ |= {"TOKENIZERS_PARALLELISM": "false", "OPENBLAS_NUM_THREADS": "1"}  # read on import

import numpy as np
import pycrfsuite

import bitlex
from bitlex import Classifier, blx
from bitlex.locate import language_path
from bitlex_export import pipeline
from bitlex_files.labelled.reader import read_labelled
from bitlex_train.evaluation.slots import slot_scores
from tests.benchmarks.markdown import heading, row
from tests.benchmarks.text_graphs import mean_seconds, start_minilm
from tests.needs import data

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|\S")
FIGURES = ("Intents right, %", "Wholly right, %", "Slot F1")
CRF_SETTINGS = {"c1": 0.1, "c2": 0.1, "max_iterations": 100}  # as in sklearn-crfsuite's tutorial


@cache
def source(name, each=None):
    """The training file, or one with `each` of its rows for every intent."""
    path = data(f"slots/{name}/train.tsv")
    if not each:
        return path
    header, *lines = path.read_text("utf-8").splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    counts, drawn = Counter(), FOLDER / f"{name}-{each}.tsv"
    with drawn.open("w", encoding="utf-8") as file:
        file.write(header)
        for line in lines:
            counts[label := line.split("\t")[0]] += 1
            file.write(line * (counts[label] <= each))
    return drawn


@cache
def fitted(name, each=None, **options):
    """A model's file, and the seconds that it took."""
    path, start = FOLDER / f"{fitted.cache_info().currsize}.blx", time.process_time()
    options |= {"none_label": "none"} if name.startswith("nlupp") else {}
    pipeline.fit(source(name, each), path, threads=1, **options)
    return path, time.process_time() - start


def crf_features(words):
    def of(at):
        word, padded = words[at], ["<s>"] * 2 + [x.lower() for x in words] + ["</s>"] * 2
        near = padded[at : at + 5]
        return [
            *(f"word{i}={x}" for i, x in enumerate(near)),
            *(f"pair{i}={near[i]} {near[i + 1]}" for i in (1, 2)),
            *(f"{side}={x}" for n in (2, 3) for side, x in enumerate((near[2][:n], near[2][-n:]))),
            f"shape={word.istitle()} {word.isupper()} {word.isdigit()}",
        ]

    return [*map(of, range(len(words)))]


def crfs(path, multi_label):
    """From a text and its labels to its spans: by a CRF for each intent, or for several by one."""
    examples = read_labelled(path, multi_label=multi_label)
    trainers = defaultdict(lambda: pycrfsuite.Trainer(params=CRF_SETTINGS, verbose=False))
    for text, labels, spans in zip(
        examples.texts, examples.label_sets, examples.slots, strict=True
    ):
        tokens = [*TOKEN.finditer(text)]
        tags = ["O"] * len(tokens)
        for name, start, end in spans:
            inside = [at for at, x in enumerate(tokens) if x.start() < end and x.end() > start]
            for at in inside:
                tags[at] = ("B" if at == inside[0] else "I") + name
        trainers[multi_label or labels[0]].append(crf_features([x[0] for x in tokens]), tags)
    taggers = {label: pycrfsuite.Tagger() for label in trainers}
    for label, trainer in trainers.items():
        trainer.train(file := tempfile.mkstemp(dir=FOLDER)[1])
        taggers[label].open(file)

    def tag(text, label):
        tokens, spans, last = [*TOKEN.finditer(text)], [], "O"
        tags = taggers[multi_label or label].tag(crf_features([x[0] for x in tokens]))
        for token, tag in zip(tokens, tags, strict=True):
            if tag != "O":
                goes_on = tag[0] == "I" and tag[1:] == last[1:]
                spans.append((tag[1:], spans.pop()[1] if goes_on else token.start(), token.end()))
            last = tag
        return spans

    return tag


def figures(model, name, train=None):
    """The `FIGURES` on a set's test rows, and the slot F1 of CRFs that learn from `train`."""
    test = read_labelled(data(f"slots/{name}/test.tsv"), multi_label=model.multi_label)
    tag, ours, theirs = train and crfs(train, model.multi_label), [], []
    for text, labels, spans in zip(test.texts, test.label_sets, test.slots, strict=True):
        intents = model.parse(text).intents
        is_right = {intent.label for intent in intents} == set(labels) - {"none"}
        found = {(x.name, x.start, x.end) for intent in intents for x in intent.slots}
        ours.append((spans, found, is_right))
        if tag:
            # An intent ends with its last token, and a slot may take an 's after that.
            tagged = ((x.start, tag(text[x.start : x.end + 2], x.label)) for x in intents)
            found = {(name, at + a, at + b) for at, some in tagged for name, a, b in some}
            theirs.append((spans, found, is_right))
    scores = slot_scores(ours)
    shares = [np.mean([each[-1] for each in ours]), scores["wholly_right"], scores["slot_f1"]]
    return [f"{100 * x:.1f}" for x in shares + [slot_scores(theirs)["slot_f1"]] * bool(tag)]


def kilobytes(path):
    entries, ours = blx.File.open(path).entries.values(), ("model.slots", "model.tagger")
    return round(sum(entry.size for entry in entries if entry.name.startswith(ours)) / 1e3)


def english():
    heading("Data", "Rows an intent", *FIGURES, "CRFs' slot F1", "Slots, KB")
    runs = [(name, each) for name in ("massive-en", "topv2") for each in (10, 70, None)]
    for name, each in [*runs, ("nlupp-banking", None), ("nlupp-hotels", None)]:
        path, _ = fitted(name, each)
        found = figures(Classifier.load(path), name, source(name, each))
        row(name, each or "all", *found, kilobytes(path))


def languages():
    heading("MASSIVE in", "Learnt from", *FIGURES)
    for language, code in {"German": "de", "Spanish": "es", "Chinese": "zh"}.items():
        name, table = f"massive-{code}", bitlex.load(languages=[code])
        model = Classifier.load(fitted(name, packs=(language_path(code),))[0], table=table)
        row(language, "Its own rows", *figures(model, name))
        model = Classifier.load(fitted("massive-en")[0], table=table)
        row(language, "English alone", *figures(model, name))


def speed():
    fitted("massive-en", 10)  # numba compiles, or loads its cache
    (path, ours), (_, without) = fitted("massive-en"), fitted("massive-en", slots=False)
    texts = read_labelled(data("slots/massive-en/test.tsv")).texts[::5]
    runs = (Classifier.load(path).parse, start_minilm())
    rounds = [[1e6 * mean_seconds(run, texts) for run in runs] for _ in range(5)]
    parse, minilm = np.median(rounds, axis=0)
    heading("On MASSIVE", "With slots", "Beside", "Which takes", "Ratio")
    row("`fit`, s", f"{ours:.1f}", "`--no-slots`", f"{without:.1f}", f"{ours / without:.1f}")
    row("`parse`, µs", f"{parse:,.0f}", "MiniLM", f"{minilm:,.0f}", f"1 / {minilm / parse:.1f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (english, languages, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
