"""The thesis's comparison on the 50M corpus, and training speed beside gensim.

    python -m tests.benchmarks.training [speed] [quality] [chain]

Vectors are kept in build/bench, and `quality` trains only those that are missing. Timings are
always taken afresh.
"""

import re
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import bitlex
from bitlex.text.tokenise import Tokenizer
from bitlex_export import pipeline
from bitlex_files.corpus.reader import read_corpus
from bitlex_files.labelled.reader import read_labelled
from bitlex_train.evaluation import words as evaluation
from tests.benchmarks.markdown import heading, row
from tests.needs import ROOT, data

WORK = ROOT / "build" / "bench"
CORPUS = WORK / "50M.txt"
DICTIONARIES = ["--dictionary", *sorted(data("dictionaries").glob("*"))]
CLINC = data("classification/clinc150")
TUNED_ON = {"MEN-TR-3k", "SimVerb-3500"}

GENSIM = """
import sys, gensim
model = gensim.models.Word2Vec(corpus_file=sys.argv[1], sg=1, vector_size=100, window=5,
    negative=5, epochs=5, min_count=5, sample=1e-4, alpha=0.025, workers=2)
model.wv.save_word2vec_format(sys.argv[3], binary=True)
"""
FASTTEXT = """
import sys, fasttext, numpy
from bitlex_files.vectors.writer import Vectors, write_vectors
model = fasttext.train_unsupervised(sys.argv[1], "skipgram", dim=100, ws=5, neg=5, epoch=5,
    minCount=5, t=1e-4, thread=2)
write_vectors(sys.argv[3], Vectors(model.words, numpy.stack([model[w] for w in model.words])))
"""
BITLEX = [sys.executable, "-m", "bitlex_cli"]
TRAIN = [*BITLEX, "train", CORPUS, "--threads=2"]
PLAIN = ["--model=skipgram", "--dim=100", "--rate=0.025", "--no-add-outputs"]  # as GENSIM
DICT2VEC = [*TRAIN, *DICTIONARIES, "--dim=100", "--no-add-definitions"]

# name: (label, command, the thesis's W11)
RUNS = {
    "gensim": ("gensim skip-gram", [sys.executable, "-c", GENSIM, CORPUS], 0.453),
    "fasttext": ("fastText", [sys.executable, "-c", FASTTEXT, CORPUS], 0.467),
    "skipgram": ("bitlex skip-gram", [*TRAIN, *PLAIN], 0.453),
    "retrofit": (
        "bitlex skip-gram, retrofitted",
        [*BITLEX, "retrofit", WORK / "skipgram.bin", *DICTIONARIES],
        0.479,
    ),
    "thesis": ("dict2vec, `--preset thesis`", [*TRAIN, *DICTIONARIES, "--preset=thesis"], 0.564),
    "dict2vec": ("dict2vec", DICT2VEC, 0.564),
    "default": (
        "dict2vec, defaults (256 dimensions, definitions added)",
        [*BITLEX, "build", CORPUS, "--threads=2", *DICTIONARIES, "--labelled", CLINC / "train.tsv"],
        0.599,
    ),
}


def prepare():
    """Every trainer reads the same tokens, since the peers split at spaces only."""
    if not CORPUS.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        tokenize, draft = Tokenizer.default(), CORPUS.with_suffix(".part")
        with draft.open("w") as file:
            for chunk in read_corpus(sorted(data("corpus").glob("*part[1-5]*"))):
                file.writelines(" ".join(tokenize(line)) + "\n" for line in chunk.splitlines())
        draft.replace(CORPUS)


def measure(command):
    """Seconds, and peak memory in MB, of a whole command."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:  # rusage would count the peak of this process as the child's
        status = Path(f"/proc/{process.pid}/status").read_text()
        peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak * 1024 / 1e6


def run(name):
    """The defaults go through the whole of `bitlex build`, which writes a folder."""
    return measure([*RUNS[name][1], "-o", WORK / (name if name == "default" else f"{name}.bin")])


def trained(name):
    path = WORK / ("default/vectors.bin" if name == "default" else f"{name}.bin")
    if not path.exists():
        prepare()
        run(name)
    return path


def warm_up():
    """numba compiles on the first run after an install, and that is not what is measured."""
    with CORPUS.open() as file:
        (small := WORK / "small.txt").write_text("".join(islice(file, 200)))
    measure([*BITLEX, "train", small, *PLAIN, "-o", WORK / "x.bin"])


def speed():
    warm_up()
    seconds = {name: run(name)[0] for name in ("gensim", "skipgram", "dict2vec")}
    heading("Whole command", "Seconds", "Times gensim's speed")
    for name, elapsed in seconds.items():
        row(RUNS[name][0], round(elapsed), f"{seconds['gensim'] / elapsed:.2f}")


def quality():
    heading("Vectors", "W11", "Thesis", "Other nine", "Coverage")
    for name, (label, _, published) in RUNS.items():
        result = pipeline.evaluate(trained(name), data("eval/wordsim"))
        sets, w11 = result["similarity"], result["w11"]
        others = [sets[each] for each in evaluation.W11 - TUNED_ON]
        nine = sum(s["score"] * s["scored"] for s in others) / sum(s["scored"] for s in others)
        row(label, w11["score"], published, nine, f"{w11['coverage']:.1%}")


def chain():
    (_, memory), model, test = run("default"), WORK / "default/model.blx", CLINC / "test.tsv"
    w11, texts = bitlex.info(model.with_stem("table"))["report"]["w11"], read_labelled(test).texts
    labels = [
        [
            [answer.label for answer in found]
            for found in bitlex.Classifier.load(model, name).predict_many(texts, 1, 0)
        ]
        for name in ("numpy", "onnx", "tflite")
    ]
    same = sum(a == b == c for a, b, c in zip(*labels, strict=True)) / len(texts)
    accuracy = pipeline.evaluate(model, test)["accuracy"]
    heading("Command", "Peak memory, MB", "W11, floats", "W11, bits", "clinc150", "Back ends agree")
    row("`build`", f"{memory:,.0f}", w11["floats"], w11["bits"], f"{accuracy:.1%}", f"{same:.2%}")


if __name__ == "__main__":
    prepare()
    parts = {part.__name__: part for part in (speed, chain, quality)}
    for name in sys.argv[1:] or parts:
        parts[name]()
