"""The network behind every classifier, in plain numpy. The C kernel and the graphs copy it.

A text becomes one vector: the direction of its summed word codes, then the sum of its features'
embeddings. The output layer sees that vector and a hidden layer's view of it. Its last output is
the background: text that belongs to no label.
"""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.blx import Part, Section, Sections

ARRAYS = (
    "features",
    "embeddings",
    *(layer + end for layer in ("hidden", "output") for end in ("", ".scales", ".biases")),
)

_FLOAT_LIMIT = 1e30  # well inside float32, which ends at 3e38


class Layer(NamedTuple):
    weights: Array  # int8[outputs, inputs]
    scales: Floats  # float32[outputs]
    biases: Floats  # float32[outputs]

    @classmethod
    def quantise(cls, weights: Floats, biases: Floats) -> "Layer":
        scales = (np.abs(weights).max(axis=1).clip(1e-12) / 127).astype(np.float32)
        levels = np.rint(weights / scales[:, None]).astype(np.int8, order="C")
        return cls(levels, scales, biases.astype(np.float32))

    @classmethod
    def read(cls, part: Part, name: str, outputs: int | None, inputs: int) -> "Layer":
        weights = part.array(name, np.int8, outputs, inputs)
        scales = part.array(f"{name}.scales", np.float32, len(weights))
        biases = part.array(f"{name}.biases", np.float32, len(weights))
        return cls(weights, scales, biases)

    def sections(self, name: str) -> Sections:
        names = (name, f"{name}.scales", f"{name}.biases")
        return dict(zip(names, map(Section, self), strict=True))

    def __call__(self, inputs: Floats) -> Floats:
        return inputs @ self.weights.T * self.scales + self.biases

    def backward(self, gradients: Floats) -> Floats:
        return gradients * self.scales @ self.weights


class Network(NamedTuple):
    features: Array  # uint32[n], ascending hashes; n is at least 1
    embeddings: Array  # int8[n, rank]
    gain: float  # the size of one step of an embedding
    hidden: Layer  # [units, bits + rank]; a linear model has no units
    output: Layer  # [labels + 1, bits + rank + units]

    @classmethod
    def quantise(
        cls,
        features: Array,
        embeddings: Floats,
        hidden: tuple[Floats, Floats],
        output: tuple[Floats, Floats],
    ) -> "Network":
        """Makes an int8 network from float weights, [outputs, inputs], and biases."""
        first, second = hidden[0].copy(), output[0].copy()
        width = first.shape[1]
        bits = width - embeddings.shape[1]
        # A row has one scale, so its three kinds of input are brought to the same range first.
        codes, embedded, units = map(_largest, np.split(second, [bits, width], axis=1))
        first[:, bits:] *= codes / embedded
        second[:, bits:width] *= codes / embedded
        second[:, width:] *= codes / units
        step = _largest(embeddings) / 127
        return cls(
            features,
            np.rint(embeddings / step).astype(np.int8, order="C"),
            float(np.float32(step * embedded / codes)),
            Layer.quantise(first * (units / codes), hidden[1] * (units / codes)),
            Layer.quantise(second, output[1]),
        )

    @classmethod
    def read(cls, part: Part, bits: int, labels: int) -> "Network":
        features = part.array("features", np.uint32, None)
        if not len(features) or (features[1:] <= features[:-1]).any():
            raise part.file.damaged("its features are out of order")
        embeddings = part.array("embeddings", np.int8, len(features), None)
        width = bits + embeddings.shape[1]
        hidden = Layer.read(part, "hidden", None, width)
        output = Layer.read(part, "output", labels + 1, width + len(hidden.weights))
        gain = part.field("gain", float)
        bound = 1 + 128 * abs(gain) * len(features)  # no text can make a larger number
        for weights, scales, biases in (hidden, output):
            scale, bias = (float(np.abs(array).max(initial=0)) for array in (scales, biases))
            bound += bound * 128 * weights.shape[1] * scale + bias
        if not bound < _FLOAT_LIMIT:
            raise part.file.damaged("its network holds NaN, or numbers that could overflow")
        return cls(features, embeddings, gain, hidden, output)

    def sections(self) -> Sections:
        return {
            "model.features": Section(self.features),
            "model.embeddings": Section(self.embeddings),
            **self.hidden.sections("model.hidden"),
            **self.output.sections("model.output"),
        }

    @property
    def bits(self) -> int:
        return self.hidden.weights.shape[1] - self.embeddings.shape[1]

    def inputs(self, sums: Ints, ids: Ints) -> Floats:
        """Returns float32[bits + rank], from one text's summed codes and its feature ids."""
        embedded = self.embeddings[ids].sum(axis=0) * (self.gain / np.sqrt(len(ids) + 1))
        return np.concatenate([sums / _length(sums), embedded], dtype=np.float32)

    def logits(self, inputs: Floats) -> Floats:
        units = np.maximum(self.hidden(inputs), 0)
        return self.output(np.concatenate([inputs, units], axis=-1))

    def gradients(self, sums: Ints, ids: Ints, margin: Floats) -> tuple[Floats, Floats]:
        """Returns the gradients of `logits @ margin`, by each sum and by each feature.

        The network is linear around any one text, so the parts add up to that, biases aside.
        """
        inputs = self.inputs(sums, ids)
        direct, by_unit = np.split(self.output.backward(margin), [len(inputs)])
        total = direct + self.hidden.backward(by_unit * (self.hidden(inputs) > 0))
        by_feature = self.embeddings[ids] @ total[self.bits :] * self.gain
        return total[: self.bits] / _length(sums), by_feature / np.sqrt(len(ids) + 1)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def probabilities(logits: Floats, *, multi_label: bool = False) -> Floats:
    """Returns [..., labels]. The background's probability is spread evenly among them.

    With several labels, each one competes with the background alone.
    """
    if multi_label:
        return np.exp(-np.logaddexp(0, logits[..., -1:] - logits[..., :-1]))
    values = softmax(logits)
    return values[..., :-1] + values[..., -1:] / (values.shape[-1] - 1)


def _length(sums: Ints) -> float:
    return max(float(np.linalg.norm(sums)), 1e-6)


def _largest(weights: Floats) -> float:
    return float(np.abs(weights).max(initial=1e-6))
