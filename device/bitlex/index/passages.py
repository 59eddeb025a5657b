"""Cuts a long text into passages, because the mean of many words says little about any of them."""

import re
from collections.abc import Iterator

LONGEST = 320  # characters: about fifty English words
OVERLAP = 32  # characters that are read past a cut through a word, so no shorter piece is lost

_MARKS = r"!-&(-/:-@、，"
# From the best place for a cut to the worst: a paragraph, a sentence or line, a space, a mark.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"[.!?…।؟]['\")”’]?\s|[。！？\n]", r"\s", f"[{_MARKS}]")
]
_REST_OF_WORD = re.compile(rf"(?<![\s{_MARKS}。！？])[^\s{_MARKS}。！？]{{1,{OVERLAP}}}")


def split(text: str) -> Iterator[tuple[int, int]]:
    """Yields each passage's start and end. Together they cover the text; there is at least one."""
    start = 0
    while len(text) - start > LONGEST:
        end = _cut(text, start)
        yield start, end
        start = end
    yield start, len(text)


def with_overlap(text: str, start: int, end: int) -> str:
    """Returns a passage with the rest of the word that its end cuts through."""
    rest = _REST_OF_WORD.match(text, end)
    return text[start : rest.end() if rest else end]


def _cut(text: str, start: int) -> int:
    # No passage is a stub, the last one included.
    first, last = start + LONGEST // 5, min(start + LONGEST, len(text) - LONGEST // 5)
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, first, last)]:
            return ends[-1]
    return last
