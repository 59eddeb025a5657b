"""Incremental kernel ridge regression onto one-hot labels, by block Cholesky updates.

The kernel is linear, so the solution is a weight for each bit and each feature.
"""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.kernel.algebra import inverse_cholesky, multiply
from bitlex.kernel.runs import places

PENALTY = 1.2  # the best on validation rows with ten examples a label; 0.6 to 4 do nearly as well


class Design(NamedTuple):
    """The design matrix: each row is a dense direction, and sparse features."""

    directions: Floats  # [rows, bits]
    rows: Ints  # [entries], ascending
    ids: Ints  # [entries]
    values: Floats  # [entries]

    def plus(self, more: "Design") -> "Design":
        more = more._replace(rows=more.rows + len(self.directions))
        return Design._make(map(np.concatenate, zip(self, more, strict=True)))

    def combined(self, into: Ints, factors: Floats) -> "Design":
        """Adds each row, times its factor, to the row that it goes `into`."""
        directions = np.zeros((into.max() + 1, self.directions.shape[1]))
        np.add.at(directions, into, self.directions * factors[:, None])
        keys = into[self.rows].astype(np.int64) << 32 | self.ids
        cells, cell = np.unique(keys, return_inverse=True)
        values: Array = np.bincount(cell, self.values * factors[self.rows])
        rows, ids = (half.astype(np.intp) for half in (cells >> 32, cells & 0xFFFFFFFF))
        return Design(directions, rows, ids, values)


class FeatureIndex:
    """It is an inverted index, which finds the rows that share features with a row."""

    def __init__(self, design: Design) -> None:
        self._design, order = design, np.argsort(design.ids)
        self._rows, self._values = design.rows[order], design.values[order]
        self._bounds = design.rows.searchsorted(np.arange(len(design.directions) + 1))
        self.counts = np.bincount(design.ids)  # of rows, for each feature
        self._ends = self.counts.cumsum()

    def features(self, row: int) -> tuple[Ints, Floats]:
        entries = slice(*self._bounds[row : row + 2])
        return self._design.ids[entries], self._design.values[entries]

    def products(self, ids: Ints, values: Floats) -> Array:
        """Returns [rows]: the dot product of each row's features with these."""
        counts, ends = self.counts[ids], self._ends[ids]
        shared = places(ends - counts, ends)
        terms = self._values[shared] * values.repeat(counts)
        return np.bincount(self._rows[shared], terms, len(self._bounds) - 1)


class Ridge(NamedTuple):
    """It never changes. `plus` takes time with the square of the rows, for each new one."""

    design: Design
    responses: Floats  # [rows, outputs]
    # Bands of the lower triangular W for which WᵀW is the inverse of the penalised kernel.
    factor: tuple[Floats, ...]
    precisions: Floats  # [rows]: that inverse's diagonal
    duals: Floats  # [rows, outputs]
    by_bit: Floats  # [bits, outputs]
    by_feature: Floats  # float32[features, outputs]

    @classmethod
    def empty(cls, bits: int) -> "Ridge":
        none, matrix = np.zeros(0, int), np.zeros((0, 0), np.float32)
        design = Design(np.zeros((0, bits)), none, none, np.zeros(0))
        return cls(design, matrix, (), np.zeros(0), matrix, np.zeros((bits, 0)), matrix)

    def plus(self, more: Design, responses: Floats, weights: Floats) -> "Ridge":
        """Adds rows, and perhaps outputs. `weights` are the features' in the kernel."""
        design, old, outputs = self.design.plus(more), len(self.responses), responses.shape[1]
        rows, index = len(design.directions), FeatureIndex(design)
        kernel = multiply(design.directions, more.directions.T).T.copy()
        for row, products in enumerate(kernel, old):
            ids, values = index.features(row)
            products += index.products(ids, values * weights[ids])
            products[row] += PENALTY

        # The Cholesky factor's next band follows from the Schur complement of the old rows.
        across = kernel[:, :old].T
        explained = self._solve(across)
        corner = inverse_cholesky(kernel[:, old:] - multiply(across.T, explained))
        band = np.hstack([-multiply(corner, explained.T), corner])
        responses = np.vstack([_padded(self.responses, old, outputs), responses])
        whitened_residuals = multiply(band, responses)
        duals = multiply(band.T, whitened_residuals)
        if len(band) < outputs:  # the change has a low rank
            parts = _primal(design, band.T)
            by_bit, by_feature = (multiply(part, whitened_residuals) for part in parts)
        else:
            by_bit, by_feature = _primal(design, duals)
        by_feature = _padded(by_feature.astype(np.float32), len(weights), outputs)
        by_feature *= weights[:, None]
        by_feature[tuple(map(slice, self.by_feature.shape))] += self.by_feature
        return Ridge(
            design,
            responses,
            (*self.factor, band),
            np.pad(self.precisions, (0, rows - old)) + np.einsum("ij,ij->j", band, band),
            _padded(self.duals, rows, outputs) + duals,
            _padded(self.by_bit, len(by_bit), outputs) + by_bit,
            by_feature,
        )

    @property
    def fitted(self) -> Floats:
        """[rows, outputs]: the regression's predictions for its own rows."""
        return self.responses - PENALTY * self.duals

    def _solve(self, columns: Floats) -> Floats:
        solution = np.zeros(columns.shape)
        for band in self.factor:
            width = band.shape[1]
            solution[:width] += multiply(band.T, multiply(band, columns[:width]))
        return solution


def _primal(design: Design, duals: Floats) -> tuple[Floats, Floats]:
    """Returns the design's transpose times [rows, n]: its parts for the bits and the features."""
    sums = [np.bincount(design.ids, design.values * dual[design.rows]) for dual in duals.T.copy()]
    return multiply(design.directions.T, duals), np.stack(sums, axis=1)


def _padded(matrix: Floats, rows: int, columns: int) -> Floats:
    return np.pad(matrix, [(0, rows - len(matrix)), (0, columns - matrix.shape[1])])
