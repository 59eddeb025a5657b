"""Search by meaning on one thread, beside BM25, SQLite's FTS5 and WordLlama.

Usage: python -m tests.benchmarks.notes [accuracy | speed] [TABLE.blx]
"""

import lzma
import os
import random
import re
import sqlite3
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import
os.environ["TOKENIZERS_PARALLELISM"] = "false"

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

import bitlex
from bitlex.index import passages
from tests.benchmarks import rivals
from tests.benchmarks.markdown import heading, row
from tests.needs import ROOT, data

NOTES, K = 100_000, 10
WORD = r"\w+"
CASES = ROOT / "tests" / "device" / "index" / "cases"


def cells(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def labelled(name, part):
    (path,) = data(f"classification/{name}").glob(f"{part}.tsv*")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        labels, texts = zip(*[line.rstrip("\n").split("\t", 1) for line in file][1:], strict=True)
    return list(labels), list(texts)


def by_bitlex(table, texts, queries, k):
    index = bitlex.TextIndex(table)
    index.add(texts)
    return [[hit.id for hit in index.search(query, k)] for query in queries]


def by_bm25(texts, queries, k, k1=1.5, b=0.75):
    counter = CountVectorizer(token_pattern=WORD, dtype=np.float32)
    counts = counter.fit_transform(texts).tocoo()
    held, lengths = np.bincount(counts.col), np.bincount(counts.row, counts.data, len(texts))
    rarity = np.log(1 + (len(texts) - held + 0.5) / (held + 0.5))
    damping = k1 * (1 - b + b * lengths / lengths.mean())
    counts.data = rarity[counts.col] * counts.data * (k1 + 1) / (counts.data + damping[counts.row])
    by_word = counts.T.tocsr()
    return [top((query @ by_word).toarray()[0], k) for query in counter.transform(queries)]


def by_fts5(texts, queries, k):
    search = fts5(texts, "porter unicode61")
    return [[number for number, _ in search(query, k)] for query in queries]


def by_wordllama(texts, queries, k):
    """A long text is cut into the same passages as bitlex cuts it, and scores as its best."""
    pieces = [[text[a:b] for a, b in passages.split(text)] for text in texts]
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    vectors = rivals.llama().embed([piece for parts in pieces for piece in parts], norm=True)
    blocks = np.array_split(np.nan_to_num(rivals.llama().embed(queries, norm=True)), 16)
    scores = (np.maximum.reduceat(block @ vectors.T, starts, axis=1) for block in blocks)
    return [top(row, k) for block in scores for row in block]


def top(scores, k):
    return [scores.argmax()] if k == 1 else (-scores).argsort(kind="stable")[:k].tolist()


def fts5(texts, tokenizer="unicode61"):
    """A function that gives the best rows by BM25, from a table in memory that is fully merged."""
    base = sqlite3.connect(":memory:")
    base.execute(f"CREATE VIRTUAL TABLE notes USING fts5(text, tokenize='{tokenizer}')")
    base.executemany("INSERT INTO notes (rowid, text) VALUES (?, ?)", enumerate(texts))
    base.execute("INSERT INTO notes (notes) VALUES ('optimize')")
    select = "SELECT rowid, text FROM notes WHERE notes MATCH ? ORDER BY bm25(notes) LIMIT ?"

    def search(query, k=K, operator="OR", ending=""):
        words = f" {operator} ".join(f'"{word}"' for word in re.findall(WORD, query))
        return base.execute(select, (words + ending, k)).fetchall() if words else []

    return search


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


def typed_queries():
    ids, texts = zip(*cells(CASES / "notes.tsv")[1:], strict=True)
    _, queries, answers = zip(*cells(CASES / "queries.tsv")[1:], strict=True)
    return (ids, list(texts)), (answers, list(queries))


def rankings(table, texts, queries, k):
    yield by_bitlex(table, texts, queries, k)
    yield from (rival(texts, queries, k) for rival in (by_bm25, by_fts5, by_wordllama))


def accuracy(table):
    tasks = {n: (labelled(n, "train"), labelled(n, "test")) for n in ("banking77", "clinc150")}
    notes, (answers, queries) = tasks["dbpedia14, long notes"] = long_notes()
    draw = random.Random(0)
    tasks["The same, with a typo"] = notes, (answers, [with_typo(query, draw) for query in queries])
    tasks["Slang, emoji, numbers and typos"] = typed_queries()
    sides = ("bitlex", "BM25", "FTS5, stemmed", "WordLlama")
    heading("First hit is right, %", "Notes", "Queries", *sides)
    for name, ((labels, texts), (answers, queries)) in tasks.items():
        shares = [
            np.mean(
                [[labels[n] for n in hits] == [a] for hits, a in zip(found, answers, strict=True)]
            )
            for found in rankings(table, texts, queries, 1)
        ]
        row(name, f"{len(texts):,}", f"{len(queries):,}", *(f"{100 * s:.1f}" for s in shares))

    folder, discounts = data("tuning/cranfield"), 1 / np.log2(np.arange(K) + 2)
    ids, texts = zip(*cells(folder / "corpus.tsv"), strict=True)
    numbers, queries = zip(*cells(folder / "queries.tsv"), strict=True)
    judged = cells(folder / "qrels.tsv")
    relevant = [{ids.index(id) for of, id in judged if of == number} for number in numbers]

    def ndcg(hits, right):
        return discounts[: len(hits)] @ np.isin(hits, list(right)) / discounts[: len(right)].sum()

    heading(f"nDCG@{K}", "Notes", "Queries", *sides)
    found = rankings(table, list(texts), list(queries), K)
    means = (float(np.mean(list(map(ndcg, hits, relevant)))) for hits in found)
    row("Cranfield", f"{len(texts):,}", len(queries), *means)


def milliseconds(function, arguments):
    times = []
    for argument in arguments:
        start = time.perf_counter()
        function(argument)
        times.append(1000 * (time.perf_counter() - start))
    return times


def many_notes():
    texts = labelled("banking77", "train")[1] + labelled("clinc150", "train")[1]
    for name in ("yelp_polarity", "ag_news", "dbpedia14"):
        texts += [s for text in labelled(name, "train")[1] for s in re.split(r"(?<=[.!?]) ", text)]
    return [text for text in dict.fromkeys(texts) if 20 <= len(text) <= 200][:NOTES]


def speed(table):
    texts, draw, index = many_notes(), random.Random(0), bitlex.TextIndex(table)
    index.add(texts)
    vectors, search = rivals.llama().embed(texts, norm=True), fts5(texts)

    def scan(vector):
        scores = vectors @ vector
        best = scores.argpartition(-K)[-K:]
        return best[scores[best].argsort()[::-1]]

    sentences = draw.sample(labelled("banking77", "test")[1] + labelled("clinc150", "test")[1], 300)
    keywords = [" ".join(sorted(text.split(), key=len)[-2:]) for text in sentences]
    kinds = {
        "A sentence": (sentences, ""),
        "Two words": (keywords, ""),
        "Two words, the last unfinished": ([words[:-2] for words in keywords], "*"),
        "One word": ([words.split()[-1] for words in keywords], ""),
    }
    sides = ("bitlex", "With the first hit's spans", "FTS5, any word", "FTS5, all words")
    heading(f"Top {K} of {len(index):,}, ms", *sides, "numpy scan", "FTS5, any / bitlex")
    index.search("warm up"), index.search("again")  # the second query lists all postings
    for name, (queries, ending) in kinds.items():
        functions = (
            lambda query: index.search(query, K),
            lambda query: [hit.spans for hit in index.search(query, K)[:1]],
            partial(search, ending=ending),
            partial(search, operator="AND", ending=ending),
        )
        times = [[] for _ in functions]
        for at in range(0, len(queries), 50):  # in turns, so that noise hits all alike
            for taken, function in zip(times, functions, strict=True):
                taken += milliseconds(function, queries[at : at + 50])
        scans = milliseconds(scan, rivals.llama().embed(queries[:30], norm=True))
        figures = np.percentile(times, [50, 99], axis=1).T
        pairs = (f"{median:.2f} / {worst:.2f}" for median, worst in figures)
        ratios = "{:.1f} / {:.1f}".format(*figures[2] / figures[0])
        row(name, *pairs, f"{np.median(scans):.2f}", ratios)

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
    parts = (accuracy, speed)
    for part in [part for part in parts if part.__name__ in arguments] or parts:
        part(table)
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
