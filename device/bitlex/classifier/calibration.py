"""Makes probabilities mean what they say, and sets the threshold, from held-out logits."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier.network import probabilities, softmax

# These were chosen, not fitted. docs/benchmarks.md has the calibration that they give.
_MADE_UP = 0.1  # the weight of all made-up rows, where all real ones weigh 1
_REFUSED = 0.05  # of the right answers, where there are many
# The threshold's bounds, as shares of the way from an even guess to certainty.
_LOWEST, _HIGHEST = 0.1, 0.7
# A model with the context layer is surer, off topic too. Chosen on clinc150's validation rows.
_HIGHEST_IN_CONTEXT = 0.78
# Gaussian priors on the scale's logarithm and on the shift, and how far each is searched.
_SCALE_PRIOR, _SCALE_REACH = 3, 3
_SHIFT_PRIOR, _SHIFT_REACH = 0.01, 12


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

    def loss(log_scale: float, shift: float) -> float:
        scaled = Calibration(usual_scale * 2**log_scale, shift, 0).logits(logits)
        misfit = float(weights @ surprise(scaled, targets))
        return misfit + _SCALE_PRIOR * log_scale**2 + _SHIFT_PRIOR * shift**2

    log_scale = shift = 0.0
    for _ in range(2):
        shift = minimum(lambda x: loss(log_scale, x), _SHIFT_REACH)  # noqa: B023
        log_scale = minimum(lambda x: loss(x, shift), _SCALE_REACH)  # noqa: B023
    fitted = Calibration(usual_scale * 2**log_scale, shift, 0)

    # The fewer the rows, the more a model misses the one held out, and the harsher that test is.
    shares = probabilities(fitted.logits(logits[labelled]))
    tops = shares.max(axis=1)[shares.argmax(axis=1) == targets[labelled]]
    refused = _REFUSED + 1 / np.sqrt(len(shares) + 10)
    bounds = (_LOWEST, _HIGHEST_IN_CONTEXT if context else _HIGHEST)
    lowest, highest = (1 / labels + share * (1 - 1 / labels) for share in bounds)
    tolerable = float(np.quantile(tops, refused)) if len(tops) else lowest
    return fitted._replace(threshold=round(min(max(tolerable, lowest), highest), 3))


def surprise(logits: Floats, targets: Ints, floor: float = 1e-4) -> Floats:
    """Each row's negative log likelihood, capped so that one mislabelled row cannot rule."""
    likelihoods = softmax(logits)[np.arange(len(targets)), targets]
    return -np.log(floor + (1 - floor) * likelihoods).clip(max=0)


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
