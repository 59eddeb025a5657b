"""The call into classifier.c. `bitlex.classifier.network` defines the results."""

import numpy as np

from bitlex.arrays import Array
from bitlex.kernel import hamming
from bitlex.kernel.binding import Struct

Layer = tuple[Array, Array, Array]  # int8[outputs, inputs], and float32 scales and biases


class Workspace(Struct):
    """A classifier's weights and scratch memory: `Classifier` in C. It serves one thread."""

    def __init__(
        self,
        features: Array,
        embeddings: Array,
        gain: float,
        hidden: Layer,
        output: Layer,
        multi_label: bool,
    ) -> None:
        (count, rank), (outputs, inputs) = embeddings.shape, output[0].shape
        sums, seen = np.zeros(hidden[0].shape[1], np.int32), np.zeros(count // 8 + 1, np.uint8)
        values, levels = np.zeros(inputs, np.float32), np.zeros(inputs, np.int16)
        probabilities = np.zeros(outputs, np.float32)
        super().__init__(
            *(features, embeddings, count, rank, np.array([gain], np.float32)),
            *(*hidden, *hidden[0].shape, *output, outputs, inputs),
            *(multi_label, hamming.has_avx2()),
            *(sums, seen, values, levels, probabilities),
        )
        self.probabilities = probabilities[:-1]  # of the last text. The background's is left out
