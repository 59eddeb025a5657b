"""The outline of a text: its titles, and its sections by Markdown's headings."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from bitlex.text.normalise import fold, unaccented

LONGEST = 320  # characters of a heading or title. A longer line is text

_MARKED_LINE = re.compile(
    rf"""^(?:
      [ ]{{0,3}} (?P<fence> `{{3,}}+(?!.*`) | ~{{3,}} ) (?P<language>.*)
    | [ ]{{0,3}} \#{{1,6}} [ \t]+ (?P<atx> \S.{{0,{LONGEST}}}? ) (?:[ ]\#+)? [ \t\r]{{0,80}}+$
    | (?: \A | (?<=\n\n) | (?<=\n\r\n) ) (?P<setext> \w.{{0,{LONGEST}}}+ ) \n (?:===+|---+) \r?$
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MARK = re.compile(r"^(?= {0,3}(#{1,6}[ \t]|```|~~~)|===+$)", re.MULTILINE)
_SPACE = re.compile(r"\s*")


class Section(NamedTuple):
    """A heading with no text under it is part of the next section, or else of the last."""

    heading: str  # the nearest above its body; "" before the first
    start: int
    body: int  # where its headings end
    trailer: int  # where the body ends
    end: int


def sections(text: str) -> Iterator[Section]:
    """Yields one or more sections, which together cover the text."""
    heading, start, body = "", 0, _after_space(text, 0)
    before = None  # it is held back until the one after it proves to have a body
    for name, first, last in _headings(text):
        if first > body:
            yield from [before] if before else []
            before, start = Section(heading, start, body, first, first), first
        heading, body = name, _after_space(text, last)
    if before and body == len(text):
        yield before._replace(end=len(text))
    else:
        yield from [before] if before else []
        yield Section(heading, start, body, len(text), len(text))


def heading_at(text: str, offset: int) -> str:
    return next((section.heading for section in sections(text) if offset < section.end), "")


def marked(heading: str, level: int) -> str:
    """Returns a heading's line."""
    return f"{'#' * min(level, 6)} {' '.join(words)}" if (words := heading.split()) else ""


def escaped(text: str) -> str:
    """Indents, as Markdown does code, the lines that would be taken for a heading or a fence."""
    return _MARK.sub("    ", text)


def titles(text: str) -> tuple[str, str]:
    """Returns the `title_key`s of the first of several lines, and of a heading right under it."""
    first, newline, rest = text[: 2 * LONGEST].lstrip().partition("\n")
    if not newline:
        return "", ""
    second = rest.lstrip().partition("\n")[0]
    return title_key(first), title_key(second) if first[0] == second[:1] == "#" else ""


def title_key(line: str) -> str:
    """Returns a line without what people leave out when they type a title."""
    words = unaccented(fold(line)).split()
    return " ".join(words[1:] if words and not words[0].strip("#") else words).strip('"?!.: ')


def title_hash(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))


def _headings(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields each heading outside fenced code, with its start and end."""
    fence = ""
    for line in _MARKED_LINE.finditer(text):
        if not line["fence"]:
            if not fence:
                yield (line["atx"] or line["setext"]).strip(), *line.span()
        elif not fence:
            fence = line["fence"]
        elif line["fence"].startswith(fence) and not line["language"].strip():
            fence = ""


def _after_space(text: str, start: int) -> int:
    return space.end() if (space := _SPACE.match(text, start)) else start
