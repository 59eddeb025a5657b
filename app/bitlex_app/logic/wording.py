"""How names, numbers and dates stand in a sentence."""

from datetime import date, datetime

_LONGEST_NAME = 40


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + '…'}”"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def when(seconds: float) -> str:
    """The time for today, and otherwise the day."""
    then, today = datetime.fromtimestamp(seconds), date.today()
    if then.date() == today:
        return f"{then:%H:%M}"
    return f"{then.day} {then:%b}" + f" {then.year}" * (then.year != today.year)
