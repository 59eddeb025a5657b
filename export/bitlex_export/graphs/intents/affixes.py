"""The marks at a slot's edges, as `bitlex.intents.affixes` finds them, in the bytes as typed."""

from functools import reduce
from operator import add, and_, or_
from string import ascii_letters, digits, whitespace

import numpy as np

from bitlex.arrays import Array
from bitlex.intents.affixes import AFFIXES
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import after, before, owners, prefix_sums
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    maximum,
    where,
    zeros,
)
from bitlex_export.graphs.text.tokens import Typed


def widened(typed: Typed, starts: Tensor, ends: Tensor, takes: Array, slots: Tensor) -> State:
    """Returns the spans of some slots with their affixes, given uint8[slots, AFFIXES]."""
    data = concatenate([typed.data, 0])  # a span may end where the text does
    prefixes = suffixes = zeros(len(starts))
    for affix, sizes, taken in zip(AFFIXES, _sizes(data, typed), takes.T, strict=True):
        if affix.is_prefix:
            prefixes = maximum(prefixes, sizes[starts] * gather(taken, slots))
        else:
            suffixes = maximum(suffixes, sizes[ends] * gather(taken, slots))
    starts, ends = starts - prefixes, ends + suffixes

    opening, closing = ((data == ord(bracket)).astype(np.int32) for bracket in "()")
    depths = prefix_sums(opening - closing)
    unpaired = depths[ends] - depths[starts]
    starts -= where(unpaired < 0, before(opening)[starts], 0)
    return starts, ends + where(unpaired > 0, closing[ends], 0)


def _sizes(data: Tensor, typed: Typed) -> list[Tensor]:
    """Returns for each of `AFFIXES` its size in bytes at each edge that a span may have, or 0."""

    def one_of(characters: str) -> Tensor:
        return gather(np.isin(np.arange(256), list(characters.encode())), data) > 0

    def is_at(mark: str) -> Tensor:
        first, *rest = (data == byte for byte in mark.encode())
        return reduce(and_, (after(each, at) for at, each in enumerate(rest, 1)), first)

    def sized(found: dict[str, Tensor]) -> Tensor:
        return reduce(add, (found[mark].astype(np.int32) * len(mark.encode()) for mark in found))

    size, positions = len(data), np.arange(len(data))
    is_s, is_period, is_sign = one_of("sS"), is_at("."), one_of("+#")
    possessive = {f"{mark}s": is_at(mark) & after(is_s, len(mark.encode())) for mark in "'’"}
    earlier_period = before(is_period, 2) | (before(is_period, 3) & before(is_at(" "), 2))
    last_period = is_period & before(one_of(ascii_letters)) & earlier_period

    signs_end = owners(~is_sign, size)[prefix_sums(~is_sign)[:size]]
    starts_token = bincount(where(typed.starts < typed.ends, typed.starts, size), size + 1) > 0
    signs = where(starts_token[signs_end], 0, signs_end - positions)

    spaces = [one_of(whitespace), before(is_at("\u00a0")), before(is_at("\u3000"), 2)]
    begins_word = before(reduce(or_, spaces)) | (positions == 0)

    def prefix(marks: str) -> Tensor:
        return sized({m: before(begins_word & is_at(m), len(m.encode())) for m in marks})

    return [
        sized(possessive),
        sized({mark: is_at(mark) for mark in "%％٪"}),
        last_period.astype(np.int32),
        signs,
        prefix("#@+"),
        where(one_of(digits), prefix("-−."), 0),
    ]
