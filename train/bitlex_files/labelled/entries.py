"""What every format of labelled texts gives."""

from typing import NamedTuple


class Entry(NamedTuple):
    """One row, line, record or file. One with no text is skipped and counted."""

    where: str  # for messages
    text: str
    labels: tuple[str, ...]  # more than one only where the format leaves no doubt
    parts: tuple[str, ...] | None = None  # what takes their place if the data is multi-label
