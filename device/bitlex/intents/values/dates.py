"""Reads a day or a longer period: "next friday", "3 days ago", "the 5th of May", "last month".

Where English allows two readings, the one that the NLU++ data set labels is taken.
"""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from datetime import MAXYEAR, MINYEAR, date, datetime, timedelta
from typing import NamedTuple

from bitlex.intents.values.durations import read_length
from bitlex.intents.values.numerals import in_digits

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
]  # fmt: skip
_NEAR = {
    "day before yesterday": -2, "yesterday": -1, "today": 0, "now": 0, "tomorrow": 1,
    "day after tomorrow": 2,
}  # fmt: skip
# Holidays that move, or that differ between countries, are not read.
_HOLIDAYS = {
    "new years? eve": "31 december", "new years?(?: day)?": "1 january",
    "valentines?(?: day)?": "14 february", "halloween": "31 october",
    "christmas eve": "24 december", "christmas(?: day)?": "25 december",
    "boxing day": "26 december",
}  # fmt: skip
_STEPS = {"last": -1, "this": 0, "current": 0, "coming": 1, "next": 1}
_YEARS_AHEAD = 20  # A year of two digits is at most so far ahead, and else in the past.

_LEAD = r"^(?:(?:on|for|by|from|before|after|until|to|since|of|at|during|over|starting) )+"
_STEP = f"(?P<step>{'|'.join(_STEPS)})"
_WEEKDAY = f"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_ON_WEEKDAY = f"(?:(?:this |next |coming )?{_WEEKDAY} )?"
_WEEK = r"(?P<week>(?:last|this|coming|next) week(?:end)?|in \S+ week)"
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_DAY = r"(?P<day>\d\d?)(?:th)?"
_YEAR = rf"(?: (?:of |in )?(?:(?P<year>\d{{4}}|(?:19|20) \d\d)|{_STEP} year))?"


class Calendar(NamedTuple):
    """What anchors a date: the present, and the order of 11/04. Weeks begin on Monday."""

    now: datetime
    month_first: bool = False

    @property
    def today(self) -> date:
        return self.now.date()


class Period(NamedTuple):
    """The days from `first` to `last`, which are the same for a single day."""

    first: date
    last: date


Fields = dict[str, str]  # the groups that a pattern matched
Rule = Callable[[Fields, Calendar], date | Period | None]
_FORMS: list[tuple[str, Rule]] = []


def read_period(words: str, calendar: Calendar) -> Period | None:
    """Applies the first rule below whose pattern matches, and which finds a date that exists."""
    words = re.sub(_LEAD, "", in_digits(words))
    for name, day in _HOLIDAYS.items():
        words = re.sub(rf"^(?:this )?{name}\b", day, words)
    for form, rule in _FORMS:
        if match := re.fullmatch(form, words):
            fields = {name: text for name, text in match.groupdict().items() if text}
            if found := rule(fields, calendar):
                return Period(found, found) if isinstance(found, date) else found
    return None


def _reads(*patterns: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _FORMS.extend((pattern, rule) for pattern in patterns)
        return rule

    return register


@_reads(rf"(?:later |earlier )?(?P<near>{'|'.join(_NEAR)})(?: {_WEEKDAY})?")
def _near_day(fields: Fields, calendar: Calendar) -> date | None:
    return _first([calendar.today + timedelta(_NEAR[fields["near"]])], fields)


@_reads(rf"(?:{_STEP} )?{_WEEKDAY}")
def _weekday(fields: Fields, calendar: Calendar) -> date:
    """Finds "friday" after today, "this friday" from today, and "next friday" in next week."""
    ahead = _WEEKDAYS.index(fields["weekday"]) - calendar.today.weekday()
    days = {"next": ahead + 7, "this": ahead % 7, "last": ahead % 7 - 7}
    return calendar.today + timedelta(days.get(fields.get("step", ""), ahead % 7 or 7))


@_reads(rf"{_WEEKDAY} (?:of )?{_WEEK}", rf"{_WEEK} (?:on )?{_WEEKDAY}")
def _weekday_of_week(fields: Fields, calendar: Calendar) -> date | None:
    if not (week := read_period(fields["week"], calendar)):
        return None
    return week.first + timedelta(_WEEKDAYS.index(fields["weekday"]) - week.first.weekday())


@_reads(
    rf"{_ON_WEEKDAY}{_DAY} (?:of |day of )?{_MONTH}{_YEAR}",
    rf"{_ON_WEEKDAY}{_MONTH} {_DAY}{_YEAR}",
    r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
    r"(?:(?P<year>\d{4}) [年년] )?(?P<month>\d\d?) [月월] (?P<day>\d\d?) [日号일]",
)
def _day_and_month(fields: Fields, calendar: Calendar) -> date | None:
    name = fields["month"]
    month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
    years = _years(fields, month, calendar.today) if 1 <= month <= 12 else []
    return _first((_day(year, month, int(fields["day"])) for year in years), fields)


@_reads(
    rf"{_ON_WEEKDAY}(?:am |el |le )?(?P<day>\d\d?)(?P<mark>[/.]|-(?=\d+-))(?P<month>\d\d?)"
    r"(?:(?P=mark)(?P<year>\d{4}|\d\d))?"
)
def _numeric(fields: Fields, calendar: Calendar) -> date | Period | None:
    """Reads 11/04 in the app's order, and 12/25 in the only order that is possible."""
    day, month = fields["day"], fields["month"]
    if int(month) > 12 or (calendar.month_first and int(day) <= 12):
        day, month = month, day
    return _day_and_month({**fields, "day": day, "month": month}, calendar)


@_reads(rf"{_ON_WEEKDAY}{_DAY}(?: of month)?")
def _day_alone(fields: Fields, calendar: Calendar) -> date | None:
    """Finds the next such day. If the weekday fits none that is near, one of the two is a slip."""
    today = calendar.today
    days = (_day(today.year, today.month + ahead, int(fields["day"])) for ahead in range(3))
    return _first((day for day in days if day and day >= today), fields)


@_reads(
    rf"(?P<place>\d\d?th|last(?= \w*day)) (?:(?:day|{_WEEKDAY}) )?(?:of |in )?"
    rf"(?P<period>(?:\w+ )?month|{_MONTH}{_YEAR})"
)
def _place_in_month(fields: Fields, calendar: Calendar) -> date | None:
    """Finds "the 3rd of next month" and "the last friday in May"."""
    if not (month := read_period(fields["period"], calendar)):
        return None
    days = [month.first + timedelta(day) for day in range(month.last.day)]
    days = [day for day in days if _first([day], fields)]
    place = len(days) if fields["place"] == "last" else int(fields["place"].removesuffix("th"))
    return days[place - 1] if 0 < place <= len(days) else None


@_reads(r"(?P<edge>start|beginning|end) of (?P<period>.+)")
def _edge(fields: Fields, calendar: Calendar) -> date | None:
    if not (period := read_period(fields["period"], calendar)):
        return None
    return period.last if fields["edge"] == "end" else period.first


@_reads(rf"(?:{_STEP} )?(?P<unit>week|weekend|month|year)")
def _near_period(fields: Fields, calendar: Calendar) -> Period | None:
    step, unit, today = _STEPS[fields.get("step", "this")], fields["unit"], calendar.today
    if unit == "year":
        return _year(today.year + step)
    if unit == "month":
        return _month(today.year, today.month + step)
    if unit == "weekend" and fields.get("step") == "coming":
        step = today.weekday() >= 5
    monday = today + timedelta(7 * step - today.weekday())
    return Period(monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6))


@_reads(rf"(?:in |month of )?(?:(?P<which>last|this|next) )?{_MONTH}{_YEAR}")
def _whole_month(fields: Fields, calendar: Calendar) -> Period | None:
    month, today = _MONTHS.index(fields["month"]) + 1, calendar.today
    years = {
        "last": today.year - (month >= today.month),
        "next": today.year + (month <= today.month),
    }
    return _month(years.get(fields.get("which", ""), _years(fields, month, today)[0]), month)


@_reads(r"(?:in )?(?:year )?(?P<year>(?:19|20) ?\d\d)")
def _whole_year(fields: Fields, calendar: Calendar) -> Period | None:
    return _year(int(fields["year"].replace(" ", "")))


@_reads(
    r"(?:in|within) (?P<length>.+?)(?: time| from now)?",
    r"(?P<length>.+ week) (?P<start>today|tomorrow)",
    r"(?P<length>.+) (?:later|(?P<back>ago|back))",
    r"(?P<length>.+?) (?:from|after|on|(?P<back>before)) (?P<start>.+)",
)
def _offset(fields: Fields, calendar: Calendar) -> date | None:
    length = read_length(re.sub(r"^(?=week$)", "1 ", fields["length"]))
    start = length and read_period(fields.get("start", "today"), calendar)
    if not length or not start or start.first != start.last or length.rest.seconds:
        return None
    sign = -1 if "back" in fields else 1
    month = _month(start.first.year, start.first.month + sign * length.months)
    day = month and month.first.replace(day=min(start.first.day, month.last.day))
    return day and day + sign * length.rest


def _years(fields: Fields, month: int, today: date) -> list[int]:
    """Returns the years that a month may be in. One that is over means next year's."""
    if "year" in fields:
        year, latest = int(fields["year"].replace(" ", "")), today.year + _YEARS_AHEAD
        return [year if len(fields["year"]) > 2 else latest - (latest - year) % 100]
    if "step" in fields:
        return [today.year + _STEPS[fields["step"]]]
    year = today.year + (month < today.month)
    return [year, today.year] if "weekday" in fields else [year]


def _first(days: Iterable[date | None], fields: Fields) -> date | None:
    """Returns the first day that exists, and that is on the weekday if one is named."""
    weekday = fields.get("weekday")
    return next((day for day in days if day and weekday in (None, _WEEKDAYS[day.weekday()])), None)


def _year(year: int) -> Period | None:
    return Period(date(year, 1, 1), date(year, 12, 31)) if MINYEAR <= year <= MAXYEAR else None


def _month(year: int, month: int) -> Period | None:
    """Returns a month, which may be counted on past December or back past January."""
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    if not MINYEAR <= year <= MAXYEAR:
        return None
    return Period(date(year, month, 1), date(year, month, monthrange(year, month)[1]))


def _day(year: int, month: int, day: int) -> date | None:
    whole = _month(year, month)
    return whole.first.replace(day=day) if whole and 1 <= day <= whole.last.day else None
