"""Graphs that take text: agreement on each runtime, a German table, a small file, and speed.

Usage: python -m tests.benchmarks.text_graphs [PART...]

The scripts .ci/tflite-runtime, .ci/web and .ci/arm install the runtimes. The models are kept in
build/text-graphs.
"""

import csv
import os
import random
import sys
import tempfile
import time
import unicodedata
from functools import cache
from pathlib import Path

os.environ |= {"TOKENIZERS_PARALLELISM": "false", "OPENBLAS_NUM_THREADS": "1"}  # read on import

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import bitlex
import bitlex_assets
from bitlex import Classifier
from bitlex.classifier.text_graph import TextGraph
from bitlex_export import pipeline
from bitlex_export.graphs.lengths import MaxLength
from bitlex_files.labelled.reader import read_labelled
from bitlex_files.opening import read_lines
from tests.benchmarks.markdown import heading, row, unmeasured
from tests.benchmarks.typos import with_typo
from tests.needs import ROOT, data
from tests.runtimes.launch import RUNTIMES, missing, started

KEPT = ROOT / "build" / "text-graphs"
MINILM = "Xenova/all-MiniLM-L6-v2"
EMULATED_STEP = 25  # one row in so many runs on the Cortex-A53
scratch = tempfile.TemporaryDirectory()


def kept(name, make):
    if not (path := KEPT / name).exists():
        make(path)
    return path


def model_of(name):
    if name == "clinc150":
        return bitlex_assets.CLASSIFIER
    train = data(f"classification/{name}/train.tsv")
    return kept(f"{name}.blx", lambda path: pipeline.fit(train, path, threads=1))


@cache
def graph_of(source, backend, max_size=None):
    path = Path(scratch.name, f"{Path(source).stem}-{max_size}.{backend}")
    return pipeline.export(source, path, max_size=max_size)


def rows_of(name):
    return read_labelled(data(f"classification/{name}/test.tsv"))


def mistyped(texts):
    draw = random.Random(0)
    return [with_typo(text.lower(), draw) for text in texts]


def label_of(outputs):
    return outputs["label"].tobytes().rstrip(b"\0").decode()


def same_label(outputs, model, text):
    """Both give an answer or neither does, and their best label is the same."""
    best = [found.label for found in model.predict(text, threshold=0)]
    return outputs["answered"] == len(model.predict(text)) and best in ([], [label_of(outputs)])


def same_code(outputs, table, text):
    return (outputs["code"] == table.encode(text, return_mask=True)[0]).all()


def agreeing(run, same, source, texts):
    fitting = [text for text in texts if len(text.encode()) < MaxLength().bytes]
    answers = ((run(text.encode()), text) for text in fitting)
    count = sum(not out["truncated"] and bool(same(out, source, text)) for out, text in answers)
    return f"{count:,} / {len(fitting):,}"


def agreement():
    names = ("clinc150", "banking77")
    heading("Runtime", *(name + kind for name in names for kind in ("", ", typo")))
    for runtime, (backend, script, _) in RUNTIMES.items():
        if reason := missing(runtime):
            unmeasured(runtime, reason)
            continue
        cells, step = [], EMULATED_STEP if script == "arm" else 1
        for name in names:
            model, texts = Classifier.load(model_of(name)), rows_of(name).texts
            with started(runtime, graph_of(model_of(name), backend)["path"]) as run:
                forms = (texts, mistyped(texts))
                cells += [agreeing(run, same_label, model, form[::step]) for form in forms]
        row(runtime, *cells)


def german_table(path):
    corpus, vectors = Path(scratch.name, "de.txt"), Path(scratch.name, "de.bin")
    pairs = read_lines(data("sentences/parallel/en-de.tsv.xz"))
    corpus.write_text("\n".join(pair.split("\t")[-1] for pair in pairs), encoding="utf-8")
    pipeline.train(corpus, vectors, model="skipgram", dim=128, min_count=2, threads=1)
    pipeline.binarize(vectors, path, bits=128, threads=1)


def german():
    table, intents = kept("german.blx", german_table), data("languages/intents/de")
    model = kept("intents.blx", lambda path: pipeline.fit(intents / "train.tsv", path, table=table))
    pairs = csv.reader(read_lines(data("languages/stsb/stsb-de-test.csv")))
    tasks = (
        (model, same_label, Classifier.load(model), read_labelled(intents / "test.tsv").texts),
        (table, same_code, bitlex.load(table), [first for first, *_ in pairs]),
    )
    forms = {
        "As written": list,
        "With a typo": mistyped,
        "In capitals": lambda texts: [text.upper() for text in texts],
        "Decomposed": lambda texts: [unicodedata.normalize("NFD", text) for text in texts],
        "With curly quotes and emoji": lambda texts: [f"„{text}“ geht’s 👍🏽🙂" for text in texts],
    }
    columns = []
    for path, same, source, texts in tasks:
        for runtime in ("ai-edge-litert", "onnxruntime"):
            with started(runtime, graph_of(path, RUNTIMES[runtime].backend)["path"]) as run:
                columns.append(
                    [agreeing(run, same, source, form(texts)) for form in forms.values()]
                )
    heading("Text", "Label, TFLite", "Label, ONNX", "Code, TFLite", "Code, ONNX")
    for cells in zip(forms, *columns, strict=True):
        row(*cells)


def small():
    test = rows_of("banking77")
    heading("`--max-size`", "KB", "Words", "Accuracy", "With a typo")
    for name, max_size in {"None": None, "1500KB": 1_500_000, "1000KB": 1_000_000}.items():
        graph = graph_of(model_of("banking77"), "tflite", max_size)
        with started("ai-edge-litert", graph["path"]) as run:
            forms = (test.texts, mistyped(test.texts))
            answers = np.array([[label_of(run(text.encode())) for text in form] for form in forms])
        scores = (f"{score:.1%}" for score in (answers == test.labels).mean(axis=1))
        row(name, f"{graph['size'] / 1e3:,.0f}", f"{graph['words']:,}", *scores)


def start_minilm():
    """From a text to its vector, with no padding."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = hf_hub_download(MINILM, "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def encode(text):
        ids = np.array([tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return session.run(None, feed)[0].mean(axis=1)

    return encode


def start_table(name, backend):
    run = TextGraph(backend, Path(graph_of(name, backend)["path"]).read_bytes())
    return lambda text: run(text.encode())


def mean_seconds(encode, texts):
    start = time.perf_counter()
    for text in texts:
        encode(text)
    return (time.perf_counter() - start) / len(texts)


def speed():
    texts = rows_of("clinc150").texts[::15]
    forms = {
        "As written": texts,
        "With a typo": mistyped(texts),
        "With an emoji": [f"{text} 🙂" for text in texts],
    }
    times = ("`encode`, µs", "TFLite, µs", "ONNX, µs", "MiniLM, µs")
    heading("Text", "Table", *times, "MiniLM / `encode`", "MiniLM / TFLite")
    for table in ("english-2", "english-1"):
        graphs = (start_table(table, backend) for backend in ("tflite", "onnx"))
        encoders = (bitlex.load(table).encode, *graphs, start_minilm())
        for name, form in forms.items():
            rounds = [[mean_seconds(encode, form) for encode in encoders] for _ in range(5)]
            times = np.median(rounds, axis=0)
            leads = (f"{times[-1] / seconds:.1f}" for seconds in times[:2])
            row(name, f"`{table}`", *(f"{1e6 * seconds:,.0f}" for seconds in times), *leads)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (agreement, german, small, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
