"""Breaks a text into lines that fit, by measuring them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from bitlex_app.ui.text.runs import continues_cluster, is_rtl

Measure = Callable[[str], float]

_MAX_LINE = 500  # characters on a line
_TRAIL = 8  # characters after a word that has to be in view, which should be in view too
_LAST_BREAK = re.compile(r".*[ \-/\u2e80-\u9fff\uff0c]")  # Chinese and Japanese break anywhere


class Line(NamedTuple):
    text: str
    start: int  # in the whole text, of what stands first here
    rtl: bool


def wrapped(
    text: str, max_width: float, max_lines: int, measure: Measure, keep: range = range(0)
) -> list[Line]:
    """Returns up to `max_lines` lines, or any number for 0. An ellipsis marks what is cut.

    It cuts the end, and the start too if `keep` would otherwise be out of view or at the edge.
    """
    lines = [*islice(_lines(text, max_width, measure), max_lines + 1 if max_lines else None)]
    if not max_lines or len(lines) <= max_lines:
        return lines
    last = lines[max_lines - 1]
    rest = text[last.start : last.start + _MAX_LINE].partition("\n")[0]
    shown = rest[: _fitting(rest, max_width, lambda part: measure(part + "…"))].rstrip()
    at_edge = keep and min(keep.stop + _TRAIL, len(text)) > last.start + len(shown)
    if at_edge and (start := _centring(text, keep, max_width * (max_lines + 1) / 2, measure)) > 1:
        later = wrapped("…" + text[start:], max_width, max_lines, measure)
        return [line._replace(start=line.start + start - 1) for line in later]
    return [*lines[: max_lines - 1], last._replace(text=shown + "…")]


def _centring(text: str, keep: range, max_width: float, measure: Measure) -> int:
    """Returns the word to start at, so that about as much fits before `keep` as after it."""

    def width(around: int) -> float:
        return measure(f"…{text[keep.start - around : keep.stop + around]}…")

    earliest = keep.start - bisect_right(range(1, min(keep.start, 64) + 1), max_width, key=width)
    start = text.find(" ", max(earliest - 1, 0), keep.start) + 1 or earliest
    while continues_cluster(text, start):
        start += 1
    return start


def _lines(text: str, max_width: float, measure: Measure) -> Iterator[Line]:
    for paragraph in re.finditer(r"(?m)^.*", text):
        (start, end), rtl = paragraph.span(), is_rtl(paragraph[0][:_MAX_LINE])
        while True:
            rest = text[start : min(start + _MAX_LINE, end)]
            size = _fitting(rest, max_width, measure) or 1
            if start + size < end and (
                word := _LAST_BREAK.match(rest, 0, size + (rest[size:][:1] == " "))
            ):
                size = word.end()
            yield Line(rest[:size].rstrip(), start, rtl)
            if (start := start + size) >= end:
                break


def _fitting(text: str, max_width: float, measure: Measure) -> int:
    """Returns how many of a text's characters fit."""
    reach = 64  # doubled until it is too many, as a short text is quicker to measure
    while (width := measure(text[:reach])) <= max_width and reach < len(text):
        reach *= 2
    if width <= max_width:
        return len(text)
    # Letters are of much the same width, so a guess is a step or two from the answer.
    size = guess = max(int(min(reach, len(text)) * max_width / (width or 1)), 0)
    while measure(text[: size + 1]) <= max_width:
        size += 1
    while 0 < size <= guess and measure(text[:size]) > max_width:
        size -= 1
    while continues_cluster(text, size):
        size -= 1
    return size
