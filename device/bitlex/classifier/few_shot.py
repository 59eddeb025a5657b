"""Few-shot learning in closed form, with numpy alone: from texts to a ridge regression's rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.background import background_texts
from bitlex.classifier.calibration import Calibration
from bitlex.classifier.discriminant import Discriminant, fit_discriminant
from bitlex.classifier.model import encoder_for
from bitlex.classifier.openings import openings, openings_matter
from bitlex.classifier.ridge import Design, Ridge
from bitlex.codec import unit
from bitlex.stack import Stack

SINGLE_ROWS = 1_500  # the solution takes time with the cube of the rows

_GROUPS = 500  # into which further examples are averaged
_BACKGROUND_ROWS = 100
# The best on validation rows with ten examples a label.
_FEATURE_WEIGHT = 0.5  # of shared features in the kernel, where the codes weigh 1
_OPENING_WEIGHT = 4.0  # more, for a text's first words, where the examples show that they matter
_NAME_WEIGHT = 2  # a label's name counts as so many examples

_NAME_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_SHORTEST_WORD = 3  # letters, in a name that says something


class _Encoded(NamedTuple):
    directions: Floats  # [texts, bits]
    counts: Ints  # [texts]: of hashes
    hashes: Array  # uint32: each text's distinct ones in turn
    openings: Array  # uint32[texts, 2]

    @classmethod
    def of(cls, stack: Stack, texts: Sequence[str], context: bool) -> "_Encoded":
        encoder, batches = encoder_for(stack, context), []
        for tokens in stack.reader.read_batches(texts):
            table = features.hashes(tokens)
            hashes, bounds = features.by_text(table, tokens.bounds)
            directions = unit(encoder.vectors(tokens.words))
            batches.append((directions, np.diff(bounds), hashes, openings(table, tokens.bounds)))
        return cls(*map(np.concatenate, zip(*batches, strict=True)))


class TrainingState(NamedTuple):
    """It holds all that learning needs to go on. A target is a label's number, or -1 for none."""

    stack: Stack
    context: bool
    opening_weight: float
    hashes: Array  # uint32[features], in the order in which they came
    weights: Floats  # [features], in the kernel
    ridge: Ridge
    examples: Ints  # the rows that are one example each
    synthetic: Ints  # the rows of the synthetic negatives

    @classmethod
    def of(
        cls,
        stack: Stack,
        texts: Sequence[str],
        targets: Ints,
        labels: Sequence[str],
        *,
        most_features: int,
        context: bool,
        seed: int = 0,
    ) -> "TrainingState":
        on_topic = [text for text, target in zip(texts, targets, strict=True) if target >= 0]
        synthetic = background_texts(stack, on_topic, _BACKGROUND_ROWS, seed)
        names = label_texts(stack, labels)
        encoded = _Encoded.of(stack, [*texts, *synthetic, *names.values()], context)
        count, rows = len(texts), example_rows(targets)
        importance = openings_matter(encoded.openings[:count], encoded.directions[:count], targets)

        sizes, further = np.bincount(rows), np.arange(len(synthetic) + len(names)) + rows.max() + 1
        # A row that stands for n examples is their mean, times the root of n.
        counted = [1] * len(synthetic) + [_NAME_WEIGHT] * len(names)
        factors = np.concatenate([sizes[rows] ** -0.5, np.sqrt(counted)])
        targets = np.array([*targets, *[-1] * len(synthetic), *names])
        none = np.zeros(0, np.uint32)
        start = (_OPENING_WEIGHT * importance, none, np.zeros(0), Ridge.empty(stack.bits))
        state = cls(stack, context, *start, np.flatnonzero(sizes == 1), further[: len(synthetic)])
        into = np.concatenate([rows, further])
        return state._with_rows(encoded, targets, into, factors, most_features)

    def plus(
        self, texts: Sequence[str], target: int, label: str, most_features: int
    ) -> "TrainingState":
        """Learns more examples of one label, which may be the next new one."""
        is_new = target + 1 == self.ridge.responses.shape[1]
        names = list(label_texts(self.stack, [label] * is_new).values())
        encoded = _Encoded.of(self.stack, [*texts, *names], self.context)
        factors = np.sqrt([1] * len(texts) + [_NAME_WEIGHT] * len(names))
        rows, first = np.arange(len(factors)), len(self.ridge.responses)
        state = self._replace(examples=np.append(self.examples, first + rows[: len(texts)]))
        return state._with_rows(encoded, np.full(len(rows), target), rows, factors, most_features)

    def solved(self, calibration: Calibration | None = None) -> Discriminant:
        """Returns the network, with an earlier calibration or else a new one."""
        rows = (self.examples, self.synthetic)
        return fit_discriminant(self.ridge, self.hashes, *rows, self.context, calibration)

    def _with_rows(
        self, encoded: _Encoded, targets: Ints, into: Ints, factors: Floats, most_features: int
    ) -> "TrainingState":
        """Each text goes `into` a new row. The commonest new features join, up to the limit."""
        new, counts = np.unique(
            encoded.hashes[~np.isin(encoded.hashes, self.hashes)], return_counts=True
        )
        new = new[np.argsort(-counts, kind="stable")[: max(most_features - len(self.hashes), 0)]]
        hashes = np.concatenate([self.hashes, new])
        extra = self.opening_weight * np.isin(new, encoded.openings)
        weights = np.concatenate([self.weights, _FEATURE_WEIGHT + extra])

        order = hashes.argsort()
        places = features.look_up(hashes[order], encoded.hashes)
        texts = np.arange(len(targets)).repeat(encoded.counts)[places >= 0]
        values = 1 / np.sqrt(np.bincount(texts) + 1)[texts]  # as in `Network.inputs`
        design = Design(encoded.directions, texts, order[places[places >= 0]], values)

        responses = np.zeros(
            (into.max() + 1, max(targets.max() + 2, self.ridge.responses.shape[1]))
        )
        np.add.at(responses, (into, targets + 1), factors)
        ridge = self.ridge.plus(design.combined(into, factors), responses, weights)
        return self._replace(hashes=hashes, weights=weights, ridge=ridge)


def label_texts(stack: Stack, labels: Sequence[str]) -> dict[int, str]:
    """Returns the labels that read as words, by number. Each serves as one more example.

    "card_lost" and "PlayMusic" do; "a" and "007" say nothing.
    """

    def is_word(token: str) -> bool:
        is_known = stack.language.row(token) is not None
        return is_known and token.isalpha() and len(token) >= _SHORTEST_WORD

    names = enumerate(_NAME_BREAK.sub(" ", label) for label in labels)
    return {number: name for number, name in names if any(map(is_word, stack.tokenizer(name)))}


def example_rows(targets: Ints) -> Ints:
    """Returns each example's row. A label's first have their own; past a limit the rest share."""
    order, counts = np.argsort(targets, kind="stable"), np.bincount(targets + 1)
    nth = np.arange(len(targets)) - (counts.cumsum() - counts)[targets[order] + 1]
    depth = max(np.bincount(nth).cumsum().searchsorted(SINGLE_ROWS, "right"), 1)
    size = np.count_nonzero(nth >= depth) // _GROUPS + 1
    rows = np.empty_like(order)
    rows[order] = np.cumsum((nth < depth) | ((nth - depth) % size == 0)) - 1
    return rows
