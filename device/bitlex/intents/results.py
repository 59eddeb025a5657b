"""What `Classifier.parse` gives. Offsets count characters of the text as typed."""

from dataclasses import dataclass, field
from typing import Any

# Why an action was declined. A graph gives a reason's place here, counted from 1.
REASONS = ("prohibited", "retracted", "question", "mentioned", "opposite")


@dataclass(frozen=True)
class Slot:
    """A detail of an intent, such as a timer's duration. `value` is None if it cannot be read."""

    name: str
    text: str
    start: int
    end: int
    value: Any


@dataclass(frozen=True)
class Intent:
    """A label that the text asks for, with the part of the text that does."""

    label: str
    probability: float
    start: int
    end: int
    slots: list[Slot] = field(default_factory=list)


@dataclass(frozen=True)
class Declined:
    """An action that the text names but does not ask for, with one of `REASONS`."""

    label: str
    reason: str
    start: int
    end: int


@dataclass(frozen=True)
class Parse:
    """What is safe to act on, and what is not, each in the order of the text."""

    intents: list[Intent]
    declined: list[Declined]
