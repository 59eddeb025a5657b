"""The builder and single steps, each as a graph of its own beside numpy, zlib or Python."""

import sys
import zlib
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitlex.classifier.text_graph import TextGraph
from bitlex.text.normalise import fold
from bitlex_export.graphs.builder import sequences
from bitlex_export.graphs.builder.lookup import HashMap, gather_paged
from bitlex_export.graphs.builder.tensor import (
    Graph,
    bincount,
    constant,
    placeholder,
    repeat_while,
    top_k,
    when,
)
from bitlex_export.graphs.text import hashing, normalise, utf8


def started(backend, size, describe):
    """`describe` takes int32[size] bytes. The result takes bytes, and gives a list for each."""
    text = placeholder("text", np.uint8, size + 1)  # `TextGraph` keeps the last byte for a flag
    outputs = {f"out{at}": out for at, out in enumerate(describe(text[:size].astype(np.int32)))}
    writer = import_module(f"bitlex_export.graphs.builder.{backend}_writer")
    run = TextGraph(backend, writer.serialise(Graph([text], outputs, {})))
    return lambda data: [found.tolist() for found in run(bytes(data)).values()]


def test_arithmetic_on_negative_numbers_is_numpys(backend):
    def formulas(data):
        signed = data - 128
        wide = signed.astype(np.int64) * (3 << 40) + 5 * signed.astype(np.int64)
        return (
            signed // 7,
            signed % 7,
            signed ^ 0x55,
            3 - signed,
            wide % 1001,
            wide.astype(np.int32),
        )

    expected = [values.tolist() for values in formulas(np.arange(256, dtype=np.int32))]
    assert started(backend, 256, formulas)(range(256)) == expected


def test_maxima_the_top_k_and_weighted_counts_are_numpys(backend):
    def formulas(data):
        rows = data.astype(np.float32).reshape(4, 6)
        return (
            rows.max(),
            rows.max(axis=1),
            top_k(rows, 3),
            bincount(data, 9, rows.reshape(-1) ** 2),
        )

    rows = np.random.default_rng(0).integers(8, size=(4, 6))
    assert started(backend, 24, formulas)(rows.ravel().tolist()) == [
        rows.max(axis=0, keepdims=True).tolist(),
        rows.max(axis=1, keepdims=True).tolist(),
        (-rows).argsort(kind="stable")[:, :3].tolist(),
        pytest.approx(np.bincount(rows.ravel(), rows.ravel() ** 2, 9).tolist()),
    ]


def test_loops_and_branches_nest_and_see_what_is_around_them(backend):
    def collatz(data):
        start, factor = data[:1], data[1:]

        def step(number, turns):
            (following,) = when(number % 2 == 1, lambda: (number * factor + 1,), number // 2)
            return following, turns + 1

        return repeat_while(lambda number, _: number > 1, step, start, constant(0, np.int32))

    run = started(backend, 2, collatz)
    assert [run([start, 3])[1] for start in (27, 1, 6)] == [[111], [0], [8]]


def test_types_never_mix_and_a_tensor_is_no_truth_value():
    numbers = placeholder("numbers", np.int32, 4)
    with pytest.raises(TypeError, match="expected a tensor of int32, found float32"):
        numbers + numbers.astype(np.float32)
    with pytest.raises(TypeError, match="no value"):
        max(numbers, numbers + 1)
    with pytest.raises(TypeError, match="types and shapes"):
        when(numbers[:1] > 0, lambda: (numbers[:2],), numbers)


def test_runs_are_repeated_and_joined_as_numpy_does(backend):
    source = np.arange(100, 120, dtype=np.int32)

    def runs(counts):
        joined = sequences.join_runs(constant(source), counts * 2, counts, 12)
        return sequences.owners(counts, 12), joined

    run = started(backend, 5, runs)
    for counts in np.random.default_rng(0).integers(0, 6, (50, 5)).tolist():
        owners = np.repeat(range(5), counts).tolist()
        joined = [value for count in counts for value in source[2 * count : 3 * count]]
        assert run(counts) == [(owners + [5] * 12)[:12], (joined + [0] * 12)[:12]]


@pytest.mark.parametrize("count", [0, 1, 2, 7, 300, 40_000])
def test_a_hash_map_has_its_keys_and_no_others(backend, count):
    keys = np.random.default_rng(count).integers(-(1 << 55), 1 << 55, 2 * count + 1)
    table = HashMap(np.tile(keys[:count], 2), np.arange(2 * count), missing=-1)
    run = started(backend, 1, lambda zero: [table[zero.astype(np.int64) + keys]])
    assert run([0]) == [[*range(count), *[-1] * (count + 1)]]


def test_a_paged_tables_last_value_holds_past_its_end(backend):
    table = np.repeat([5, 70_000, 5, 9], [64, 100, 200, 20])
    run = started(backend, 256, lambda data: [gather_paged(table, data * 3)])
    assert run(range(256)) == [table.take(np.arange(256) * 3, mode="clip").tolist()]


def test_checksums_of_any_text_are_zlibs(backend):
    def checksums(data):
        points, _ = normalise.fold_utf8(data)
        encoded, offsets = utf8.encode(points)
        ends = offsets[(points != 0).sum() + np.zeros(2)]
        return [utf8.crc32(encoded, offsets[:2], ends, np.array([0, 1]))]

    run = started(backend, 64, checksums)

    @given(st.text("az0éя日🙂\U00020000", min_size=1, max_size=15))
    def check(text):
        expected = [zlib.crc32(text.encode()), zlib.crc32(text[1:].encode(), 1)]
        assert [value % 2**32 for value in run(text.encode())[0]] == expected

    check()


@pytest.fixture(scope="module")
def folded(backend):
    run = started(backend, hashing.MAX_LENGTH, normalise.fold_utf8)
    return lambda text: "".join(map(chr, filter(None, run(text.encode())[0])))


def test_every_character_folds_as_in_python(folded):
    characters = [
        c for c in map(chr, range(1, sys.maxunicode + 1)) if c.isprintable() or not fold(c)
    ]
    changing = [c for c in characters if fold(c) != c]
    for chosen in (changing, characters[::37]):
        for at in range(0, len(chosen), 200):
            text = " ".join(chosen[at : at + 200])
            assert folded(text) == fold(text)


@pytest.mark.parametrize(
    "text",
    [
        "e\u0323\u0302 e\u0302\u0323 \u00ea\u0323 E\u0323\u0302",  # one letter, four ways
        "e\u00ad\u0301 \u0301e q\u0301 e\u0301\u0301",
        "\u1112\u1161\u11ab\u1100\u1173\u11af 하\u11ab 한\u11ab ㅋㅋㅠㅠ",
        "ｶﾞｷﾞ か\u3099 \u0b15\u0b47\u0b3e \u0915\u093c",
        "ΟΔΟΣ ΣΟΦΟΣ, Σ İ",
    ],
)
def test_neighbours_compose_as_in_python(folded, text):
    assert folded(text) == fold(text)
