"""Calibrates probabilities by temperature scaling, and sets the threshold, from held-out logits."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier.network import probabilities

# These were chosen, not fitted. docs/benchmarks.md has the calibration that they give.
_SYNTHETIC_WEIGHT = 0.1  # the weight of all synthetic rows, where all real ones weigh 1
_REFUSED = 0.05  # of the right answers
# The threshold's bounds, as fractions of the way from an even guess to certainty.
_LOWEST, _HIGHEST = 0.1, 0.7
# A model with the context layer is surer, off topic too. Chosen on clinc150's validation rows.
_HIGHEST_IN_CONTEXT = 0.76
# Gaussian priors on the scale's logarithm and on the shift, and how far each is searched.
_SCALE_PRIOR, _SCALE_RANGE = 3, 3
_SHIFT_PRIOR, _SHIFT_RANGE = 0.01, 12
_FLOOR = 1e-4  # of a row's likelihood, so that one mislabelled row cannot rule
_FAR = 50  # below the best logit, which keeps clear of slow subnormal numbers
_THRESHOLDS = np.arange(10, 61) / 100  # those tried for several labels


_Loss = Callable[[float], float]


class Calibration(NamedTuple):
    scale: float  # of all logits: one over the temperature
    shift: float  # of the background's logit, after that
    threshold: float

    def output(self, weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """Returns an output layer with this calibration folded in."""
        return weights * self.scale, self.logits(biases)

    def logits(self, raw: Floats) -> Floats:
        logits = raw * self.scale
        logits[..., -1] += self.shift
        return logits


def calibrate(
    logits: Floats, targets: Ints, real: Array, usual_scale: float, context: bool = False
) -> Calibration:
    """Fits to [n, labels + 1] and [n], where the target `labels` stands for the background.

    `real` is False for the synthetic rows. With few rows the scale stays near the usual one.
    """
    labels = logits.shape[1] - 1
    labelled = targets < labels
    weights = np.where(real, 1, _SYNTHETIC_WEIGHT * max(real.sum(), 1) / max((~real).sum(), 1))

    def log_loss_at(scale: float) -> _Loss:
        scaled = (logits * (usual_scale * scale)).astype(np.float32)
        named, top = scaled[:, :-1], scaled[:, :-1].max(axis=1)
        together = top + np.log(np.exp((named - top[:, None]).clip(-_FAR)).sum(axis=1))
        own = scaled[np.arange(len(targets)), targets]

        def loss(shift: float) -> float:
            odds = own + shift * ~labelled - np.logaddexp(together, scaled[:, -1] + shift)
            return -float(weights @ np.log(_FLOOR + (1 - _FLOOR) * np.exp(odds)))

        return loss

    scale, shift = _most_probable(log_loss_at, _SHIFT_RANGE)
    fitted = Calibration(usual_scale * scale, shift, 0)
    predicted = probabilities(fitted.logits(logits[labelled]).astype(np.float32))
    tops = predicted.max(axis=1)[predicted.argmax(axis=1) == targets[labelled]]
    bounds = (_LOWEST, _HIGHEST_IN_CONTEXT if context else _HIGHEST)
    lowest, highest = (1 / labels + fraction * (1 - 1 / labels) for fraction in bounds)
    tolerable = float(np.quantile(tops, _REFUSED)) if len(tops) else lowest
    return fitted._replace(threshold=round(min(max(tolerable, lowest), highest), 3))


def calibrate_several(logits: Floats, applies: Array) -> Calibration:
    """Fits to [n, labels + 1] and bool[n, labels]. The threshold gives the best micro-F1."""
    margins, signs = logits[:, :-1] - logits[:, -1:], np.where(applies, -1, 1)

    def log_loss_at(scale: float) -> _Loss:
        return lambda shift: float(np.logaddexp(0, signs * (margins * scale - shift)).sum())

    fitted = Calibration(*_most_probable(log_loss_at, _SHIFT_RANGE / 2), 0)
    predicted = probabilities(fitted.logits(logits), multi_label=True)
    given = (predicted >= threshold for threshold in _THRESHOLDS)
    f1 = [2 * (some & applies).sum() / max(some.sum() + applies.sum(), 1) for some in given]
    # Neighbouring thresholds differ by chance, so the best is taken from a smooth curve.
    curve = np.polynomial.Polynomial.fit(_THRESHOLDS, f1, 3)(_THRESHOLDS)
    return fitted._replace(threshold=float(_THRESHOLDS[curve.argmax()]))


def _most_probable(log_loss_at: Callable[[float], _Loss], radius: float) -> tuple[float, float]:
    """Returns the MAP scale and shift. For each scale, the log loss is a function of the shift."""

    @cache
    def best_shift(log_scale: float) -> tuple[float, float]:
        log_loss, prior = log_loss_at(2**log_scale), _SCALE_PRIOR * log_scale**2
        loss = cache(lambda shift: log_loss(shift) + prior + _SHIFT_PRIOR * shift**2)
        return loss(shift := minimum(loss, radius)), shift

    log_scale = minimum(lambda x: best_shift(x)[0], _SCALE_RANGE)
    return 2**log_scale, best_shift(log_scale)[1]


def minimum(function: _Loss, radius: float) -> float:
    """Returns where a unimodal function is lowest within ±radius, by golden-section search."""
    kept, start, end = 0.236 * radius, -radius, radius  # `kept` is the probe nearer to `end`
    lowest = function(kept)
    for _ in range(10):
        probe = start + end - kept
        if (value := function(probe)) < lowest:
            kept, probe, lowest = probe, kept, value
        start, end = (probe, end) if probe < kept else (start, probe)
    return kept
