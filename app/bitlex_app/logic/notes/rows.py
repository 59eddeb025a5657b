"""A note as a row of a list: its title, and its start or the words around a match."""

import datetime
import re
import time
from itertools import accumulate, chain, pairwise
from math import ceil
from typing import NamedTuple

import bitlex
from bitlex_app.logic.notes import checklist, due, markdown
from bitlex_app.logic.notes.store import BIN_DAYS, DAY, Stored
from bitlex_app.logic.wording import counted, when

Spans = list[tuple[int, int]]

_READ = 600  # characters: with markup, still more than a row holds in the widest window
_LEAD = 200  # of them that may come before the first match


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
    progress: str = ""  # of its checklist, as "2 of 5 done"
    due: str = ""  # as "Tomorrow 17:00"
    group: str = ""  # of those in `due.GROUPS`, if it has a due date
    day: datetime.date | None = None  # on which it is due

    @property
    def done(self) -> bool:
        return self.group == due.DONE

    @property
    def overdue(self) -> bool:
        return self.group == due.OVERDUE

    @property
    def details(self) -> str:
        """The line under the excerpt."""
        timing = self.due and f"{'Overdue' if self.overdue else 'Due'}: {self.due}"
        timing = "Done" if self.done else timing or self.date
        return " · ".join(filter(None, ("Pinned" * self.pinned, timing, self.progress)))


def row(stored: Stored, hit: "bitlex.Hit | None" = None) -> Row:
    id, binned, note = stored
    text, spans = note.text, hit.spans if hit else []
    title, body = markdown.outline(text)
    first, start = title.start, body
    if hit and hit.end > body:
        start = max(hit.start, body)
    elif hit and hit.start in title:  # far along a first line that has no end
        first = hit.start
    ticked, items = checklist.progress(text)
    made = Row(
        id,
        _highlighted(text, first, title.stop, spans),
        _highlighted(text, start, len(text), spans),
        when(note.edited),
        bool(note.pinned),
        f"{ticked:,} of {items:,} done" if items else "",
    )
    if binned:
        days = ceil(BIN_DAYS - (time.time() - binned) / DAY)
        return made._replace(date=f"{counted(days, 'day')} left")
    if note.due:
        moment = due.from_iso(note.due)
        group = due.DONE if note.done else due.group(moment)
        return made._replace(due=due.label(moment), group=group, day=due.day_of(moment))
    return made


def _highlighted(text: str, start: int, end: int, spans: Spans) -> Highlighted:
    match = next((first for first, _ in spans if start <= first < end), start)
    if match - start > _LEAD:
        start = text.find(" ", match - _LEAD, match) + 1 or match - _LEAD
    end = min(end, start + _READ)
    line = max(text.rfind("\n", 0, start) + 1, start - _READ)  # markup may open before `start`
    shown = markdown.masked(text[line:end])
    inside = (span for span in spans if start <= span[0] and span[1] <= end)
    cuts = [start, *chain.from_iterable(inside), end]
    pieces = [  # gaps and matches by turns. A match shows even within markup, as in an address
        text[a:b] if is_match % 2 else shown[a - line : b - line].replace(markdown.MASK, "")
        for is_match, (a, b) in enumerate(pairwise(cuts))
    ]
    pieces = [re.sub(r"\s+", " ", piece) for piece in pieces]
    pieces[0] = pieces[0].lstrip().removeprefix("· ")
    ends = list(accumulate(map(len, pieces)))
    marks = tuple(zip(ends[::2], ends[1::2], strict=False))
    return Highlighted("".join(pieces).rstrip(" ·"), marks)
