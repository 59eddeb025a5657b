"""The edge benchmark: how fast and how small bitlex is on the device that runs this."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

import bitlex_assets
from bitlex import blx, locate
from bitlex.arguments import as_count, as_list, as_path
from bitlex.atomic import StrPath
from bitlex.benchmark import hardware, memory, runners, workload
from bitlex.benchmark.runners import Runner
from bitlex.classifier.backends import installed_backends
from bitlex.classifier.classifier import Classifier
from bitlex.errors import BitlexError, warn
from bitlex.index import TextIndex
from bitlex.table import Table, load, stack_of

Latency = dict[str, float]  # "median" and "p99" in microseconds, and "runs"

_FLOAT_DIM = 300  # as in the published word2vec, GloVe and fastText vectors
_FLOAT_ROWS = 32_768  # 39 MB: more than a phone's caches, and little of its memory
_FLOAT_RUNS, _TEACH_RUNS = 100, 10  # at most. Each takes milliseconds
_WARM_LOADS = 5
_TIME_LIMIT = 5.0  # seconds for one operation's runs


def bench(
    table: StrPath | None = None,
    model: StrPath | None = None,
    texts: StrPath | Iterable[str] | None = None,
    runs: int = 500,
    *,
    packs: Iterable[StrPath] = (),
    graphs: Iterable[StrPath] = (),
    encoding: str | None = None,
) -> dict[str, Any]:
    """Time loading, searching, encoding, teaching and classifying, one call at a time.

    Args:
        table: A table's file. The default is the table inside `model`, or else the bundled one.
        model: A classifier's file, timed on each installed back end. The default is the starter.
        texts: Texts, or a file with one on each line. The default is the bundled demo texts.
        runs: How often to time each operation. A slow one stops after five seconds.
        packs: Files to lay over the table.
        graphs: Files from `bitlex export --input text`: a `.tflite`, an `.onnx`, or one of each.
        encoding: That of the file of `texts`. The default is UTF-8.

    Returns:
        What `bitlex bench --json` prints: "device", "load_ms", "latency_us", "memory_bytes" and
        "bytes". A BitlexWarning names each operation that had to be left out.

    Raises:
        BitlexError: A file cannot be used, or `runs` is less than 1.
    """
    if not (runs := as_count("runs", runs)):
        raise BitlexError("runs must be 1 or more, found 0")
    samples = workload.read_texts(texts, encoding)
    model_path = as_path(model) if model else _starter()
    standalone = model_path and "table" in blx.File.open(model_path).entries
    table_path = locate.table_path(table or (model_path if standalone else None))

    pack_paths = [str(as_path(pack)) for pack in as_list("packs", packs)]
    files = [path for path in stack_of(load(table_path, packs=pack_paths)).paths if path]
    load_ms = _load_times(lambda: load(table_path, packs=pack_paths), files)
    opened = load(table_path, packs=pack_paths)
    text_graphs = _text_graphs(graphs)
    typos = workload.with_typos(opened, samples, min(runs, workload.MOST_TEXTS) + 1)
    latency, resident = _table_latencies(opened, samples, typos, runs), {}
    model_table = str(table_path) if table and model and not standalone else None
    for backend in installed_backends() if model_path else ():
        runner = Runner(runners.CLASSIFY, backend, str(model_path), model_table, pack_paths)
        with nullcontext() if backend == "numpy" else _optional(f"the {backend} back end"):
            resident[runner.name], answer = memory.start_measured(runner, samples)
            latency[runner.name] = _latency(answer, samples, runs)
    sizes = {
        "table": sum(map(_table_size, files)),
        "float table": len(opened) * _FLOAT_DIM * 4,
        "model": model_path and model_path.stat().st_size,
        "peak memory": hardware.peak_memory(),  # without the text graphs, which are optional
    }
    for runner in text_graphs:
        resident[runner.name], answer = memory.start_measured(runner, samples)
        latency[runner.name] = _latency(answer, samples, runs)
        if typos:
            latency[f"{runner.task} with a typo, {runner.backend}"] = _latency(answer, typos, runs)
        sizes[runner.name] = Path(runner.path).stat().st_size
    return {
        "device": hardware.describe(),
        "load_ms": load_ms,
        "latency_us": latency,
        "memory_bytes": resident,
        "bytes": sizes,
    }


def _text_graphs(paths: Iterable[StrPath]) -> list[Runner]:
    graphs = [runners.text_graph(path) for path in as_list("graphs' files", paths)]
    if len({graph.backend for graph in graphs}) < len(graphs):
        raise BitlexError("expected at most one .onnx and one .tflite graph")
    return graphs


def _starter() -> Path | None:
    with _optional("classifying"):
        starter = locate.bundled(bitlex_assets.CLASSIFIER)
        locate.bundled(bitlex_assets.TABLE)
        return starter
    return None


@contextmanager
def _optional(what: str) -> Iterator[None]:
    """Turns the failure of a part of the benchmark into a warning."""
    try:
        yield
    except BitlexError as error:
        warn(f"left out {what}: {error}")


def _table_latencies(
    table: Table, texts: list[str], typos: list[str], runs: int
) -> dict[str, Latency]:
    def encode(text: str) -> object:
        return table.encode(text, return_mask=True)

    rows = np.random.default_rng(0).integers(len(table), size=min(runs, workload.MOST_TEXTS))
    latency = {
        "search": _latency(table.most_similar, [table.words[row] for row in rows.tolist()], runs),
        "float search": _float_search(len(table), min(runs, _FLOAT_RUNS)),
        "encode": _latency(encode, texts, runs),
    }
    if len(typos) > 1:  # one to warm up, and each of the others once
        latency["encode with a typo"] = _latency(encode, typos, len(typos) - 1)
    else:
        warn("left out the text with a typo: the texts have no word that is long enough for one")
    notes, index = workload.notes(texts), TextIndex(table)
    index.add(notes)
    latency["note search"] = _latency(index.search, workload.queries(texts), runs)
    with _optional("teaching"):
        latency["teach"] = _latency(
            lambda examples: Classifier.teach(table, examples),
            [workload.examples(notes)],
            min(runs, _TEACH_RUNS),
        )
    return latency


def _table_size(path: Path) -> int:
    """Returns the size of a table's file, or of its sections in a standalone classifier."""
    file = blx.File.open(path)
    if file.kind != "classifier":
        return file.size
    return sum(entry.size for name, entry in file.entries.items() if name.startswith("table"))


def _load_times(open_table: Callable[[], Table], files: list[Path]) -> dict[str, float | None]:
    """Returns the milliseconds to open a table and answer a first query."""

    def time_load() -> float:
        start = time.perf_counter()
        table = open_table()
        table.most_similar(table.words[0])
        return 1e3 * (time.perf_counter() - start)

    evicted = all(map(_evict, files))
    cold, *warm = (time_load() for _ in range(1 + _WARM_LOADS))
    return {"cold": cold if evicted else None, "warm": float(np.median(warm))}


def _evict(path: Path) -> bool:
    """Asks the system to drop a file from its cache. Pages that are mapped elsewhere stay."""
    with suppress(OSError, AttributeError), path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return True
    return False


def _float_search(words: int, runs: int) -> Latency:
    """Times the same search over float32 vectors. One block stands for each part in turn."""
    block = np.random.default_rng(0).random((min(words, _FLOAT_ROWS), _FLOAT_DIM), np.float32)
    scores = np.empty(words, np.float32)

    def search(query: Any) -> None:
        for start in range(0, words, len(block)):
            part = scores[start : start + len(block)]
            np.dot(block[: len(part)], query, out=part)
        np.argpartition(scores, -min(10, words))

    return _latency(search, list(block[:16]), runs)


def _latency(call: Callable[[Any], object], inputs: Sequence[Any], runs: int) -> Latency:
    """The first input warms up, and the runs go on from the second. A slow device gets fewer."""
    values = cycle(inputs)
    call(next(values))
    times: list[float] = []
    deadline = time.perf_counter() + _TIME_LIMIT
    for value in islice(values, runs):
        start = time.perf_counter()
        call(value)
        times.append(time.perf_counter() - start)
        if start > deadline:
            break
    median, p99 = 1e6 * np.percentile(times, [50, 99])
    return {"median": float(median), "p99": float(p99), "runs": len(times)}
