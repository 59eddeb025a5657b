"""The slot tagger's decoder: the workspace of tagger.c, and the numpy twin.

A segment's score is `START` at its first token, `END` at its last, and at each of its tokens `ANY`
and its slot's own output. Viterbi's algorithm finds the segments with the highest total.
"""

from collections.abc import Sequence

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel import network
from bitlex.kernel.binding import Struct

START, END, ANY = range(SHARED := 3)  # the network's outputs before those of the slots

Segment = list[int]  # its first token, its last, and its slot


class Workspace(Struct):
    """`Tagger` in tagger.c. It serves one thread."""

    def __init__(self, prepared: network.Prepared, features: Array) -> None:
        window, outputs = prepared.weights.window, len(prepared.weights.head)
        super().__init__(
            *(network.Workspace(prepared), features, len(features)),
            np.zeros((window, prepared.weights.features), np.uint32),
            np.zeros((window, outputs), np.int16),
            *(np.zeros(size, np.int32) for size in (outputs, outputs, 3 * window)),
        )


def rows_of(known: Array, features: Array) -> Ints:
    """Returns each feature's row of the embeddings: its place in `known` from 1, or else 0."""
    places = known.searchsorted(features)
    return np.where(known.take(places, mode="clip") == features, places + 1, 0)


def viterbi(outputs: Array, allowed: Sequence[int]) -> list[Segment]:
    """Decodes one window's int16[tokens, outputs], with the slots that are not 0 in `allowed`.

    A tie goes to no segment, then to the lower slot, then to the longer segment.
    """
    if not len(slots := np.flatnonzero(allowed)):
        return []
    scores = outputs.astype(np.int32)
    inside = scores[:, SHARED + slots] + scores[:, ANY, None]
    # The best score with each slot unfinished, less the best with all finished.
    unfinished, began = np.full(len(slots), -(2**30)), np.zeros(len(slots), int)
    choices = []
    for at, (start, end) in enumerate(scores[:, [START, END]].tolist()):
        began[start > unfinished] = at
        unfinished = np.maximum(unfinished, start) + inside[at]
        gain = max(unfinished.item(best := int(unfinished.argmax())) + end, 0)
        choices.append([began.item(best), at, slots.item(best)] if gain else [at, at, -1])
        unfinished -= gain
    segments, at = [], len(choices) - 1
    while at >= 0:
        segments.append(choices[at])
        at = choices[at][0] - 1
    return [segment for segment in reversed(segments) if segment[-1] >= 0]
