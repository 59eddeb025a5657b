"""Minibatch descent on a classifier's network, with its weights averaged over the run."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.classifier.calibration import Calibration
from bitlex.classifier.network import Network
from bitlex_train.classifier import steps
from bitlex_train.classifier.rows import Rows

_BATCH = 128
_LEAST_STEPS = 20  # in a round
_AVERAGE_EVERY = 5  # steps


@dataclass(frozen=True)
class Descent:
    """Chosen once, on validation rows of seven data sets."""

    rate: float = 0.01
    decay: float = 0.2
    # The length of the codes' input in training, over the root of a round's steps.
    code_gain: float = 40.0
    feature_rate: float = 0.1  # times the fourth root of the rows: few say little about wording
    telling_power: float = 0.5  # how much faster a feature learns that is tied to few labels
    history: float = 0.1  # where Adagrad's sums start
    word_dropout: float = 0.1
    feature_dropout: float = 0.5
    unit_dropout: float = 0.3
    without_features: float = 0.2  # of the texts, so that the codes learn to do without them
    background: float = 0.15  # made-up rows in a round, for each real one


class Shape(NamedTuple):
    features: int  # at the most
    rank: int
    units: int


class _Dense(NamedTuple):
    """Views of one flat array, each [inputs, outputs]."""

    hidden: Floats
    hidden_biases: Floats
    output: Floats
    output_biases: Floats


class Learner:
    """One run on the rows `real`, and on `made_up` ones for the background."""

    def __init__(
        self, rows: Rows, real: Ints, made_up: Ints, shape: Shape, settings: Descent, seed: int
    ) -> None:
        self._rows, self._real, self._made_up, self._settings = rows, real, made_up, settings
        self._random = random = np.random.default_rng(seed)
        self._features, telling = rows.features.commonest(real, rows.targets, shape.features)
        count, outputs = len(telling), rows.labels + 1
        rates = (telling + 0.02) ** settings.telling_power
        rates *= settings.feature_rate * len(real) ** 0.25 / rates.mean()
        self._rates = rates.astype(np.float32)
        self._history = np.full(count, settings.history, np.float32)

        # A label with a hundredth of the rows gets a tenth of the weight.
        targets = rows.targets[real]
        balance = np.bincount(targets, minlength=outputs).clip(1) ** -0.5
        self._balance = (balance / balance[targets[targets < rows.labels]].mean()).astype("f4")
        self._balance[-1] = 1

        self._passes = math.ceil(_LEAST_STEPS * _BATCH / (1 + settings.background) / len(real))
        self._gain = max(settings.code_gain / math.sqrt(self._passes * len(real) / _BATCH), 2)
        self._bits = bits = 8 * rows.words.codes.shape[1]
        width, units = bits + shape.rank, shape.units
        self._shapes = [(width, units), (1, units), (width + units, outputs), (1, outputs)]
        self._flat = np.zeros(sum(a * b for a, b in self._shapes), np.float32)
        self._dense = dense = self._views(self._flat)
        dense.hidden[:] = random.normal(0, 0.1, dense.hidden.shape)
        dense.output[width:] = random.normal(0, 0.02, (units, outputs))
        directions = np.linalg.qr(random.normal(size=(outputs, shape.rank)))[0]
        dense.output[bits:width] = directions.T * np.sqrt(outputs / shape.rank)
        self._embeddings = np.zeros((count, shape.rank), np.float32)
        self._flat_slopes = np.zeros_like(self._flat)
        self._slopes = self._views(self._flat_slopes)
        self._moments = np.zeros((2, len(self._flat)), np.float32)
        self._mean_flat, self._mean_embeddings = self._flat.copy(), self._embeddings.copy()
        self._steps = 0

    def round(self) -> None:
        """One pass over the rows, or several where they are few."""
        random, share = self._random, self._settings.background
        real = np.tile(self._real, self._passes)
        order = np.concatenate([real, random.choice(self._made_up, int(share * len(real)))])
        for batch in np.array_split(random.permutation(order), len(order) // _BATCH):
            self._step(batch)
            if self._steps % _AVERAGE_EVERY == 0:
                recency = 3 / (self._steps // _AVERAGE_EVERY + 2)
                steps.approach(self._mean_flat, self._flat, recency)
                steps.approach(self._mean_embeddings.ravel(), self._embeddings.ravel(), recency)

    def logits(self, texts: Ints) -> Floats:
        dense, none = self._views(self._mean_flat), np.zeros(len(texts))
        inputs, _ = self._inputs(texts, self._mean_embeddings, 0.0, none)
        units = np.maximum(inputs @ dense.hidden + dense.hidden_biases, 0)
        return np.hstack([inputs, units]) @ dense.output + dense.output_biases

    def network(self, calibration: Calibration) -> Network:
        dense = self._views(self._mean_flat.copy())
        dense.hidden[: self._bits] *= self._gain
        dense.output[: self._bits] *= self._gain
        hidden = dense.hidden.T, dense.hidden_biases[0]
        output = calibration.output(dense.output.T, dense.output_biases[0])
        return Network.quantise(self._features.hashes, self._mean_embeddings, hidden, output)

    def _views(self, flat: Floats) -> _Dense:
        pieces = np.split(flat, np.cumsum([a * b for a, b in self._shapes[:-1]]))
        return _Dense(*map(np.reshape, pieces, self._shapes))

    def _inputs(
        self, batch: Ints, embeddings: Floats, word_dropout: float, feature_dropouts: Floats
    ) -> tuple[Floats, Floats]:
        inputs = np.empty((len(batch), len(self._dense.hidden)), np.float32)
        steps.pool_words(self._rows.words, batch, word_dropout, self._random, inputs)
        inputs[:, : self._bits] *= self._gain
        inputs[:, self._bits :], factors = steps.pool_features(
            self._features, embeddings, batch, feature_dropouts, self._random
        )
        return inputs, factors

    def _step(self, batch: Ints) -> None:
        settings, dense, slopes, bits = self._settings, self._dense, self._slopes, self._bits
        lots = self._random.random(len(batch))
        dropouts = np.where(lots < settings.without_features, 1, settings.feature_dropout)
        inputs, factors = self._inputs(batch, self._embeddings, settings.word_dropout, dropouts)
        units = inputs @ dense.hidden + dense.hidden_biases
        alive = (units > 0) & (self._random.random(units.shape, "f4") >= settings.unit_dropout)
        gates = alive * np.float32(1 / (1 - settings.unit_dropout))
        seen = np.hstack([inputs, units * gates])

        errors = seen @ dense.output + dense.output_biases
        errors -= errors.max(axis=1, keepdims=True)
        np.exp(np.maximum(errors, -25), out=errors)  # clear of subnormal numbers
        errors /= errors.sum(axis=1, keepdims=True)
        targets = self._rows.targets[batch]
        errors[np.arange(len(batch)), targets] -= 1
        errors *= self._balance[targets, None]

        by_own, by_unit = np.hsplit(errors @ dense.output[bits:].T, [inputs.shape[1] - bits])
        by_unit = by_unit * gates
        by_own = by_own + by_unit @ dense.hidden[bits:].T
        np.matmul(seen.T, errors, out=slopes.output)
        np.matmul(inputs.T, by_unit, out=slopes.hidden)
        slopes.output_biases[0], slopes.hidden_biases[0] = errors.sum(axis=0), by_unit.sum(axis=0)

        self._steps += 1
        steps.adagrad(
            self._features, self._embeddings, batch, factors, by_own, self._rates, self._history
        )
        steps.adam(
            self._flat, self._flat_slopes, self._moments, self._steps, settings.rate, settings.decay
        )
