"""A text's vector: the weighted sum of its codes, the context layer's vector, or both."""

from functools import cache
from typing import Any

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.codec import BYTE_SIGNS
from bitlex.kernel.binding import library
from bitlex.kernel.encoder import Workspace, context_numpy, weighted_sum_numpy
from bitlex.network.context import ContextLayer
from bitlex.network.words import Words


class Encoder:
    """A text's vector depends on that text alone, and only its direction carries meaning."""

    def __init__(
        self, bits: int, context: ContextLayer | None = None, add_sum: bool = False
    ) -> None:
        self.bits, self.context, self.add_sum = bits, context, add_sum or not context
        self._idle: list[Workspace] = []  # as many as threads have ever run at once
        self.release = self._idle.append

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.bits, self.context, self.add_sum)

    def with_sum(self) -> "Encoder":
        """Returns this encoder plus the weighted sum, as a classifier reads it.

        The context layer follows its teacher, and plays down much that marks a text's style, as of
        spam. On validation rows with ten examples a label, the two together beat either.
        """
        return self if self.add_sum else Encoder(self.bits, self.context, add_sum=True)

    def without_context(self) -> "Encoder":
        return _sum_encoder(self.bits)

    def acquire(self) -> Workspace:
        """Lends a workspace for the C library to this thread, until `release(workspace)`."""
        try:
            return self._idle.pop()
        except IndexError:
            context = self.context.prepared if self.context else None
            return Workspace(self.bits, self.add_sum, context)

    def vectors(self, words: Words) -> Ints:
        """Computes int32[texts, bits], the same on every CPU. No weighted token gives zeros."""
        if library():
            workspace = self.acquire()
            vectors = workspace.vectors(*words)
            self.release(workspace)
            return vectors
        vectors = np.zeros((len(words.bounds) - 1, self.bits), np.int32)
        if self.add_sum:
            vectors += weighted_sum_numpy(*words)
        if self.context:
            vectors += context_numpy(self.context.network.weights, self.context.output, *words)
        return vectors

    def contributions(self, words: Words, direction: Floats) -> Floats:
        """Computes each token's part of the product of its text's vector and float[bits]."""
        parts = np.zeros(len(words.weights))
        if self.add_sum:
            by_byte = direction.reshape(-1, 8) @ BYTE_SIGNS.T  # so that no code is unpacked
            parts += words.weights * sum(map(np.take, by_byte, words.codes.T))
        if self.context:
            parts += self.context.contributions(words, direction)
        return parts


def weighted_sum(words: Words) -> Ints:
    """Computes int32[texts, bits]: each text's sum of its codes, read as ±1 and weighted."""
    return _sum_encoder(8 * words.codes.shape[1]).vectors(words)


@cache
def _sum_encoder(bits: int) -> Encoder:
    return Encoder(bits)
