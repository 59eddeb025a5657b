"""The input of an encoder or a token network."""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Ints


class Words(NamedTuple):
    """The tokens of some texts, end to end. Text i has tokens `bounds[i]` to `bounds[i + 1]`."""

    codes: Codes  # uint8[tokens, bits / 8]
    weights: Array  # uint8[tokens]; a token of weight 0 is ignored
    bounds: Ints  # int64[texts + 1]

    @classmethod
    def of_one_text(cls, codes: Codes, weights: Array) -> "Words":
        return cls(codes, weights, np.array([0, len(weights)]))
