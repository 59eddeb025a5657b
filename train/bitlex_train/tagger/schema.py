"""What the examples say of each slot without a network: its labels, kind of value and affixes."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array
from bitlex.intents.affixes import AFFIXES
from bitlex.intents.slots import synonym_key
from bitlex.intents.values import KINDS, kind_of
from bitlex.text.reader import Reader
from bitlex_train.tagger.examples import Marked

# Chosen, with no tuning on record.
_ENOUGH_VALUES = 5  # of a slot with one label, to decide its kind there
# Where a slot's own example of an affix weighs 1: the usual case, and another slot's example.
_USUAL_WEIGHT, _OTHERS_WEIGHT, _MOST_OTHERS_WEIGHT = 0.15, 0.05, 0.5


class Schema(NamedTuple):
    """It has the fields of `Slots`, but for the tagger."""

    names: tuple[str, ...]
    kinds: Array
    affixes: Array
    synonyms: dict[str, dict[str, str]]
    multi_label: bool

    @classmethod
    def of(
        cls,
        reader: Reader,
        rows: Sequence[Marked],
        labels: int,
        kinds: Mapping[str, str],
        synonyms: Mapping[str, Mapping[str, str]],
        *,
        multi_label: bool,
    ) -> "Schema":
        """`kinds` and `synonyms` are those that a file or the user declares, by a slot's name."""
        names = tuple(sorted({name for row in rows for name, _, _ in row.spans}))
        forms = {
            name: {synonym_key(wording): form for wording, form in sorted(synonyms[name].items())}
            for name in names
            if synonyms.get(name)
        }
        values: dict[str, dict[int, list[str]]] = {name: defaultdict(list) for name in names}
        alone = {(*row.labels, x[0]) for row in rows if len(row.labels) == 1 for x in row.spans}
        for row in rows:
            for name, start, end in row.spans:
                value = row.text[start:end]
                # Of several labels, those that have the slot by themselves account for it.
                for label in [x for x in row.labels if (x, name) in alone] or row.labels:
                    values[name][label].append(forms.get(name, {}).get(synonym_key(value), value))
        table = np.zeros((labels, len(names)), np.uint8)
        for slot, name in enumerate(names):
            for label, kind in _kinds(values[name], by_label=not multi_label).items():
                table[label, slot] = 1 + KINDS.index(kinds.get(name, kind))
        return cls(names, table, _affixes(reader, rows, names), forms, multi_label)

    @property
    def size(self) -> int:
        """Counts its bytes in a file."""
        return self.kinds.size + self.affixes.size + len(json.dumps([self.names, self.synonyms]))

    def kind(self, labels: Sequence[int], name: str) -> str:
        """Returns the kind of a slot in an example with these labels."""
        slot = self.names.index(name)
        kind = max((self.kinds.item(label, slot) for label in labels), default=0)
        return KINDS[kind - 1] if kind else "text"


def _kinds(values: Mapping[int, list[str]], *, by_label: bool) -> dict[int, str]:
    """Returns one slot's kind for each label. It may be a timer's duration and an alarm's time."""
    overall = kind_of(sorted(value for some in values.values() for value in some))

    def kind(some: list[str]) -> str:
        own = kind_of(sorted(some)) if by_label and len(some) >= _ENOUGH_VALUES else overall
        return overall if overall == "datetime" and own in ("date", "time") else own

    return {label: kind(some) for label, some in values.items()}


def _affixes(reader: Reader, rows: Sequence[Marked], names: Sequence[str]) -> Array:
    """Returns uint8[slots, AFFIXES]: 1 where a slot's examples mostly take the affix."""
    votes = {name: np.zeros(len(AFFIXES)) for name in names}
    for row in rows:
        for name, start, end in row.spans:
            if len(offsets := reader.read(row.text[start:end], guess=False).offsets):
                bare = start + offsets.item(0, 0), start + offsets.item(-1, 1)
                for number, affix in enumerate(AFFIXES):
                    if wider := affix.widened(row.text, *bare):
                        votes[name][number] += 1 if start <= wider[0] and wider[1] <= end else -1
    own = np.array([*votes.values()])
    usual = np.array([_USUAL_WEIGHT if affix.is_usual else -_USUAL_WEIGHT for affix in AFFIXES])
    others = (_OTHERS_WEIGHT * own.sum(axis=0)).clip(-_MOST_OTHERS_WEIGHT, _MOST_OTHERS_WEIGHT)
    return (own + others + usual > 0).astype(np.uint8)
