"""A classifier's rules for what each kind of clause may give. docs/format.md specifies them."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

import bitlex_assets
from bitlex.arrays import Array, Ints
from bitlex.blx import Part, Section, Sections, serialise
from bitlex.errors import BitlexError, quoted
from bitlex.intents.requests import Clause, Kind, Polarity
from bitlex.sharing import lazy
from bitlex.text.features import COLUMNS, MEANT, WORD

ALWAYS = 0  # in place of a rule's mark
OPENING, OPENING_MIXER = 3, 31  # the tokens that a clause's opening has, and how they are hashed
CELLS = len(Kind) * (_POLARITIES := len(Polarity))


class Rule(NamedTuple):
    """In a clause that has the mark and one of the cells, a label's probability goes elsewhere."""

    mark: int  # the hash of a word or of an opening
    cells: int  # a mask of kinds and polarities
    label: int
    target: int  # a label, or the number of labels to decline it


def cells(kinds: Iterable[int], polarities: Iterable[int] = Polarity) -> int:
    """Returns the mask of each of these kinds with each of these polarities."""
    return sum(1 << len(Polarity) * kind + each for kind, each in product(kinds, polarities))


def opening(words: Sequence[int]) -> int:
    """Hashes a clause's first words, given the hashes of all."""
    first, second, third, *_ = *words[:OPENING], 0, 0
    return first + OPENING_MIXER * (second + OPENING_MIXER * third) + 1 & 0xFFFFFFFF


class Policy:
    """Of the rules that match a clause and a label, the last counts."""

    def __init__(
        self, labels: int, actions: Iterable[int], rules: Iterable[Rule], *, named: bool = False
    ) -> None:
        self.labels, self.actions, self.rules = labels, frozenset(actions), tuple(rules)
        self.named = named  # the user chose the actions
        self.governed = frozenset(rule.label for rule in self.rules)

    @classmethod
    def read(cls, model: Part, labels: int) -> "Policy":
        part = Part(model.file, "model.policy", ())
        if (name := part.field("requests", str)) != bitlex_assets.REQUESTS.stem:
            raise BitlexError(f"{model.file.name}: it needs {quoted(name)}; upgrade bitlex")
        rules, actions = part.array("rules", np.uint32, None, 4), part.field("actions", list)
        if (rules[:, 2:] > [labels - 1, labels]).any() or not all(
            type(action) is int and 0 <= action < labels for action in actions
        ):
            raise model.file.damaged("its policy names a label that it lacks")
        return cls(
            labels, actions, map(Rule._make, rules.tolist()), named=part.field("named", bool)
        )

    def sections(self) -> Sections:
        fields = {"requests": bitlex_assets.REQUESTS.stem, "actions": sorted(self.actions)}
        return {
            "model.policy": Section(fields | {"named": self.named}),
            "model.policy.rules": Section(np.array(self.rules, np.uint32).reshape(-1, 4)),
        }

    @property
    def size(self) -> int:
        """Counts the bytes of its sections."""
        return sum(serialise(section.content).nbytes for section in self.sections().values())

    @lazy
    def by_cell(self) -> Array:
        """int[CELLS, labels]: each label's target in a clause with no mark."""
        targets = np.tile(np.arange(self.labels), (CELLS, 1))
        for mark, mask, label, target in self.rules:
            if mark == ALWAYS:
                targets[[cell for cell in range(CELLS) if mask >> cell & 1], label] = target
        return targets

    @lazy
    def by_mark(self) -> dict[int, list[tuple[int, Rule]]]:
        """The other rules, with their numbers."""
        found: dict[int, list[tuple[int, Rule]]] = {}
        for number, rule in enumerate(self.rules):
            if rule.mark != ALWAYS:
                found.setdefault(rule.mark, []).append((number, rule))
        return found

    def targets(self, clause: Clause, features: memoryview) -> Ints:
        """Returns int[labels]: where each label's probability goes in this clause."""
        first, end, kind, polarity = clause
        cell, own = _POLARITIES * kind + polarity, features[COLUMNS * first : COLUMNS * end]
        targets = self.by_cell[cell]
        words = own[WORD::COLUMNS].tolist() or [ALWAYS]
        if marks := self.by_mark.keys() & (*words, *own[MEANT::COLUMNS].tolist(), opening(words)):
            targets = targets.copy()
            for _, rule in sorted(each for mark in marks for each in self.by_mark[mark]):
                if rule.cells >> cell & 1:
                    targets[rule.label] = rule.target
        return targets


def from_negation(model: Part, labels: int) -> Policy:
    """Migrates the section of 1.1.0, where any label could be forbidden, with some exceptions."""
    part, forbidding = Part(model.file, "model.negation", ()), cells([Kind.PROHIBITION])

    def pairs(name: str, limit: int) -> list[tuple[int, int]]:
        for pair in (found := part.field(name, list)):
            whole = isinstance(pair, list) and list(map(type, pair)) == [int, int]
            if not (whole and 0 <= pair[0] < limit and 0 <= pair[1] < labels):
                raise model.file.damaged(f"expected pairs of numbers as its negation's {name}")
        return [*map(tuple, found)]

    targets = dict.fromkeys(range(labels), labels) | dict(pairs("opposites", labels))
    rules = [Rule(ALWAYS, forbidding, *pair) for pair in targets.items()]
    rules += [Rule(verb, forbidding, label, label) for verb, label in pairs("kept", 1 << 32)]
    return Policy(labels, (label for label, target in targets.items() if target != label), rules)
