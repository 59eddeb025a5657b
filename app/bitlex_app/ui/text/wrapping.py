"""Breaks a text into lines that fit, by measuring them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from bitlex_app.ui.text.runs import clings, is_rtl

Measure = Callable[[str], float]

_LONGEST = 500  # characters on a line
_LEAD = 12  # characters that are kept before a word which has to be in view
_LAST_BREAK = re.compile(r".*[ \-/\u2e80-\u9fff\uff0c]")  # Chinese and Japanese break anywhere


class Line(NamedTuple):
    text: str
    start: int  # in the whole text, of what stands first here
    rtl: bool


def wrapped(
    text: str, room: float, most: int, measure: Measure, keep: range = range(0)
) -> list[Line]:
    """Up to `most` lines, or any number for 0. An ellipsis stands for what is left out.

    That is the end, or the start too if `keep` would otherwise be out of view.
    """
    lines = [*islice(_lines(text, room, measure), most + 1 if most else None)]
    if not most or len(lines) <= most:
        return lines
    last = lines[most - 1]
    rest = text[last.start : last.start + _LONGEST].partition("\n")[0]
    shown = rest[: _fitting(rest, room, lambda part: measure(part + "…"))].rstrip()
    if keep.start > 1 and keep.stop > last.start + len(shown):
        start = (
            text.find(" ", max(keep.start - _LEAD * (most - 1), 0), keep.start) + 1 or keep.start
        )
        later = wrapped("…" + text[start:], room, most, measure)
        return [line._replace(start=line.start + start - 1) for line in later]
    return [*lines[: most - 1], last._replace(text=shown + "…")]


def _lines(text: str, room: float, measure: Measure) -> Iterator[Line]:
    for paragraph in re.finditer(r"(?m)^.*", text):
        (start, end), rtl = paragraph.span(), is_rtl(paragraph[0][:_LONGEST])
        while True:
            rest = text[start : min(start + _LONGEST, end)]
            size = _fitting(rest, room, measure) or 1
            if start + size < end and (
                word := _LAST_BREAK.match(rest, 0, size + (rest[size:][:1] == " "))
            ):
                size = word.end()
            yield Line(rest[:size].rstrip(), start, rtl)
            if (start := start + size) >= end:
                break


def _fitting(text: str, room: float, measure: Measure) -> int:
    """How many of its characters fit."""
    reach = 64  # doubled until it is too many, as a short text is quicker to measure
    while (fits := measure(text[:reach]) <= room) and reach < len(text):
        reach *= 2
    if fits:
        return len(text)
    sizes = range(1, min(reach, len(text)))
    size = bisect_right(sizes, room, key=lambda size: measure(text[:size]))
    while clings(text, size):
        size -= 1
    return size
