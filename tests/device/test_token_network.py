"""Any token network: in C and in numpy beside its specification, and as a file holds it."""

import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitlex import BitlexError, blx
from bitlex.kernel import network as kernel
from bitlex.network import TokenNetwork, Words
from tests.device.network_reference import drawn, drawn_hashes, each_kernel, window_outputs
from tests.device.small_tables import token_network

TAGGER = token_network(64, 48, 32, 5, (1, 2, 4, 1), window=256, features=3, largest=40)


def reference(network, words, features):
    rows = []
    for start, end in pairwise(words.bounds):
        for at in range(start, end, network.window):
            some = slice(at, min(at + network.window, end))
            tokens = (words.codes[some], words.weights[some].tolist(), features[some].tolist())
            rows += window_outputs(network, *tokens)
    return rows


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from([0, 1, 2, 3, 5, 6, 11]), min_size=1, max_size=3),
    st.sampled_from([1, 3, 40]),
    st.sampled_from([(16, 16, 1), (16, 32, 7), (32, 16, 16), (48, 16, 18)]),
    st.lists(st.sampled_from([1, 2, 4, 9]), min_size=1, max_size=2),
    st.sampled_from([1, 4, 256]),
    st.integers(0, 3),
    st.sampled_from([10, 40, 127]),  # the last drives most numbers into their limits
)
def test_every_kernel_and_the_twin_give_the_specified_numbers(
    sizes, width, shape, dilations, window, features, largest
):
    weights = token_network(8 * width, *shape, dilations, window, features, largest).weights
    words = drawn(sizes, width, largest)
    hashes = drawn_hashes(words, features, 0)
    expected = reference(weights, words, hashes)
    assert kernel.outputs_numpy(weights, *words, hashes).tolist() == expected
    for name in each_kernel():
        assert TokenNetwork(weights).outputs(words, hashes).tolist() == expected, name


def test_long_texts_give_the_twins_numbers():
    words = drawn([255, 256, 257, 0, 3000], 8, 0)
    hashes = drawn_hashes(words, 3, 0)
    expected = kernel.outputs_numpy(TAGGER.weights, *words, hashes)
    np.testing.assert_array_equal(TAGGER.outputs(words, hashes), expected)


def test_sums_that_pass_16_bits_are_clipped_and_do_not_wrap():
    weights = token_network(512, 128, 16, 4, [1]).weights
    weights = weights._replace(input=np.full_like(weights.input, -128))
    weights.head[:, :128] = 127
    words = Words.of_one_text(np.uint8([[0] * 64, [255] * 64]), np.uint8([1, 255]))
    expected = reference(weights, words, np.zeros((2, 0)))
    assert np.abs(expected).min() == 32767
    assert TokenNetwork(weights).outputs(words).tolist() == expected
    assert kernel.outputs_numpy(weights, *words, np.zeros((2, 0), np.uint32)).tolist() == expected


def test_a_token_of_no_weight_is_read_by_its_hashes_and_not_by_its_code():
    words = drawn([3], 8, 0)
    words.weights[1], hashes = 0, drawn_hashes(words, 3, 0)
    before = TAGGER.outputs(words, hashes)
    words.codes[1] ^= 255
    assert (TAGGER.outputs(words, hashes) == before).all()
    hashes[1] += 1
    assert (TAGGER.outputs(words, hashes) != before).any(axis=1).all()


def test_one_file_holds_several_networks_and_each_is_pickled_whole():
    networks = {"model.tagger": TAGGER, "model.gate": token_network(64, 16, 16, 5, [1])}
    file = blx.File.of({k: v for name, n in networks.items() for k, v in n.sections(name).items()})
    words = drawn([70], 8, 0)
    for name, network in networks.items():
        hashes = drawn_hashes(words, network.weights.features, 0)
        read = pickle.loads(pickle.dumps(TokenNetwork.read(file, name, 64)))
        assert (read.outputs(words, hashes) == network.outputs(words, hashes)).all()
    known = {f"model.{array}" for name in ("tagger", "gate") for array in TokenNetwork.arrays(name)}
    assert known.issuperset(file.entries)


@pytest.mark.parametrize(
    "change",
    [
        {"window": 0},
        {"window": 257},
        {"window": "32"},
        {"dilations": [1, 2, 4]},
        {"dilations": [1, 2, 0, 1]},
        {"dilations": [1, 2, 4.0, 1]},
        {"dilations": 1},
        {"features": 0},
        {"features": 17},
        {"blocks": 0},
        np.zeros((6, 8), np.int8),
        np.zeros((0, 8), np.int8),
        np.zeros((8, 49), np.int8),
    ],
)
def test_a_network_that_the_kernel_cannot_run_is_refused(change):
    sections = TAGGER.sections("model.tagger")
    if isinstance(change, dict):
        sections["model.tagger"].content.update(change)
    else:
        sections["model.tagger.embeddings"] = blx.Section(change)
    with pytest.raises(BitlexError, match="damaged"):
        TokenNetwork.read(blx.File.of(sections), "model.tagger", 64)
