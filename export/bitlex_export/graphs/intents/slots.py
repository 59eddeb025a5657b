"""From the tagger's segments to a tag for each byte, by the spans that `Slots.find` gives."""

import numpy as np

from bitlex.intents.slots import Slots
from bitlex.intents.tagger import NO_LABEL
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import owners
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    maximum,
    repeat_while,
    when,
    where,
    zeros,
)
from bitlex_export.graphs.intents import affixes, tagger
from bitlex_export.graphs.text.features import stacked
from bitlex_export.graphs.text.tokens import Tokens


def tags(
    slots: Slots, tokens: Tokens, columns: list[Tensor], parts: Tensor, labels: Tensor
) -> Tensor:
    """Returns int32[bytes], for the answers in bool[labels] and the `parts` of their `Decision`.

    The tagger runs once for each part, and not at all if no answer has a slot.
    """
    has_slot = gather(slots.kinds > 0, constant(np.arange(len(labels)), np.int32))
    wanted = (has_slot * labels.astype(np.int32).reshape(-1, 1)).sum().reshape(-1)
    size = len(tokens.typed.data)
    label, allowed = labels.argmax(), wanted > 0
    if slots.multi_label:
        label, allowed = constant(NO_LABEL, np.int32), constant(np.ones(len(wanted), bool))

    def add_part(waiting: Tensor, tags: Tensor) -> State:
        part = waiting == waiting[(waiting > 0).argmax()]
        found = tagger.segments(slots.tagger, tokens, stacked(columns), part, label, allowed)
        numbers = maximum(found.slots, 0)
        spans = tokens.typed.starts[found.firsts], tokens.typed.ends[found.lasts]
        starts, ends = affixes.widened(tokens.typed, *spans, slots.affixes, numbers)
        is_found = (found.slots != tagger.NO_SLOT) & (wanted[numbers] > 0)
        painted = _painted(where(is_found, starts, size), ends, numbers, size)
        return where(part, 0, waiting), maximum(tags, painted)

    def add_all() -> State:
        return repeat_while(lambda waiting, _: waiting.sum() > 0, add_part, parts, zeros(size))[1:]

    return when(wanted.sum() > 0, add_all, zeros(size))[0]


def _painted(starts: Tensor, ends: Tensor, numbers: Tensor, size: int) -> Tensor:
    """Spans are in order, but for those that start at `size`, which are left out."""
    positions = np.arange(size)
    # For each byte: the last span that started at or before it, or else one more than there are.
    spans = concatenate([len(starts), owners(starts < size, len(starts))])
    latest = spans[bincount(starts, size + 1).cumsum()[:size]]
    start, end, number = (concatenate([column, 0])[latest] for column in (starts, ends, numbers))
    return where(end > positions, 2 * number + 1 + (start < positions).astype(np.int32), 0)
