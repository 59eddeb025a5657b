"""The context layer, against docs/format.md written out with Python's own whole numbers."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, blx
from bitlex.kernel import context, hamming
from bitlex.network import Words
from bitlex.table import stack_of
from tests.device import small_tables

TABLE = bitlex.load()
ENGLISH = stack_of(TABLE)


def clip(value, low=-1023, high=1023):
    return max(low, min(high, value))


def product(matrix, inputs):
    return [(sum(map(int.__mul__, row, inputs)) + 128) >> 8 for row in matrix.tolist()]


def window(matrices, signs, weights):
    if len(weights) == 1:
        return [weights[0] * sign for sign in signs[0]]

    def mean(states):
        return [sum(column) * (2**14 // len(states)) >> 14 for column in zip(*states, strict=True)]

    levels = [[1 if weight > 8 * i else -1 for i in range(32)] for weight in weights]
    inputs = [[128 * sign for sign in a + b] for a, b in zip(signs, levels, strict=True)]
    states = [[*map(clip, product(matrices.input, row))] for row in inputs]
    for mix, back in matrices.blocks:
        edge, whole = [0] * len(back), mean(states)
        padded, half = [edge, *states, edge], len(mix) // 2
        for i, state in enumerate(states):
            z = product(mix, padded[i] + state + padded[i + 2] + whole)
            hidden = [clip((clip(z[j], 0) * clip(z[half + j]) + 64) >> 7) for j in range(half)]
            states[i] = [clip(a + b) for a, b in zip(state, product(back, hidden), strict=True)]
    units = [product(matrices.units, state + mean(states)) for state in states]
    for row, weight in zip(units, weights, strict=True):
        row[:] = [clip(value, 0) for value in (row[0] + weight, *row[1:])]
    total = (np.array(units)[:, 0] @ signs).tolist()
    changes = product(matrices.output, np.sum(units, axis=0).tolist() + total)
    return [clip((a + b + 2) >> 2, -5_500, 5_500) for a, b in zip(total, changes, strict=True)]


def reference(matrices, codes, weights):
    signs = (2 * np.unpackbits(codes[weights > 0], axis=1).astype(int) - 1).tolist()
    weights, total = weights[weights > 0].tolist(), np.zeros(8 * codes.shape[1], int)
    for at in range(0, len(weights), 32):
        total += window(matrices, signs[at : at + 32], weights[at : at + 32])
    return total.tolist()


def drawn(sizes, width, seed):
    random = np.random.default_rng(seed)
    weights = random.integers(0, 256, sum(sizes), np.uint8) * (random.random(sum(sizes)) < 0.9)
    return Words(
        random.integers(0, 256, (sum(sizes), width), np.uint8), weights, np.cumsum([0, *sizes])
    )


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from([0, 1, 2, 3, 5, 6, 33, 37]), min_size=1, max_size=3),
    st.integers(1, 5),
    st.sampled_from([10, 40, 127]),  # the last drives most numbers into their limits
    st.integers(0, 99),
)
def test_every_kernel_and_the_twin_give_the_specified_numbers(sizes, width, largest, seed):
    layer = small_tables.context_layer(8 * width, 16, 16, 32, 1 + seed % 2, largest, seed)
    codes, weights, bounds = words = drawn(sizes, width, seed)
    texts = (slice(*ends) for ends in pairwise(bounds))
    expected = [reference(layer.matrices, codes[text], weights[text]) for text in texts]
    assert context.vectors_numpy(layer.matrices, *words).tolist() == expected
    for kernel in hamming.available():
        with hamming.forced(kernel):
            assert layer.vectors(words).tolist() == expected, kernel


def test_the_bundled_layer_gives_the_twins_numbers_for_every_length():
    words = drawn([*range(10), 31, 32, 33, 70], 32, 0)
    expected = context.vectors_numpy(ENGLISH.context.matrices, *words)
    np.testing.assert_array_equal(ENGLISH.context.vectors(words), expected)


def test_the_twin_carries_a_text_across_its_blocks(monkeypatch):
    monkeypatch.setattr(context, "_BLOCK", 64)
    layer, words = small_tables.context_layer(16), drawn([3, 200, 0, 1, 90], 2, 1)
    np.testing.assert_array_equal(
        context.vectors_numpy(layer.matrices, *words), layer.vectors(words)
    )


@pytest.mark.parametrize("length", [1, 2, 9, 33, 40])
def test_the_tokens_contributions_add_up_to_the_vector_but_for_its_rounding(length):
    words = ENGLISH.read(["the quick brown fox, xqzt, ate ice cream " * 6]).words
    words = Words.of_one_text(words.codes[:length], words.weights[:length])
    direction = np.random.default_rng(0).normal(size=256)
    parts = ENGLISH.context.contributions(words, direction)
    assert not parts[words.weights == 0].any()
    # Each window rounds each of 256 numbers, by 0.29 in the root mean square.
    expected = ENGLISH.context.vectors(words)[0] @ direction
    assert parts.sum() == pytest.approx(expected, abs=4 * 0.29 * 16 * 2**0.5)


def test_word_order_counts():
    a, b = "move money from savings to checking", "move money from checking to savings"
    assert bitlex.load("english-1").text_similarity(a, b) == 1 > TABLE.text_similarity(a, b)


def test_a_lone_word_or_phrase_keeps_its_code():
    for word in ("guitar", "ice cream", "🎂"):
        assert TABLE.encode(f"{word} xqzt").tolist() == TABLE[word].tolist()


def test_threads_share_one_layer():
    texts = [f"note {n} about the {'very ' * n}old house" for n in range(0, 40, 5)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(TABLE.encode, texts * 4))
    np.testing.assert_array_equal(found, TABLE.encode(texts * 4))


def table_with(folder, layer, **changes):
    sections = small_tables.sections(["red", "green", "blue"]) | layer.sections()
    blx.write(folder / "t.blx", sections | {name: blx.Section(changes[name]) for name in changes})
    return bitlex.load(folder / "t.blx")


def test_a_layer_is_pickled_with_its_table(tmp_path):
    table = table_with(tmp_path, small_tables.context_layer(256, largest=60))
    code = table.encode("red blue green")
    assert pickle.loads(pickle.dumps(table)).encode("red blue green").tolist() == code.tolist()
    assert table.encode("green red blue").tolist() != code.tolist()


def test_a_reader_without_the_layer_must_refuse_the_file():
    assert all(section.required for section in ENGLISH.context.sections().values())


@pytest.mark.parametrize(
    ("shape", "changes", "cause"),
    [
        ({"size": 24}, {}, "a shape that bitlex never writes"),
        ({"blocks": 17}, {}, "a shape that bitlex never writes"),
        ({}, {"table.context": {"blocks": 3}}, "table.context.back"),
        ({}, {"table.context.mix": np.zeros((64, 128), np.int16)}, "table.context.mix"),
        ({"units": 512}, {"table.context.output": np.full((256, 768), -128, np.int8)}, "overflow"),
    ],
)
def test_a_layer_that_the_kernel_cannot_run_is_refused(tmp_path, shape, changes, cause):
    table = table_with(tmp_path, small_tables.context_layer(256, **shape), **changes)
    with pytest.raises(BitlexError, match=f"damaged: .*{cause}"):
        table.encode("red blue")
