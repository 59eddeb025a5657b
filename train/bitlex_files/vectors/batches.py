"""Validates the rows of every vector format, and collects them into one matrix."""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats
from bitlex.errors import BitlexError, quoted, warn
from bitlex_files.vectors.writer import Vectors

MAX_DIM = 16_384
MAX_KEY = 1000  # characters


class Batch(NamedTuple):
    words: list[str]
    matrix: Floats  # [len(words), dim]
    unit: str  # "line" or "row", for messages
    positions: list[int] | range  # the number of each


def check_dim(where: str, dim: int, *, at_least: bool = False) -> None:
    if not 1 <= dim <= MAX_DIM:
        raise BitlexError(
            f"{where}: expected from 1 to the limit of {MAX_DIM:,} dimensions, "
            f"found {dim:,}{' or more' if at_least else ''}"
        )


def count_mismatch(name: str, count: int, found: str) -> BitlexError:
    return BitlexError(
        f"{name}, line 1: expected {count:,} rows, as the header says, found {found}"
    )


class Collector:
    """Gathers batches into a matrix that grows in place: no header decides what is allocated."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._words: dict[str, None] = {}
        self._matrix = np.empty((0, 0), np.float32)
        self._left_out: dict[str, tuple[int, str]] = {}  # by reason: how many, and the first

    @property
    def full(self) -> bool:
        return len(self._words) == self._limit

    def add(self, name: str, batch: Batch) -> None:
        with np.errstate(all="ignore"):  # what overflows float32 is reported as infinite
            rows = batch.matrix.astype(np.float32, copy=False)
        non_finite = set(np.flatnonzero(~np.isfinite(rows).all(axis=1)).tolist())
        zeros = set(np.flatnonzero(~rows.any(axis=1)).tolist())
        start, kept = len(self._words), []
        for index, word in enumerate(batch.words):
            if index in non_finite or len(word) > MAX_KEY:
                raise _row_error(name, batch, index, rows[index])
            if not word:
                self._leave_out("with no key", batch, index)
            elif word in self._words:
                self._leave_out("whose key is repeated", batch, index)
            elif index in zeros:
                self._leave_out("of all zeros, which have no direction", batch, index)
            else:
                self._words[word] = None
                kept.append(index)
                if len(self._words) == self._limit:
                    break
        end = len(self._words)
        if not start and end == len(rows) and rows.flags.writeable and rows.flags.c_contiguous:
            self._matrix = rows
            return
        if end > len(self._matrix):
            # realloc moves a large block's pages without copying them.
            self._matrix.resize((end + end // 32, rows.shape[1]), refcheck=False)
        if kept:
            self._matrix[start:end] = rows if len(kept) == len(rows) else rows[kept]

    def finish(self, name: str) -> Vectors:
        if not self._words:
            found = "".join(f" but rows {reason}" for reason in list(self._left_out)[:1])
            raise BitlexError(f"{name}: expected word vectors, found none{found}")
        for reason, (count, first) in self._left_out.items():
            warn(f"{name}: left out {count} row(s) {reason}; the first is {first}")
        self._matrix.resize((len(self._words), self._matrix.shape[1]), refcheck=False)
        return Vectors(list(self._words), self._matrix)

    def _leave_out(self, reason: str, batch: Batch, index: int) -> None:
        count, first = self._left_out.get(reason, (0, ""))
        first = first or f"{quoted(batch.words[index])} on {batch.unit} {batch.positions[index]}"
        self._left_out[reason] = count + 1, first


def _row_error(name: str, batch: Batch, index: int, row: Floats) -> BitlexError:
    word, where = batch.words[index], f"{name}, {batch.unit} {batch.positions[index]}"
    if len(word) > MAX_KEY:
        return BitlexError(
            f"{where}: expected a key within the limit of {MAX_KEY:,} characters, "
            f"found {len(word):,}"
        )
    found = batch.matrix[index][~np.isfinite(row)][0]
    return BitlexError(
        f"{where}: expected finite 32-bit numbers after {quoted(word)}, found {found}"
    )
