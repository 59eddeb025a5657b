"""Sentence similarity and speed, beside WordLlama and MiniLM, on one thread.

python -m tests.benchmarks.sentences
"""

import os
import time

os.environ |= {"TOKENIZERS_PARALLELISM": "false", "OPENBLAS_NUM_THREADS": "1"}  # read on import

import numpy as np
from scipy.stats import spearmanr

import bitlex
from bitlex.codec import unit
from bitlex_export import pipeline
from bitlex_files.judgements import read_similarity
from tests.benchmarks import rivals
from tests.benchmarks.markdown import heading, row
from tests.needs import data

TEST = data("eval/stsb/stsb-en-test.csv")
PAIRS = read_similarity(TEST)
TEXTS = [text for a, b, _ in PAIRS for text in (a, b)]
TABLES = {"bitlex": "english-2", "bitlex, `english-1`": "english-1"}


def best_rate(encode, runs):
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        encode(TEXTS)
        seconds.append(time.perf_counter() - start)
    return f"{len(TEXTS) / min(seconds):,.0f}"


def score(vectors):
    products = (vectors[::2] * vectors[1::2]).sum(axis=1)
    return float(spearmanr(products, [human for *_, human in PAIRS])[0])


def main():
    heading("Model", "Size, MB", "STS test, ρ", "From bits", "Texts a second")
    for label, name in TABLES.items():
        about, test = bitlex.info(name), pipeline.evaluate(name, TEST)["sentences"][TEST.stem]
        size = about["size"] + (about["base"]["size"] if about["base"] else 0)
        # A new table each time, so that no guess is remembered.
        rate = best_rate(lambda texts, n=name: bitlex.load(n).encode(texts, return_mask=True), 5)
        row(label, round(size / 1e6), test["score"], test["stored_bits"], rate)
    llama, (minilm, minilm_size) = rivals.llama(), rivals.minilm()
    peers = {
        "WordLlama": (llama.embed, 2 * llama.embedding.size, 5),  # it is stored in float16
        "MiniLM": (minilm.encode, minilm_size, 1),  # a second run would come from its cache
    }
    for name, (encode, size, runs) in peers.items():
        rate, vectors = best_rate(encode, runs), unit(encode(TEXTS).astype(np.float32))
        row(name, round(size / 1e6), score(vectors), score(np.where(vectors > 0, 1, -1)), rate)


if __name__ == "__main__":
    main()
