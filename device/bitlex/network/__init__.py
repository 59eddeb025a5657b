"""The token network, and the weighted sum: the step from a text's word codes to its vector."""

from bitlex.network.context import ContextLayer
from bitlex.network.encoder import Encoder, weighted_sum
from bitlex.network.token_network import TokenNetwork
from bitlex.network.words import Words

__all__ = ["ContextLayer", "Encoder", "TokenNetwork", "Words", "weighted_sum"]
