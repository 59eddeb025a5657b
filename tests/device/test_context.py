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
from bitlex.kernel import encoder as kernel
from bitlex.network import ContextLayer, Encoder, TokenNetwork, Words, weighted_sum
from bitlex.table import stack_of
from tests.device import small_tables
from tests.device.network_reference import clip, drawn, each_kernel, product, window_outputs

TABLE = bitlex.load()
ENGLISH = stack_of(TABLE)
LAYER = ENGLISH.encoder.context


def window(layer, codes, weights):
    signs = 2 * np.unpackbits(codes, axis=1).astype(int) - 1
    if len(weights) == 1:
        return weights[0] * signs[0]
    units = window_outputs(layer.network.weights, codes, weights, [[]] * len(weights))
    for row, weight in zip(units, weights, strict=True):
        row[:] = [clip(value, 0) for value in (row[0] + weight, *row[1:])]
    total = (np.array(units)[:, 0] @ signs).tolist()
    changes = product(layer.output, np.sum(units, axis=0).tolist() + total)
    return [clip((a + b + 2) >> 2, -5_500, 5_500) for a, b in zip(total, changes, strict=True)]


def reference(layer, codes, weights):
    codes, weights = codes[weights > 0], weights[weights > 0].tolist()
    total = np.zeros(8 * codes.shape[1], int)
    for at in range(0, len(weights), 32):
        total += window(layer, codes[at : at + 32], weights[at : at + 32])
    return total.tolist()


def twin(layer, words):
    return kernel.context_numpy(layer.network.weights, layer.output, *words)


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
    expected = [reference(layer, codes[text], weights[text]) for text in texts]
    assert twin(layer, words).tolist() == expected
    for name in each_kernel():
        assert Encoder(8 * width, layer).vectors(words).tolist() == expected, name


def test_a_full_window_of_the_largest_units_is_pooled_exactly():
    weights = small_tables.context_layer(16).network.weights
    weights = weights._replace(input=0 * weights.input + 127, head=0 * weights.head + 127)
    layer = ContextLayer(TokenNetwork(weights), np.eye(16, 64, dtype=np.int8) * -100)
    words = Words.of_one_text(np.full((32, 2), 255, np.uint8), np.full(32, 255, np.uint8))
    for name in each_kernel():
        # Each unit and each reweighted bit add up to 32 * 1023.
        assert set(Encoder(16, layer).vectors(words)[0]) == {round(32736 * 156 / 256 / 4)}, name


def test_the_bundled_layer_gives_the_twins_numbers_for_every_length():
    words = drawn([*range(10), 16, 17, 31, 32, 33, 70], 32, 0)
    expected = twin(LAYER, words)
    for name in each_kernel():
        np.testing.assert_array_equal(Encoder(256, LAYER).vectors(words), expected, name)


def test_the_twin_carries_a_text_across_its_chunks(monkeypatch):
    monkeypatch.setattr(kernel, "_CHUNK", 64)
    layer, words = small_tables.context_layer(16), drawn([3, 200, 0, 1, 90], 2, 1)
    np.testing.assert_array_equal(twin(layer, words), Encoder(16, layer).vectors(words))


def test_a_classifiers_encoder_adds_the_weighted_sum():
    words, encoder = drawn([0, 1, 5, 40], 32, 0), ENGLISH.encoder
    expected = encoder.vectors(words) + weighted_sum(words)
    np.testing.assert_array_equal(encoder.with_sum().vectors(words), expected)


@pytest.mark.parametrize("length", [1, 2, 9, 33, 40])
def test_the_tokens_contributions_add_up_to_the_vector_but_for_its_rounding(length):
    words = ENGLISH.reader.read(["the quick brown fox, xqzt, ate ice cream " * 6]).words
    words = Words.of_one_text(words.codes[:length], words.weights[:length])
    direction = np.random.default_rng(0).normal(size=256)
    parts = ENGLISH.encoder.contributions(words, direction)
    assert not parts[words.weights == 0].any()
    # Each window rounds each of 256 numbers, by 0.29 in the root mean square.
    expected = ENGLISH.encoder.vectors(words)[0] @ direction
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
    assert all(section.required for section in LAYER.sections().values())


@pytest.mark.parametrize(
    ("shape", "changes", "cause"),
    [
        ({"size": 24}, {}, "a shape that bitlex never writes"),
        ({"blocks": 17}, {}, "a shape that bitlex never writes"),
        ({}, {"table.context": {"blocks": 2, "window": 64}}, "a shape that bitlex never writes"),
        ({}, {"table.context": {"blocks": 3}}, "table.context.back"),
        ({}, {"table.context.mix": np.zeros((64, 128), np.int16)}, "table.context.mix"),
        ({"units": 512}, {"table.context.output": np.full((256, 768), -128, np.int8)}, "overflow"),
    ],
)
def test_a_layer_that_the_kernel_cannot_run_is_refused(tmp_path, shape, changes, cause):
    table = table_with(tmp_path, small_tables.context_layer(256, **shape), **changes)
    with pytest.raises(BitlexError, match=f"damaged: .*{cause}"):
        table.encode("red blue")
