"""What a classifier is asked for, one label or several: its loss, calibration and figures.

Each method takes the logits, [n, labels + 1], of some rows, and the numbers of those rows.
"""

from typing import Any

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier.calibration import Calibration, calibrate, calibrate_several, minimum
from bitlex.classifier.network import probabilities, softmax
from bitlex_train.classifier.rows import Rows

_BALANCE_POWER = 0.5  # a row whose label is a hundred times as rare weighs ten times as much
_MIN_LOGIT = -25  # below the largest, which keeps clear of slow subnormal numbers
_LIKELIHOOD_FLOOR = 0.05
_LOG2_SCALE_RANGE = 2  # the validation loss is taken at the best scale from 1/4 to 4


class OneLabel:
    def __init__(self, rows: Rows) -> None:
        self._rows, targets = rows, rows.targets[: rows.real]
        # Higher for rare labels. The mean over on-topic rows is 1, as is the background's weight.
        weights = np.bincount(targets, minlength=rows.labels + 1).clip(1) ** -_BALANCE_POWER
        weights /= weights[targets[targets < rows.labels]].mean()
        weights[rows.labels] = 1
        self.weights = weights.astype(np.float32)

    def slopes(self, logits: Floats, some: Ints) -> Floats:
        """The gradient of the summed, weighted cross-entropy."""
        targets = self._rows.targets[some]
        shares = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), _MIN_LOGIT))
        shares /= shares.sum(axis=1, keepdims=True)
        shares[np.arange(len(some)), targets] -= 1
        return shares * self.weights[targets, None]

    def likelihoods(self, logits: Floats, some: Ints) -> Floats:
        """Of each on-topic row's label, among the labels."""
        logits, targets = self._on_topic(logits, some)
        return softmax(logits)[np.arange(len(targets)), targets]

    def calibrate(self, logits: Floats, some: Ints, context: bool) -> Calibration:
        return calibrate(logits, self._rows.targets[some], some < self._rows.real, 1, context)

    def figures(self, logits: Floats, some: Ints, _: Calibration) -> dict[str, Any]:
        logits, targets = self._on_topic(logits, some)
        return accuracy(logits.argmax(axis=1) == targets)

    def _on_topic(self, logits: Floats, some: Ints) -> tuple[Floats, Ints]:
        kept = (targets := self._rows.targets[some]) < self._rows.labels
        return logits[kept, :-1], targets[kept]


class SeveralLabels:
    """Each label competes with the background alone."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    def slopes(self, logits: Floats, some: Ints) -> Floats:
        shares = probabilities(logits.clip(_MIN_LOGIT), multi_label=True) - self._applies(some)
        return np.pad(shares, [(0, 0), (0, 1)])  # so the background stays where it started

    def likelihoods(self, logits: Floats, some: Ints) -> Floats:
        """Of each label's being there, or not."""
        return abs(probabilities(logits, multi_label=True) - ~self._applies(some))

    def calibrate(self, logits: Floats, some: Ints, _: bool) -> Calibration:
        return calibrate_several(logits, self._applies(some))

    def figures(self, logits: Floats, some: Ints, calibration: Calibration) -> dict[str, Any]:
        shares = probabilities(calibration.logits(logits), multi_label=True)
        given, applies = shares >= calibration.threshold, self._applies(some)
        both = int(given.sum() + applies.sum())
        f1 = 2 * int((given & applies).sum()) / both if both else None
        return {"held_back": len(some), "micro_f1": f1}

    def _applies(self, some: Ints) -> Array:
        """bool[n, labels]."""
        applies = np.zeros((len(some), self._rows.labels), bool)
        for place, row in enumerate(some.tolist()):
            applies[place, self._rows.label_sets[row]] = True
        return applies


Objective = OneLabel | SeveralLabels


def objective_of(rows: Rows) -> Objective:
    return SeveralLabels(rows) if rows.multi_label else OneLabel(rows)


def accuracy(right: Array) -> dict[str, Any]:
    """The figures that a model's file keeps, from whether each held-out row was right."""
    return {"held_back": len(right), "accuracy": float(right.mean()) if len(right) else None}


def validation_loss(objective: Objective, logits: Floats, some: Ints) -> float:
    """Cross-entropy at its best scale. It is far less noisy than accuracy.

    The high floor makes it follow accuracy, which goes on rising after the plain loss has turned.
    """

    def scaled(log_scale: float) -> float:
        likelihoods = objective.likelihoods(logits * 2**log_scale, some)
        return -float(np.log(_LIKELIHOOD_FLOOR + (1 - _LIKELIHOOD_FLOOR) * likelihoods).sum())

    return scaled(minimum(scaled, _LOG2_SCALE_RANGE))
