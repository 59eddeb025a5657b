"""The token network in floats: its gradients, and what it learns once it is rounded."""

import numpy as np
import pytest
from scipy.special import softmax

from bitlex.kernel.network import ONE
from bitlex.network import TokenNetwork, Words
from bitlex_train.numerics import network as floats
from bitlex_train.numerics.muon import Muon
from tests.device.network_reference import drawn, drawn_hashes
from tests.device.small_tables import token_network


def example(largest):
    network = token_network(16, 32, 16, 5, (1, 2, 4), window=8, features=2, largest=largest)
    words = drawn([1, 5, 11], 2, 0)
    return network, words, drawn_hashes(words, 2, 0)


def test_the_floats_follow_the_kernel_and_round_back_to_its_weights():
    network, words, hashes = example(40)
    trained = floats.dequantize(network.weights)
    outputs = floats.forward(trained, floats.Batch.of(trained, words, hashes)).outputs
    expected = network.outputs(words, hashes)
    assert expected.std() > 50
    np.testing.assert_allclose(ONE * outputs, expected, atol=4)
    rounded = floats.parameters(floats.quantize(trained))
    assert all(map(np.array_equal, rounded, floats.parameters(network.weights)))


@pytest.mark.parametrize("largest", [30, 70])  # the second drives many numbers into their limits
def test_gradients_match_finite_differences(largest):
    (network, words, hashes), rng = example(largest), np.random.default_rng(0)
    start = floats.parameters(floats.dequantize(network.weights))
    arrays = [array + rng.normal(0, 1e-3, array.shape) for array in start]  # off every kink
    trained = floats.with_parameters(network.weights, arrays)
    batch = floats.Batch.of(trained, words, hashes)
    direction = rng.normal(size=(len(words.weights), 5))

    def loss():
        return (direction * floats.forward(trained, batch).outputs).sum()

    gradients = floats.backward(trained, batch, floats.forward(trained, batch), direction)
    for array, gradient in zip(arrays, gradients, strict=True):
        step, before = 1e-9 * rng.normal(size=array.shape), loss()
        array += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)
        assert gradient.any()


def test_a_rounded_network_has_learnt_what_stands_three_tokens_after_a_mark():
    """The mark has no code. A token's tag is that word's first bit."""
    rng = np.random.default_rng(0)

    def texts(count, length=8):
        words, hashes = drawn([length] * count, 1, rng), np.zeros((count * length, 1), np.uint32)
        marks = words.bounds[:-1] + rng.integers(0, length - 3, count)
        words.weights[:], words.weights[marks], hashes[marks] = 100, 0, 1
        labels, tags = 1 + (words.codes[marks + 3, 0] >> 7), np.zeros(count * length, int)
        tags[marks + 3] = labels
        return Words(*words), hashes, tags

    shape = floats.Shape(32, 32, 3, (1, 2, 1), 256, features=1, buckets=2, embedding_size=16)
    network = floats.dequantize(floats.untrained(8, shape, rng))
    optimiser, steps = Muon(floats.parameters(network)), 200
    for step in range(steps):
        words, hashes, targets = texts(32)
        done = floats.forward(network, batch := floats.Batch.of(network, words, hashes))
        gradient = softmax(done.outputs, axis=1) - np.eye(3, dtype=np.float32)[targets]
        optimiser.step(floats.backward(network, batch, done, gradient), 0.03 * (1 - step / steps))
        floats.constrain(network)
    words, hashes, targets = texts(200)
    outputs = TokenNetwork(floats.quantize(network)).outputs(words, hashes)
    found = outputs.argmax(axis=1)
    assert (found == targets).reshape(200, -1).all(axis=1).mean() > 0.95
