"""Cuts a long text into passages, because the mean of many words says little about any of them."""

import re
from collections.abc import Iterator

from bitlex.index import headings

LONGEST = 320  # characters: about fifty English words
PAGE = 8  # passages: about as much as a printed page. Words of a query count together within one
OVERLAP = 32  # characters that are read past a cut through a word, so no shorter piece is lost
# An image or another file that is written into a text, whose letters spell words by chance.
DATA_URI = re.compile(r"data:[\w/.+;=-]{0,100};base64,[\w+/=%-]*+", re.ASCII)

_MARKS = r"!-&(-/:-@、，"
# From the best place for a cut to the worst: a paragraph, a sentence or line, a space, a mark.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"[.!?…।؟]['\")”’]?\s|[。！？\n]", r"\s", f"[{_MARKS}]")
]
_REST_OF_WORD = re.compile(rf"(?<![\s{_MARKS}。！？])[^\s{_MARKS}。！？]{{1,{OVERLAP}}}")


def split(text: str) -> Iterator[tuple[int, int]]:
    """Yields each passage's start and end. There is at least one.

    They cover the text but for its embedded files. Each heading starts a passage, and does not
    count towards its length, so that some text always comes with it.
    """
    if "\n" not in text and len(text) <= LONGEST and "data:" not in text:
        yield 0, len(text)
        return
    for heading, start, body, trailer, end in headings.sections(text):
        # A run of headings that is longer than a passage is cut like any text.
        body = min(body, start + LONGEST) if heading else start
        trailer = max(trailer, end - LONGEST)
        gaps = [gap.span() for gap in DATA_URI.finditer(text, body, trailer)]
        for stop, resume in [*gaps, (trailer, end)]:
            while stop - body > LONGEST:
                body = _cut(text, body, stop)
                yield start, body
                start = body
            yield start, end if stop == trailer else stop
            start = body = resume


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Returns a passage's span without the white space around it."""
    rest = text[start:end].lstrip()
    return end - len(rest), end - len(rest) + len(rest.rstrip())


def with_overlap(text: str, start: int, end: int) -> str:
    """Returns a passage with the rest of the word that its end cuts through."""
    rest = _REST_OF_WORD.match(text, end)
    return text[start : rest.end() if rest else end]


def _cut(text: str, start: int, end: int) -> int:
    # No passage is a stub, the last one included.
    first, last = start + LONGEST // 5, min(start + LONGEST, end - LONGEST // 5)
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, first, last)]:
            return ends[-1]
    return last
