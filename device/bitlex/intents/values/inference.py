"""Decides a slot's kind of value from its examples."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from bitlex.intents.values.counts import read_number
from bitlex.intents.values.dates import Calendar
from bitlex.intents.values.durations import read_duration
from bitlex.intents.values.moments import from_now, read_moment
from bitlex.intents.values.money import read_money
from bitlex.intents.values.numerals import NUMERAL, amounts_in_digits, in_digits
from bitlex.intents.values.words import normalise

_SAMPLE = 200  # examples, which give a share to within a few points
_STRAY = 0.1  # the share of examples that may name more than the kind holds
_CALENDAR = Calendar(datetime(2024, 1, 1))  # Any day will do. A leap year has every date.
_NUMBER = re.compile(rf"(?:(?:for|to|by|of) )?{NUMERAL}(?P<noun> \D\S*| of us)?")
# PINs, and order and phone numbers, which a leading zero must not fall from. Round numbers and
# years are taken for numbers.
_IDENTIFIER = re.compile(r"0\d[\d ]*|\d{7,}|(?!(?:19|20)\d\d$)\d{3}[\d ]+(?<!00)|\d(?: \d){2,}")


def kind_of(texts: Sequence[str]) -> str:
    """Returns the kind that most of a slot's example values have, or else "text"."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    votes = Counter(_vote(normalise(text)) for text in sample)
    timely = sum(votes[kind] for kind in ("duration", "offset", "date", "time", "datetime"))
    # A bare number may be of any kind, so the other examples decide.
    bare, named = votes["bare"], max(timely, votes["money"], votes["number"])
    if votes["identifier"] > max(named, _STRAY * bare):
        return "text"
    if named == votes["number"] or named < _STRAY * bare:
        # "A room" and "my wife" are counts only in a slot that has numerals too.
        numerals = bare + votes["number"]
        return "number" if 2 * (numerals + min(votes["count"], numerals)) > len(sample) else "text"
    if 2 * (named + bare + votes["identifier"]) <= len(sample):
        return "text"
    if named == votes["money"]:
        return "money"
    if 2 * votes["duration"] > timely:
        return "duration"
    if votes["date"] + votes["datetime"] <= _STRAY * timely and 2 * votes["time"] > timely:
        return "time"
    if votes["time"] + votes["datetime"] + votes["offset"] <= _STRAY * timely:
        return "date"
    return "datetime"


def _vote(words: str) -> str:
    """Returns what one example is, taken alone."""
    amounts = amounts_in_digits(words)
    number = _NUMBER.fullmatch(amounts)
    if _IDENTIFIER.fullmatch(words):
        return "identifier"
    # "The second" is as often a place in a list as a day.
    if (number and not number["noun"]) or re.fullmatch("[1-5]th", in_digits(words)):
        return "bare"
    try:
        if not re.search(r"^in |from now|^\d+ h \d\d$", words) and read_duration(words):
            return "duration"
        if words != "now" and from_now(words, _CALENDAR.now):
            return "offset"
        period, clock = read_moment(words, _CALENDAR)
    except ArithmeticError:
        return "text"
    if period or clock is not None:
        return "date" if clock is None else "datetime" if period else "time"
    if read_money(words):
        return "money"
    if number:
        return "number"
    return "text" if read_number(words) is None or re.search(r"\d", amounts) else "count"
