"""Reads a time of day: "7:30pm", "quarter to five", "14h30", "seven oh five"."""

import re
from datetime import timedelta

from bitlex.intents.values.numerals import in_digits

# The hours that each part of the day may mean. Those from 24 are after the next midnight.
PARTS = {
    "am": range(12), "pm": range(12, 24), "morning": range(12), "noon": range(11, 16),
    "afternoon": range(12, 21), "evening": range(15, 25), "night": range(17, 29),
}  # fmt: skip

_LEAD = r"(?:(?:at|for|by|from|before|after|until|to|since|of|on|starting|t) )*"
_HOUR = r"(?P<hour>\d\d?|noon|midnight)"
_UNIT = r"(?:oclock|h)"
_FORMS = [
    rf"{_LEAD}(?:{form})(?: {_UNIT})?(?: (?P<part>[ap]m?|noon|midnight))?"
    for form in [
        rf"{_HOUR}(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d))?)?",
        rf"{_HOUR}(?: {_UNIT})?(?: and)? (?P<minute>\d\d|(?:oh|o|0) \d)(?: minute)?",
        rf"{_HOUR}(?: {_UNIT} and| {_UNIT}| and)(?: a)? (?P<minute>half|quarter)",
        rf"{_HOUR} {_UNIT} (?P<minute>\d) minute",
        r"(?P<hour>\d\d?)(?P<minute>\d\d)",
        r"(?P<hour>\d\d)[:.]?(?P<minute>\d\d) hour",
        rf"(?:a )?(?P<minute>\d\d?|half|quarter)(?: minute)? (?:past|after) {_HOUR}",
        rf"(?P<minute>half) {_HOUR}",
        # Other numbers make a range, as in "6 to 7", and so does "from".
        rf"(?<!from )(?:a )?(?P<early>5|10|15|20|25|quarter|\d\d?(?= minute))(?: minute)?"
        rf" (?:to|until|before|of) {_HOUR}",
        rf"{_HOUR}(?: {_UNIT})? minus (?P<early>\d\d?|quarter)",
    ]
]
_NAMED = {"noon": 12, "midnight": 24, "half": 30, "quarter": 15}


def read_clock(words: str, part: str | None = None) -> timedelta | None:
    """Returns the time since a day began. `part` is a key of `PARTS` that the text has elsewhere.

    An hour with no part of the day is taken as written, so that "at 7" is 07:00.
    """
    words = re.sub(r"^(am|pm|noon) (\d.*)", r"\2 \1", in_digits(words))
    words = re.sub(r"^(at )?(?:oh|0) (?=\d00|\d \d\d)", "", words)  # as in "oh seven hundred"
    match = next(filter(None, (re.fullmatch(form, words) for form in _FORMS)), None)
    if not match:
        return None
    fields = match.groupdict()
    hour, minute, second, early = (
        _number(fields.get(name)) for name in ("hour", "minute", "second", "early")
    )
    if hour > 24 or max(minute, second, early) > 59 or (fields["hour"] == "24" and minute):
        return None
    named = {"a": "am", "p": "pm", "midnight": "night"}.get(fields["part"], fields["part"])
    clock = timedelta(hours=hour, minutes=minute - early, seconds=second)
    # Only an hour up to 12 may be in either half of the day.
    shifts = (0, 12, -12, 24) if hour <= 12 and fields["hour"] != "noon" else (0,)
    for reading in (clock + timedelta(hours=shift) for shift in shifts):
        hours = reading // timedelta(hours=1)
        if (
            hours >= 0
            and (not part or hours in PARTS[part])
            and (not named or hours in PARTS[named] or (part and hours - 24 in PARTS[named]))
        ):
            return reading
    return None


def _number(field: str | None) -> int:
    return 0 if field is None else _NAMED.get(field) or int(field.split()[-1])
