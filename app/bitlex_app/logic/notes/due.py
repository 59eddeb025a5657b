"""Due dates: reading them from words, naming them, and grouping them for the Today list.

A due date is a day, or a day and a time on the wall clock. It has no time zone, so "Friday at 5"
stays so wherever the phone is. It is stored in ISO 8601, whose order is that of time.
"""

import re
import time
from datetime import date, datetime, timedelta

import bitlex

Due = date | datetime

OVERDUE, TODAY, COMING, DONE = GROUPS = ("Overdue", "Today", "Coming up", "Done today")

NOTHING_RINGS = "Nothing rings or notifies you. A due date only puts a note on the Today list."

_FIRST_WAKING_HOUR = 7  # "at 6" is in the evening, and "at 7" in the morning
_NAMES_ITS_HALF_DAY = re.compile(r"(?<![a-z])a\.?m?\b(?! [a-z])|\bam\b|morning|night|\b\d\d[:.h]\d")
_HALF_DAY = timedelta(hours=12)
_MORNING, _EVENING = 9, 18  # the hours that take one tap
_WEEK = 7
_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}


def now() -> datetime:
    return datetime.fromtimestamp(time.time())


def read(text: str, before: Due | None = None) -> Due | None:
    """Reads words such as "friday at 5", in which a bare hour is the likelier of its two.

    A time without a day is on the day of the due date `before`, if that is still to come.
    """
    start = now()
    if before and group(before) == COMING:
        timed = read(f"{before:%Y-%m-%d} {text}")
        if isinstance(timed, datetime):
            return timed
    due = bitlex.parse_value(text, "datetime", start)
    if not isinstance(due, datetime):
        return due if isinstance(due, date) else None
    # Read at the start of the day, a time that has passed does not move on to tomorrow.
    early = bitlex.parse_value(text, "datetime", datetime.combine(start, datetime.min.time()))
    if not isinstance(early, datetime) or early.time() != due.time():  # as "in 3 hours"
        due = (start.astimezone() + (due - start)).astimezone()  # the clocks may change meanwhile
    elif 0 < due.hour < 12 and not _NAMES_ITS_HALF_DAY.search(text.lower()):
        if early < start <= early + _HALF_DAY:
            due = early + _HALF_DAY
        elif due.hour < _FIRST_WAKING_HOUR:
            due += _HALF_DAY
    return due.replace(second=0, microsecond=0, tzinfo=None)


def day_of(due: Due) -> date:
    return date.fromordinal(due.toordinal())


def choices() -> dict[str, Due]:
    """Returns the due dates that take one tap, by their names."""
    start = now()
    today, evening = start.date(), start.replace(hour=_EVENING, minute=0, second=0, microsecond=0)
    days = {"Today": 0, "Tomorrow": 1, "Saturday": (4 - today.weekday()) % 7 + 1}
    days["Next week"] = _WEEK - today.weekday()
    dues: dict[str, Due] = {name: today + timedelta(ahead) for name, ahead in days.items()}
    times = (evening, evening.replace(hour=_MORNING) + timedelta(1))
    return dues | {label(moment): moment for moment in times if moment > start}


def to_iso(due: Due | None) -> str | None:
    if isinstance(due, datetime):
        return due.replace(tzinfo=None).isoformat(timespec="minutes")
    return due.isoformat() if due else None


def from_iso(text: str) -> Due:
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


def group(due: Due) -> str:
    """A day is overdue from the midnight that ends it, and a time once its minute is over."""
    moment = now().replace(second=0, microsecond=0)
    if due < (moment if isinstance(due, datetime) else moment.date()):
        return OVERDUE
    return TODAY if due.toordinal() == moment.toordinal() else COMING


def label(due: Due) -> str:
    """Names a due date as "Today", "Friday 17:00" or "Mon 8 Mar"."""
    today = now()
    days = due.toordinal() - today.toordinal()
    day = f"{due:%a} {due.day} {due:%b}" + f" {due.year}" * (due.year != today.year)
    day = _NEAR_DAYS.get(days, f"{due:%A}" if 0 < days < _WEEK else day)
    return f"{day} {due:%H:%M}" if isinstance(due, datetime) else day


def spelt_out(due: Due, *, this_year: bool = True) -> str:
    """Names a due date as "Friday 8 March 2030, 17:00". Another year than this is always named."""
    year = f" {due.year}" * (this_year or due.year != now().year)
    return f"{due:%A} {due.day} {due:%B}{year}" + f", {due:%H:%M}" * isinstance(due, datetime)
