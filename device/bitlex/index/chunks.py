"""Cuts a note into the chunks that a teacher codes. They overlap, and keep within a page's section.

A teacher ranks better by as much text as it can read at once than by the shorter passages.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bitlex.index import headings
from bitlex.index.passages import PAGE

_STEP = (
    560  # bytes, at most, from one chunk's start to the next: about the 128 tokens that are read
)
_OVERRUN = 150  # bytes that a chunk may run on for, so that they need no chunk of their own
# A section's start says what it is about, and a long one has more chunks to match by chance.
_FURTHER = 0.9  # the weight of a chunk that does not start its section; tuned
_CUT_WORD = re.compile(r"^\S{0,20}\s")


class Chunk(NamedTuple):
    text: str  # with its section's heading
    weight: float  # of its cosine


def by_page(text: str, spans: Sequence[Sequence[int]]) -> Iterator[list[Chunk]]:
    """Yields one or more chunks for each page of a note whose passages have these spans."""
    sections = list(headings.sections(text))
    starts, previous = [section.start for section in sections], -1
    for first in range(0, len(spans), PAGE):
        chunks = []
        page = spans[first : first + PAGE]
        for number, run in groupby(page, lambda span: bisect_right(starts, span[0]) - 1):
            heading, body = sections[number].heading, "".join(text[a:b] for a, b in run).strip()
            for part in _parts(body):
                headed = part if heading in part else f"{heading}\n{part}"
                chunks.append(Chunk(headed, _FURTHER if number == previous else 1))
                previous = number
        yield chunks


def _parts(text: str) -> Iterator[str]:
    size = len(text.encode()) or 1
    step, width = (len(text) * length // size for length in (_STEP, _STEP + _OVERRUN))
    yield text[:width]
    further = math.ceil((size - _OVERRUN) / _STEP) - 1
    for number in range(1, further + 1):
        start = (len(text) - step) * number // further
        yield _CUT_WORD.sub("", text[start : start + width])
