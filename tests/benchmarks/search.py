"""Top ten among 256-bit codes on one thread, beside faiss, a memory read and a float32 scan.

Usage: python -m tests.benchmarks.search [TABLE.blx]
The codes come from that table, or the bundled one. Random codes follow, for comparison.
"""

import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read on import

import faiss
import numpy as np

import bitlex
from bitlex.hamming import HammingIndex
from bitlex.kernel import hamming as kernels
from tests.benchmarks.markdown import heading, row

K, BATCH, ROUNDS = 10, 100, 5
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


def compare(codes, queries):
    index, peer = HammingIndex(codes), faiss.IndexBinaryFlat(256)
    peer.add(codes)
    if not np.array_equal(index.search(queries, K)[0], peer.search(queries, K)[0]):
        sys.exit("bitlex and faiss disagree")
    singles = list(queries[: max(10, 40_000_000 // len(codes)), None])
    return milliseconds(
        {
            "one": (lambda query: index.search(query, K), singles),
            "faiss one": (lambda query: peer.search(query, K), singles),
            "read": (lambda _: np.bitwise_or.reduce(codes.view(np.uint64).ravel()), singles),
            "batch": (lambda batch: index.search(batch, K), [queries]),
            "faiss batch": (lambda batch: peer.search(batch, K), [queries]),
        }
    )


def main():
    real = bitlex.load(*sys.argv[1:2]).codes
    if real.shape[1] != 32:
        sys.exit(f"expected a table of 256 bits, found {8 * real.shape[1]}")
    noise = random.integers(0, 256, (400_000, 32), dtype=np.uint8)
    best, *others = kernels.available()
    plan = [
        ("words", real, count, kernel)
        for kernel in [best, *(["avx2"] if "avx2" in others else [])]
        for count in (100_000, 400_000, 4_000_000)
    ]
    plan += [("random", noise, 400_000, best), ("words", real, 400_000, "plain")]
    floats = {count: float_scan(count, 3) for count in (100_000, 400_000)}

    header = ["Codes", "Kernel", "One query, ms", "Lead over faiss", "Lead over floats"]
    header += ["Time / memory read", f"{BATCH} queries, ms", "Lead over faiss"]
    heading(*header)
    for source, codes, count, kernel in plan:
        queries = codes[random.choice(min(len(codes), 30_000), BATCH, replace=False)]
        with kernels.forced(kernel):
            ms = compare(grown(codes, count), queries)
        row(
            f"{count:,} {source}",
            f"`{kernel}`",
            f"{ms['one']:.3g}",
            f"{ms['faiss one'] / ms['one']:.2f}",
            f"{floats[count] / ms['one']:.0f}" if count in floats else "",
            f"{ms['one'] / ms['read']:.2f}",
            f"{ms['batch']:.3g}",
            f"{ms['faiss batch'] / ms['batch']:.2f}",
        )


if __name__ == "__main__":
    main()
