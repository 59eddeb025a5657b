"""Finds the requests in a text: by the user's corrections first, and then by `parse`.

`parse` judges each clause by itself, so it would find requests among the words of a note. Here a
clause starts a request only where the slots of the request before it have ended.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import bitlex
from bitlex_app.logic.ask.corrections import Corrections
from bitlex_app.logic.ask.dictation import opening
from bitlex_app.logic.ask.jobs import ACTIONS, DICTATED, JOBS, NOTHING, SURE
from bitlex_app.logic.ask.requests import Request
from bitlex_app.logic.ask.taught import Taught

# These were chosen on tests/benchmarks/ask_development.tsv, and on sentences behind "note that".
_LONG, _FIRST = 40, 12  # words: a text of more than the first is judged by so many
_RETRACTION = 6  # words, with which a note may end and be taken back
_MOST_REQUESTS = 30

_JOINT = re.compile(r"\b(?:and|then)\b|(?<=\w\w[.!?] )\w", re.I)
_MOST_JOINTS = 8  # of a clause, that are tried as the start of another request
# "Groceries: kale" may read as a mention, but is none.
_HEADING = re.compile(r"(?:\w+|to do|(?:\w+ ){1,2}(?:list|note)):", re.I)
_FURTHER_LIST = re.compile(r"and (?:my|our|the) (?:\w+ ){1,2}list\W*", re.I)  # asks to show none
_AND = re.compile(r"\W*(?:(?:and|y|et|und|e|и)\b\W*)?", re.I)


class _Start(NamedTuple):
    """A place where a request may start."""

    at: int
    job: str = NOTHING
    probability: float = 0
    declined: str = ""
    end: int = 0  # of what is declined


class Reader:
    def __init__(
        self, model: "bitlex.Classifier", table: "bitlex.Table", corrections: Corrections
    ) -> None:
        self._model, self._taught = model, Taught(model, table, corrections)

    def read(self, text: str) -> list[Request]:
        """Returns at least one request. Between them, they have every word of the text."""
        first, *others = [_Start(0)] if self._taught.is_corrected(text) else self._starts(text)
        requests = []
        for start in others:
            if self._is_cut(text, first, start):
                requests.append(self._request(text[first.at : start.at].rstrip(" \n,;"), first))
                first = start
        return [*requests, self._request(text[first.at :], first)]

    def as_job(self, text: str, job: str) -> Request:
        """Reads a text as the job that the user says it is."""
        return Request(text, job, self._slots(text, job), is_corrected=True)

    def _request(self, text: str, start: _Start) -> Request:
        if job := self._taught.job(text):
            return self.as_job(text, job)
        return Request(text, start.job, self._slots(text, start.job), start.declined)

    def _starts(self, text: str) -> list[_Start]:
        words, asking = text.split(), opening(text)
        dictated = next((job for job in self._sure(asking) if job in DICTATED), None)
        if dictated and _is_literal(text):
            return [_Start(0, dictated)]
        if len(words) > _LONG and not self._sure(" ".join(words[:_FIRST])):
            return [_Start(0)]  # prose, in which some sentence may look like a request
        first, *others = self._parse(text) or [_Start(0)]
        if len(others) >= _MOST_REQUESTS or (len(words) == 1 and first.job in ACTIONS):
            return [_Start(0)]  # neither a whole document nor a bare word changes anything
        if dictated:  # its opening counts for more than the user's own words, which may be any
            is_other = first.probability >= SURE and not asking.lower().endswith("that ")
            is_retracted = first.declined == "retracted"
            if not (is_other or (is_retracted and len(text[first.end :].split()) <= _RETRACTION)):
                first = _Start(0, dictated, 1)
            if first.job == dictated:
                return [first._replace(at=0), *others]
        found, ends = [first._replace(at=0), *others], [*(each.at for each in others), len(text)]
        return [x for pair in zip(found, ends, strict=True) for x in self._split(text, *pair)]

    def _split(self, text: str, start: _Start, end: int) -> Iterator[_Start]:
        """Tries a cut at each "and" or sentence in an intent, where `parse` has made none."""
        joints = [*_JOINT.finditer(text, start.at + 1, end)][:_MOST_JOINTS]
        for at in (each.start() for each in joints if not start.declined):
            left, slots = text[start.at : at], self._slots(text[start.at : end], start.job)
            match self._parse(left):
                case [before] if before.probability >= SURE and before.job not in DICTATED:
                    before = before._replace(at=start.at)
                case [] if left.split()[1:] and not any(x.start < len(left) < x.end for x in slots):
                    before = _Start(start.at)  # "set an alarm and add milk to my list"
                case _:
                    continue
            after = next(iter(self._parse(text[at:end])), _Start(at))._replace(at=at)
            if self._is_cut(text[:end], before, after):
                yield before
                start = after
        yield start

    def _is_cut(self, text: str, first: _Start, second: _Start) -> bool:
        """Tells whether the second is a request of its own, and no part of the first's slots."""
        if first.declined:
            return True
        own, rest, cut = text[first.at :], text[second.at :], second.at - first.at
        slots, name = self._slots(own, first.job), JOBS[second.job].slot
        subjects = [slot.start for slot in self._slots(rest, second.job) if slot.name == name]
        is_whole = second.probability >= SURE and bool(subjects or not name)
        if first.job in DICTATED:
            before = [slot for slot in slots if slot.start < cut]
            return is_whole and bool(before) and before[-1].end <= cut and not _is_literal(own)
        if first.job in ACTIONS and _FURTHER_LIST.fullmatch(rest):
            return False
        verb = len(rest) - len(_AND.sub("", rest, count=1))  # where it would be
        is_inside = any(a <= cut + verb < b for a, b in Request(own, first.job, slots).marks())
        if name == "item" and (verb in subjects or (is_inside and first.job == second.job)):
            # It has no verb, as in "… and jam to my list", so it needs a list of its own.
            return any(slot.name == "list" and slot.end <= cut for slot in slots)
        if first.job == NOTHING:
            return is_whole
        if second.job == NOTHING:
            return all(slot.end <= cut for slot in slots)
        return is_whole or bool(second.declined) or not is_inside

    def _sure(self, text: str) -> list[str]:
        return [start.job for start in self._parse(text) if start.probability >= SURE]

    def _parse(self, text: str) -> list[_Start]:
        result = self._model.parse(text)
        asked = (_Start(each.start, each.label, each.probability) for each in result.intents)
        declined = (
            _Start(x.start, x.label, SURE)
            if x.reason == "mentioned" and _HEADING.match(text, x.start)
            else _Start(x.start, x.label, 0, x.reason, x.end)
            for x in result.declined
        )
        return sorted([*asked, *declined])

    def _slots(self, text: str, job: str) -> tuple["bitlex.Slot", ...]:
        return () if job == NOTHING else (*self._model.slots(text, job),)


def _is_literal(text: str) -> bool:
    """All that follows "note:" is the user's own text, and so is all of a long note."""
    return opening(text).rstrip().endswith(":") or len(text.split(None, _LONG)) > _LONG
