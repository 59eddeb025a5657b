"""One request, and what its slots say."""

import re
import unicodedata
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from bitlex_app.logic.ask.jobs import ADD, DESCRIBE, JOBS, NOTHING

if TYPE_CHECKING:
    from bitlex import Slot

Span = tuple[int, int]

_AROUND = " \n\t,;:.!?\"“”'‘’"
_WITHIN = re.compile(r" *(?:of|off|for|with|up|out|the)? *")  # between two parts of one slot
_SEPARATOR = re.compile(r"^and |,? (?:(?:and|y|et|и) (?![A-Z])|und )|[,;](?!\d)\s*|\n")
# "War and Peace" is one item by its capital. So is each of these, though it reads as two.
_COMPOUND = re.compile(
    r"\b(?:mac(?:aroni)? and cheese|fish and chips|half and half|sweet and sour|salt and vinegar"
    r"|cookies and cream|(?:cheese|cream) and onion|steak and (?:kidney|ale)|fruit and nut"
    r"|gin and tonic|pork and beans|bread and butter p\w+|ben and jerry|head and shoulders"
    r"|black and (?:white|decker)|arm and hammer|m and m)",
    re.I,
)
# The tagger may leave out an item's first or last word, as in "add long grain rice".
_WORD = r"(?!(?:add|put|buy|get|and|also|then|item|back|down|please|to|on)\b)\w+"
_BEFORE_ITEM = re.compile(rf"(?:\b(?:add|put)|\w and|\w,) ({_WORD} )$", re.I)
_AFTER_ITEM = re.compile(rf" {_WORD}(?<!ed)(?=,| (?:and|to|on) )", re.I)
_AFTER_DESCRIPTION = re.compile(r"\b(?:call|word)", re.I)


class Request(NamedTuple):
    text: str
    job: str = NOTHING
    slots: tuple["Slot", ...] = ()  # their offsets are into `text`
    declined: str = ""  # one of bitlex's reasons
    is_corrected: bool = False  # the job is the user's choice

    def spans(self, name: str) -> list[Span]:
        """Returns where a slot is, in whole words. Neighbours are one, as in "a pint of milk"."""
        spans: list[Span] = []
        for start, end in (self._widened(slot) for slot in self.slots if slot.name == name):
            if spans and self._joins(spans[-1][1], start):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans

    def marks(self) -> list[Span]:
        return sorted(span for name in {x.name for x in self.slots} for span in self.spans(name))

    def value(self, name: str) -> str:
        return "".join(self.text[start:end] for start, end in self.spans(name)[:1])

    def subject(self) -> str:
        """Returns what the job is about. One that the user has chosen may take all the text."""
        if spans := self.spans(JOBS[self.job].slot):
            return self.text[spans[0][0] : spans[-1][1]]
        return self.text * (self.is_corrected and not self.slots)

    def items(self) -> list[str]:
        return self._items(self.spans("item")) or _split(self.subject())

    def by_list(self) -> list[tuple[str, list[str]]]:
        """Returns each list's name, which may be "", with its items.

        In "eggs to shopping and glue to DIY", and in "shopping: eggs, DIY: glue", they take turns.
        """
        lists, items = self.spans("list"), self.spans("item")
        runs = [[*run] for _, run in groupby(sorted(lists + items), lists.__contains__)]
        if len(lists) < 2 or not items:
            return [(self.value("list"), self.items())]
        if len(runs) % 2:  # the last lists or items are more of those before
            runs[-3] += runs[-1]
        turns = zip(runs[::2], runs[1::2], strict=False)
        pairs = turns if runs[0][0] in lists else ((b, a) for a, b in turns)
        return [(self.text[a:b], self._items(own)) for names, own in pairs for a, b in names]

    def _joins(self, start: int, end: int) -> bool:
        return bool(_WITHIN.fullmatch(self.text[start:end])) or _is_in_compound(self.text, start)

    def _items(self, spans: list[Span]) -> list[str]:
        return [item for start, end in spans for item in _split(self.text[start:end])]

    def _widened(self, slot: "Slot") -> Span:
        """Gives a slot the rest of its words and the emoji after them, but no punctuation."""
        text, start, end = self.text, slot.start, slot.end
        if " " not in text:  # as in Chinese
            return start, end
        while start and text[start - 1] not in _AROUND:
            start -= 1
        while end < len(text) and (text[end] not in _AROUND or _goes_on(text[end : end + 2])):
            end += 1
        if (self.job, slot.name) == (ADD, "item"):
            before = _BEFORE_ITEM.search(text, max(start - 40, 0), start)
            after = _AFTER_ITEM.match(text + "," * (not start), end)  # all of "oat milk"
            return before.start(1) if before else start, after.end() if after else end
        if self.job == DESCRIBE and not _AFTER_DESCRIPTION.search(text, end):
            end = max(end, len(text.rstrip(_AROUND)))
        return start, end


def _split(items: str) -> list[str]:
    lines = _SEPARATOR.sub(lambda x: x[0] if _is_in_compound(items, x.start()) else "\n", items)
    return [item for item in lines.split("\n") if item.strip()]


def _is_in_compound(text: str, at: int) -> bool:
    near = _COMPOUND.finditer(text, max(at - 20, 0), at + 40)
    return any(found.start() < at < found.end() for found in near)


def _goes_on(pair: str) -> bool:
    return pair in ("'s", "’s") or unicodedata.category(pair[-1]) == "So"
