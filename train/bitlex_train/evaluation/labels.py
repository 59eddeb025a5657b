"""How well a classifier answers labelled texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.classifier.engine import Prediction

_BINS = 15  # as in Guo and others (2017)


def scores(
    truths: Sequence[str],
    answers: Sequence[Sequence[Prediction]],
    threshold: float,
    none_label: str | None = None,
) -> dict[str, Any]:
    """From answers given at threshold 0. Rows with the none-label count only as off-topic."""
    best = [answer[0] if answer else Prediction("", 0.0) for answer in answers]
    confidence = np.array([answer.probability for answer in best])
    answered = (confidence >= threshold) & (confidence > 0)
    right = np.array([answer.label == truth for answer, truth in zip(best, truths, strict=True)])
    on_topic = np.array([truth != none_label for truth in truths])
    pairs = Counter(
        (truth, answer.label)
        for truth, answer in zip(truths, best, strict=True)
        if truth != none_label
    )
    per_label = _per_label(({truth}, {answer} - {""}) for truth, answer in pairs.elements())
    calibration = calibration_error(confidence[on_topic], right[on_topic]) if pairs else None
    return {
        "examples": int(on_topic.sum()),
        "accuracy": _mean(right[on_topic]),
        "macro_f1": _mean(np.array([row["f1"] for row in per_label.values()])),
        "calibration_error": calibration,
        "threshold": threshold,
        "answered": _mean(answered[on_topic]),
        "answered_right": _mean((answered & right)[on_topic]),
        "off_topic": int((~on_topic).sum()),
        "off_topic_refused": _mean(~answered[~on_topic]),
        "per_label": per_label,
        "confusions": [
            {"label": truth, "answer": answer or None, "count": count}
            for (truth, answer), count in pairs.most_common()
            if truth != answer
        ],
    }


def scores_of_several(
    truths: Sequence[set[str]], answers: Iterable[Sequence[Prediction]], threshold: float
) -> dict[str, Any]:
    """From all the labels of each text, at threshold 0. A text is right if all of them are."""
    given, gaps, decisions = [], np.zeros(_BINS), 0
    for truth, answer in zip(truths, answers, strict=True):
        given.append({one.label for one in answer if one.probability >= threshold})
        applies = np.array([one.label in truth for one in answer], bool)
        gaps += _gaps(np.array([one.probability for one in answer]), applies)
        decisions += len(answer)
    per_label = _per_label(zip(truths, given, strict=True))
    right = np.array([truth == some for truth, some in zip(truths, given, strict=True)])
    on_topic, answered = (np.array(list(map(bool, sets))) for sets in (truths, given))
    both = sum(map(len, (*truths, *given)))
    return {
        "examples": len(truths),
        "accuracy": _mean(right),
        "micro_f1": 2 * sum(row["right"] for row in per_label.values()) / max(both, 1),
        "macro_f1": _mean(np.array([row["f1"] for row in per_label.values()])) or 0.0,
        "calibration_error": float(np.abs(gaps).sum() / decisions) if decisions else None,
        "threshold": threshold,
        "answered": _mean(answered),
        "answered_right": _mean(answered & right),
        "off_topic": int((~on_topic).sum()),
        "off_topic_refused": _mean(~answered[~on_topic]),
        "per_label": per_label,
        "confusions": [],
    }


def calibration_error(confidence: Floats, right: Array) -> float:
    """Expected calibration error: the gap between confidence and accuracy, in bins of one width."""
    return float(np.abs(_gaps(confidence, right)).sum() / len(confidence))


def _gaps(confidence: Floats, right: Array) -> Array:
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return np.bincount(bins, confidence - right, _BINS)


def _per_label(rows: Iterable[tuple[set[str], set[str]]]) -> dict[str, dict[str, Any]]:
    """For each label that is true of a row or predicted for one."""
    actual, predicted, right = Counter[str](), Counter[str](), Counter[str]()
    for truth, answer in rows:
        actual.update(truth)
        predicted.update(answer)
        right.update(truth & answer)
    return {
        label: {
            "precision": right[label] / predicted[label] if predicted[label] else None,
            "recall": right[label] / actual[label] if actual[label] else None,
            "f1": 2 * right[label] / (actual[label] + predicted[label]),
            "examples": actual[label],
            "right": right[label],
        }
        for label in sorted({*actual, *predicted})
    }


def _mean(values: Array) -> float | None:
    return float(values.mean()) if len(values) else None
