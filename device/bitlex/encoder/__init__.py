"""The one step from a text's word codes to its vector.

Every use of a text's meaning goes through a table's `Encoder`. The weighted sum and the context
layer have twins for speed or for other runtimes, which tests hold to these: in the kernels, in the
trainers, and in the exported graphs.
"""

from bitlex.encoder.contract import Encoder, Words
from bitlex.encoder.weighted_sum import WeightedSum

__all__ = ["Encoder", "WeightedSum", "Words"]
