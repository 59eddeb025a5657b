"""A classifier's features and network, as `bitlex.classifier` has them."""

import numpy as np

from bitlex.classifier.features import MIXER, TEXT_START
from bitlex.classifier.model import Model
from bitlex.classifier.network import Layer, Network
from bitlex.stack import Stack
from bitlex.text.features import MEANT, STEM, WORD
from bitlex_export.graphs.builder.lookup import HashMap
from bitlex_export.graphs.builder.sequences import before
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    bincount,
    concatenate,
    constant,
    linear,
    minimum,
    relu,
    softmax,
    sqrt,
    where,
)
from bitlex_export.graphs.network import encoder
from bitlex_export.graphs.text.features import token_features
from bitlex_export.graphs.text.tokens import Tokens


class Features:
    """It holds the hashes of a text's features, from which any part of it can be classified."""

    def __init__(self, model: Model, stack: Stack, tokens: Tokens) -> None:
        self._model, hashes = model, model.network.features.view(np.int32)
        self._ids = HashMap(hashes, np.arange(len(hashes)), missing=len(hashes))
        self.columns = token_features(stack.reader, tokens)  # which token networks take too
        self.typed, self._meant, self._stems = (self.columns[at] for at in (WORD, MEANT, STEM))

    def knows_one_of(self, tokens: Tensor) -> Tensor:
        """Returns bool[1]: whether one of these tokens, or its stem, is a feature."""
        ids = self._ids[concatenate([self.typed, self._stems])]
        return ((ids < len(self._model.network.features)) & concatenate([tokens] * 2)).any()

    def classify(self, vector: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the probabilities for the `chosen` tokens, and the number of their features."""
        network, count = self._model.network, len(self._model.network.features)
        previous = where(before(chosen), before(self._meant), TEXT_START).astype(np.int64)
        # Signed, the product fits an int64, and has the same low 32 bits.
        bigrams = previous * (MIXER - (1 << 32)) + self._meant.astype(np.int64)
        hashes = concatenate([self.typed, self._meant, self._stems, bigrams.astype(np.int32)])
        ids = where(concatenate([chosen] * 4), self._ids[hashes], count)
        # A feature's weights add up to one, however often it occurs.
        is_known = (ids < count).astype(np.float32)
        weights = is_known / bincount(ids, count + 1)[ids].astype(np.float32)
        embedded = embeddings(network, minimum(ids, count - 1)) * weights.reshape(-1, 1)
        found = weights.sum()
        return probabilities(self._model, vector, embedded, found), found


def embeddings(network: Network, ids: Tensor) -> Tensor:
    """Returns float32[n, rank], in units of the network's gain."""
    return constant(network.embeddings)[ids].astype(np.float32)


def probabilities(model: Model, vector: Tensor, embedded: Tensor, count: Tensor) -> Tensor:
    """Returns float32[labels], from a text's vector and its `count` features' `embeddings`."""
    network = model.network
    features = encoder.sum_rows(embedded) * network.gain / sqrt(count.astype(np.float32) + 1)
    inputs = concatenate([encoder.unit(vector), features], axis=1)
    if len(network.hidden.weights):
        inputs = concatenate([inputs, relu(_dense(network.hidden, inputs))], axis=1)
    logits = _dense(network.output, inputs)
    if model.multi_label:  # each label competes with the background alone
        labels = len(model.labels)
        pairs = logits.reshape(-1)[np.column_stack([np.arange(labels), np.full(labels, labels)])]
        return softmax(pairs).reshape(-1)[2 * np.arange(labels)]
    outputs = softmax(logits).reshape(-1)
    named, background = outputs[:-1], outputs[-1:]
    return named + background / len(named)


def _dense(layer: Layer, inputs: Tensor) -> Tensor:
    """Weights are stored as int8 and widened to float, so that nothing is rounded twice.

    Their scales are a separate product, since TFLite 2.8 to 2.14 misread per-channel scales.
    """
    return linear(inputs, constant(layer.weights).astype(np.float32)) * layer.scales + layer.biases
