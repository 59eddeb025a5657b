"""Checklists, which are Markdown's task lines in a note's text: `- [ ] milk` and `- [x] eggs`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from bitlex_app.logic.notes import markdown

TASK = re.compile(
    r"^(?P<bullet>[ \t]*+(?:[-*+]|\d{1,3}[.)]) +)\[(?P<mark>[ xX])\](?: +|$)(?P<text>.*)", re.M
)
_MAX_SHOWN = 4000  # characters of a line
_MAX_DEPTH = 3  # of nesting that is shown
_BULLET = re.compile(r"(?P<indent>[ \t]*)(?:[-*+•] +)?(?P<text>.*)")


class Line(NamedTuple):
    """A line of a note, as a list shows it."""

    number: int = 0  # in the text, from 0
    text: str = ""  # without its Markdown
    is_task: bool = False
    ticked: bool = False
    depth: int = 0  # of a nested task
    is_heading: bool = False


class Edit(NamedTuple):
    """A change of one line. `old` is None where it is inserted, and `new` where it is removed."""

    line: int
    old: str | None
    new: str | None


def task(line: str, *, ticked: bool = False) -> str:
    """Returns a line as a task, with the indent and the bullet that it has."""
    box = "[x]" if ticked else "[ ]"
    if found := TASK.match(line):
        return f"{found['bullet']}{box} {found['text']}"
    return _BULLET.sub(rf"\g<indent>- {box} \g<text>", line, count=1)


def is_ticked(line: str) -> bool:
    found = TASK.match(line)
    return bool(found and found["mark"] != " ")


def progress(text: str) -> tuple[int, int]:
    """Counts the ticked items, and all of them."""
    marks = [mark for _, mark, item in TASK.findall(text) if item] if "] " in text else []
    return len(marks) - marks.count(" "), len(marks)


def shown(text: str) -> list[Line]:
    """Returns the title, and each line of the body that shows anything."""
    title, body = markdown.outline(text)
    first, after = text.count("\n", 0, title.start), text.count("\n", 0, body)
    heading = _line(first, text[title.start : title.stop])
    rest = map(_line, count(after + 1), text[body:].split("\n")[1:])
    return [line for line in (heading._replace(is_heading=not heading.is_task), *rest) if line.text]


def as_list(text: str) -> str:
    """Makes a task of each line under the title but headings, unless the note has a task."""
    lines = text.split("\n")
    for line in [] if progress(text)[1] else shown(text):
        if not line.is_heading:
            lines[line.number] = task(lines[line.number])
    return "\n".join(lines)


def with_item(text: str, item: str) -> tuple[str, int]:
    """Returns a text with one more item, and its line. A blank text takes it as the title."""
    if not (item.strip() and text.strip()):
        return item.strip() or text, 0
    lines = text.split("\n")
    lines.insert(end := end_of_list(lines), task(item.strip()))
    return "\n".join(lines), end


def toggled(text: str, number: int) -> str:
    lines = text.split("\n")
    lines[number] = task(lines[number], ticked=not is_ticked(lines[number]))
    return "\n".join(lines)


def unticked(text: str) -> str:
    return TASK.sub(lambda found: task(found[0]), text)


def without(text: str, number: int) -> str:
    return "\n".join(line for at, line in enumerate(text.split("\n")) if at != number)


def without_ticked(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not is_ticked(line))


def items(lines: list[str]) -> dict[int, str]:
    """Returns what each task says, and each plain line under the title, by its line."""
    body = (line for line in shown("\n".join(lines)) if not line.is_heading)
    return {line.number: line.text.removeprefix("· ") for line in body}


def end_of_list(lines: list[str]) -> int:
    """Returns the line at which a new item goes: after the last task, or else the last words."""
    above = range(len(lines), 0, -1)
    last_words = next((at for at in above if lines[at - 1].strip()), 0)
    return next((at for at in above if TASK.match(lines[at - 1])), last_words)


def applied(lines: list[str], edits: Iterable[Edit]) -> list[str]:
    lines = [*lines]
    for at, old, new in edits:
        lines[at : at + (old is not None)] = [] if new is None else [new]
    return lines


def reverted(text: str, edits: Iterable[Edit]) -> tuple[str, bool]:
    """Takes back edits, latest first, in a text that may have changed since they were made.

    A line that has changed again stays as it is. Also returns whether all were taken back.
    """
    lines, whole = text.split("\n"), True
    for at, old, new in reversed([*edits]):
        places = [place for place, line in enumerate(lines) if line == new]
        if places:
            place = min((abs(place - at), place) for place in places)[1]
            lines[place : place + 1] = [] if old is None else [old]
        elif new is None and old is not None:
            lines.insert(at, old)
        else:
            whole = False
    return "\n".join(lines), whole


def _line(number: int, line: str) -> Line:
    return Line(number, *_parsed(line[:_MAX_SHOWN]))


@lru_cache(8192)
def _parsed(line: str) -> tuple[str, bool, bool, int, bool]:
    if not TASK.match(line):
        text = markdown.masked(line).replace(markdown.MASK, "").strip()
        return text, False, False, 0, line.lstrip("#").startswith(" ") and line[0] == "#"
    indent = len(line.expandtabs(2)) - len(line.expandtabs(2).lstrip())
    return markdown.plain(line), True, is_ticked(line), min(indent // 2, _MAX_DEPTH), False
