"""What numpy does to vectors of any length, on vectors of a fixed length that are zero-padded."""

from collections.abc import Callable

import numpy as np

from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    minimum,
    repeat_while,
    when,
    where,
    zeros,
)


def before(values: Tensor, steps: int = 1) -> Tensor:
    """Returns at each position the value that many steps before it, or zero."""
    return concatenate([zeros(steps, dtype=values.dtype), values[:-steps]])


def after(values: Tensor, steps: int = 1) -> Tensor:
    """Returns at each position the value that many steps after it, or zero."""
    return concatenate([values[steps:], zeros(steps, dtype=values.dtype)])


def prefix_sums(values: Tensor) -> Tensor:
    """Returns [n + 1]: the sum of the values before each position, and of them all."""
    sums = values.cumsum()
    return concatenate([zeros(1, dtype=sums.dtype), sums])


def owners(counts: Tensor, size: int) -> Tensor:
    """Returns int32[size]: `np.repeat(np.arange(n), counts)`, cut to the size or padded with n.

    For booleans, that is where they are true.
    """
    # A position belongs to run i if exactly i runs have ended by then.
    return bincount(minimum(counts.cumsum(), size), size + 1).cumsum()[:size]


def run_places(starts: Tensor, counts: Tensor, size: int, padding: int) -> tuple[Tensor, Tensor]:
    """Returns int32[size]: each `range(start, start + count)` in turn, and their `owners`.

    They are cut to the size, or filled up with `padding`, which no run may pass.
    """
    offsets, runs = (
        concatenate([starts - (counts.cumsum() - counts), padding]),
        owners(counts, size),
    )
    return minimum(offsets[runs] + np.arange(size), padding), runs


def join_runs(source: Tensor, starts: Tensor, counts: Tensor, size: int) -> Tensor:
    """Returns [size]: each `source[start : start + count]` in turn, cut or padded with zeros."""
    places, _ = run_places(starts, counts, size, len(source))
    return concatenate([source, 0])[places]


def reached(lengths: Tensor) -> Tensor:
    """Returns bool[n]: where a walk from 0 lands in steps of these lengths, by pointer jumping."""
    count = len(lengths)
    jumps = concatenate([minimum(lengths + np.arange(count), count), count])
    landings = zeros(1)
    while len(landings) < count:  # each iteration doubles the walk, and the length of a jump
        landings, jumps = concatenate([landings, jumps[landings]]), jumps[jumps]
    return bincount(landings, count + 1)[:count] > 0


def update_rows(chosen: Tensor, compute: Callable[[Tensor], State], *columns: Tensor) -> State:
    """Returns the columns, each [n, ...], with new values in the rows where bool[n] is true.

    `compute` takes a row's int32[1] index, and returns [1, ...] for each column. It runs once for
    each chosen row, so the others cost nothing.
    """
    rows = constant(np.arange(len(chosen)), np.int32)

    def update_one(waiting: Tensor, *current: Tensor) -> State:
        row = waiting.argmax()
        others = rows != row
        order, pairs = where(others, rows, len(rows)), zip(current, compute(row), strict=True)
        return waiting & others, *(concatenate([old, new])[order] for old, new in pairs)

    def update_all() -> State:
        return repeat_while(lambda waiting, *_: waiting.any(), update_one, chosen, *columns)[1:]

    # TFLite plans the memory of a loop's body at every call, even for no iteration, and
    # that would be most of a text's time. It leaves an untaken branch alone.
    return when(chosen.any(), update_all, *columns)
