"""Search cases, their answers by a plain reference, and a way to put them to `driver.c`."""

import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.needs import ROOT

KERNEL = ROOT / "device" / "bitlex" / "kernel"
# A driver includes the CPU detection, and so links with every kernel.
AVX512 = [KERNEL / name for name in ("hamming_avx512.c", "dense_avx512.c", "dense_vnni.c")]
SIMDE = Path(__file__).with_name("simde.h")
KERNELS = sorted({*KERNEL.glob("hamming_*.c"), *KERNEL.glob("dense_*.c")} - {*AVX512})
DRIVER = [f"-I{KERNEL}", Path(__file__).with_name("driver.c"), *KERNELS]
DENSE_DRIVER = [f"-I{KERNEL}", Path(__file__).with_name("dense_driver.c"), *KERNELS]
ONES_IN_BYTE = np.array([bin(byte).count("1") for byte in range(256)], np.uint8)
KINDS = ["random", "clustered", "tied", "extreme", "approaching"]


class Case(NamedTuple):
    codes: np.ndarray
    queries: np.ndarray
    k: int


def all_distances(codes, query):
    return ONES_IN_BYTE[codes ^ query].sum(axis=1, dtype=np.int32)


def nearest(codes, queries, k):
    every = np.array([all_distances(codes, query) for query in queries])
    ids = every.argsort(axis=1, kind="stable")[:, :k]
    return np.take_along_axis(every, ids, axis=1), ids


def make_case(kind, count, width, query_count, k, seed=0):
    random = np.random.default_rng([seed, count, width])
    total = count + query_count

    def noise(rows):
        return random.integers(0, 256, (rows, width), dtype=np.uint8)

    if kind == "random":
        rows = noise(total)
    elif kind == "clustered":
        rows = noise(5)[random.integers(0, 5, total)] ^ (noise(total) & noise(total) & noise(total))
    elif kind == "tied":
        rows = noise(3)[random.integers(0, 3, total)]
    elif kind == "extreme":  # sums at their limits: all ones, all zeros, exactly half, or nearly
        rows = random.choice(np.uint8([0, 255, 15]), (total, 1)).repeat(width, axis=1)
        rows[:count][: count * 2 // 3] = 255
        rows[np.arange(total), random.integers(0, width, total)] ^= noise(total)[:, 0] & 1
    else:  # ever nearer to the first query, so that the best k keep changing to the last row
        rows = noise(total)
        rows[:count] = rows[np.argsort(-all_distances(rows[:count], rows[count]))]
    return Case(rows[:count], rows[count:], k)


@cache
def fixed_cases():
    """Every path of a kernel: each width up to two vectors, the limits, and sliced batches."""
    shapes = [(1 + 37 * width % 150, width, 2, 1 + width % 7) for width in range(1, 131)]
    cases = [make_case(KINDS[i % 5], *shape) for i, shape in enumerate(shapes)]
    for kind in KINDS:
        cases += [make_case(kind, 2300, width, 17, 10) for width in (3, 8, 16, 32, 33, 64, 128)]
        cases += [make_case(kind, 50, width, 3, 4) for width in (4096, 4097)]
    cases += [make_case("random", 1700, 8, 273, 3), make_case("tied", 300, 32, 2, 300)]
    cases = [case._replace(k=min(case.k, len(case.codes))) for case in cases]
    return [(case, nearest(*case)) for case in cases]


def kernels_of(command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def check_driver(command, kernel):
    request = b"".join(
        np.uint32([*codes.shape, len(queries), k]).tobytes() + codes.tobytes() + queries.tobytes()
        for (codes, queries, k), _ in fixed_cases()
    )
    run = subprocess.run([*command, kernel], input=request, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    at = 0
    for (codes, queries, k), (distances, ids) in fixed_cases():
        for expected in (distances, ids, distances, ids, all_distances(codes, queries[0])):
            found = np.frombuffer(run.stdout, expected.dtype, expected.size, at)
            message = f"{kernel}: codes {codes.shape}, {len(queries)} queries, k={k}"
            np.testing.assert_array_equal(found, expected.ravel(), message)
            at += expected.nbytes
    assert at == len(run.stdout)
