"""The bundled language packs beside their teacher, and the time that they take.

Usage: python -m tests.benchmarks.languages quality | alone | speed
"""

import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegressionCV

import bitlex
from bitlex.locate import language_path
from bitlex_assets import LANGUAGES
from bitlex_export import pipeline
from bitlex_export.pipeline.languages import TEACHER
from bitlex_export.teacher.model import Teacher
from bitlex_files.judgements import read_similarity
from bitlex_files.labelled.reader import read_labelled
from bitlex_files.translations import read_translations
from tests.benchmarks.classification import answers
from tests.benchmarks.markdown import heading, row
from tests.benchmarks.notes import by_bitlex, labelled
from tests.needs import ROOT, data


def percent(rights):
    return 100 * float(np.mean(rights))


def cell(figures, digits):
    return "" if figures is None else " / ".join(f"{figure:.{digits}f}" for figure in figures)


def similarity(code, table, teach):
    if not (path := data(f"languages/stsb/stsb-{code}-test.csv")).exists():
        return None
    first, second, human = zip(*read_similarity(path), strict=True)
    ours = [table.text_similarity(a, b) or 0.5 for a, b in zip(first, second, strict=True)]
    theirs = (teach(first) * teach(second)).sum(axis=1)
    return [spearmanr(scores, human)[0] for scores in (ours, theirs)]


def translation(code, table, teach):
    (pairs,) = read_translations(data(f"languages/bitext/en-{code}.tsv"))
    english, own = zip(*pairs, strict=True)
    ours = [hits == [number] for number, hits in enumerate(by_bitlex(table, english, own, 1))]
    theirs = (teach(own) @ teach(english).T).argmax(axis=1) == range(len(pairs))
    return [percent(ours), percent(theirs)]


def intents(code, model, peer, teach):
    if not (path := data(f"languages/intents/{code}/test.tsv")).exists():
        return None
    rows = read_labelled(path)
    given = [answers(model, rows.texts, least) for least in (0, None)]
    return [percent(np.equal(x, rows.labels)) for x in (*given, peer.predict(teach(rows.texts)))]


def teacher():
    model = Teacher(TEACHER, ROOT / "build" / "model", bfloat16=True)
    return lambda texts: model.encode(texts).astype(np.float32)


def quality():
    teach = teacher()
    train = read_labelled(path := data("languages/intents/en/train.tsv"))
    peer = LogisticRegressionCV(cv=3, max_iter=1000).fit(teach(train.texts), train.labels)
    heading(
        "Language", "KB", "Words", "Translations", "STS, ρ", "Finds its English, %", "Intents, %"
    )
    with tempfile.TemporaryDirectory() as folder:
        pipeline.fit(path, fitted := Path(folder, "intents.blx"))
        lines = []
        for code in LANGUAGES:
            table, about = bitlex.load(languages=code), bitlex.info(language_path(code))
            model = bitlex.Classifier.load(fitted, table=table)
            line = [similarity(code, table, teach), translation(code, table, teach)]
            lines.append([*line, intents(code, model, peer, teach)])
            sizes = about["size"] // 1000, about["words"], about["report"]["translations"]
            row(code, *(f"{n:,}" for n in sizes), *map(cell, lines[-1], (3, 1, 1)))
        means = (np.mean([*filter(None, column)], axis=0) for column in zip(*lines, strict=True))
        row("Mean", "", "", "", *map(cell, means, (3, 1, 1)))
        row("en", *[""] * 5, cell(intents("en", bitlex.Classifier.load(fitted), peer, teach), 1))


def alone():
    """With an empty cache, but with the teacher already downloaded."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        pack = pipeline.language("de", Path(folder, "de.blx"), cache=folder)["path"]
        minutes, table = (time.perf_counter() - start) / 60, bitlex.load(packs=pack)
        pipeline.fit(data("languages/intents/en/train.tsv"), fitted := Path(folder, "intents.blx"))
        model, teach = bitlex.Classifier.load(fitted, table=table), teacher()
        rows = read_labelled(data("languages/intents/de/test.tsv"))
        rights = [percent(np.equal(answers(model, rows.texts, t), rows.labels)) for t in (0, None)]
        found = cell(translation("de", table, teach)[:1], 1)
        heading("Made in, minutes", "STS, ρ", "Finds its English, %", "Intents, %")
        row(f"{minutes:.1f}", similarity("de", table, teach)[0], found, cell(rights, 1))


FIRST_ANSWER = """
import resource, sys, time
from bitlex import load
start = time.perf_counter()
load(languages=sys.argv[1:]).encode("wake me up at seven")
print(1e3 * (time.perf_counter() - start), resource.getrusage(0).ru_maxrss / 1e3)
"""


def speed():
    texts = labelled("clinc150", "test")[1][::5]
    heading("Packs", "Open and `encode`, ms", "Peak memory, MB", "`encode`, µs", "`predict`, µs")
    for name, codes in {"None": [], "es": ["es"], "All nine": [*LANGUAGES]}.items():
        command = ["sh", "-c", '"$@"; :', "-", sys.executable, "-c", FIRST_ANSWER, *codes]
        first = np.median(
            [[*map(float, subprocess.check_output(command).split())] for _ in range(5)], axis=0
        )
        table = bitlex.load(languages=codes)
        calls = (lambda text, t=table: t.encode(text), bitlex.Classifier.load(table=table).predict)
        runs = (timeit.repeat(lambda f=call: [*map(f, texts)], number=1) for call in calls)
        row(name, *(f"{x:.0f}" for x in (*first, *(1e6 * min(run) / len(texts) for run in runs))))


if __name__ == "__main__":
    {part.__name__: part for part in (quality, alone, speed)}[sys.argv[1]]()
