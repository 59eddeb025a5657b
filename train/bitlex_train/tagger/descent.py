"""Trains the tagger's network: Muon on the CRF's likelihood, with dropout of bits and words."""

from collections.abc import Sequence

import numpy as np

from bitlex.arrays import Array
from bitlex.intents.tagger import FIRST_LABEL, NO_LABEL, Tagger
from bitlex.kernel.network import LEVELS
from bitlex.kernel.tagger import SHARED, rows_of
from bitlex.network import TokenNetwork
from bitlex.stack import Stack
from bitlex.text import features
from bitlex_train.numerics import network as floats
from bitlex_train.numerics.muon import Muon
from bitlex_train.tagger import crf
from bitlex_train.tagger.examples import Pieces, segments_of, text_of
from bitlex_train.tagger.schema import Schema

# Chosen on development rows of MASSIVE and TOPv2. The first two are at full strength.
_BIT_DROPOUT, _WORD_DROPOUT = 0.3, 0.15
_HASH_DROPOUT, _LABEL_DROPOUT = 0.2, 0.1
_WEIGHT_DECAY = 0.5
_INPUT_SCALE = 0.3  # of the input layer at the start
_MARGIN = 1.0  # against each token of a true slot (softmax-margin; Gimpel and Smith, 2010)

_HASHES = [features.WORD, features.MEANT, features.STEM, features.ENDING]


class Learner:
    """`known` has the features that get an embedding, and `strength` scales the dropout."""

    def __init__(
        self,
        stack: Stack,
        schema: Schema,
        shape: floats.Shape,
        known: Array,
        strength: float,
        rng: np.random.Generator,
    ) -> None:
        self._reader, self._known, self._strength, self._rng = stack.reader, known, strength, rng
        self._numbers = {name: number for number, name in enumerate(schema.names)}
        self._allowed = np.pad(schema.kinds, [(0, 1), (0, 0)], constant_values=1)  # for `NO_LABEL`
        self._network = floats.dequantize(floats.untrained(stack.bits, shape, rng))
        self._network.input[:] *= _INPUT_SCALE
        self._optimiser = Muon(floats.parameters(self._network), _WEIGHT_DECAY)

    def tagger(self) -> Tagger:
        return Tagger(TokenNetwork(floats.quantize(self._network)), self._known)

    def step(self, texts: Sequence[Pieces], labels: Sequence[int], rate: float) -> None:
        network, rng = self._network, self._rng
        if not (tokens := self._reader.read(map(text_of, texts))).count:
            return
        told = np.where(rng.random(len(texts)) < _LABEL_DROPOUT, NO_LABEL, labels)
        label_column = (FIRST_LABEL + told).repeat(np.diff(tokens.bounds)).astype(np.uint32)
        columns = np.column_stack([features.token_features(tokens, capitals=True), label_column])
        rows = rows_of(self._known, columns)
        dropped = rng.random(tokens.count) < _WORD_DROPOUT * self._strength
        rows[:, _HASHES] *= ~(dropped | (rng.random(tokens.count) < _HASH_DROPOUT))[:, None]
        batch = floats.Batch.of(network, tokens.words, rows)
        kept = 1 - _BIT_DROPOUT * self._strength
        draws = np.frombuffer(rng.bytes(batch.inputs.size), np.uint8).reshape(batch.inputs.shape)
        batch.inputs[:] *= (draws < int(256 * kept)) * np.float32(1 / kept)
        batch.inputs[dropped, :-LEVELS] = 0

        done = floats.forward(network, batch)
        true = crf.counts(segments_of(tokens, texts, self._numbers), done.outputs.shape)
        done.outputs[:, SHARED:] -= _MARGIN * true[:, SHARED:]
        gradient = crf.expected_counts(done.outputs, tokens.bounds, self._allowed[told]) - true
        gradients = floats.backward(network, batch, done, gradient)
        gradients[-1][0] = 0  # the embedding of an unknown feature stays zero
        self._optimiser.step(gradients, rate)
        floats.constrain(network)
