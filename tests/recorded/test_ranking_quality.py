"""Floors for the quality of search on real collections.

A collection is its notes, and its queries, each with the places of the notes that are right for
it. Some are judged by people. The others are drawn from real texts to try one part of the score.
"""

import re
from collections import defaultdict
from functools import cache, partial
from itertools import permutations
from math import log2
from statistics import fmean

import pytest

import bitlex
from tests.recorded.texts import rows, shuffled, with_typo

K = 10


def judged(name):
    notes, queries = (dict(rows(f"tuning/{name}/{part}.tsv")) for part in ("corpus", "queries"))
    places, relevant = {id: place for place, id in enumerate(notes)}, defaultdict(set)
    for query, note in rows(f"tuning/{name}/qrels.tsv"):
        relevant[queries[query]].add(places[note])
    return list(notes.values()), list(relevant.items())


def same_label(name, notes_per_label, query_count):
    """Training rows are the notes and the queries. A note is right if it has the query's label."""
    notes, relevant, others = [], defaultdict(set), []
    for label, text in shuffled(rows(f"classification/{name}/train.tsv")[1:]):
        if len(relevant[label]) < notes_per_label:
            relevant[label].add(len(notes))
            notes.append(text)
        else:
            others.append((text, relevant[label]))
    return notes, others[:query_count]


def known_item(notes, make_query, query_count=400):
    """Each query is made from one note, and only that note is right."""
    queries = ((make_query(note), {place}) for place, note in enumerate(notes[:query_count]))
    return notes, [(query, right) for query, right in queries if query]


@cache
def long_notes():
    """Notes of four encyclopedia abstracts."""
    texts = [text for _, text in shuffled(rows("classification/dbpedia14/test.tsv")[1:])]
    return [" ".join(texts[at : at + 4]) for at in range(0, 1600, 4)]


@cache
def requests():
    """Short notes that share most of their words."""
    return [text for _, text in shuffled(rows("classification/banking77/train.tsv")[1:])[:1500]]


def keywords(note):
    return " ".join(shuffled(re.findall(r"\b[a-z]{5,}\b", note.lower()), seed=note)[:2])


def quotation(note):
    return " ".join(note.split()[1:4]) + " "


def keyword_and_number(note):
    numbers = shuffled(re.findall(r"\b\d{3,}\b", note), seed=note)
    return numbers and f"{numbers[0]} {keywords(note).split()[0]} "


def single_words():
    """A query is one word, and the notes that have it as it was typed are right."""
    relevant = defaultdict(set)
    for place, note in enumerate(requests()):
        for word in re.findall(r"[a-z]{4,}", note.lower()):
            relevant[word].add(place)
    return requests(), shuffled(relevant.items())[:300]


def changed_words(change):
    """A query is what `change` makes of a long word, and the notes with that word are right."""
    notes, queries = single_words()
    return notes, [(change(word), relevant) for word, relevant in queries if len(word) >= 8]


def synonyms():
    """A query is a word that no note has. The notes with a word that raters put near are right."""
    holders, relevant = defaultdict(set), defaultdict(set)
    notes = [english for english, _ in rows("languages/bitext/en-de.tsv")]
    for place, note in enumerate(notes):
        for word in re.findall(r"[a-z]+", note.lower()):
            holders[word].add(place)
    for a, b, score in rows("eval/wordsim/SimLex999.txt"):
        for query, synonym in ((a, b), (b, a)):
            if float(score) >= 6 and query not in holders and synonym in holders:
                relevant[query] |= holders[synonym]
    return notes, list(relevant.items())


def translations(language):
    pairs = rows(f"languages/bitext/en-{language}.tsv")[:500]
    queries = [(english, {place}) for place, (english, _) in enumerate(pairs[:200])]
    return [translation for _, translation in pairs], queries


COLLECTIONS = {
    "cranfield": partial(judged, "cranfield"),
    "lotte": partial(judged, "lotte-technology"),
    "covid-faq": partial(judged, "covid-faq"),
    "banking77": partial(same_label, "banking77", 20, 400),
    "clinc150": partial(same_label, "clinc150", 1, 600),
    "keywords": lambda: known_item(long_notes(), keywords),
    "typos": lambda: known_item(long_notes(), lambda note: with_typo(keywords(note))),
    "unfinished": lambda: known_item(long_notes(), lambda note: keywords(note)[:-3]),
    "numbers": lambda: known_item(long_notes(), keyword_and_number),
    "quotations": lambda: known_item(requests(), quotation),
    "single words": single_words,
    "split words": partial(changed_words, lambda word: f"{word[:4]} {word[4:]} "),
    "ends of words": partial(changed_words, lambda word: f"{word[3:]} "),
    "synonyms": synonyms,
    "german": partial(translations, "de"),
    "chinese": partial(translations, "zh"),
}
TABLES = {
    "default": {},
    "english-1": {"path": "english-1"},
    "de": {"languages": ["de"]},
    "zh": {"languages": ["zh"]},
}
# Each is 0.002 to 0.003 below what release 1.1.0 reaches. CPUs differ only in near ties, so the
# margin can be smaller than what any one part of the score adds.
FLOORS = [
    ("cranfield", "default", 0.385),
    ("lotte", "default", 0.73),
    ("covid-faq", "default", 0.775),
    ("covid-faq", "english-1", 0.761),
    ("banking77", "default", 0.602),
    ("clinc150", "default", 0.723),
    ("clinc150", "english-1", 0.7),
    ("keywords", "default", 0.913),
    ("typos", "default", 0.804),
    ("unfinished", "default", 0.788),
    ("numbers", "default", 0.929),
    ("quotations", "default", 0.781),
    ("single words", "default", 0.987),
    ("split words", "default", 0.997),
    ("ends of words", "default", 0.767),
    ("synonyms", "default", 0.364),
    ("german", "de", 0.969),
    ("chinese", "zh", 0.937),
]


@cache
def indexed(notes, table):
    index = bitlex.TextIndex(bitlex.load(**TABLES[table]))
    index.add(notes)
    return index


def ndcg(hits, relevant):
    gain = sum(1 / log2(rank + 2) for rank, hit in enumerate(hits) if hit.id in relevant)
    return gain / sum(1 / log2(rank + 2) for rank in range(min(len(relevant), K)))


def mean_ndcg(collection, table):
    notes, queries = COLLECTIONS[collection]()
    index = indexed(tuple(notes), table)
    return fmean(ndcg(index.search(query, K), relevant) for query, relevant in queries)


def share_of_unrelated_queries_with_no_hit():
    index = indexed(tuple(requests()), "default")
    titles = [" ".join(text.split()[:4]) for _, text in rows("tuning/cranfield/corpus.tsv")[:300]]
    return fmean(not index.search(title) for title in titles)


@pytest.mark.parametrize(("collection", "table", "floor"), FLOORS)
def test_the_right_notes_come_first(collection, table, floor):
    assert mean_ndcg(collection, table) >= floor


@pytest.mark.parametrize(
    ("notes", "asked"), [*permutations(("cranfield", "lotte", "covid-faq"), 2)]
)
def test_few_questions_of_one_collection_find_anything_in_another(notes, asked):
    index = indexed(tuple(COLLECTIONS[notes]()[0]), "default")
    assert fmean(bool(index.search(query)) for query, _ in COLLECTIONS[asked]()[1][:200]) <= 0.3


def test_queries_on_aerodynamics_often_find_nothing_in_notes_on_banking():
    assert share_of_unrelated_queries_with_no_hit() >= 0.29
