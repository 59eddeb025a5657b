"""Sentence similarity, speed and stored codes, beside WordLlama and MiniLM, on one thread.

python -m tests.benchmarks.sentences
"""

import os
import time

os.environ |= {"TOKENIZERS_PARALLELISM": "false", "OPENBLAS_NUM_THREADS": "1"}  # read on import

import numpy as np
import wordfreq
from scipy.stats import spearmanr

import bitlex
from bitlex.codec import unit
from bitlex_export import pipeline
from bitlex_files.judgements import read_similarity
from bitlex_files.labelled.reader import read_labelled
from tests.benchmarks import rivals
from tests.benchmarks.markdown import heading, row
from tests.needs import data

TEST = data("eval/stsb/stsb-en-test.csv")
OTHERS = [data("eval/stsb/stsb-en-dev.csv"), *sorted(data("tuning/sts").iterdir())]
TABLES = {"bitlex": "english-2", "bitlex, `english-1`": "english-1"}


def texts_of(path):
    return [text for a, b, _ in read_similarity(path) for text in (a, b)]


def best_rate(encode, runs):
    texts, seconds = texts_of(TEST), []
    for _ in range(runs):
        start = time.perf_counter()
        encode(texts)
        seconds.append(time.perf_counter() - start)
    return f"{len(texts) / min(seconds):,.0f}"


def score(path, vectors):
    products = (vectors[::2] * vectors[1::2]).sum(axis=1)
    return float(spearmanr(products, [human for *_, human in read_similarity(path)])[0])


def similarity():
    others = ("STS dev", "STS 2012", "STS 2013", "STS 2014")
    heading("Model", "Size, MB", "STS test, ρ", "From bits", *others, "Texts a second")
    for label, name in TABLES.items():
        about, scores = bitlex.info(name), pipeline.evaluate(name, [TEST, *OTHERS])["sentences"]
        size = about["size"] + (about["base"]["size"] if about["base"] else 0)
        test, *rest = (scores[path.stem] for path in (TEST, *OTHERS))
        # A new table each time, so that no guess is remembered.
        rate = best_rate(lambda texts, n=name: bitlex.load(n).encode(texts, return_mask=True), 5)
        scores = test["score"], test["stored_bits"], *(other["score"] for other in rest)
        row(label, round(size / 1e6), *scores, rate)
    llama, (minilm, minilm_size) = rivals.llama(), rivals.minilm()
    peers = {
        "WordLlama": (llama.embed, 2 * llama.embedding.size, 5),  # it is stored in float16
        "MiniLM": (minilm.encode, minilm_size, 1),  # a second run would come from its cache
    }
    for name, (encode, size, runs) in peers.items():
        rate, bits = best_rate(encode, runs), np.where(encode(texts_of(TEST)) > 0, 1, -1)
        test, *rest = (
            score(path, unit(encode(texts_of(path)).astype(np.float32))) for path in (TEST, *OTHERS)
        )
        row(name, round(size / 1e6), test, score(TEST, bits), *rest, rate)


def stored_codes():
    tables = {f"`{name}`": bitlex.load(name) for name in TABLES.values()}
    heading("First hit is right, %", *tables)
    for name in ("clinc150", "banking77"):
        train, test = (
            read_labelled(data(f"classification/{name}/{p}.tsv")) for p in ("train", "test")
        )
        shares = []
        for table in tables.values():
            index = bitlex.HammingIndex(table.encode(train.texts, return_mask=True)[0])
            _, ids = index.search(table.encode(test.texts, return_mask=True)[0], 1)
            shares.append(f"{100 * (np.array(train.labels)[ids[:, 0]] == test.labels).mean():.1f}")
        row(name, *shares)


def vocabulary():
    common = [word for word in wordfreq.top_n_list("en", 50_000) if word.isalpha()]
    heading("Table", "Rows", "Phrases", "Known, of the alphabetic words in wordfreq's first 50,000")
    for name in TABLES.values():
        table = bitlex.load(name)
        known = np.mean([word in table for word in common])
        row(f"`{name}`", f"{len(table):,}", f"{sum(' ' in w for w in table):,}", f"{known:.2%}")


if __name__ == "__main__":
    for part in (similarity, stored_codes, vocabulary):
        part()
