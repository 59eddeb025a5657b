"""Search by meaning on one thread, beside BM25 and WordLlama.

Usage: python -m tests.benchmarks.notes [accuracy | speed] [TABLE.blx]
"""

import lzma
import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import
os.environ["TOKENIZERS_PARALLELISM"] = "false"

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

import bitlex
from bitlex.index import passages
from tests.benchmarks import rivals
from tests.benchmarks.markdown import heading, row
from tests.needs import DATA

NOTES, K = 100_000, 10
WORD = r"\w+"
llama = rivals.llama()


def labelled(name, part):
    (path,) = (DATA / "classification" / name).glob(f"{part}.tsv*")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        labels, texts = zip(*[line.rstrip("\n").split("\t", 1) for line in file][1:], strict=True)
    return list(labels), list(texts)


def first_by_bitlex(table, texts, queries):
    index = bitlex.TextIndex(table)
    index.add(texts)
    return [hits[0].id if (hits := index.search(query, 1)) else None for query in queries]


def first_by_bm25(texts, queries, k1=1.5, b=0.75):
    counter = CountVectorizer(token_pattern=WORD, dtype=np.float32)
    counts = counter.fit_transform(texts).tocoo()
    held, lengths = np.bincount(counts.col), np.bincount(counts.row, counts.data, len(texts))
    rarity = np.log(1 + (len(texts) - held + 0.5) / (held + 0.5))
    damping = k1 * (1 - b + b * lengths / lengths.mean())
    counts.data = rarity[counts.col] * counts.data * (k1 + 1) / (counts.data + damping[counts.row])
    by_word = counts.T.tocsr()
    return [(query @ by_word).toarray().argmax() for query in counter.transform(queries)]


def first_by_wordllama(texts, queries):
    """A long text is cut into the same passages as bitlex cuts it."""
    pieces = [(i, text[a:b]) for i, text in enumerate(texts) for a, b in passages.split(text)]
    vectors = llama.embed([piece for _, piece in pieces], norm=True)
    blocks = np.array_split(llama.embed(queries, norm=True), 16)
    return [pieces[at][0] for block in blocks for at in (block @ vectors.T).argmax(axis=1)]


def long_notes():
    """Notes of four abstracts. A query is two to four words of one abstract, with no stop word."""
    abstracts, draw = labelled("dbpedia14", "test")[1], random.Random(0)
    draw.shuffle(abstracts)
    notes = [abstracts[at : at + 4] for at in range(0, min(len(abstracts) - 3, 4000), 4)]
    answers, queries = [], []
    for number, note in enumerate(notes):
        words = sorted(set(re.findall(WORD, draw.choice(note).lower())) - ENGLISH_STOP_WORDS)
        if len(words) >= 4:
            answers.append(number)
            queries.append(" ".join(draw.sample(words, draw.randint(2, 4))))
    return (range(len(notes)), [" ".join(note) for note in notes]), (answers, queries)


def with_typo(query, draw):
    """Two neighbouring letters of the longest word change places."""
    word = max(query.split(), key=len)
    at = draw.randrange(max(len(word) - 1, 1))
    return query.replace(word, word[:at] + word[at : at + 2][::-1] + word[at + 2 :], 1)


def accuracy(table):
    tasks = {n: (labelled(n, "train"), labelled(n, "test")) for n in ("banking77", "clinc150")}
    notes, (answers, queries) = tasks["dbpedia14, long notes"] = long_notes()
    draw = random.Random(0)
    tasks["The same, with a typo"] = notes, (answers, [with_typo(query, draw) for query in queries])
    heading("First hit is right, %", "Notes", "Queries", "bitlex", "BM25", "WordLlama")
    for name, ((labels, texts), (answers, queries)) in tasks.items():
        cells = []
        for firsts in (
            first_by_bitlex(table, texts, queries),
            first_by_bm25(texts, queries),
            first_by_wordllama(texts, queries),
        ):
            pairs = zip(firsts, answers, strict=True)
            cells.append(
                f"{100 * np.mean([f is not None and labels[f] == a for f, a in pairs]):.1f}"
            )
        row(name, f"{len(texts):,}", f"{len(queries):,}", *cells)


def milliseconds(function, arguments):
    times = []
    for argument in arguments:
        start = time.perf_counter()
        function(argument)
        times.append(1000 * (time.perf_counter() - start))
    return times


def speed(table):
    texts = labelled("banking77", "train")[1] + labelled("clinc150", "train")[1]
    for name in ("yelp_polarity", "ag_news", "dbpedia14"):
        texts += [s for text in labelled(name, "train")[1] for s in re.split(r"(?<=[.!?]) ", text)]
    texts = [text for text in dict.fromkeys(texts) if 20 <= len(text) <= 200][:NOTES]
    draw, index = random.Random(0), bitlex.TextIndex(table)
    index.add(texts)
    vectors = llama.embed(texts, norm=True)

    def scan(vector):
        scores = vectors @ vector
        best = scores.argpartition(-K)[-K:]
        return best[scores[best].argsort()[::-1]]

    sentences = draw.sample(labelled("banking77", "test")[1] + labelled("clinc150", "test")[1], 300)
    keywords = [" ".join(sorted(text.split(), key=len)[-2:]) for text in sentences]
    kinds = {
        "A sentence": sentences,
        "Two words": keywords,
        "Two words, the last unfinished": [k[:-2] for k in keywords],
    }
    heading(f"Top {K} of {len(index):,}, ms", "bitlex", "99th percentile", "numpy scan", "Ratio")
    for name, queries in kinds.items():
        ours, theirs = [], []
        for at in range(0, len(queries), 50):  # in turns, so that noise hits both alike
            ours += milliseconds(lambda query: index.search(query, K), queries[at : at + 50])
            theirs += milliseconds(scan, llama.embed(queries[at : at + 50], norm=True))
        a, worst, b = np.median(ours), np.percentile(ours, 99), np.median(theirs)
        row(name, f"{a:.2f}", f"{worst:.2f}", f"{b:.2f}", f"{b / a:.1f}")

    with tempfile.TemporaryDirectory() as folder:
        path, ids = Path(folder) / "notes.blx", draw.sample(list(index), 300)
        rows = {
            "Add one": milliseconds(lambda text: index.add([text]), sentences),
            "Update one": milliseconds(lambda id: index.update(id, sentences[id % 300]), ids),
            "Remove one": milliseconds(index.remove, ids),
            "Save": milliseconds(index.save, [path] * 3),
        }
        heading(*rows)
        row(*(f"{np.median(times):,.2f} ms" for times in rows.values()))
        sizes = (path.stat().st_size, sum(len(text.encode()) for text in texts), vectors.nbytes)
        print(
            "\nThe file has {:.1f} MB, of which {:.1f} is text; the vectors have {:.1f}.".format(
                *np.divide(sizes, 1e6)
            )
        )


def main(arguments):
    table = bitlex.load(next((name for name in arguments if name.endswith(".blx")), None))
    asked = [part for part in (accuracy, speed) if part.__name__ in arguments]
    for part in asked or (accuracy, speed):
        part(table)
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
