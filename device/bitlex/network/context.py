"""The context layer: a token network whose pooled head corrects the weighted sum of a text's codes.

Each token ends as a row of units, of which the first is its new weight. A window's vector is the
newly weighted sum, plus a linear map of that sum and of the sum of the units.
"""

from typing import Any

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.blx import Part, Section, Sections
from bitlex.codec import signs
from bitlex.kernel.binding import Struct
from bitlex.kernel.encoder import VECTOR_ONE, WINDOW, units_of, weighted_windows
from bitlex.kernel.network import LIMIT, WEIGHT_ONE, Prepared, matrix
from bitlex.network.token_network import TokenNetwork
from bitlex.network.words import Words
from bitlex.sharing import lazy

ARRAYS = (*TokenNetwork.arrays("context"), "context.output")

_HEAVIEST_OUTPUT = 2**31 // (WINDOW * LIMIT) - 1  # the sizes of one output's weights, added up
_CHUNK = 64  # windows at a time


class ContextLayer:
    """It skips tokens of weight 0. A text of one word has no context, and keeps the word's code."""

    def __init__(self, network: TokenNetwork, output: Array) -> None:
        self.network = network
        self.output = output  # int8[bits, units + bits]

    @classmethod
    def read(cls, part: Part, bits: int) -> "ContextLayer":
        """The kernel trusts what is checked here."""
        network = TokenNetwork.read(part.file, "table.context", bits)
        output = part.array("context.output", np.int8, bits, len(network.weights.head) + bits)
        if network.weights.window != WINDOW or network.weights.features:
            raise part.file.damaged("its context layer has a shape that bitlex never writes")
        if np.abs(output, dtype=np.int16).sum(axis=1, dtype=np.int32).max() > _HEAVIEST_OUTPUT:
            raise part.file.damaged("its context layer holds numbers that could overflow")
        return cls(network, output)

    def sections(self) -> Sections:
        return self.network.sections("table.context") | {
            "table.context.output": Section(self.output)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return ContextLayer, (self.network, self.output)

    @property
    def size(self) -> int:
        """Counts the bytes of its weights."""
        return self.network.size + self.output.size

    @lazy
    def prepared(self) -> tuple[Prepared, Struct]:
        return self.network.prepared, matrix(self.output)

    def contributions(self, words: Words, direction: Floats) -> Floats:
        """They add up to the product, but for rounding. A token's part depends on the others."""
        gradient = direction @ self.output / WEIGHT_ONE
        by_unit, by_bit = gradient[: -len(direction)], gradient[-len(direction) :] + direction
        kept, bounds, _ = weighted_windows(words.weights, words.bounds)
        parts = np.zeros(len(words.weights))
        for first in range(0, len(bounds) - 1, _CHUNK):
            some = bounds[first : first + _CHUNK + 1]
            tokens, sizes = kept[some[0] : some[-1]], np.diff(some)
            codes, weights = words.codes[tokens], words.weights[tokens]
            units = units_of(self.network.outputs(Words(codes, weights, some - some[0])), weights)
            pooled = (units @ by_unit + units[:, 0] * (signs(codes) @ by_bit)) / VECTOR_ONE
            lone = (sizes == 1).repeat(sizes)
            parts[tokens] = np.where(lone, weights * (signs(codes) @ direction), pooled)
        return parts
