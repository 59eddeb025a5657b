"""A process that times jobs on request, with whichever bitlex and numpy are first on its path.

A request is a line of JSON, [workload, *arguments], and the reply is [seconds, answers].
A workload prepares one run and returns it, with the number of items that it works through.
"""

import json
import random
import re
import sys
import time
import warnings
from functools import cache

import bitlex
from tests.benchmarks.typos import with_typo
from tests.needs import data

QUERIES, NOTES = 300, 10_000
TABLE = "english-1"  # the context layer uses no numpy, and its time would hide the difference


@cache
def rows(name):
    lines = data(f"classification/{name}.tsv").read_text("utf-8").splitlines()[1:]
    return random.Random(0).sample([line.split("\t", 1) for line in lines], len(lines))


def texts(name="clinc150/test", count=QUERIES):
    return [text for _, text in rows(name)[:count]]


@cache
def table():
    return bitlex.load(TABLE)


@cache
def typos():
    """Distinct mistyped words of clinc150, which the table lacks and has a guess for."""
    draw, words = random.Random(0), re.findall("[a-z]{4,}", " ".join(texts(count=None)))
    mistyped = dict.fromkeys(with_typo(word, draw) for word in words[: 5 * QUERIES])
    return [word for word in mistyped if table().explain(word)[0].status == "guessed"]


@cache
def notes():
    index = bitlex.TextIndex(table())
    index.add(texts("clinc150/train", NOTES))
    return index


def each(function, items):
    return lambda: [function(item) for item in items], len(items)


def encode():
    return each(table().encode, texts())


def guess():
    """A new table remembers no guess. Its first one also maps the arrays, and is left out."""
    fresh, (first, *others) = bitlex.load(TABLE), typos()
    fresh.guess(first)
    return each(fresh.guess, others[:QUERIES])


def predict():
    model = teach(150, 10)[0]()
    model.predict("warm up")
    return each(lambda text: [found.label for found in model.predict(text)], texts())


def lessons(labels, examples):
    texts = {}
    for label, text in rows("clinc150/train"):
        texts.setdefault(label, []).append(text)
    return {label: texts[label][:examples] for label in sorted(texts)[:labels]}


def teach(labels, examples):
    """The answer is the taught model, which `answers` asks once the clock has stopped."""
    taught = lessons(labels, examples)
    return lambda: bitlex.Classifier.teach(table(), taught), 1


def add_batch():
    index, batch = bitlex.TextIndex(table()), texts("clinc150/train", 2000)
    return lambda: index.add(batch), len(batch)


def add():
    index = bitlex.TextIndex(table())
    index.add(texts("clinc150/train", 1000))
    return each(lambda text: index.add([text]), texts(count=100))


def search():
    index = notes()
    return each(lambda query: [hit.id for hit in index.search(query)], texts(count=100))


def answers(result):
    """One text for each answer in a workload's result, to compare with another process's."""
    if isinstance(result, bitlex.Classifier):
        result = [[found.label for found in top] for top in result.predict_many(texts(), 1, 0)]
    return [repr(item.tolist() if hasattr(item, "tolist") else item) for item in result]


def serve():
    warnings.simplefilter("ignore", bitlex.BitlexWarning)
    for request in sys.stdin:
        name, *arguments = json.loads(request)
        run, count = globals()[name](*arguments)
        start = time.perf_counter()
        result = run()
        seconds = (time.perf_counter() - start) / count
        print(json.dumps([seconds, answers(result)]), flush=True)


if __name__ == "__main__":
    serve()
