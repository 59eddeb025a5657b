"""Graphs that take text: agreement on each runtime, also of slots, a small file, and speed.

Usage: python -m tests.benchmarks.text_graphs [PART...]

The scripts .ci/tflite-runtime, .ci/web and .ci/arm install the runtimes. The models are kept in
build/text-graphs.
"""

import os
import random
import sys
import tempfile
import time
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
from bitlex.locate import language_path
from bitlex_export import pipeline
from bitlex_export.graphs.lengths import MaxLength
from bitlex_export.graphs.parity import slot_tags
from bitlex_files.labelled.reader import read_labelled
from tests.benchmarks.markdown import heading, row, unmeasured
from tests.benchmarks.typos import with_typo
from tests.needs import ROOT, data
from tests.runtimes.launch import RUNTIMES, missing, started

KEPT = ROOT / "build" / "text-graphs"
MINILM = "Xenova/all-MiniLM-L6-v2"
EMULATED_STEP = 25  # one row in so many runs on the Cortex-A53
SLOT_SETS = {  # the set that the model learns from, and the languages of its packs
    "massive-en": ("massive-en", ()),
    "topv2": ("topv2", ()),
    "nlupp-banking": ("nlupp-banking", ()),
    "massive-de": ("massive-en", ("de",)),
    "massive-zh": ("massive-en", ("zh",)),
}
scratch = tempfile.TemporaryDirectory()


def model_of(name, folder="classification"):
    if name == "clinc150":
        return bitlex_assets.CLASSIFIER
    if not (path := KEPT / f"{name}.blx").exists():
        none_label = "none" if name.startswith("nlupp") else None
        pipeline.fit(data(f"{folder}/{name}/train.tsv"), path, none_label=none_label, threads=1)
    return path


@cache
def graph_of(source, backend, max_size=None, languages=()):
    path = Path(scratch.name, f"{Path(source).stem}-{max_size}{''.join(languages)}.{backend}")
    packs = [language_path(code) for code in languages]
    return pipeline.export(source, path, max_size=max_size, packs=packs)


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


def agreeing(run, model, texts):
    fitting = [text for text in texts if len(text.encode()) < MaxLength().bytes]
    answers = ((run(text.encode()), text) for text in fitting)
    count = sum(not out["truncated"] and same_label(out, model, text) for out, text in answers)
    return f"{count:,} / {len(fitting):,}"


def agreement():
    names = ("clinc150", "banking77")
    heading("Runtime", *names)
    for runtime, (backend, script, _) in RUNTIMES.items():
        if reason := missing(runtime):
            unmeasured(runtime, reason)
            continue
        cells, step = [], EMULATED_STEP if script == "arm" else 1
        for name in names:
            model, texts = Classifier.load(model_of(name)), rows_of(name).texts
            with started(runtime, graph_of(model_of(name), backend)["path"]) as run:
                cells.append(agreeing(run, model, [*texts[::step], *mistyped(texts)[::step]]))
        row(runtime, *cells)


def same_slots(run, model, texts):
    """On how many texts a graph has the slots of its answer's intents, and those of all intents."""
    counts = np.zeros(2, int)
    for text in texts:
        outputs, intents = run(text.encode()), model.parse(text).intents
        names = [label_of({"label": name}) for name in outputs["slot_names"]]
        own = [x for x in intents if x.label == label_of(outputs) and outputs["answered"]]
        for at, some in enumerate([intents if model.multi_label else own, intents]):
            tags = slot_tags(text, some, names, len(outputs["slots"]))
            counts[at] += (outputs["slots"] == tags).all()
    return [f"{count:,} / {len(texts):,}" for count in counts]


def slots():
    heading("Runtime", *SLOT_SETS)
    of_all_intents = {}
    for runtime, (backend, script, _) in RUNTIMES.items():
        if reason := missing(runtime):
            unmeasured(runtime, reason)
            continue
        cells, step = [], EMULATED_STEP if script == "arm" else 1
        for name, (learnt, languages) in SLOT_SETS.items():
            path = model_of(learnt, "slots")
            model = Classifier.load(path, table=bitlex.load(languages=languages))
            texts = read_labelled(
                data(f"slots/{name}/test.tsv"), multi_label=model.multi_label
            ).texts
            with started(runtime, graph_of(path, backend, None, languages)["path"]) as run:
                own, whole = same_slots(run, model, texts[::step])
            cells.append(own)
            of_all_intents.setdefault(name, whole)
        row(runtime, *cells)
    row("Against all of `parse`'s intents", *of_all_intents.values())


def small():
    test = rows_of("banking77")
    heading("`--max-size`", "KB", "Words", "Accuracy", "With a typo")
    for name, max_size in {"None": None, "2000KB": 2_000_000, "1500KB": 1_500_000}.items():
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
    for table, shown in {"english-2": len(forms), "english-1": 1}.items():
        graphs = (start_table(table, backend) for backend in ("tflite", "onnx"))
        encoders = (bitlex.load(table).encode, *graphs, start_minilm())
        for name, form in [*forms.items()][:shown]:
            rounds = [[mean_seconds(encode, form) for encode in encoders] for _ in range(5)]
            times = np.median(rounds, axis=0)
            leads = (f"{times[-1] / seconds:.1f}" for seconds in times[:2])
            row(name, f"`{table}`", *(f"{1e6 * seconds:,.0f}" for seconds in times), *leads)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (agreement, slots, small, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
