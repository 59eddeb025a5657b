"""The semi-Markov CRF (Sarawagi and Cohen, 2004) that `bitlex.kernel.tagger` decodes."""

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.kernel.tagger import ANY, END, SHARED, START
from bitlex_train.numerics.jit import compiled

_IMPOSSIBLE = -1e9
_NEGLIGIBLE = -20.0  # a log probability, which keeps clear of slow subnormal numbers


def counts(segments: Ints, shape: tuple[int, ...]) -> Floats:
    """Returns how often each output counts in the score of int[n, 3]: first, last and slot."""
    used = np.zeros(shape, np.float32)
    for first, last, slot in segments.tolist():
        used[first, START] = used[last, END] = used[first : last + 1, SHARED + slot] = 1
    used[:, ANY] = used[:, SHARED:].sum(axis=1)
    return used


@compiled
def _log_add(a: float, b: float) -> float:
    gap = -abs(a - b)
    return max(a, b) + (np.log1p(np.exp(gap)) if gap > _NEGLIGIBLE else 0.0)


@compiled
def _probability(logarithm: float) -> float:
    return np.exp(logarithm) if logarithm > _NEGLIGIBLE else 0.0


@compiled
def expected_counts(outputs: Floats, bounds: Ints, allowed: Array) -> Floats:
    """Returns the mean of `counts` over all segmentations, by the forward-backward algorithm.

    Text i may have the slots in `allowed[i]`. Less the true counts, it is the loss's gradient.
    """
    expected = np.zeros_like(outputs)
    for text in range(len(bounds) - 1):
        first, end = bounds[text], bounds[text + 1]
        scores, means, slots = outputs[first:end], expected[first:end], np.nonzero(allowed[text])[0]
        # Log totals for the first t tokens: with a slot unfinished, and with all finished.
        unfinished = np.full((len(scores) + 1, len(slots)), _IMPOSSIBLE)
        finished = np.zeros(len(scores) + 1)
        for t in range(len(scores)):
            finished[t + 1] = finished[t]
            for i in range(len(slots)):
                entered = _log_add(unfinished[t, i], finished[t] + scores[t, START])
                unfinished[t + 1, i] = entered + scores[t, ANY] + scores[t, SHARED + slots[i]]
                finished[t + 1] = _log_add(finished[t + 1], unfinished[t + 1, i] + scores[t, END])

        # The same for the tokens that follow, less the log of the partition function.
        continued, rest = np.full(len(slots), _IMPOSSIBLE), -finished[-1]
        for t in range(len(scores) - 1, -1, -1):
            ending = rest + scores[t, END]
            for i in range(len(slots)):
                onward = _log_add(ending, continued[i])
                continued[i] = onward + scores[t, ANY] + scores[t, SHARED + slots[i]]
                starting, inside = scores[t, START] + continued[i], unfinished[t + 1, i]
                means[t, START] += _probability(finished[t] + starting)
                means[t, END] += _probability(inside + ending)
                means[t, SHARED + slots[i]] = _probability(inside + onward)
                means[t, ANY] += means[t, SHARED + slots[i]]
                rest = _log_add(rest, starting)
    return expected
