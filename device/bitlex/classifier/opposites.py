"""Learns from a task's examples what a forbidden command means there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from zlib import crc32

from bitlex.classifier.engine import Engine
from bitlex.classifier.model import Model
from bitlex.classifier.negation import Negation
from bitlex.intents.cues import LATEST, Command, cues_of
from bitlex.stack import Stack
from bitlex.text.normalise import folded_bytes
from bitlex.text.tokens import Tokens

Labelled = Sequence[tuple[str, Collection[int]]]  # texts, with the numbers of their labels

# Commands and requests to a bank have 4 to 12 words on average. Messages, reviews and news have 16
# or more, and their labels are no commands.
_LONGEST_MEAN = 15
_HEADS = 4  # a label stays in every prohibition, once its examples show it in so many
_BYTES, _PAIR_BYTES = 250, 20  # of the section with its entry, and of each exception at most


def with_negation(model: Model, stack: Stack, examples: Labelled) -> Model:
    """Returns the model set to refuse what a text forbids, unless the task has no commands."""
    if not _are_commands(examples):
        return model
    engine = Engine(model, stack)
    kept: set[tuple[int, int]] = set()
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    heads: defaultdict[int, list[bytes]] = defaultdict(list)
    for tokens, command, labels in _prohibitions(stack, examples):
        kept.update((crc32(command.head), label) for label in labels)
        probabilities = engine.of_command(tokens, command)
        for label in engine.forbidden(probabilities).nonzero()[0].tolist():
            if label in labels:
                heads[label].append(command.head)
            elif probabilities[label] >= model.threshold and not model.multi_label:
                votes[label].update(labels or [-1])

    opposites = {label: tally.most_common(1)[0][0] for label, tally in votes.items()}
    sizes = Counter(label for _, labels in examples for label in labels)
    for label, found in heads.items():
        if len(set(found)) >= _HEADS or 2 * len(found) > sizes[label]:
            opposites[label] = label
    pairs = tuple(pair for pair in sorted(opposites.items()) if pair[1] >= 0)
    return replace(model, negation=Negation(LATEST, frozenset(kept), pairs))


def negation_size(stack: Stack, examples: Labelled) -> int:
    """Returns the most bytes that `with_negation` adds to a file."""
    if not _are_commands(examples):
        return 0
    found = [(command.head, labels) for _, command, labels in _prohibitions(stack, examples)]
    kept = {(head, label) for head, labels in found for label in labels}
    labels = {label for _, labels in examples for label in labels}
    return _BYTES + _PAIR_BYTES * (len(kept) + min(len(found), len(labels)))


def _prohibitions(
    stack: Stack, examples: Labelled
) -> Iterator[tuple[Tokens, Command, Collection[int]]]:
    cues = cues_of(stack, LATEST)
    for text, labels in examples:
        if cues.may_forbid(folded_bytes(text)):
            tokens = stack.reader.read(text)
            if command := cues.forbidden(tokens):
                yield tokens, command, labels


def _are_commands(examples: Labelled) -> bool:
    return sum(text.count(" ") + 1 for text, _ in examples) <= _LONGEST_MEAN * len(examples)
