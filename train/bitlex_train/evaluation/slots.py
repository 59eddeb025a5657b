"""How well a model finds slots. One is right if its name and both its offsets are."""

from collections.abc import Collection, Iterable
from typing import Any

from bitlex_train.evaluation.labels import per_label

_Spans = Collection[tuple[str, int, int]]


def slot_scores(rows: Iterable[tuple[_Spans, _Spans, bool]]) -> dict[str, Any]:
    """Scores each text's true slots and those found, given whether its labels were right."""
    pairs, wholly_right = [], []
    for truth, found, labels_right in rows:
        pairs += [({x[0]}, {x[0]} if x in found else set()) for x in truth]
        pairs += [(set(), {x[0]}) for x in found if x not in truth]
        wholly_right.append(labels_right and set(truth) == set(found))
    per_slot, slots = per_label(pairs), sum(len(truth) + len(found) for truth, found in pairs)
    return {
        "slot_f1": 2 * sum(row["right"] for row in per_slot.values()) / slots if slots else None,
        "wholly_right": sum(wholly_right) / len(wholly_right) if wholly_right else None,
        "per_slot": per_slot,
    }
