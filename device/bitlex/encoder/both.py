"""What a classifier reads where it takes a context layer: the layer's vector plus the plain sum.

The layer follows its teacher, and plays down much that marks a text's style, as of spam. On
validation rows with ten examples a label, the two together did better than either.
"""

from typing import NamedTuple

from bitlex.arrays import Floats, Ints
from bitlex.encoder.context import ContextLayer
from bitlex.encoder.contract import Words
from bitlex.encoder.weighted_sum import WeightedSum


class LayerAndSum(NamedTuple):
    """An `Encoder`."""

    layer: ContextLayer

    def vectors(self, words: Words) -> Ints:
        return self.layer.vectors(words) + WeightedSum().vectors(words)

    def contributions(self, words: Words, direction: Floats) -> Floats:
        plain = WeightedSum().contributions(words, direction)
        return self.layer.contributions(words, direction) + plain
