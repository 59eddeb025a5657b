"""The dictionary beside FTS5's BM25 over the same texts, on descriptions that it does not hold.

Usage: python -m tests.benchmarks.dictionary
"""

import random
import re
import sqlite3
import statistics
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import chain

import bitlex
from bitlex.dictionary.meanings import key
from bitlex_export.bundled.dictionary import offence, wiktionary
from bitlex_export.bundled.dictionary.drafts import Draft
from tests.benchmarks.markdown import heading, row
from tests.needs import ROOT, data

QUERIES, K, COMMON = 500, 10, 50_000
TEST_FOLD, TUNING_FOLD = 0, 1
DEVELOPMENT = ROOT / "tests/benchmarks/descriptions.tsv"
TEST = DEVELOPMENT.with_name("descriptions-test.tsv")
WORDINGS = ROOT / "export/bitlex_export/bundled/wordings.tsv"


def held_out(words, fold):
    """Returns a fold's senses that are among a common word's first, and do not hold the word."""
    common, places, found = set(bitlex.load().words[:COMMON]), Counter(), []
    for sense in wiktionary.read(data("dictionaries/wiktionary-en.jsonl.xz")):
        if not isinstance(sense, Draft) or sense.out_of_use:
            continue
        word, text = sense.word, sense.definition
        places[word, sense.part] += 1
        is_early = places[word, sense.part] <= 2
        if wiktionary.fold_of(word, text) != fold or word not in common or not is_early:
            continue
        offence.judge(sense)
        shown = [key(each.definition).rstrip(".") for each in words.senses(word)]
        is_held = key(text).rstrip(".") in shown
        if shown and not (is_held or sense.offensive) and word[:4] not in text.lower():
            found.append(({word}, text))
    return found


def descriptions(path):
    """Returns each row's right words, as keys, and its text."""
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines()[1:])
    return [({*map(key, words.split("|"))}, text) for words, text in rows]


class Glossary:
    """It finds the model-written wordings in a dictionary, and can hide them from its search."""

    def __init__(self, words):
        store, self._factors = words._meanings, words._search.candidates.factors
        texts = {key(text) for _, text in descriptions(WORDINGS)}
        self.numbers = defaultdict(list)
        for number in range(store.shown_count, store.count):
            if key((wording := store[number]).definition) in texts:
                self.numbers[key(wording.words[0])].append(number)

    @contextmanager
    def without(self, words):
        numbers = [number for word in words for number in self.numbers.get(word, ())]
        factors, self._factors[numbers] = self._factors[numbers], 0
        yield
        self._factors[numbers] = factors


def fts5(meanings, columns):
    """Porter stems, any of the query's words, and none of those as an answer."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE f USING fts5(words, definition, tokenize=porter)")
    rows = ((n, " ".join(m.words), m.definition) for n, m in enumerate(meanings))
    database.executemany("INSERT INTO f (rowid, words, definition) VALUES (?, ?, ?)", rows)

    def search(text, _right):
        said = re.findall(r"\w+", text.lower())
        query = f"{{{columns}}}: (" + " OR ".join(f'"{word}"' for word in said) + ")"
        hits = database.execute("SELECT rowid FROM f(?) ORDER BY rank LIMIT 50", [query])
        found = chain.from_iterable(meanings[number].words for (number,) in hits)
        return [word for word in dict.fromkeys(map(key, found)) if word not in said][:K]

    return search


def measure(name, search, sets):
    cells, times = [], []
    for queries in sets.values():
        ranks = []
        for right, text in queries:
            before, found = time.perf_counter(), search(text, right)
            times.append(time.perf_counter() - before)
            ranks.append(next((at for at, word in enumerate(found) if word in right), K))
        cells.append(
            " / ".join(f"{100 * sum(r < k for r in ranks) / len(ranks):.1f}" for k in (1, K))
        )
    row(name, *cells, f"{1000 * statistics.median(times):.1f}")


def main():
    start, words = time.perf_counter(), bitlex.Dictionary.load()
    words.senses("bank")
    opened = time.perf_counter()
    words.search("a first description")
    searched, glossary = time.perf_counter(), Glossary(words)
    sets = {"held-out definitions": random.Random(0).sample(held_out(words, TEST_FOLD), QUERIES)}
    sets["test descriptions"] = descriptions(TEST)

    def search(text, _right):
        return [key(sense.word) for sense in words.search(text, K)]

    def search_outside(text, right):
        with glossary.without(right):
            return search(text, right)

    names = (f"{len(queries)} {name}" for name, queries in sets.items())
    heading(f"First / in the top {K}, %", *names, "Median, ms")
    measure("bitlex", search, sets)
    measure("bitlex, without the right word's wordings", search_outside, sets)
    meanings = [words._meanings[number] for number in range(words._meanings.count)]
    measure("FTS5, definitions", fts5(meanings, "definition"), sets)
    measure("FTS5, words and definitions", fts5(meanings, "words definition"), sets)
    about = bitlex.info(words._meanings.part.file.path)
    print(
        f"\nIts {about['words']:,} words have {about['meanings']:,} meanings, in "
        f"{about['size'] / 1e6:.2f} MB. Opening it and a first look-up take "
        f"{1000 * (opened - start):.0f} ms, and the first search "
        f"{1000 * (searched - opened):.0f} ms."
    )


if __name__ == "__main__":
    main()
