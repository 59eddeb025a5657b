"""The kinds of value, and the reader of each."""

from datetime import date, datetime, time, timedelta

from bitlex.arguments import as_text
from bitlex.errors import BitlexError
from bitlex.intents.values.counts import read_number
from bitlex.intents.values.dates import Calendar
from bitlex.intents.values.durations import read_duration
from bitlex.intents.values.moments import read_date, read_datetime, read_time
from bitlex.intents.values.money import Money, read_money
from bitlex.intents.values.words import normalise

Value = int | float | Money | timedelta | date | time | datetime | str

_AMOUNTS = {"number": read_number, "money": read_money, "duration": read_duration}
_MOMENTS = {"date": read_date, "time": read_time, "datetime": read_datetime}
KINDS = (*_AMOUNTS, *_MOMENTS, "text")


def parse_value(
    text: str, kind: str, now: datetime | None = None, *, month_first: bool = False
) -> Value | None:
    """Returns the value of a `kind` that `text` names, or None if it cannot be read.

    The text is a slot or a bare reply. `now` anchors what is relative, and is the local time by
    default. 11/04 is 11 April unless `month_first` is set, and a bare "at 7" is 07:00. The kind
    "datetime" gives a `date` where the text names no time of day.
    """
    text = as_text(text)
    if kind not in KINDS:
        raise BitlexError(f"kind must be one of {', '.join(KINDS)}, found {kind!r:.60}")
    if now is not None and not isinstance(now, datetime):
        raise BitlexError(f"now must be a datetime, found {type(now).__name__}")
    if kind == "text":
        return text
    try:
        if kind in _AMOUNTS:
            return _AMOUNTS[kind](normalise(text))
        return _MOMENTS[kind](normalise(text), Calendar(now or datetime.now(), month_first))
    except ArithmeticError:  # The value lies beyond what its type can hold.
        return None


def as_json(value: Value | None) -> object:
    """Returns a value in JSON's types: ISO 8601 for dates and times, and seconds for a duration."""
    if isinstance(value, Money):
        return value._asdict()
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value.isoformat() if isinstance(value, date | time) else value
