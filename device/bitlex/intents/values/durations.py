"""Reads a length of time: "ten minutes", "an hour and a half", "1h 15m"."""

import re
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from bitlex.intents.values.numerals import NUMERAL, amounts_in_digits, decimal
from bitlex.intents.values.words import tidy

_DAY = 86_400
_SECONDS = {
    "fortnight": 14 * _DAY, "week": 7 * _DAY, "w": 7 * _DAY, "day": _DAY, "d": _DAY, "night": _DAY,
    "nights": _DAY, "hour": 3600, "h": 3600, "minute": 60, "m": 60, "second": 1, "s": 1,
}  # fmt: skip
_MONTHS = {"year": 12, "month": 1}
_UNITS = [*_MONTHS, *_SECONDS]  # from the longest down
_TERM = re.compile(rf"(?:and )?({NUMERAL}|a) ({'|'.join(_UNITS)}) (?:(?:and )?(0\.\d+) (?![a-z]))?")
_FILLER = re.compile(
    r"^(?:(?:for|in|by|to|of|at|after|within|over|every|up|next|last|past) )+"
    r"|\b(?:more|extra|additional|further|full|whole)\b"
    r"| (?:long|longer|timer|time|before|earlier|early|later|from now)$"
)


class Length(NamedTuple):
    """A length of time. Months are kept apart, since they have no fixed number of seconds."""

    months: int
    rest: timedelta


def read_duration(words: str) -> timedelta | None:
    words = tidy(_FILLER.sub("", words.replace("another", "a")))
    length = read_length(re.sub(r"^(?=hour\b)", "1 ", words))  # as in "the next hour"
    return length.rest if length and not length.months else None


def read_length(words: str) -> Length | None:
    """Reads counts of units, which must fall in size, and nothing else."""
    words = re.sub(r"^a (?=\d)", "", amounts_in_digits(words))
    # A bare 1:30 stays unread: it may be hours or minutes.
    words = re.sub(r"^(\d+):([0-5]\d):([0-5]\d)$", r"\1 hour \2 minute \3 second", words)
    words = re.sub(r"^(\d+):([0-5]\d) (h|hour|m|minute)$", r"\1 \3 \2", words)
    words = re.sub(r"\b(?:h|hour)(?: and)? [0-5]?\d$", r"\g<0> minute", words)
    words = re.sub(r"\b(?:m|minute)(?: and)? [0-5]?\d$", r"\g<0> second", words) + " "
    months = seconds = Decimal(0)
    at, previous = 0, -1
    while at < len(words):
        term = _TERM.match(words, at)
        count = term and (Decimal(1) if term[1] == "a" else decimal(term[1]))
        if not term or count is None or count < 0 or _UNITS.index(term[2]) <= previous:
            return None
        count += Decimal(term[3] or 0)
        months += count * _MONTHS.get(term[2], 0)
        seconds += count * _SECONDS.get(term[2], 0)
        at, previous = term.end(), _UNITS.index(term[2])
    if months != int(months):
        return None
    return Length(int(months), timedelta(seconds=float(seconds)))
