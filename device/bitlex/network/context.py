"""A small network that reads a text's codes in order, and corrects their weighted sum.

Each token's state takes in its two neighbours and the mean of its window, block by block. It ends
as a row of units, of which the first is the token's new weight. A window's vector is the newly
weighted sum, plus a linear map of that sum and of all the units.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.blx import Part, Section, Sections
from bitlex.codec import signs
from bitlex.kernel import context as kernel
from bitlex.kernel.binding import library
from bitlex.kernel.context import LEVELS, LIMIT, PANEL, VECTOR_ONE, WEIGHT_ONE, WINDOW, Matrices
from bitlex.network.words import Words
from bitlex.sharing import lazy

ARRAYS = ("context", *(f"context.{name}" for name in Matrices._fields))

_WIDEST = 2048  # states, hidden values or units, so that no sum of products passes 32 bits
_MOST_BLOCKS = 16
_HEAVIEST_OUTPUT = 2**31 // (WINDOW * LIMIT) - 1  # the sizes of one output's weights, added up


class ContextLayer:
    """A text of one word has no context, and keeps the word's code."""

    def __init__(self, matrices: Matrices) -> None:
        self.matrices = matrices
        self._idle: list[kernel.Window] = []  # as many as threads have ever run at once

    @classmethod
    def read(cls, part: Part, bits: int) -> "ContextLayer":
        """The kernel trusts what is checked here."""
        blocks = Part(part.file, "table.context", ()).field("blocks", int)
        size = len(first := part.array("context.input", np.int8, None, bits + LEVELS))
        hidden = (back := part.array("context.back", np.int8, blocks * size, None)).shape[1]
        mix = part.array("context.mix", np.int8, blocks * 2 * hidden, 4 * size)
        units = part.array("context.units", np.int8, None, 2 * size)
        output = part.array("context.output", np.int8, bits, len(units) + bits)
        sizes = range(PANEL, _WIDEST + 1, PANEL)
        if not (1 <= blocks <= _MOST_BLOCKS and {size, hidden, len(units)}.issubset(sizes)):
            raise part.file.damaged("its context layer has a shape that bitlex never writes")
        if (
            bits > 2 * _WIDEST
            or np.abs(output, dtype=np.int16).sum(axis=1).max() > _HEAVIEST_OUTPUT
        ):
            raise part.file.damaged("its context layer holds numbers that could overflow")
        return cls(Matrices(first, mix, back, units, output))

    def sections(self) -> Sections:
        arrays = {
            f"table.context.{name}": Section(m) for name, m in self.matrices._asdict().items()
        }
        return {"table.context": Section({"blocks": len(self.matrices.blocks)})} | arrays

    def __reduce__(self) -> tuple[Any, ...]:
        return ContextLayer, (self.matrices,)

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(matrix.size for matrix in self.matrices)

    @lazy
    def packed(self) -> kernel.Packed:
        return kernel.Packed(self.matrices)

    def vectors(self, words: Words) -> Ints:
        if not library():
            return kernel.vectors_numpy(self.matrices, *words)
        return self._run(kernel.Window.vectors, *words)

    def contributions(self, words: Words, direction: Floats) -> Floats:
        """They add up to the product, but for rounding. A token's part depends on the others."""
        slopes = direction @ self.matrices.output / WEIGHT_ONE
        by_unit, by_bit = slopes[: -len(direction)], slopes[-len(direction) :] + direction
        kept, bounds, _ = kernel.windows(words.weights, words.bounds)
        parts = np.zeros(len(words.weights))
        for start, end in pairwise(bounds.data):
            tokens = kept[start:end]
            codes, weights = words.codes[tokens], words.weights[tokens]
            if len(tokens) == 1:
                parts[tokens] = weights * (signs(codes) @ direction)
            else:
                units = self._units(codes, weights)
                by_codes = units[:, 0] * (signs(codes) @ by_bit)
                parts[tokens] = (units @ by_unit + by_codes) / VECTOR_ONE
        return parts

    def _units(self, codes: Codes, weights: Array) -> Floats:
        if not library():
            return kernel.units_numpy(self.matrices, codes, weights, np.array([0, len(codes)]))
        return self._run(kernel.Window.units, codes, weights)

    def _run(self, call: Callable[..., Array], *arrays: Array) -> Array:
        """A method of `Window`, on one that no other thread is using."""
        try:
            window = self._idle.pop()
            window.choose_instructions()
        except IndexError:
            window = kernel.Window(self.packed)
        result = call(window, *arrays)
        self._idle.append(window)
        return result
