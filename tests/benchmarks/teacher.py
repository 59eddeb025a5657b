"""Search with a teacher's codes, beside that teacher, and questions that are off topic.

Usage: python -m tests.benchmarks.teacher accuracy | speed

The teacher's outputs are kept in build/teacher, so only the first run takes minutes.
"""

import os
import sys
import time
from functools import cache
from statistics import fmean
from unittest import mock

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import
os.environ["TOKENIZERS_PARALLELISM"] = "false"

import numpy as np

import bitlex
from bitlex.index import topic
from bitlex_export import pipeline
from bitlex_export.teacher.model import Teacher
from tests.benchmarks.markdown import heading, row
from tests.needs import ROOT
from tests.recorded.test_ranking_quality import K, judged, ndcg

NAMES = ("lotte-technology", "covid-faq", "cranfield")
MINILM, WORK = "Xenova/all-MiniLM-L6-v2", ROOT / "build" / "teacher"
LATER = 3  # one note in so many is added after the teacher


def plain(texts):
    index = bitlex.TextIndex()
    index.add(texts)
    return index


@cache
def coded(name, leave_out=False):
    """The file of a collection with the teacher's codes, without the later notes if asked."""
    texts = {id: text for id, text in enumerate(judged(name)[0]) if id % LATER or not leave_out}
    path = WORK / f"{name}-{len(texts)}.blx"
    pipeline.index(plain(texts), path, teacher=MINILM, cache=WORK)
    return path


def peer(texts):
    """MiniLM in int8 on one thread: a function that encodes a query and scans the texts' floats."""
    teacher = Teacher(MINILM, WORK)
    vectors, encoder = teacher.encode(texts).astype(np.float32), teacher._encoder

    def search(query):
        scores = vectors @ encoder._pool([list(encoder._tokenizer.encode(query).ids)])[0]
        best = scores.argpartition(-K)[-K:]
        return [bitlex.Hit(id, "", 0) for id in best[scores[best].argsort()[::-1]].tolist()]

    return search


def quality(search, queries):
    return fmean(ndcg(search(query), relevant) for query, relevant in queries)


def accuracy():
    indexes = {n: (plain(judged(n)[0]), bitlex.TextIndex.load(coded(n))) for n in NAMES}
    heading(f"nDCG@{K}", "Notes", "Queries", "bitlex", "With a teacher", "MiniLM", "File, MB")
    for name, pair in indexes.items():
        texts, queries = judged(name)
        found = (quality(each, queries) for each in (*(i.search for i in pair), peer(texts)))
        row(
            name, f"{len(texts):,}", len(queries), *found, f"{coded(name).stat().st_size / 1e6:.1f}"
        )

    heading("Answers among the earlier / later notes", "bitlex", "Teacher of all", "Of the earlier")
    for name, pair in indexes.items():
        texts, queries = judged(name)
        mixed = bitlex.TextIndex.load(coded(name, leave_out=True))
        mixed.add({id: text for id, text in enumerate(texts) if id not in mixed})
        parts = [
            [(query, some) for query, ids in queries if (some := {*filter(kind, ids)})]
            for kind in (lambda id: id % LATER, lambda id: not id % LATER)
        ]
        figures = ([quality(index.search, part) for part in parts] for index in (*pair, mixed))
        row(name, *("{:.3f} / {:.3f}".format(*each) for each in figures))

    heading("Without / with a teacher", "Off-topic questions with a hit, %", "Cost in nDCG@10")
    for name, pair in indexes.items():
        others = [judged(other)[1] for other in NAMES if other != name]
        shares = [max(fmean(bool(i.search(q)) for q, _ in some) for some in others) for i in pair]
        with mock.patch.object(topic, "is_foreign", return_value=False):
            ungated = [quality(index.search, judged(name)[1]) for index in pair]
        costs = np.subtract(ungated, [quality(index.search, judged(name)[1]) for index in pair])
        row(
            name,
            "{:.0f} / {:.0f}".format(*100 * np.array(shares)),
            "{:.3f} / {:.3f}".format(*costs),
        )


def in_turns(sides, queries):
    """Each one's median in milliseconds. They take turns, so that noise hits all alike."""
    times = [[] for _ in sides]
    for at in range(0, len(queries), 50):
        for taken, search in zip(times, sides, strict=True):
            for query, _ in queries[at : at + 50]:
                start = time.perf_counter()
                search(query)
                taken.append(1000 * (time.perf_counter() - start))
    return np.median(times, axis=1)


def speed():
    texts, queries = judged(NAMES[0])
    sides = (bitlex.TextIndex.load(coded(NAMES[0])).search, plain(texts).search, peer(texts))
    medians = in_turns(sides, queries)
    heading("Median, ms", "With a teacher", "Without", "MiniLM and a scan", "Lead with a teacher")
    lead = f"{medians[2] / medians[0]:.1f}"
    row(f"Top {K} of {len(texts):,}", *(f"{median:.2f}" for median in medians), lead)


if __name__ == "__main__":
    {"accuracy": accuracy, "speed": speed}[sys.argv[1]]()
