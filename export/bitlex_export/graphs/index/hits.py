"""What a search gives: the best notes' rows, scores, ids and spans."""

import numpy as np

from bitlex.index.notes import Notes
from bitlex.index.passages import trimmed
from bitlex.kernel import runs
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    concatenate,
    constant,
    minimum,
    top_k,
    where,
    zeros,
)


def outputs(
    notes: Notes, k: int, scores: Tensor, rows: Tensor, passages: Tensor
) -> dict[str, Tensor]:
    """Takes the candidates' scores, notes and best passages. There may be fewer than k."""
    scores = concatenate([scores, zeros(k, dtype=np.float32)])
    best = top_k(scores, k)
    scores, best = minimum(scores[best], 1), minimum(best, len(rows) - 1)
    is_hit, rows = scores > 0, rows[best]
    return {
        "answered": is_hit[:1].astype(np.int32),
        "rows": where(is_hit, rows, -1),
        "scores": scores,
        "ids": _ids(notes, where(is_hit, rows, notes.count).reshape(-1, 1)),
        "spans": where(is_hit.reshape(-1, 1), _spans(notes, passages[best]), 0),
    }


def _ids(notes: Notes, rows: Tensor) -> Tensor:
    """Each ends in a zero, as a C string does. The row after the last has an empty one."""
    ids = [f"{id}\0".encode(errors="replace") for id in (*notes.listed_ids(), "")]
    bounds = runs.bounds_of(np.array([*map(len, ids)]))
    places = gather(bounds, rows) + np.arange(max(map(len, ids)))
    data = constant(np.frombuffer(b"".join(ids), np.uint8))
    return data[minimum(places, gather(bounds, rows + 1) - 1)]


def _spans(notes: Notes, passages: Tensor) -> Tensor:
    store = notes.store
    bounds = store.pages.values[store.notes.values]
    of_notes = zip(notes.texts.strings, np.split(store.spans.values, bounds[1:-1]), strict=True)
    spans = [trimmed(text, *span) for text, some in of_notes for span in some.tolist()]
    return gather(np.array(spans), passages)
