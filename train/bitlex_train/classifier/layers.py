"""The classifier's dense layers in floats: their logits, and the gradients of their loss."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats


class Layers(NamedTuple):
    """A matrix is [inputs, outputs]. The output layer reads the inputs, then the hidden units."""

    hidden: Floats
    hidden_biases: Floats
    output: Floats
    output_biases: Floats

    @classmethod
    def zeros(cls, inputs: int, units: int, outputs: int) -> tuple["Layers", Floats]:
        """Returns layers that are views of one flat array, and that array."""
        shapes = [(inputs, units), (1, units), (inputs + units, outputs), (1, outputs)]
        ends = np.cumsum([rows * columns for rows, columns in shapes])
        flat = np.zeros(ends[-1], np.float32)
        return cls(*map(np.reshape, np.split(flat, ends[:-1]), shapes)), flat

    def logits(self, inputs: Floats) -> Floats:
        units = np.maximum(inputs @ self.hidden + self.hidden_biases, 0)
        return np.hstack([inputs, units]) @ self.output + self.output_biases

    def backpropagate(
        self,
        inputs: Floats,
        dropout_mask: Floats,
        logit_gradients: Callable[[Floats], Floats],
        frozen_inputs: int,
        gradients: "Layers",
    ) -> Floats:
        """Writes the `gradients` of a batch's loss, given the loss's by the logits.

        `dropout_mask` multiplies the hidden units. Returns the gradients of all but the first
        `frozen_inputs` columns of `inputs`.
        """
        units = inputs @ self.hidden + self.hidden_biases
        gates = (units > 0) * dropout_mask
        activations = np.hstack([inputs, units * gates])

        d_logits = logit_gradients(activations @ self.output + self.output_biases)
        d_activations = d_logits @ self.output[frozen_inputs:].T
        d_inputs, d_units = np.hsplit(d_activations, [inputs.shape[1] - frozen_inputs])
        d_units = d_units * gates
        np.matmul(activations.T, d_logits, out=gradients.output)
        np.matmul(inputs.T, d_units, out=gradients.hidden)
        gradients.output_biases[0] = d_logits.sum(axis=0)
        gradients.hidden_biases[0] = d_units.sum(axis=0)
        return d_inputs + d_units @ self.hidden[frozen_inputs:].T
