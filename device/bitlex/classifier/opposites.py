"""Learns from a task's examples what a forbidden command means there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from zlib import crc32

from bitlex.classifier.engine import Engine
from bitlex.classifier.model import Model
from bitlex.classifier.negation import Negation
from bitlex.lexicon import Lexicon
from bitlex.words.cues import LATEST
from bitlex.words.tokenizer import folded_bytes

Labelled = Sequence[tuple[str, Collection[int]]]  # texts, with the numbers of their labels

# Commands and requests to a bank have 4 to 12 words on average. Messages, reviews and news have 16
# or more, and their labels are no commands.
_LONGEST_MEAN = 15
_HEADS = 4  # a label stays in every prohibition, once its examples show it in so many
_BYTES, _PAIR_BYTES = 250, 20  # of the section with its entry, and of each exception at most


def with_negation(model: Model, lexicon: Lexicon, examples: Labelled) -> Model:
    """The model, set to refuse what a text forbids, unless the task's texts are no commands."""
    if not _are_commands(examples):
        return model
    engine, cues = Engine(model, lexicon), lexicon.cues(LATEST)
    kept: set[tuple[int, int]] = set()
    votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    heads: defaultdict[int, list[bytes]] = defaultdict(list)
    for text, labels in examples:
        if not (command := cues.forbidden(folded_bytes(text))):
            continue
        kept.update((crc32(command.head), label) for label in labels)
        shares = engine.of_command(lexicon.read([text]), command)
        for label in engine.forbidden(shares).nonzero()[0].tolist():
            if label in labels:
                heads[label].append(command.head)
            elif shares[label] >= model.threshold and not model.multi_label:
                votes[label].update(labels or [-1])

    opposites = {label: tally.most_common(1)[0][0] for label, tally in votes.items()}
    sizes = Counter(label for _, labels in examples for label in labels)
    for label, found in heads.items():
        if len(set(found)) >= _HEADS or 2 * len(found) > sizes[label]:
            opposites[label] = label
    pairs = tuple(pair for pair in sorted(opposites.items()) if pair[1] >= 0)
    return replace(model, negation=Negation(LATEST, frozenset(kept), pairs))


def negation_size(lexicon: Lexicon, examples: Labelled) -> int:
    """The most bytes that `with_negation` adds to a file."""
    if not _are_commands(examples):
        return 0
    forbidden = lexicon.cues(LATEST).forbidden
    found = [(forbidden(folded_bytes(text)), labels) for text, labels in examples]
    kept = {(command.head, label) for command, labels in found if command for label in labels}
    count = sum(command is not None for command, _ in found)
    labels = {label for _, labels in examples for label in labels}
    return _BYTES + _PAIR_BYTES * (len(kept) + min(count, len(labels)))


def _are_commands(examples: Labelled) -> bool:
    return sum(text.count(" ") + 1 for text, _ in examples) <= _LONGEST_MEAN * len(examples)
