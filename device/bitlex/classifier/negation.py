"""What a classifier does with the label of a command that a text forbids."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.blx import Part, Section
from bitlex.errors import BitlexError, quoted
from bitlex.intents.cues import BUILT_IN

SECTION = "model.negation"


class Negation(NamedTuple):
    """It holds the exceptions that the examples teach. Labels go by their numbers."""

    cues: str  # the name of a built-in set
    # A label stays where an example of it forbids a command with the same head: its hash, and that.
    kept: frozenset[tuple[int, int]] = frozenset()
    # A label that takes a forbidden one's place, or is that one, if it may always stay.
    opposites: tuple[tuple[int, int], ...] = ()

    @classmethod
    def read(cls, model: Part, labels: int) -> "Negation":
        part = Part(model.file, SECTION, ())
        if (cues := part.field("cues", str)) not in BUILT_IN:
            raise BitlexError(
                f"{model.file.name}: it needs the cues {quoted(cues)}; upgrade bitlex"
            )

        def pairs(name: str, limit: int) -> list[tuple[int, int]]:
            for pair in (found := part.field(name, list)):
                whole = isinstance(pair, list) and list(map(type, pair)) == [int, int]
                if not (whole and 0 <= pair[0] < limit and 0 <= pair[1] < labels):
                    raise model.file.damaged(f"expected pairs of numbers as its negation's {name}")
            return list(map(tuple, found))

        return cls(cues, frozenset(pairs("kept", 1 << 32)), tuple(pairs("opposites", labels)))

    def section(self) -> Section:
        return Section({"cues": self.cues, "kept": sorted(self.kept), "opposites": self.opposites})

    def applied(
        self, probabilities: Floats, forbidden: Array, head: bytes, multi_label: bool
    ) -> Floats:
        """Returns a text's probabilities without those of the `forbidden` labels, bool[labels].

        What is lost goes to the label's opposite. With none, it is spread as the background's is.
        """
        probabilities = probabilities.copy()
        for label in np.flatnonzero(forbidden).tolist():
            if (crc32(head), label) not in self.kept:
                lost, probabilities[label] = probabilities[label], 0
                if (opposite := dict(self.opposites).get(label)) is not None:
                    probabilities[opposite] += lost
                elif not multi_label:
                    probabilities += lost / len(probabilities)
        return probabilities
