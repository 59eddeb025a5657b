"""A note as a row of the list: its title, and its start or the passage that matched."""

import re
import time
from itertools import accumulate, chain, pairwise
from math import ceil
from typing import NamedTuple

import bitlex
from bitlex_app.logic.notes.store import BIN_DAYS, DAY, Summary
from bitlex_app.logic.wording import counted, when

Spans = list[tuple[int, int]]

_TITLE = re.compile(r"\s*(?:#{1,6} +)?(.*)")  # without a Markdown heading's marks
_SHOWN = 300  # characters: more than a row holds in the widest window


class Highlighted(NamedTuple):
    """A text on one line, and the words in it that matched."""

    text: str = ""
    spans: tuple[tuple[int, int], ...] = ()


class Row(NamedTuple):
    id: int = 0
    title: Highlighted = Highlighted()
    excerpt: Highlighted = Highlighted()
    date: str = ""
    pinned: bool = False


def row(note: Summary, hit: "bitlex.Hit | None" = None) -> Row:
    text, spans = (hit.text, hit.spans) if hit else (note.start, [])
    title = _TITLE.match(text)
    first, last = title.span(1) if title else (0, 0)
    start, end = last, len(text)
    if hit and hit.end > last:
        start = max(hit.start, last)
    elif hit and hit.start > first:  # far along a first line that has no end
        first = hit.start
    date = when(note.edited)
    if note.binned:
        date = f"{counted(ceil(BIN_DAYS - (time.time() - note.binned) / DAY), 'day')} left"
    marked = (_highlighted(text, *part, spans) for part in ((first, last), (start, end)))
    return Row(note.id, next(marked), next(marked), date, bool(note.pinned))


def _highlighted(text: str, start: int, end: int, spans: Spans) -> Highlighted:
    end = min(end, start + 2 * _SHOWN)
    inside = (span for span in spans if start <= span[0] and span[1] <= end)
    cuts = [start, *chain.from_iterable(inside), end]
    pieces = [re.sub(r"\s+", " ", text[a:b]) for a, b in pairwise(cuts)]  # gaps, matches by turns
    pieces[0] = pieces[0].lstrip()
    ends = list(accumulate(map(len, pieces)))
    return Highlighted("".join(pieces).rstrip(), tuple(zip(ends[::2], ends[1::2], strict=False)))
