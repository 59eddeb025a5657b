"""Reads a note's dates and pin, under the names that note apps and front matter give them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

import bitlex
from bitlex_files.rows.headers import normalise_name

_NAMES = {
    "created": re.compile(r"(user |date )?creat(ed|ion)( (at|on|date|time\w*( usec)?))?|date"),
    "edited": re.compile(
        r"(user |date )?(last ?)?(updated|mod|modified|modification|edited)"
        r"( (at|on|date|time\w*( usec)?))?"
    ),
    "due": re.compile(r"(todo )?due( date)?|deadline|reminder time"),
    "done": re.compile(r"todo completed|reminder done time"),
    "pinned": re.compile(r"(is )?pinned"),
}
_WRITTEN_OUT = re.compile(r"(?=.*[a-z]{3}).*\b\d{4}\b.*", re.I)  # 01/02/2024 would be a guess
_TIMESTAMP = re.compile(r"(\d{9,10})(\d{3}){0,2}(\.\d+)?")  # in seconds, ms or µs since 1970


class Details(NamedTuple):
    """Its times are in seconds since 1970, and `due` is on the local clock."""

    created: float | None = None
    edited: float | None = None
    due: date | None = None
    done: bool = False
    pinned: bool = False

    def or_else(self, modified: float | None) -> "Details":
        """Takes a missing date from the other, or else from when the file was modified."""
        created = self.created or self.edited or modified
        return self._replace(created=created, edited=self.edited or created)


def as_details(fields: Iterable[tuple[str, Any]]) -> Details:
    """Of two fields for one detail the later counts, as Joplin's `user_created_time` does."""
    found = {
        detail: str(value).strip("'\" ")
        for key, value in fields
        if isinstance(value, str | bool) and value not in ("", "0", "false", False)
        for detail, name in _NAMES.items()
        if name.fullmatch(normalise_name(key))
    }
    created, edited, due = (_moment(found.get(key, "")) for key in ("created", "edited", "due"))
    return Details(_seconds(created), _seconds(edited), due, "done" in found, "pinned" in found)


def _moment(text: str) -> date | None:
    """Returns a day, or a local time. A date that cannot be read is no reason to lose a note."""
    with suppress(ValueError, OverflowError, OSError):
        if number := _TIMESTAMP.fullmatch(text):
            return datetime.fromtimestamp(int(number[1]))
        if _WRITTEN_OUT.fullmatch(text[:100]):
            value = bitlex.parse_value(text[:100], "datetime")
            return value if isinstance(value, date) else None
        if len(text) <= len("2024-01-02"):
            return date.fromisoformat(text)
        return datetime.fromisoformat(text).astimezone().replace(tzinfo=None)
    return None


def _seconds(moment: date | None) -> float | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(moment.isoformat()).timestamp() if moment else None
    return None
