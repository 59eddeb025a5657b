"""The dictionary beside FTS5's BM25 over the same entries, on definitions that it does not hold.

Usage: python -m tests.benchmarks.dictionary
"""

import random
import re
import sqlite3
import statistics
import time
from collections import Counter
from itertools import chain

import bitlex
from bitlex.dictionary.meanings import key
from bitlex_export.bundled.dictionary import fold_of, wiktionary_senses
from tests.benchmarks.markdown import heading, row
from tests.needs import ROOT, data

QUERIES, K, COMMON = 500, 10, 50_000


def held_out(words):
    """Of the fold that neither built nor tuned it: a common word's first senses, which lack it."""
    common, places, found = set(bitlex.load().words[:COMMON]), Counter(), []
    for (word,), part, text, offensive in wiktionary_senses(
        data("dictionaries/wiktionary-en.jsonl.xz")
    ):
        places[word, part] += 1
        if (
            fold_of(word, text) == 0
            and word in common
            and places[word, part] <= 2
            and word[:4] not in text.lower()
            and not offensive
            and words.senses(word, offensive=False)
        ):
            found.append(({word}, text))
    return random.Random(0).sample(found, QUERIES)


def everyday():
    lines = (ROOT / "tests/benchmarks/descriptions.tsv").read_text("utf-8").splitlines()[1:]
    return [(set(words.split("|")), text) for words, text in (line.split("\t") for line in lines)]


def fts5(meanings, columns):
    """Porter stems, any of the query's words, and none of those as an answer."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE f USING fts5(words, definition, tokenize=porter)")
    rows = ((n, " ".join(m.words), m.definition) for n, m in enumerate(meanings))
    database.executemany("INSERT INTO f (rowid, words, definition) VALUES (?, ?, ?)", rows)

    def search(text):
        said = re.findall(r"\w+", text.lower())
        query = f"{{{columns}}}: (" + " OR ".join(f'"{word}"' for word in said) + ")"
        hits = database.execute("SELECT rowid FROM f(?) ORDER BY rank LIMIT 50", [query])
        found = chain.from_iterable(meanings[number].words for (number,) in hits)
        return [word for word in dict.fromkeys(map(key, found)) if word not in said][:K]

    return search


def main():
    start, words = time.perf_counter(), bitlex.Dictionary.load()
    words.senses("bank")
    opened = time.perf_counter()
    words.search("a first description")
    searched, sets = time.perf_counter(), (held_out(words), everyday())
    meanings = [words._meanings[number] for number in range(words._meanings.count)]
    sides = {
        "bitlex": lambda text: [key(sense.word) for sense in words.search(text, K)],
        "FTS5, definitions": fts5(meanings, "definition"),
        "FTS5, words and definitions": fts5(meanings, "words definition"),
    }
    names = (f"{len(sets[0])} held-out definitions", f"{len(sets[1])} everyday descriptions")
    heading(f"First / in the top {K}, %", *names, "Median, ms")
    for name, search in sides.items():
        cells, times = [], []
        for queries in sets:
            ranks = []
            for right, text in queries:
                before, found = time.perf_counter(), search(text)
                times.append(time.perf_counter() - before)
                ranks.append(next((at for at, word in enumerate(found) if word in right), K))
            cells.append(
                " / ".join(f"{100 * sum(r < k for r in ranks) / len(ranks):.1f}" for k in (1, K))
            )
        row(name, *cells, f"{1000 * statistics.median(times):.1f}")
    about = bitlex.info(words._meanings.part.file.path)
    print(
        f"\nIts {about['words']:,} words have {about['meanings']:,} meanings, in "
        f"{about['size'] / 1e6:.2f} MB. Opening it and a first look-up take "
        f"{1000 * (opened - start):.0f} ms, and the first search "
        f"{1000 * (searched - opened):.0f} ms."
    )


if __name__ == "__main__":
    main()
