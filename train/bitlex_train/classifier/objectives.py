"""The multiclass and multi-label objectives: each one's loss, calibration and metrics.

Each method takes the logits, [n, labels + 1], of a batch, and the numbers of its rows.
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


class Multiclass:
    def __init__(self, rows: Rows) -> None:
        self._rows, targets = rows, rows.targets[: rows.real]
        # Higher for rare labels. The mean over on-topic rows is 1, as is the background's weight.
        weights = np.bincount(targets, minlength=rows.labels + 1).clip(1) ** -_BALANCE_POWER
        weights /= weights[targets[targets < rows.labels]].mean()
        weights[rows.labels] = 1
        self.weights = weights.astype(np.float32)

    def logit_gradients(self, logits: Floats, batch: Ints) -> Floats:
        """Returns the gradient of the summed, class-weighted cross-entropy."""
        targets = self._rows.targets[batch]
        probs = softmax(np.maximum(logits - logits.max(axis=1, keepdims=True), _MIN_LOGIT))
        probs[np.arange(len(batch)), targets] -= 1
        return probs * self.weights[targets, None]

    def likelihoods(self, logits: Floats, batch: Ints) -> Floats:
        """Returns the probability of each in-scope row's label, among the labels."""
        logits, targets = self._on_topic(logits, batch)
        return softmax(logits)[np.arange(len(targets)), targets]

    def calibrate(self, logits: Floats, batch: Ints, context: bool) -> Calibration:
        return calibrate(logits, self._rows.targets[batch], batch < self._rows.real, 1, context)

    def metrics(self, logits: Floats, batch: Ints, _: Calibration) -> dict[str, Any]:
        logits, targets = self._on_topic(logits, batch)
        return accuracy(logits.argmax(axis=1) == targets)

    def correct(self, logits: Floats, batch: Ints, _: Calibration) -> Array:
        return logits[:, :-1].argmax(axis=1) == self._rows.targets[batch]

    def _on_topic(self, logits: Floats, batch: Ints) -> tuple[Floats, Ints]:
        kept = (targets := self._rows.targets[batch]) < self._rows.labels
        return logits[kept, :-1], targets[kept]


class Multilabel:
    """Each label competes with the background alone."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    def logit_gradients(self, logits: Floats, batch: Ints) -> Floats:
        probs = probabilities(logits.clip(_MIN_LOGIT), multi_label=True) - self._multi_hot(batch)
        return np.pad(probs, [(0, 0), (0, 1)])  # so the background stays where it started

    def likelihoods(self, logits: Floats, batch: Ints) -> Floats:
        """Returns the probability of each label's true state, present or absent."""
        return abs(probabilities(logits, multi_label=True) - ~self._multi_hot(batch))

    def calibrate(self, logits: Floats, batch: Ints, _: bool) -> Calibration:
        return calibrate_several(logits, self._multi_hot(batch))

    def metrics(self, logits: Floats, batch: Ints, calibration: Calibration) -> dict[str, Any]:
        predicted, targets = self._predicted(logits, calibration), self._multi_hot(batch)
        positives = int(predicted.sum() + targets.sum())
        f1 = 2 * int((predicted & targets).sum()) / positives if positives else None
        return {"held_back": len(batch), "micro_f1": f1}

    def correct(self, logits: Floats, batch: Ints, calibration: Calibration) -> Array:
        return (self._predicted(logits, calibration) == self._multi_hot(batch)).all(axis=1)

    def _predicted(self, logits: Floats, calibration: Calibration) -> Array:
        return probabilities(calibration.logits(logits), multi_label=True) >= calibration.threshold

    def _multi_hot(self, batch: Ints) -> Array:
        """Returns the targets as bool[n, labels]."""
        targets = np.zeros((len(batch), self._rows.labels), bool)
        for i, row in enumerate(batch.tolist()):
            targets[i, self._rows.label_sets[row]] = True
        return targets


Objective = Multiclass | Multilabel


def objective_of(rows: Rows) -> Objective:
    return Multilabel(rows) if rows.multi_label else Multiclass(rows)


def accuracy(correct: Array) -> dict[str, Any]:
    """Returns the metrics that a model's file keeps, from the held-out rows' results."""
    return {"held_back": len(correct), "accuracy": float(correct.mean()) if len(correct) else None}


def validation_loss(objective: Objective, logits: Floats, batch: Ints) -> float:
    """Returns the cross-entropy at the best temperature. It is far less noisy than accuracy.

    The high floor makes it follow accuracy, which goes on rising after the plain loss has turned.
    """

    def scaled(log_scale: float) -> float:
        likelihoods = objective.likelihoods(logits * 2**log_scale, batch)
        return -float(np.log(_LIKELIHOOD_FLOOR + (1 - _LIKELIHOOD_FLOOR) * likelihoods).sum())

    return scaled(minimum(scaled, _LOG2_SCALE_RANGE))
