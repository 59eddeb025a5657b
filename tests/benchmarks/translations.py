"""Whether a basic word's first translation is a usual one, beside the nearest code's word.

Usage: python -m tests.benchmarks.translations [FILE]

A file's first line is `english` and language codes. A cell has the usual words, joined by |, of
which the first is asked. A language model wrote both files here. The ranking was tuned on
translations-development.tsv, and translations.tsv took no part in that.
"""

import csv
import sys
import time
from pathlib import Path

import bitlex
from bitlex.table import stack_of
from tests.benchmarks.markdown import heading, row


def first(table, word, code, by_code):
    try:
        found = stack_of(table).reader.word(word, table._language(code))
        term = found[0].code(found[1]) if by_code and found else word
        return table.most_similar(term, topn=1, language=code)[0][0]
    except bitlex.UnknownWordError:
        return ""


def right(table, pairs, code):
    spelt, cells = table._language(code).spelt, []
    for by_code in (False, True):
        rights = [first(table, a[0], code, by_code) in map(spelt, b) for a, b in pairs]
        cells.append(f"{100 * sum(rights) / len(rights):.0f}")
    return " / ".join(cells)


def milliseconds(table, words, code):
    start = time.process_time()
    for word in words:
        table.most_similar(word, language=code)
    return 1e3 * (time.process_time() - start) / len(words)


def main(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        lines = [*csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    heading(
        "Language", "Words", "From English, %", "Into English, %", "ms", "English neighbours, ms"
    )
    for code in [*lines[0]][1:]:
        table = bitlex.load(languages=code)
        pairs = [
            (line["english"].split("|"), line[code].split("|")) for line in lines if line[code]
        ]
        scores = right(table, pairs, code), right(table, [pair[::-1] for pair in pairs], "en")
        known = [english[0] for english, _ in pairs if english[0] in table]
        times = (min(milliseconds(table, known, each) for _ in range(3)) for each in (code, None))
        row(code, len(pairs), *scores, *(f"{each:.2f}" for each in times))


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else Path(__file__).with_suffix(".tsv"))
