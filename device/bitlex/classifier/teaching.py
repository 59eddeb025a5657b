"""A classifier that keeps its examples, and learns from them on the phone."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bitlex.arguments import MAX_LABEL, as_storable, as_text
from bitlex.classifier.calibration import Calibration
from bitlex.classifier.engine import Engine
from bitlex.classifier.few_shot import TrainingState
from bitlex.classifier.model import Examples, Model
from bitlex.errors import BitlexError, quoted, warn
from bitlex.intents.actions import Profile, learn
from bitlex.intents.languages import requests_for
from bitlex.stack import Stack

MAX_LABELS = 1_000

_MOST_WEIGHTS = 2_000_000  # features times labels, which bounds the file's size
# `add` goes on from what was learnt, until the examples have grown by this share. Then it learns
# them all again, which renews the background, the calibration and the weight of openings.
_GROWTH = 0.1
_FEW = 200  # examples, which are learnt again as quickly
# A slot as `fit` reads it, such as [ten minutes](duration), but neither a link nor f[i](x).
_MARKUP = re.compile(
    r"(?<![A-Za-z0-9_\]`!])\[([^\[\]]++)\]"
    r"(?:\([^\W\d][\w-]*+(?::(?!//)[^()\[\]]++)?\)|\{\s*+\"entity\"[^{}\[]*+\})"
)


class Taught(NamedTuple):
    """It is a classifier's state. One from a file has no training state to go on from."""

    engine: Engine
    training: TrainingState | None = None
    calibration: Calibration | None = None
    capacity: int = 0  # how many more examples that state may take
    profiles: tuple[Profile, ...] = ()  # by label


def checked(label: str, texts: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    """Returns a label and its examples, from what a caller gave."""
    if not isinstance(label, str) or not label.strip():
        raise BitlexError(f"expected a label's name, found {label!r:.60}")
    if len(label) > MAX_LABEL:
        limit = f"within the limit of {MAX_LABEL} characters"
        raise BitlexError(f"expected a label {limit}, found {len(label):,}: {quoted(label)}")
    label, kept = as_text(label), as_storable(texts)
    if not kept or not all(map(str.strip, kept)):
        found = "an empty text" if kept else "none"
        raise BitlexError(f"expected examples of {quoted(label)}, found {found}")
    if any(map(_MARKUP.search, kept)):
        warn("teach learns no slots, so it leaves their markup out; bitlex fit learns them")
    return label, tuple(sorted(kept) if isinstance(texts, set | frozenset) else kept)


def teach(stack: Stack, examples: Examples, actions: Collection[str] | None = None) -> Taught:
    """`actions` are the labels that the user has named so. By default the examples decide."""
    _check(stack, examples, examples)
    texts = [text for texts in examples.values() for text in _unmarked(texts)]
    targets = np.arange(len(examples)).repeat(list(map(len, examples.values())))
    most, context = _MOST_WEIGHTS // len(examples), bool(stack.encoder.context)
    training = TrainingState.of(
        stack, texts, targets, [*examples], most_features=most, context=context
    )
    capacity = int(_GROWTH * len(texts)) * (len(texts) > _FEW)
    return _taught(training, None, examples, capacity, _profiles(stack, examples), actions)


def add(before: Taught, examples: Examples, label: str, texts: tuple[str, ...]) -> Taught:
    """Learns more texts of a label. `examples` are those from before."""
    stack, examples = before.engine.stack, examples | {label: examples.get(label, ()) + texts}
    actions = named_actions(before.engine.model)
    if not before.training or len(texts) > before.capacity:
        return teach(stack, examples, actions)
    _check(stack, examples, [label])
    number, most = list(examples).index(label), _MOST_WEIGHTS // len(examples)
    training, profiles = (
        before.training.plus(_unmarked(texts), number, label, most),
        [*before.profiles],
    )
    profiles[number : number + 1] = _profiles(stack, {label: examples[label]})
    capacity = before.capacity - len(texts)
    return _taught(training, before.calibration, examples, capacity, profiles, actions)


def with_policy(model: Model, stack: Stack, examples: Examples) -> Model:
    """Returns a taught model of an earlier release, with the policy that its examples give."""
    return replace(model, policy=learn(_profiles(stack, examples)), negation=None)


def named_actions(model: Model) -> list[str] | None:
    return model.actions if model.policy and model.policy.named else None


def _profiles(stack: Stack, examples: Examples) -> list[Profile]:
    requests = requests_for(stack)
    return [Profile.of(_unmarked(texts), stack, requests) for texts in examples.values()]


def _unmarked(texts: Iterable[str]) -> list[str]:
    return [_MARKUP.sub(r"\1", text) for text in texts]


def _check(stack: Stack, examples: Examples, changed: Iterable[str]) -> None:
    if not 2 <= (labels := len(examples)) <= MAX_LABELS:
        raise BitlexError(f"expected from 2 to {MAX_LABELS:,} labels to teach, found {labels:,}")
    for label in changed:
        if not any(map(stack.tokenizer, examples[label])):
            raise BitlexError(f"expected words in the examples of {quoted(label)}, found none")


def _taught(
    training: TrainingState,
    earlier: Calibration | None,
    examples: Examples,
    capacity: int,
    profiles: list[Profile],
    actions: Collection[str] | None,
) -> Taught:
    stack, (network, calibration, _) = training.stack, training.solved(earlier)
    about = {"table": stack.credit}
    named = None if actions is None else [n for n, label in enumerate(examples) if label in actions]
    model = Model(tuple(examples), calibration.threshold, network, stack.fingerprint, about)
    model = replace(model, examples=examples, context=training.context)
    engine = Engine(replace(model, policy=learn(profiles, named)), stack)
    return (
        Taught(engine, training, calibration, capacity, (*profiles,))
        if capacity
        else Taught(engine)
    )
