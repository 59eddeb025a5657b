"""Finds the days that a question such as "what is due next week" is about."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from bitlex_app.logic.ask.requests import Request
from bitlex_app.logic.notes import due

_AHEAD = re.compile(r"\b(?:next|coming) ((?:\w+ ){1,3}(?:days|weeks|months))")
_WEEK = re.compile(r"\b(?:this|the|next|last) week(?:end)?\b")
_MONTH = re.compile(r"\b(?:this|the|next|last) month\b")
_MONTHS = str.split(
    "january february march april may june july august september october november december"
)
_NAMED_MONTH = re.compile(rf"\b(?:in|for) ({'|'.join(_MONTHS)})\W*$")
_FEW_DAYS, _SUNDAY = timedelta(7), 6


class Period(NamedTuple):
    """One that starts today takes in all that is overdue, so its first day is `date.min`."""

    first: date
    last: date
    name: str


def period(request: Request) -> Period:
    """A question that names no days is about today."""
    today = due.now().date()
    first, last = _days(request, today)
    start, end = (due.spelt_out(day, this_year=False) for day in (first, last))
    if first <= today <= last:
        return Period(date.min, last, "today" if last == today else f"by {end}")
    return Period(first, last, f"on {start}" if first == last else f"from {start} to {end}")


def _days(request: Request, today: date) -> tuple[date, date]:
    text = request.text.lower()
    if ahead := _AHEAD.search(text):
        return today, _day(f"in {ahead[1]}") or today + _FEW_DAYS
    if week := _WEEK.search(text):
        first = _day(week[0]) or today
        return first, first + timedelta(_SUNDAY - first.weekday())
    if month := _MONTH.search(text):
        return _to_end_of_month(_day(month[0]) or today)
    if month := _NAMED_MONTH.search(text):
        number = 1 + _MONTHS.index(month[1])
        return _to_end_of_month(date(today.year + (number < today.month), number, 1))
    last_word = text.rstrip("?!. ").rpartition(" ")[2]  # the tagger may have missed it
    day = _day(request.value("when")) or _day(last_word) or today
    return day, day


def _to_end_of_month(first: date) -> tuple[date, date]:
    return first, first.replace(day=monthrange(first.year, first.month)[1])


def _day(text: str) -> date | None:
    return due.day_of(moment) if (moment := due.read(text)) else None
