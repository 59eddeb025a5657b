"""Token networks with random weights, as graphs beside the kernel."""

import numpy as np
import pytest

from bitlex.network import Words
from bitlex_export.graphs.network import token_network as graphs
from tests.device.network_reference import drawn
from tests.device.small_tables import token_network
from tests.export.graphs.test_steps import started


@pytest.mark.parametrize(
    ("most", "window", "features", "dilations"),
    [(45, 256, 2, (1, 2, 4, 1)), (45, 20, 2, (3,)), (7, 256, 0, (1, 9))],
)
def test_a_graph_gives_the_kernels_outputs(backend, most, window, features, dilations):
    network = token_network(16, 32, 16, 5, dilations, window, features, largest=40)

    def describe(data):
        """A count, then each token's two code bytes, each weight, and each token's hashes."""
        count, codes = data[:1], data[1 : 1 + 2 * most].reshape(-1, 2)
        hashes = data[1 + 3 * most :].reshape(most, -1) - 128 if features else None
        weights = data[1 + 2 * most : 1 + 3 * most]
        return (graphs.outputs(network.weights, codes, weights, hashes, count),)

    run = started(backend, 1 + (3 + features) * most, describe)
    codes, weights, _ = drawn([most], 2, 0)
    hashes = np.random.default_rng(0).integers(0, 256, (most, features))
    for count in {min(n, most) for n in (1, 2, 16, 17, 20, 21, 32, 33, 41, 45)}:
        words = Words.of_one_text(codes[:count], weights[:count])
        expected = network.outputs(words, (hashes[:count] - 128).astype(np.uint32))
        (outputs,) = run([count, *codes.ravel(), *weights, *hashes.ravel()])
        assert outputs == [*expected.tolist(), *[[0] * 5] * (most - count)], count
