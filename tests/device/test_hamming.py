import copy
import os
import pickle
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitlex.errors import BitlexError
from bitlex.hamming import HammingIndex, distances
from bitlex.kernel import hamming as kernels
from tests.arm import cases
from tests.needs import program

each_kernel = pytest.mark.parametrize("kernel", kernels.available())
CODES = np.uint8([[0b1111, 0], [0, 0], [0b0001, 0b1000], [0, 0b0011], [255, 255]])
ZERO = np.zeros(2, np.uint8)


def assert_same(found, expected):
    np.testing.assert_array_equal(found[0], expected[0].astype(np.int32), strict=True)
    np.testing.assert_array_equal(found[1], expected[1].astype(np.int64), strict=True)


@each_kernel
def test_nearest_come_first_and_ties_go_to_the_lower_id(kernel):
    with kernels.forced(kernel):
        assert kernels.active() == kernel
        found = HammingIndex(CODES).search(ZERO, k=4)
        assert distances(CODES, ZERO).tolist() == [4, 0, 2, 2, 16]
    assert_same(found, (np.array([[0, 2, 2, 4]]), np.array([[1, 2, 3, 0]])))


@each_kernel
def test_every_width_and_path_agrees_with_the_reference(kernel):
    with kernels.forced(kernel):
        for (codes, queries, k), expected in cases.fixed_cases():
            assert_same(HammingIndex(codes).search(queries, k), expected)


@each_kernel
@given(
    kind=st.sampled_from(cases.KINDS),
    count=st.integers(0, 100) | st.integers(1500, 3000),
    width=st.sampled_from([8, 16, 32, 64]) | st.integers(1, 140),
    query_count=st.sampled_from([1, 2, 5, 19]),
    k=st.integers(0, 40) | st.integers(0, 3100),
    seed=st.integers(0, 2**32),
)
def test_any_search_agrees_with_the_reference(kernel, kind, count, width, query_count, k, seed):
    codes, queries, k = cases.make_case(kind, count, width, query_count, k, seed)
    with kernels.forced(kernel):
        assert_same(HammingIndex(codes).search(queries, k), cases.nearest(codes, queries, k))
        every = distances(codes, queries[0])
    np.testing.assert_array_equal(every, cases.all_distances(codes, queries[0]), strict=True)


@each_kernel
def test_the_widest_codes_can_differ_in_every_bit(kernel):
    codes = np.uint8([[255], [0]]).repeat(kernels.WIDEST, axis=1)
    with kernels.forced(kernel):
        found = HammingIndex(codes).search(codes[1])
    assert_same(found, (np.array([[0, 8 * kernels.WIDEST]]), np.array([[1, 0]])))


@each_kernel
@pytest.mark.parametrize(("count", "batch", "k"), [(0, 2, 3), (5, 0, 3), (5, 2, 0), (5, 2, 10**30)])
def test_results_have_a_row_for_each_query_and_at_most_n_columns(kernel, count, batch, k):
    index = HammingIndex(CODES[:count])
    with kernels.forced(kernel):
        found, ids = index.search(CODES[:batch], k)
    assert len(index) == count
    assert found.shape == ids.shape == (batch, min(k, count))


def test_mapped_unaligned_codes_are_searched_where_they_lie(tmp_path):
    codes, queries, k = cases.make_case("random", 127, 32, 3, 5)
    # The codes end where the file's only page does.
    (tmp_path / "codes").write_bytes(bytes(32) + codes.tobytes())
    for offset in (32, 31):
        mapped = np.memmap(tmp_path / "codes", mode="r", offset=offset, shape=codes.shape)
        assert_same(HammingIndex(mapped).search(queries, k), cases.nearest(mapped, queries, k))


def test_contiguous_codes_are_not_copied():
    codes = CODES.copy()
    index = HammingIndex(codes)
    codes[0] = 0
    assert index.search(ZERO, 1)[1].tolist() == [[0]]


def test_strided_codes_and_queries_are_read_by_their_strides():
    codes, queries, k = cases.make_case("random", 200, 32, 6, 5)
    codes, queries = codes[::-2, ::2], np.asfortranarray(queries[:, ::2])
    assert_same(HammingIndex(codes).search(queries, k), cases.nearest(codes, queries, k))
    assert distances(codes, queries[0]).tolist() == cases.all_distances(codes, queries[0]).tolist()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copied_index_searches_its_own_codes(duplicate):
    codes = CODES.copy()
    index = duplicate(HammingIndex(codes))
    codes[:] = 0
    assert index.search(ZERO)[0].tolist() == [[0, 2, 2, 4, 16]]


def test_threads_share_an_index():
    codes, queries, k = cases.make_case("clustered", 5000, 32, 80, 7)
    index, batches = HammingIndex(codes), np.split(queries, 4)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda batch: index.search(batch, k), batches * 10))
    for found, expected in zip(
        answers, [cases.nearest(codes, batch, k) for batch in batches] * 10, strict=True
    ):
        assert_same(found, expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: HammingIndex(CODES.astype(np.float32)), "uint8, found an array of float32"),
        (lambda: HammingIndex([[1, 2]]), "uint8, found list"),
        (lambda: HammingIndex(ZERO), r"\(n, bytes\).*found shape \(2,\)"),
        (lambda: HammingIndex(CODES[:, :0]), r"found shape \(5, 0\)"),
        (lambda: HammingIndex(CODES).search(ZERO.astype(bool)), "found an array of bool"),
        (lambda: HammingIndex(CODES).search(np.zeros(4, np.uint8)), r"16 bits, found shape \(4,\)"),
        (lambda: HammingIndex(CODES).search(CODES[None]), r"found shape \(1, 5, 2\)"),
        (lambda: HammingIndex(CODES).search(ZERO, -1), "0 or more, found -1"),
        (
            lambda: HammingIndex(CODES).search(ZERO, 2.5),
            "k must be a whole number, 0 or more, found 2.5",
        ),
        (lambda: distances(CODES, CODES), r"shape \(2,\), found shape \(5, 2\)"),
        (lambda: kernels.forced("sse9").__enter__(), 'numpy\\), found "sse9"'),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(BitlexError, match=message):
        call()


@pytest.mark.desktop
def test_faiss_finds_the_same_distances():
    faiss = pytest.importorskip("faiss")
    codes, queries, k = cases.make_case("clustered", 20_000, 32, 30, 10)
    peer = faiss.IndexBinaryFlat(256)
    peer.add(codes)
    assert HammingIndex(codes).search(queries, k)[0].tolist() == peer.search(queries, k)[0].tolist()


@pytest.mark.desktop
@pytest.mark.parametrize(
    ("name", "expected"),
    [("plain", "plain\n"), ("numpy", "numpy\n"), ("sse9", "expected BITLEX_KERNEL to be one that")],
)
def test_the_environment_chooses_the_kernel(name, expected):
    command = [sys.executable, "-c", "from bitlex.kernel.hamming import active; print(active())"]
    run = subprocess.run(
        command, env=os.environ | {"BITLEX_KERNEL": name}, capture_output=True, text=True
    )
    assert expected in (run.stderr if name == "sse9" else run.stdout)


@pytest.mark.desktop
def test_x86_kernels_and_emulated_avx512_are_exact_and_stay_in_bounds(tmp_path):
    if platform.machine() != "x86_64" or not Path("/usr/include/simde").is_dir():
        pytest.skip("needs x86-64 and the SIMDe headers (libsimde-dev)")
    compiler = [program("clang-19"), "-O1", "-Wno-psabi"]
    compiler += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    # SIMDe defines each AVX-512 intrinsic in portable C.
    simde = ["-DTARGET=", "-DSIMDE_NO_NATIVE", "-DSIMDE_ENABLE_NATIVE_ALIASES"]
    simde += ["-include", cases.SIMDE, "-c", *cases.AVX512]
    subprocess.check_call([*compiler, *simde], cwd=tmp_path)
    driver = tmp_path / "driver"
    compiler += ["-DEMULATED_AVX512", *tmp_path.glob("*.o"), "-o", driver]
    subprocess.check_call([*compiler, *cases.DRIVER])
    names = cases.kernels_of([driver])
    assert {"avx512", "plain"} <= set(names)
    for name in names:
        cases.check_driver([driver], name)
    subprocess.check_call([*compiler, *cases.DENSE_DRIVER])
    assert {"vnni", "avx512", "plain"} <= set(cases.kernels_of([driver]))  # the matrix products
