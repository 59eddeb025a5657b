"""The errors and warnings that a user can cause."""

import warnings
from collections.abc import Sequence


class BitlexError(Exception):
    """A mistake in a file, an argument or a query. The message says how to mend it."""


class UnknownWordError(BitlexError, KeyError):
    """A word that the table does not hold, with the nearest spellings that it does."""

    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(word, suggestions)
        self.word = word
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        if not self.word.strip():
            return "expected a word, found empty text"
        hint = f"; did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        return f"{quoted(self.word)} is not in the table{hint}"


class BitlexWarning(UserWarning):
    """The work goes on, but the user should know of something skipped, merged or slow."""


def warn(message: str) -> None:
    warnings.warn(message, BitlexWarning, stacklevel=3)


def printable(text: str) -> str:
    """Returns the text with its control characters escaped, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def quoted(text: str, longest: int = 60) -> str:
    """Returns a user's text as it stands in a message: in quotes, printable and short."""
    return f'"{printable(text[:longest])}{"…" if len(text) > longest else ""}"'
