"""Makes probabilities mean what they say, and sets the threshold, from held-out logits."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier.network import probabilities

# These were chosen, not fitted. docs/benchmarks.md has the calibration that they give.
_MADE_UP = 0.1  # the weight of all made-up rows, where all real ones weigh 1
_REFUSED = 0.05  # of the right answers
# The threshold's bounds, as shares of the way from an even guess to certainty.
_LOWEST, _HIGHEST = 0.1, 0.7
# A model with the context layer is surer, off topic too. Chosen on clinc150's validation rows.
_HIGHEST_IN_CONTEXT = 0.76
# Gaussian priors on the scale's logarithm and on the shift, and how far each is searched.
_SCALE_PRIOR, _SCALE_REACH = 3, 3
_SHIFT_PRIOR, _SHIFT_REACH = 0.01, 12
_FLOOR = 1e-4  # of a row's likelihood, so that one mislabelled row cannot rule
_FAR = 50  # below the best logit, which keeps clear of slow subnormal numbers
_THRESHOLDS = np.arange(10, 61) / 100  # those tried for several labels


class Calibration(NamedTuple):
    scale: float  # of all logits
    shift: float  # of the background's logit, after that
    threshold: float

    def output(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """An output layer with this calibration folded in."""
        return weights * self.scale, self.logits(biases)

    def logits(self, raw: Floats) -> Floats:
        logits = raw * self.scale
        logits[..., -1] += self.shift
        return logits


def calibrate(
    logits: Floats, targets: Ints, real: Array, usual_scale: float, context: bool = False
) -> Calibration:
    """From [n, labels + 1] and [n], where the target `labels` stands for the background.

    `real` is False for the made-up rows. With few rows the scale stays near the usual one.
    """
    labels = logits.shape[1] - 1
    labelled = targets < labels
    weights = np.where(real, 1, _MADE_UP * max(real.sum(), 1) / max((~real).sum(), 1))

    @cache
    def best_shift(log_scale: float) -> tuple[float, float]:
        """The loss, and the shift that gives it."""
        scaled = (logits * (usual_scale * 2**log_scale)).astype(np.float32)
        named, top = scaled[:, :-1], scaled[:, :-1].max(axis=1)
        together = top + np.log(np.exp((named - top[:, None]).clip(-_FAR)).sum(axis=1))
        own = scaled[np.arange(len(targets)), targets]

        def loss(shift: float) -> float:
            odds = own + shift * ~labelled - np.logaddexp(together, scaled[:, -1] + shift)
            misfit = -float(weights @ np.log(_FLOOR + (1 - _FLOOR) * np.exp(odds)))
            return misfit + _SCALE_PRIOR * log_scale**2 + _SHIFT_PRIOR * shift**2

        shift = minimum(loss, _SHIFT_REACH)
        return loss(shift), shift

    log_scale = minimum(lambda x: best_shift(x)[0], _SCALE_REACH)
    fitted = Calibration(usual_scale * 2**log_scale, best_shift(log_scale)[1], 0)

    shares = probabilities(fitted.logits(logits[labelled]).astype(np.float32))
    tops = shares.max(axis=1)[shares.argmax(axis=1) == targets[labelled]]
    bounds = (_LOWEST, _HIGHEST_IN_CONTEXT if context else _HIGHEST)
    lowest, highest = (1 / labels + share * (1 - 1 / labels) for share in bounds)
    tolerable = float(np.quantile(tops, _REFUSED)) if len(tops) else lowest
    return fitted._replace(threshold=round(min(max(tolerable, lowest), highest), 3))


def calibrate_several(logits: Floats, applies: Array) -> Calibration:
    """From [n, labels + 1], and bool[n, labels]. The threshold gives the best micro-F1."""
    leads, signs = logits[:, :-1] - logits[:, -1:], np.where(applies, -1, 1)

    def loss(log_scale: float, shift: float) -> float:
        misfit = float(np.logaddexp(0, signs * (leads * 2**log_scale - shift)).sum())
        return misfit + _SCALE_PRIOR * log_scale**2 + _SHIFT_PRIOR * shift**2

    def best_shift(log_scale: float) -> float:
        return minimum(lambda shift: loss(log_scale, shift), _SHIFT_REACH / 2)

    log_scale = minimum(lambda x: loss(x, best_shift(x)), _SCALE_REACH)
    fitted = Calibration(2**log_scale, best_shift(log_scale), 0)
    shares = probabilities(fitted.logits(logits), multi_label=True)
    given = (shares >= threshold for threshold in _THRESHOLDS)
    f1 = [2 * (some & applies).sum() / max(some.sum() + applies.sum(), 1) for some in given]
    # Neighbouring thresholds differ by chance, so the best is taken from a smooth curve.
    curve = np.polynomial.Polynomial.fit(_THRESHOLDS, f1, 3)(_THRESHOLDS)
    return fitted._replace(threshold=float(_THRESHOLDS[curve.argmax()]))


def minimum(function: Callable[[float], float], reach: float) -> float:
    """Where a function with one valley is lowest within ±reach, by golden-section search."""
    kept, start, end = 0.236 * reach, -reach, reach  # `kept` is the probe nearer to `end`
    lowest = function(kept)
    for _ in range(10):
        probe = start + end - kept
        if (value := function(probe)) < lowest:
            kept, probe, lowest = probe, kept, value
        start, end = (probe, end) if probe < kept else (start, probe)
    return kept
