"""Reads a date, a time or both, by finding where the text's day ends and its clock time begins."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from bitlex.intents.values.clock import read_clock
from bitlex.intents.values.counts import HEDGE
from bitlex.intents.values.dates import Calendar, Period, read_period
from bitlex.intents.values.durations import read_length
from bitlex.intents.values.numerals import in_digits
from bitlex.intents.values.words import tidy

_DAY = timedelta(days=1)
_PART = re.compile(r"\b(?:(?:in|at|early|late) )*(morning|afternoon|evening|night)\b")
_FROM_NOW = re.compile(
    r"(?:(?:for|in|after|at|to|within) )*(?P<length>.+?)(?: from now| time| later| (?P<ago>ago))?"
)
# An hour past 12 has one meaning, so it is read even among the words of an unknown language.
_AMONG_WORDS = re.compile(r"\D*\b((?:1[3-9]|2[0-3])(?::| h )\d\d)\D*")
_SHIFTS_THE_CLOCK = re.compile(
    rf"{HEDGE.pattern}|\b(?:am|morning|minute|hour|time|[ecmp][sd]?t|utc|gmt|[bij]st|ces?t|z)\b"
)


class Moment(NamedTuple):
    """What a text names: a day or a period, a time since that day began, or both."""

    period: Period | None = None
    clock: timedelta | None = None


def read_date(words: str, calendar: Calendar) -> date | None:
    """Returns the day that is named, or the first day of a period."""
    if period := read_period(words, calendar) or read_moment(words, calendar).period:
        return period.first
    instant = from_now(words, calendar.now)
    return instant and instant.date()


def read_time(words: str, calendar: Calendar) -> time | None:
    if instant := from_now(words, calendar.now):
        return instant.time()
    clock = read_moment(words, calendar).clock
    plain = _AMONG_WORDS.fullmatch(in_digits(words))
    if clock is None and plain and not _SHIFTS_THE_CLOCK.search(words):
        clock = read_clock(plain[1])
    return None if clock is None else (datetime.min + clock).time()


def read_datetime(words: str, calendar: Calendar) -> datetime | date | None:
    """Returns the next time that the clock shows if no day is named, and a day if no time is."""
    now = calendar.now
    if instant := from_now(words, now):
        return instant
    period, clock = read_moment(words, calendar)
    if clock is None:
        # A period that is under way, such as "this week", has no day to stand for it.
        return None if not period or period.first < now.date() <= period.last else period.first
    midnight = datetime.combine(period.first if period else now.date(), time(), now.tzinfo)
    if period:
        return midnight + clock
    moment = midnight + clock % _DAY
    return moment if moment >= now.replace(second=0, microsecond=0) else moment + _DAY


def from_now(words: str, now: datetime) -> datetime | None:
    """Reads "now", "in ten minutes" and "2 hours ago". Whole days are left to the calendar."""
    if re.fullmatch(r"(?:(?:for|from|at) )?now", words):
        return now
    match = _FROM_NOW.fullmatch(words)
    length = match and read_length(match["length"])
    if not match or not length or length.months:
        return None
    # "14h30" is on the clock, and "the twenty second" is a day.
    if not re.match(r"in |for \d h$", words) and (
        read_clock(words) is not None or words.endswith("twenty second")
    ):
        return None
    if not re.search(r"\b(?:hour|minute|second|[hms])\b", words):
        return None
    step = -length.rest if match["ago"] else length.rest
    if now.utcoffset() is None:
        return now + step
    return (now.astimezone(UTC) + step).astimezone(now.tzinfo)  # The clocks may change meanwhile.


def read_moment(words: str, calendar: Calendar) -> Moment:
    """Tries each cut of the text into a day and a clock time. The cuts must not disagree."""
    words = re.sub(r"\btonight\b", "today night", words.replace("last night", "yesterday night"))
    words = re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", words)
    part, *others = set(_PART.findall(words)) or [None]
    words = in_digits(tidy(_PART.sub("", words)))
    if others:
        return Moment()
    if (clock := read_clock(words, part)) is not None:
        return Moment(None, clock)
    if period := read_period(words, calendar):
        return Moment(period)
    found = set()
    for space in re.finditer(r" (?!to |until )", words):  # Those two would make a range.
        head, tail = words[: space.start()], words[space.end() :]
        for day, hour in (head, tail), (tail, head):
            # Beside a day, a bare 2016 is no clock time, and beside a time, a bare 5 is no day.
            if re.fullmatch(r"(?:19|20) ?\d\d", hour) or re.fullmatch(r"(?:at |for )?\d+", day):
                continue
            clock = read_clock(hour, part)
            period = None if clock is None else read_period(day, calendar)
            if period and period.first == period.last:
                found.add(Moment(period, clock))
    return found.pop() if len(found) == 1 else Moment()
