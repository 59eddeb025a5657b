"""How a language respells a word to look it up: ß is ss, 貓 is 猫, and a vowel mark goes."""

from collections.abc import Iterable

import numpy as np

from bitlex.arrays import Ints
from bitlex.blx import Part, Section, Sections
from bitlex.strings import Strings

ARRAYS = ("letters", "letters.offsets")
LONGEST = 2  # characters in the place of one


class Respelling(dict[int, str]):
    """A map from code points to their replacements, as `str.translate` takes it."""

    @classmethod
    def read(cls, part: Part) -> "Respelling":
        rules = list(stored_rules(part) or ())
        if not all(1 <= len(rule) <= 1 + LONGEST for rule in rules):
            raise part.file.damaged(f"expected each of its letters to become {LONGEST} at most")
        return cls({ord(rule[0]): rule[1:] for rule in rules})

    def sections(self) -> Sections:
        rules = Strings.pack(chr(point) + self[point] for point in sorted(self))
        return rules.sections("table.letters") if self else dict[str, Section]()

    def leading_to(self, words: Iterable[str]) -> "Respelling":
        """Returns the rules whose letters all occur in these words."""
        letters = set("".join(words)) if self else set()
        return Respelling({point: to for point, to in self.items() if letters.issuperset(to)})

    def applied(self, text: bytes, spans: Ints) -> tuple[bytes, Ints]:
        """Returns the text respelt, and the same tokens' spans in that."""
        if not self or (respelt := (typed := text.decode()).translate(self)) == typed:
            return text, spans
        sizes = {c: len(c.translate(self).encode()) for c in set(typed)}
        growth = np.zeros(len(text) + 1, np.int32)
        starts_character = np.frombuffer(text, np.uint8) >> 6 != 0b10
        growth[1:][starts_character] = np.fromiter(map(sizes.__getitem__, typed), np.int32)
        return respelt.encode(), growth.cumsum(dtype=np.int32)[spans]


def stored_rules(part: Part) -> Strings | None:
    """Returns a pack's rules, sorted: each is a letter and its replacement."""
    if "letters" not in part:
        return None
    return Strings.read(part, "letters", len(part.array("letters.offsets", np.uint32, None)) - 1)
