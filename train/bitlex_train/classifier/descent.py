"""Minibatch SGD on a classifier's network, with Polyak averaging of its weights."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.classifier.calibration import Calibration
from bitlex.classifier.network import Network
from bitlex_train.classifier import kernels
from bitlex_train.classifier.layers import Layers
from bitlex_train.classifier.objectives import objective_of
from bitlex_train.classifier.rows import Rows

# Chosen along with `SgdSettings`, with no separate tuning on record.
_BATCH = 128
_MIN_STEPS = 20  # in an epoch
_MIN_CODE_GAIN = 2
_HIDDEN_INIT, _OUTPUT_INIT = 0.1, 0.02  # standard deviations
_DIVERGENCE_FLOOR = 0.02  # so that every feature learns
_ROWS_POWER = 0.25  # features learn faster from more rows, since few are poor evidence of wording
_AVERAGE_EVERY = 5  # steps
_AVERAGE_RECENCY = 3  # the n-th sample of the weights enters the average at 3 / (n + 2)


@dataclass(frozen=True)
class SgdSettings:
    """These were tuned once, on validation rows of the seven data sets in docs/benchmarks.md."""

    learning_rate: float = 0.005  # Adam's, for the layers
    weight_decay: float = 0.2
    code_gain: float = 40.0  # the codes' input has this length, over the root of an epoch's steps
    feature_learning_rate: float = 0.1  # Adagrad's, for the embeddings
    divergence_power: float = 0.75  # how much faster a feature learns that is tied to few labels
    opening_rate: float = 4.0  # how much faster a text's first words learn, where they matter
    initial_accumulator: float = 0.1  # Adagrad's
    word_dropout: float = 0.1
    feature_dropout: float = 0.5
    unit_dropout: float = 0.5
    all_features_dropout: float = 0.2  # of the texts, so that the codes learn to do without them
    context_dropout: float = 0.2  # of the texts, so that a small graph may leave the layer out
    synthetic_ratio: float = 0.15  # synthetic rows in an epoch, for each real one


class Shape(NamedTuple):
    max_features: int
    rank: int
    units: int
    context: bool = False


class Learner:
    """A training run on the `real` rows, with `synthetic` negatives for the background class.

    The network's input is a text's vector from the table, and the sum of its features' embeddings.
    """

    def __init__(
        self,
        rows: Rows,
        real: Ints,
        synthetic: Ints,
        shape: Shape,
        settings: SgdSettings,
        seed: int,
    ) -> None:
        self._rows, self._real, self._synthetic, self._settings = rows, real, synthetic, settings
        self._rng = rng = np.random.default_rng(seed)
        self._synthetic_ratio = settings.synthetic_ratio if len(synthetic) else 0
        self._passes = math.ceil(_MIN_STEPS * _BATCH / (1 + self._synthetic_ratio) / len(real))
        epoch_steps = self._passes * len(real) / _BATCH
        self._gain = max(settings.code_gain / math.sqrt(epoch_steps), _MIN_CODE_GAIN)
        self._objective = objective_of(rows)
        self._context, self._steps = shape.context, 0

        features, divergences = rows.features.most_frequent(real, rows.targets, shape.max_features)
        rates = (divergences + _DIVERGENCE_FLOOR) ** settings.divergence_power
        rates *= settings.feature_learning_rate * len(real) ** _ROWS_POWER / rates.mean()
        opening_rate = settings.opening_rate**rows.opening_importance
        rates[np.isin(features.hashes, rows.openings)] *= opening_rate
        self.features, self._feature_rates = features, rates.astype(np.float32)
        self._accumulators = np.full(len(rates), settings.initial_accumulator, np.float32)
        self.embeddings = np.zeros((len(rates), shape.rank), np.float32)

        self._bits = bits = 8 * rows.words.codes.shape[1]
        inputs, outputs = bits + shape.rank, rows.labels + 1
        self.layers, self._flat = Layers.zeros(inputs, shape.units, outputs)
        self.gradients, self._flat_gradients = Layers.zeros(inputs, shape.units, outputs)
        self._mean_layers, self._flat_mean = Layers.zeros(inputs, shape.units, outputs)
        self._moments = np.zeros((2, len(self._flat)), np.float32)
        self.layers.hidden[:] = rng.normal(0, _HIDDEN_INIT, (inputs, shape.units))
        self.layers.output[inputs:] = rng.normal(0, _OUTPUT_INIT, (shape.units, outputs))
        directions = np.linalg.qr(rng.normal(size=(outputs, shape.rank)))[0]
        self.layers.output[bits:inputs] = directions.T * np.sqrt(outputs / shape.rank)
        if rows.multi_label:  # most labels are absent, and the background's logit is not learnt
            self.layers.output[:, -1], self.layers.output_biases[0, :-1] = 0, -np.log(rows.labels)
        self._flat_mean[:], self._mean_embeddings = self._flat, self.embeddings.copy()

    def run_epoch(self) -> None:
        """Make one pass over the rows, or several where they are few."""
        rng, real = self._rng, np.tile(self._real, self._passes)
        synthetic = rng.choice(self._synthetic, int(self._synthetic_ratio * len(real)))
        order = rng.permutation(np.concatenate([real, synthetic]))
        for batch in np.array_split(order, len(order) // _BATCH):
            self.step(batch)
            if self._steps % _AVERAGE_EVERY == 0:
                alpha = _AVERAGE_RECENCY / (self._steps // _AVERAGE_EVERY + _AVERAGE_RECENCY - 1)
                kernels.update_average(self._flat_mean, self._flat, alpha)
                kernels.update_average(self._mean_embeddings, self.embeddings, alpha)

    def step(self, batch: Ints) -> None:
        """Take one gradient step on these rows, with dropout."""
        settings, rng = self._settings, self._rng
        codes_only = rng.random(len(batch)) < settings.all_features_dropout
        dropouts = np.where(codes_only, 1, settings.feature_dropout)
        inputs, factors = self._inputs(batch, self.embeddings, settings.word_dropout, dropouts)
        draws = rng.random((len(batch), self.layers.hidden.shape[1]), np.float32)
        mask = (draws >= settings.unit_dropout) * np.float32(1 / (1 - settings.unit_dropout))
        d_logits = partial(self._objective.logit_gradients, batch=batch)
        d_sums = self.layers.backpropagate(inputs, mask, d_logits, self._bits, self.gradients)
        self._steps += 1
        state = (self._feature_rates, self._accumulators)
        kernels.adagrad(self.features, self.embeddings, batch, factors, d_sums, *state)
        rates = (settings.learning_rate, settings.weight_decay)
        kernels.adam(self._flat, self._flat_gradients, self._moments, self._steps, *rates)

    def logits(self, texts: Ints) -> Floats:
        """Returns [texts, labels + 1], from the averaged weights."""
        inputs, _ = self._inputs(texts, self._mean_embeddings, 0.0, np.zeros(len(texts)))
        return self._mean_layers.logits(inputs)

    def network(self, calibration: Calibration) -> Network:
        """Returns the averaged weights in int8, with the codes' gain and calibration folded in."""
        layers = Layers(*(array.copy() for array in self._mean_layers))
        layers.hidden[: self._bits] *= self._gain
        layers.output[: self._bits] *= self._gain
        hidden = layers.hidden.T, layers.hidden_biases[0]
        output = calibration.output(layers.output.T, layers.output_biases[0])
        return Network.quantise(self.features.hashes, self._mean_embeddings, hidden, output)

    def _inputs(
        self, batch: Ints, embeddings: Floats, word_dropout: float, feature_dropouts: Floats
    ) -> tuple[Floats, Floats]:
        inputs = np.zeros((len(batch), len(self.layers.hidden)), np.float32)
        if self._context:
            inputs[:, : self._bits] = self._rows.context_vectors[batch]
            if word_dropout:
                inputs[self._rng.random(len(batch)) < self._settings.context_dropout] = 0
        kernels.pool_words(*self._rows.words, batch, word_dropout, self._rng, inputs)
        inputs[:, : self._bits] *= self._gain
        inputs[:, self._bits :], factors = kernels.pool_features(
            self.features, embeddings, batch, feature_dropouts, self._rng
        )
        return inputs, factors
