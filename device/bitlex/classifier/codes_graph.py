"""Runs a graph that takes codes: bitlex reads the text, and the graph is the network alone."""

from struct import iter_unpack

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.classifier.runtimes import Session
from bitlex.network import Encoder
from bitlex.text.tokens import Tokens

_LONG_TEXT = 2_000  # tokens
_BIT_PLANES = 20


class CodesGraph:
    def __init__(self, backend: str, graph: bytes) -> None:
        self._session = Session(backend, graph, static=False, delegates=False)

    def __call__(self, tokens: Tokens, encoder: Encoder, features: Ints) -> Floats:
        """Returns the probabilities of one text's labels."""
        if encoder.context:
            return self.run(feed(*_bit_planes(tokens.vectors(encoder)[0]), features))
        return self.run(feed(tokens.codes, tokens.weights, features))

    def run(self, inputs: dict[str, Array]) -> Floats:
        (probabilities,) = self._session.run(inputs).values()
        return probabilities.view(np.float32)  # through Java, it is raw bytes


def feed(codes: Codes, weights: Array, features: Ints) -> dict[str, Array]:
    """Returns a graph's inputs by name, from a text's codes and their weights of 0 to 255."""
    weights = weights.astype(np.float32) / np.float32(255)
    if len(codes) > _LONG_TEXT:  # a graph spends kilobytes on each row, so equal rows merge
        distinct: dict[bytes, int] = {}  # np.unique is far slower on rows
        rows = iter_unpack(f"{codes.shape[1]}s", codes.tobytes())
        places = np.fromiter((distinct.setdefault(row, len(distinct)) for (row,) in rows), int)
        weights = np.bincount(places, weights).astype(np.float32)
        codes = np.frombuffer(b"".join(distinct), np.uint8).reshape(len(distinct), -1)
    return {"codes": np.ascontiguousarray(codes), "weights": weights, "features": features}


def _bit_planes(vector: Ints) -> tuple[Codes, Floats]:
    """Returns codes and weights whose weighted sum points as the vector does.

    The graph can only add codes up, so it gets the context layer's vector a binary digit at a time.
    """
    largest, places = np.abs(vector).max(), np.arange(_BIT_PLANES)
    levels = np.rint((vector / max(largest, 1) + 1) * (2**_BIT_PLANES - 1) / 2).astype(int)
    weights = 255.0 * (largest > 0) * 0.5 ** places[::-1]
    return np.packbits(levels >> places[:, None] & 1, axis=1), weights
