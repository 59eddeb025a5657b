"""Top ten among 256-bit codes on one thread, beside faiss, a memory read and a float32 scan.

Usage: python -m tests.benchmarks.search processes | sizes
"""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import

import faiss
import numpy as np

import bitlex
from bitlex.hamming import HammingIndex
from bitlex.kernel import hamming as kernels
from tests.benchmarks.markdown import heading, row, unmeasured

K, BATCH, ROUNDS, PROCESSES = 10, 100, 5, 5
random = np.random.default_rng(0)


def grown(codes, count):
    """The table's codes, then as many copies as it takes, each with its bytes in a new order.

    A copy is clustered as the table is, and brings no duplicate of a query.
    """
    copies = [codes[:, random.permutation(32)] for _ in range(count // len(codes))]
    return np.ascontiguousarray(np.concatenate([codes, *copies])[:count])


def milliseconds(runs):
    """The median time of each (function, arguments). They take turns, so noise hits them alike."""
    times = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, (function, arguments) in runs.items():
            for argument in arguments:
                start = time.perf_counter()
                function(argument)
                times[name].append(time.perf_counter() - start)
    return {name: 1000 * np.median(samples) for name, samples in times.items()}


def float_scan(count, queries):
    vectors = random.random((count, 300), np.float32)

    def top_ten(row):
        scores = vectors @ vectors[row]
        best = scores.argpartition(-K)[-K:]
        return best[scores[best].argsort()[::-1]]

    return milliseconds({"floats": (top_ten, range(queries))})["floats"]


def compare(source, count, kernel, batches=True):
    """Milliseconds for bitlex, for faiss and for a read of the same codes."""
    real = bitlex.load().codes
    codes = grown(real, count) if source == "words" else random.integers(0, 256, (count, 32), "u1")
    queries = codes[random.choice(30_000, BATCH, replace=False)]
    index, peer = HammingIndex(codes), faiss.IndexBinaryFlat(256)
    peer.add(codes)
    singles, words = list(queries[: max(10, 40_000_000 // count), None]), codes.view(np.uint64)
    runs = {
        "one": (lambda query: index.search(query, K), singles),
        "faiss one": (lambda query: peer.search(query, K), singles),
        "or": (lambda _: np.bitwise_or.reduce(words, axis=None), singles),
        "max": (lambda _: codes.max(), singles),
    }
    if batches:
        runs["batch"] = (lambda batch: index.search(batch, K), [queries])
        runs["faiss batch"] = (lambda batch: peer.search(batch, K), [queries])
    with kernels.forced(kernel):
        if not np.array_equal(index.search(queries, K)[0], peer.search(queries, K)[0]):
            sys.exit("bitlex and faiss disagree")
        ms = milliseconds(runs)
    return ms | {"read": min(ms["or"], ms["max"])}


def processes():
    """Where the codes fall in the cache changes from one process to the next."""

    def span(values):
        least, most = f"{min(values):.2f}", f"{max(values):.2f}"
        return least if least == most else f"{least} to {most}"

    kernel, spawn = kernels.active(), multiprocessing.get_context("spawn")
    heading("Codes", "Kernel", "One query, ms", "Lead over faiss", "Time / memory read")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for source in ("words", "random"):
            task = (compare, source, 400_000, kernel, False)
            runs = [pool.submit(*task).result() for _ in range(PROCESSES)]
            row(
                f"400,000 {source}",
                f"`{kernel}`",
                span([ms["one"] for ms in runs]),
                span([ms["faiss one"] / ms["one"] for ms in runs]),
                span([ms["one"] / ms["read"] for ms in runs]),
            )


def sizes():
    best = kernels.active()
    plan = [(count, best) for count in (100_000, 400_000, 4_000_000)]
    plan += [(400_000, each) for each in ("avx2", "plain") if each != best]
    floats = {count: float_scan(count, 3) for count in (100_000, 400_000)}

    header = ["Codes", "Kernel", "One query, ms", "Lead over faiss", "Lead over floats"]
    heading(*header, "Time / memory read", f"{BATCH} queries, ms", "Lead over faiss")
    for count, kernel in plan:
        if kernel not in kernels.available():
            unmeasured(f"{count:,}", f"the `{kernel}` kernel does not run here")
            continue
        ms = compare("words", count, kernel)
        row(
            f"{count:,}",
            f"`{kernel}`",
            f"{ms['one']:.3g}",
            f"{ms['faiss one'] / ms['one']:.2f}",
            f"{floats[count] / ms['one']:.0f}" if count in floats else "",
            f"{ms['one'] / ms['read']:.2f}",
            f"{ms['batch']:.3g}",
            f"{ms['faiss batch'] / ms['batch']:.2f}",
        )


if __name__ == "__main__":
    {"processes": processes, "sizes": sizes}[sys.argv[1]]()
