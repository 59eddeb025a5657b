"""How well a classifier answers labelled texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.classifier.engine import Prediction

_BINS = 15  # as in Guo and others (2017)


def scores(
    true_labels: Sequence[str],
    answers: Sequence[Sequence[Prediction]],
    threshold: float,
    none_label: str | None = None,
) -> dict[str, Any]:
    """Score answers given at threshold 0. Rows with the none-label count only as out of scope."""
    best = [answer[0] if answer else Prediction("", 0.0) for answer in answers]
    confidence = np.array([answer.probability for answer in best])
    answered = (confidence >= threshold) & (confidence > 0)
    judged = [(truth, answer.label) for truth, answer in zip(true_labels, best, strict=True)]
    correct = np.array([truth == answer for truth, answer in judged])
    in_scope = np.array([truth != none_label for truth in true_labels])
    pairs = Counter(compress(judged, in_scope))
    by_label = per_label(({truth}, {answer} - {""}) for truth, answer in pairs.elements())
    calibration = calibration_error(confidence[in_scope], correct[in_scope]) if pairs else None
    return {
        "examples": int(in_scope.sum()),
        "accuracy": _mean(correct[in_scope]),
        "macro_f1": _mean(np.array([row["f1"] for row in by_label.values()])),
        "calibration_error": calibration,
        "threshold": threshold,
        "answered": _mean(answered[in_scope]),
        "answered_right": _mean((answered & correct)[in_scope]),
        "off_topic": int((~in_scope).sum()),
        "off_topic_refused": _mean(~answered[~in_scope]),
        "per_label": by_label,
        "confusions": [
            {"label": truth, "answer": answer or None, "count": count}
            for (truth, answer), count in pairs.most_common()
            if truth != answer
        ],
    }


def scores_of_several(
    true_labels: Sequence[set[str]], answers: Iterable[Sequence[Prediction]], threshold: float
) -> dict[str, Any]:
    """Score multi-label answers given at threshold 0. Accuracy is the exact match ratio."""
    judged, gaps, decisions = [], np.zeros(_BINS), 0
    for truth, answer in zip(true_labels, answers, strict=True):
        judged.append((truth, {each.label for each in answer if each.probability >= threshold}))
        targets = np.array([prediction.label in truth for prediction in answer], bool)
        gaps += _gaps(np.array([prediction.probability for prediction in answer]), targets)
        decisions += len(answer)
    by_label = per_label(judged)
    correct = np.array([truth == predicted for truth, predicted in judged])
    in_scope = np.array([bool(truth) for truth in true_labels])
    answered = np.array([bool(predicted) for _, predicted in judged])
    positives = sum(len(truth) + len(predicted) for truth, predicted in judged)
    return {
        "examples": len(true_labels),
        "accuracy": _mean(correct),
        "micro_f1": 2 * sum(row["right"] for row in by_label.values()) / max(positives, 1),
        "macro_f1": _mean(np.array([row["f1"] for row in by_label.values()])) or 0.0,
        "calibration_error": float(np.abs(gaps).sum() / decisions) if decisions else None,
        "threshold": threshold,
        "answered": _mean(answered),
        "answered_right": _mean(answered & correct),
        "off_topic": int((~in_scope).sum()),
        "off_topic_refused": _mean(~answered[~in_scope]),
        "per_label": by_label,
        "confusions": [],
    }


def calibration_error(confidence: Floats, correct: Array) -> float:
    """Returns the expected calibration error, in bins of equal width."""
    return float(np.abs(_gaps(confidence, correct)).sum() / len(confidence))


def _gaps(confidence: Floats, correct: Array) -> Array:
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return np.bincount(bins, confidence - correct, _BINS)


def per_label(rows: Iterable[tuple[set[str], set[str]]]) -> dict[str, dict[str, Any]]:
    """Score each label that is true of a row or predicted for one."""
    actual, predicted, correct = Counter[str](), Counter[str](), Counter[str]()
    for truth, answer in rows:
        actual.update(truth)
        predicted.update(answer)
        correct.update(truth & answer)
    return {
        label: {
            "precision": correct[label] / predicted[label] if predicted[label] else None,
            "recall": correct[label] / actual[label] if actual[label] else None,
            "f1": 2 * correct[label] / (actual[label] + predicted[label]),
            "examples": actual[label],
            "right": correct[label],
        }
        for label in sorted({*actual, *predicted})
    }


def _mean(values: Array) -> float | None:
    return float(values.mean()) if len(values) else None
