"""What the codes keep of the floats, beside the thesis's NLB, LSH and faiss.

    python -m tests.benchmarks.codes [spacy] [sizes] [scale]

Our vectors are the "default" ones of the training benchmark.
"""

import os
import sys

import faiss
import numpy as np

from bitlex import HammingIndex, neighbours
from bitlex.codec import signs, unit
from bitlex_files.judgements import read_analogies, read_similarity
from bitlex_files.vectors.reader import read_vectors
from bitlex_files.vectors.writer import Vectors
from bitlex_train.codes.methods import binarize as binarize_matrix
from bitlex_train.evaluation import words as evaluation
from bitlex_train.numerics.nearest import nearest
from bitlex_train.settings import Binarizing
from tests.benchmarks import training
from tests.benchmarks.markdown import heading, row
from tests.needs import data

SETS = {path.stem: read_similarity(path) for path in data("eval/wordsim").glob("*.txt")}
QUESTIONS = read_analogies(data("eval/analogy/questions-words.txt"))


def ours(count):
    return read_vectors(training.trained("default"), count)


def from_spacy(folder, count):
    """Its keys are in order of frequency and its rows are not. A row goes by its first key."""
    from spacy.vocab import Vocab

    vocab, words = Vocab().from_disk(folder), {}
    for key, at in vocab.vectors.key2row.items():
        if len(words) < count and vocab.strings[key].strip() and vocab.vectors.data[at].any():
            words.setdefault(at, vocab.strings[key])
    return Vectors(list(words.values()), vocab.vectors.data[list(words)])


def w11(words, matrix):
    rows = evaluation.first_rows(words)
    similarity = evaluation.by_cosine(lambda word: matrix[rows[word]] if word in rows else None)
    scores = {name: evaluation.correlation(pairs, similarity) for name, pairs in SETS.items()}
    return evaluation.w11(scores).value


def recall(vectors, codes):
    index = HammingIndex(codes)
    return evaluation.recall(vectors.matrix, lambda row, k: index.search(codes[row], k)[1][0])


def rescored_recall(vectors, made):
    index = HammingIndex(made.codes)
    return evaluation.recall(
        vectors.matrix, lambda row, k: neighbours.rescored(index, made.codes, made.extra, row, k)[0]
    )


def binarize(vectors, **settings):
    return binarize_matrix(vectors.matrix, Binarizing(**settings), os.cpu_count())


def spacy():
    if not (folder := os.environ.get("BITLEX_SPACY")):
        sys.exit("BITLEX_SPACY does not name the `vocab` folder of spaCy's en_core_web_lg")
    vectors = from_spacy(folder, 100_000)
    heading("Vectors", "Codes", "Recall@10", "Rescored", "W11")
    row("spaCy", "floats", 1.0, "", w11(vectors.words, vectors.matrix))
    for method, extra_bits in (("nlb-paper", 0), ("nlb", 256)):
        made = binarize(vectors, method=method, extra_bits=extra_bits)
        recalls = recall(vectors, made.codes), rescored_recall(vectors, made) if extra_bits else ""
        row("spaCy", f"`{method}`", *recalls, w11(vectors.words, signs(made.codes)))


def analogies(words, matrix, rule=evaluation.by_sum):
    """Semantic / syntactic, among the 30,000 most frequent words as word2vec scores them."""
    sections = evaluation.analogies(QUESTIONS, words[:30_000], matrix[:30_000], rule)
    halves = ([s for name, s in sections.items() if name.startswith("gram") == g] for g in (0, 1))
    return " / ".join(f"{100 * evaluation.mean(half).value:.0f}" for half in halves)


def sizes():
    vectors = ours(50_000)
    words, floats = vectors.words, unit(vectors.matrix)
    heading("Codes", "Bits", "Recall@10", "W11", "Analogies", "Bitwise rule")

    def show(name, bits, found, matrix, bitwise=False):
        rule = analogies(words, matrix, evaluation.by_bitwise_rule) if bitwise else ""
        row(name, bits, found, w11(words, matrix), analogies(words, matrix), rule)

    show("floats", 32 * floats.shape[1], 1.0, floats)
    for bits in (64, 128, 256, 512):
        for method in ("nlb", "nlb-paper", "lsh", "sign")[: 4 if bits == floats.shape[1] else 1]:
            made = binarize(vectors, method=method, bits=bits)
            show(
                f"`{method}`", bits, recall(vectors, made.codes), signs(made.codes), "nlb" in method
            )
        quantiser = faiss.ProductQuantizer(floats.shape[1], bits // 8, 8)
        quantiser.train(floats[:20_000])
        decoded = quantiser.decode(quantiser.compute_codes(floats))
        near = nearest(decoded[:30_000], decoded, 11)
        show("faiss PQ", bits, evaluation.recall(floats, lambda at, _, n=near: n[at]), decoded)


def scale():
    """Whole commands on copies of real vectors with noise, in 300 dimensions."""
    base, random = np.pad(ours(100_000).matrix, [(0, 0), (0, 44)]), np.random.default_rng(0)
    heading("Vectors", "Seconds", "Peak memory, MB")
    for copies in (2, 20):
        path = training.WORK / "many.bin"
        with path.open("wb") as file:
            file.write(b"%d 300\n" % (copies * len(base)))
            for copy in range(copies):
                block = base + base.std() * random.standard_normal(base.shape, np.float32)
                file.writelines(
                    b"w%dx%d %b\n" % (copy, i, v.tobytes()) for i, v in enumerate(block)
                )
        command = [*training.BITLEX, "binarize", path, "-o", training.WORK / "many.blx"]
        row(f"{copies * len(base):,}", *map(round, training.measure(command)))
        path.unlink()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (spacy, sizes, scale)}
    for name in sys.argv[1:] or parts:
        parts[name]()
