"""The classifier as operations that both formats have. docs/graphs.md specifies the inputs."""

import json
from typing import Generic, Literal, Protocol, TypeVar

import numpy as np

from bitlex.arrays import Array
from bitlex.classifier.backends import blank_seal
from bitlex.classifier.model import Model
from bitlex.classifier.network import Layer, Network
from bitlex.codec import signs

OUTPUT = "probabilities"

Node = TypeVar("Node")
Operation = Literal["add", "multiply", "divide", "root", "relu", "softmax"]


class Builder(Protocol, Generic[Node]):
    """Adds one node to a graph of some format."""

    def input(self, name: str, dtype: type[np.generic], *row: int) -> Node:
        """Any number of rows of this shape."""

    def constant(self, array: Array) -> Node: ...

    def cast(self, node: Node, dtype: type[np.generic]) -> Node: ...

    def length(self, node: Node) -> Node:
        """An integer[1], of a one-dimensional node."""

    def take(self, node: Node, rows: Node) -> Node: ...

    def reshape(self, node: Node, *shape: int) -> Node: ...

    def join(self, nodes: list[Node], axis: int) -> Node: ...

    def sum(self, node: Node, axis: int) -> Node:
        """The axis stays, with length one."""

    def project(self, node: Node, weights: Node) -> Node:
        """[1, inputs] times the transpose of [outputs, inputs]."""

    def apply(self, operation: Operation, *nodes: Node) -> Node: ...


def lay_out(graph: Builder[Node], network: Network) -> Node:
    """Weights are stored as int8 and widened to float, so that nothing is rounded twice.

    Their scales are separate multiplications, since TFLite 2.8 to 2.14 misread per-channel scales.
    """
    bits, rank = network.bits, network.embeddings.shape[1]
    labels = len(network.output.weights) - 1

    def floats(value: Array | float) -> Node:
        return graph.constant(np.array(value, np.float32, ndmin=1))

    def total(rows: Node, width: int) -> Node:
        # Runtimes disagree on the sum of no rows, so there is always one.
        return graph.sum(graph.join([floats(np.zeros((1, width))), rows], axis=0), axis=0)

    def over_root(node: Node, square: Node, padding: float) -> Node:
        root = graph.apply("root", graph.apply("add", square, floats(padding)))
        return graph.apply("divide", node, root)

    def dense(node: Node, layer: Layer) -> Node:
        sums = graph.project(node, graph.cast(graph.constant(layer.weights), np.float32))
        scaled = graph.apply("multiply", sums, floats(layer.scales))
        return graph.apply("add", scaled, floats(layer.biases))

    codes = graph.input("codes", np.uint8, bits // 8)
    weights = graph.input("weights", np.float32)
    features = graph.input("features", np.int32)

    unpacked = floats(signs(np.arange(256, dtype=np.uint8)[:, None]))
    words = graph.reshape(graph.take(unpacked, graph.cast(codes, np.int32)), -1, bits)
    sums = total(graph.apply("multiply", words, graph.reshape(weights, -1, 1)), bits)
    direction = over_root(sums, graph.sum(graph.apply("multiply", sums, sums), axis=1), 1e-12)

    embeddings = graph.cast(graph.take(graph.constant(network.embeddings), features), np.float32)
    own = graph.apply("multiply", total(embeddings, rank), floats(network.gain))
    own = over_root(own, graph.cast(graph.length(features), np.float32), 1)

    seen = graph.join([direction, own], axis=1)
    if len(network.hidden.weights):
        seen = graph.join([seen, graph.apply("relu", dense(seen, network.hidden))], axis=1)
    shares = graph.reshape(graph.apply("softmax", dense(seen, network.output)), labels + 1)
    outputs = np.arange(labels + 1, dtype=np.int32)
    named, background = (graph.take(shares, graph.constant(o)) for o in np.split(outputs, [labels]))
    return graph.apply("add", named, graph.apply("divide", background, floats(labels)))


def metadata(model: Model) -> dict[str, str]:
    inputs = {
        "codes": f"uint8[n, {model.network.bits // 8}]: the table's code for each token",
        "weights": "float32[n]: the table's weight for each token, divided by 255",
        "features": "int32[m]: the distinct places of the text's hashes in model.features",
    }
    return {
        "labels": json.dumps(model.labels),
        "threshold": json.dumps(model.threshold),
        "fingerprint": model.fingerprint,
        "table": model.table,
        "inputs": json.dumps(inputs),
        "about": json.dumps(model.about),
        "seal": blank_seal(model.fingerprint),
    }
