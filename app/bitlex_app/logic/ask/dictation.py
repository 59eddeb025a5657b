"""Finds the user's own words in a note or a reminder, and when it is due.

The tagger is sometimes wrong, and a note must lose no word for that. So all is kept but for the two
ends, where a word goes only if the tagger leaves it out and requests are made of such words.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bitlex_app.logic.ask.requests import Request, Span
from bitlex_app.logic.notes import due
from bitlex_app.logic.notes.due import Due

# An opening has one of the first kind of word, and ends in that or in one of the second.
_KEY_WORD = re.compile(
    r"not(?:es?|ing)|remind(?:e[dr])?|remember|forget|down|jot|memo|write|save|record|log|store"
    r"|mind|keep|diary|journal|idea|thought|alert|notify|notified|nudge|ping|tell"
)
_LINK = re.compile(r"about|called|me|of|saying|says|self|that|to|us")
_SMALL_WORD = re.compile(
    r"a|add|also|and|as|be|can|could|create|do|don'?t|for|fyi|give|help|hey|hi|i|i'd|in|it|just"
    r"|let|like|make|must|my|need|new|oh|ok|okay|please|pls|put|quick|schedule|scribble|set|start"
    r"|take|then|this|u|up|want|will|would|you"
)
_CLOSING = re.compile(
    r"[\s,-]+(?:(?:to|in) my notes|as a note|make a note|note that down|remind me|set a reminder)"
    r"[.!]?$",
    re.I,
)
_AFTER_DATE = re.compile(r"[\s,]*(?:please|pls|thanks)?[.!?]*", re.I)
_WORD = re.compile(r"([^\s,:;]+)([,:;]?)(?:\s+[-–—](?=\s))?\s*")
_PREPOSITION = re.compile(r"\b(?:on|at|in|by|for) +$", re.I)
_LAST_PHRASE = re.compile(r"\b(?=((?:on|at|in|by) \S+(?: \S+){0,3}?)[ .!]*$)", re.I)
_NO_PREPOSITION = re.compile(r"(?<=[io]n )(?:to|next|this|later)", re.I)
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')


class Dictation(NamedTuple):
    span: Span
    due: Due | None = None
    dates: tuple[Span, ...] = ()


def dictation(request: Request) -> Dictation:
    text, (moment, dates) = request.text, _due(request)
    if request.is_corrected and not request.slots:
        return Dictation((0, len(text)))
    own = [slot for slot in request.slots if slot.name == "text"]
    first, last = (own[0].start, own[-1].end) if own else (len(text), 0)
    start, end = len(opening(text, first, dates)), len(text)
    is_asked = re.search("note|remind", text[:start], re.I)
    if not is_asked and (closing := _CLOSING.search(text, max(last, end - 40))):
        end = closing.start()  # as in "put … in my notes"
        start = first if _SMALL_WORD.fullmatch(text[:first].strip().lower()) else start
    for left, right in reversed(dates):
        if left >= max(last, start + 1) and _AFTER_DATE.fullmatch(text, right, end):
            end = start + len(text[start:left].rstrip(" ,"))
    quoted = _QUOTED.fullmatch(text, start, end)
    return Dictation(quoted.span(1) if quoted and start else (start, end), moment, dates)


def opening(text: str, limit: int | None = None, dates: Sequence[Span] = ()) -> str:
    """Returns the words with which a text asks for a note, such as "please note that ", or ""."""
    end, has_key, previous = 0, False, ""
    for found in _WORD.finditer(text):
        word = found[1].lower().replace("’", "'").rstrip(".")
        is_key = bool(_KEY_WORD.fullmatch(word))
        may_end = is_key or _LINK.fullmatch(word) or any(a <= found.start() < b for a, b in dates)
        is_closed = has_key and previous == "that" and word not in ("down", "says")
        if is_closed or found.end(1) > (len(text) if limit is None else limit):
            break
        if not (may_end or _SMALL_WORD.fullmatch(word)):
            break
        has_key, previous = has_key or is_key, word
        if has_key and (may_end or found[2] == ":"):
            end = found.end()
        if found[2] == ":":
            break
    return text[:end]


def _due(request: Request) -> tuple[Due | None, tuple[Span, ...]]:
    """Reads the dates together, as in "tomorrow … at 3", or else the first that can be read."""
    text, dates = request.text, []
    for start, end in request.spans("when"):
        preposition = _PREPOSITION.search(text, max(start - 10, 0), start)
        is_bare = _NO_PREPOSITION.match(text, start)  # as in "check in tomorrow"
        dates.append((preposition.start() if preposition and not is_bare else start, end))
    said = [text[start:end] for start, end in dates]
    # The tagger may have missed a date at the end, or its first part. Those words stay in the note.
    end = dates[-1][0] if dates and _AFTER_DATE.fullmatch(text, dates[-1][1]) else len(text)
    missed = [[found[1]] for found in _LAST_PHRASE.finditer(text, max(end - 40, 0), end)]
    choices = [*((each + said, dates) for each in missed), (said, dates)]
    choices += [([words], [span]) for words, span in zip(said, dates, strict=True)]
    choices += [([" ".join(each.split()[1:][-2:])], []) for each in said]  # as "every Monday"
    for words, spans in choices:
        if words and (moment := due.read(" ".join(words))):
            return moment, (*spans,)
    return None, ()
