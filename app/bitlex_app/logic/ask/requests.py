"""One request, and what its slots say."""

import re
import unicodedata
from typing import TYPE_CHECKING, NamedTuple

from bitlex_app.logic.ask.jobs import ADD, DESCRIBE, JOBS, NOTHING

if TYPE_CHECKING:
    from bitlex import Slot

Span = tuple[int, int]

_AROUND = " \n\t,;:.!?\"“”'‘’"
_WITHIN = re.compile(r" *(?:of|off|for|with|up|out|the)? *")  # between two parts of one slot
_SEPARATOR = re.compile(r"^and |,? and (?![A-Z])|,\s+|\n")  # "War and Peace" is one item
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
            if spans and _WITHIN.fullmatch(self.text[spans[-1][1] : start]):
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
        found = [self.text[start:end] for start, end in self.spans("item")] or [self.subject()]
        return [item for some in found for item in _SEPARATOR.split(some) if item.strip()]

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


def _goes_on(pair: str) -> bool:
    return pair in ("'s", "’s") or unicodedata.category(pair[-1]) == "So"
