"""The marks at a slot's edges. They are no tokens, so the tagger cannot take them."""

import re
from typing import NamedTuple

from bitlex.arrays import Array


class Affix(NamedTuple):
    """Its pattern matches where a slot's tokens end, or for a prefix one character before them."""

    pattern: re.Pattern[str]
    is_prefix: bool
    is_usual: bool  # whether a slot takes it where no example tells

    def widened(self, text: str, start: int, end: int) -> tuple[int, int] | None:
        """Returns a span with this affix, or None if the text does not have it there."""
        if self.is_prefix:
            return (start - 1, end) if start and self.pattern.match(text, start - 1) else None
        return (start, found.end()) if (found := self.pattern.match(text, end)) else None


# A model's file says which of these each slot takes, in this order.
AFFIXES = (
    Affix(re.compile(r"['’][sS]"), False, False),  # Ana's, McDonald's
    Affix(re.compile(r"[%％٪]"), False, True),
    Affix(re.compile(r"(?:(?<=\.[A-Za-z])|(?<=\. [A-Za-z]))\."), False, True),  # 5 p.m.
    Affix(re.compile(r"[+#]++(?!\w)"), False, True),  # C++
    Affix(re.compile(r"(?<!\S)[#@+]"), True, True),  # #general, +44
    Affix(re.compile(r"(?<!\S)[-−.][0-9]"), True, True),  # -5, .5
)


def widened(text: str, start: int, end: int, takes: Array) -> tuple[int, int]:
    """Returns a span of tokens with the affixes that its slot takes, and its brackets paired."""
    if text[max(start - 1, 0) : start].strip() or text[end : end + 1].strip():
        own = start, end
        for affix, is_taken in zip(AFFIXES, takes.tolist(), strict=True):
            if is_taken and (wider := affix.widened(text, *own)):
                start, end = min(start, wider[0]), max(end, wider[1])
        unpaired = text.count("(", start, end) - text.count(")", start, end)
        start -= unpaired < 0 and text.endswith("(", 0, start)
        end += unpaired > 0 and text.startswith(")", end)
    return start, end
