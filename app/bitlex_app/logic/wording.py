"""Formats names, numbers and dates for messages."""

from datetime import date, datetime

_MAX_NAME = 40


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= _MAX_NAME else text[: _MAX_NAME - 1] + '…'}”"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def when(seconds: float) -> str:
    """Formats a time of today as a clock time, and any other as a date."""
    then, today = datetime.fromtimestamp(seconds), date.today()
    if then.date() == today:
        return f"{then:%H:%M}"
    return f"{then.day} {then:%b}" + f" {then.year}" * (then.year != today.year)
