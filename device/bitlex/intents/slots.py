"""A model's slots: which label has which, and the way from the tagger's segments to values."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array
from bitlex.blx import Part, Section, Sections
from bitlex.intents.affixes import AFFIXES, widened
from bitlex.intents.results import Slot
from bitlex.intents.tagger import NO_LABEL, Tagger
from bitlex.intents.values import KINDS, parse_value
from bitlex.kernel.tagger import Segment
from bitlex.text.features import token_features
from bitlex.text.normalise import fold
from bitlex.text.tokens import Tokens

SECTION = "model.slots"


class Slots(NamedTuple):
    names: tuple[str, ...]
    kinds: (
        Array  # uint8[labels, slots]: a place in `KINDS` from 1, or 0 if the label lacks the slot
    )
    affixes: Array  # uint8[slots, AFFIXES]: 1 for those that the slot takes
    synonyms: dict[str, dict[str, str]]  # by a slot's name: from `synonym_key` to the own form
    multi_label: bool  # then labels share a text's slots, and the tagger is not told a label
    tagger: Tagger

    @classmethod
    def read(cls, model: Part, bits: int, labels: int) -> "Slots":
        part = Part(model.file, SECTION, ())
        names, synonyms = tuple(part.field("names", list)), part.field("synonyms", dict)
        kinds = part.array("kinds", np.uint8, labels, len(names))
        if not (
            all(isinstance(name, str) for name in names)
            and all(isinstance(forms, dict) for forms in synonyms.values())
            and all(isinstance(x, str) for forms in synonyms.values() for x in forms.values())
            and kinds.max() <= len(KINDS)
        ):
            raise model.file.damaged("expected the names, kinds and synonyms of its slots")
        affixes = part.array("affixes", np.uint8, len(names), len(AFFIXES))
        tagger = Tagger.read(model, bits, len(names))
        return cls(names, kinds, affixes, synonyms, "multi_label" in model, tagger)

    def sections(self) -> Sections:
        return {
            SECTION: Section({"names": self.names, "synonyms": self.synonyms}),
            f"{SECTION}.kinds": Section(self.kinds),
            f"{SECTION}.affixes": Section(self.affixes),
        } | self.tagger.sections()

    def kinds_by_name(self) -> dict[str, list[str]]:
        """Returns each slot's kinds of value. It has several where its labels differ."""
        return {
            name: [KINDS[kind - 1] for kind in sorted(set(kinds) - {0})]
            for name, kinds in zip(self.names, self.kinds.T.tolist(), strict=True)
        }

    def find(
        self,
        tokens: Tokens,
        clauses: Sequence[tuple[int, range]],
        now: datetime | None = None,
        month_first: bool = False,
    ) -> list[list[Slot]]:
        """Returns the slots of one text, for each of some labels with its range of the tokens."""
        features, now = token_features(tokens, capitals=True), now or datetime.now()
        found, tagged, segments = [], None, []
        for label, part in clauses:
            kinds = self.kinds[label].tobytes()
            if (asked := (NO_LABEL if self.multi_label else label, part)) != tagged:
                tagged, allowed = asked, b"\1" * len(kinds) if self.multi_label else kinds
                segments = self.tagger.segments(tokens, features, part, asked[0], allowed)
            own = (segment for segment in segments if kinds[segment[-1]])
            found.append([self._slot(tokens, each, kinds, now, month_first) for each in own])
        return found

    def _slot(
        self, tokens: Tokens, segment: Segment, kinds: bytes, now: datetime, month_first: bool
    ) -> Slot:
        (text,), (first, last, slot) = tokens.typed, segment
        start, end = widened(text, *tokens.extent(first, last), self.affixes[slot])
        name, kind, wording = self.names[slot], KINDS[kinds[slot] - 1], text[start:end]
        if forms := self.synonyms.get(name):
            wording = forms.get(synonym_key(wording), wording)
        value = parse_value(wording, kind, now, month_first=month_first)
        return Slot(name, text[start:end], start, end, value)


def synonym_key(wording: str) -> str:
    """Case and spacing do not tell wordings apart."""
    return " ".join(fold(wording).split())
