"""Trains the request model: a token network and its word codes, on clauses with partial labels.

A token's label is a set of kinds and a set of polarities, and its loss is minus the log of the
probability of each set. A word's code is the sign of a projection of its table code plus an offset
of its own, learnt through the straight-through estimator.
"""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.classifier.network import softmax
from bitlex.intents.requests import (
    CODE_BYTES,
    FEATURES,
    GLOSSED,
    KINDS,
    NEGATOR,
    OWN,
    POLARITIES,
    STARTS,
    WINDOW,
)
from bitlex.kernel import runs
from bitlex.network import TokenNetwork, Words
from bitlex_train.numerics import network as floats
from bitlex_train.numerics.muon import Muon
from bitlex_train.progress import Progress, silent

SHAPE = floats.Shape(64, 64, STARTS + 1, (1, 2, 4, 8, 1), WINDOW, len(FEATURES), 2048, 32)

# Chosen on generated texts and on the probes of docs/benchmarks.md.
_BATCH, _RATE, _WARM_UP = 192, 0.004, 0.03
_EMBEDDING_RATE, _OFFSET_RATE, _PROJECTION_RATE = 0.2, 0.7, 0.014
_WEIGHT_DECAY = 0.15  # or the states of a long run saturate
_SETTLED = 0.7  # of the run, after which the codes are frozen: a bit near zero never stops flipping
_START_WEIGHT = 3  # of a clause's first token: to miss a clause is worse than to split one
_SMOOTHING = 0.01  # of the labels
_UNKNOWN = 0.05  # how often a rare word loses its code
_PROJECTED = 0.15  # and its offset, so that the projection can stand alone
_FLIPPED = 0.01  # how often a bit flips
_MISTYPED = 0.03  # how often a word is known by its correction alone
_GLOSSED = 0.1  # how often a text is read by its translations, as a new language is


class Vocabulary(NamedTuple):
    signs: Floats  # [words, bits]: the table's code as ±1, or zeros
    is_negator: Array
    is_rare: Array


class Corpus(NamedTuple):
    """Texts, token by token. A row is one of the vocabulary, or -1."""

    rows: Ints
    glosses: Ints  # the row of its translation or its correction
    features: Array  # uint32[tokens, FEATURES]
    labels: (
        Array  # bool[tokens, outputs]: the kinds and polarities that fit, and if a clause starts
    )
    bounds: Ints


class _Adagrad:
    """A rare word takes long steps, and a frequent one's bits soon settle."""

    def __init__(self, array: Floats, rate: float) -> None:
        self._array, self._rate, self._squares = array, rate, np.zeros_like(array)

    def step(self, gradient: Floats, share: float, rows: Ints | slice = slice(None)) -> None:
        self._squares[rows] = squares = self._squares[rows] + gradient**2
        self._array[rows] -= share * self._rate * gradient / (np.sqrt(squares) + 1e-8)


def train(
    corpus: Corpus, vocabulary: Vocabulary, seed: int = 1, progress: Progress = silent
) -> tuple[TokenNetwork, Codes]:
    """Returns the network and each word's code, after one pass over the texts."""
    rng, bits = np.random.default_rng(seed), 8 * CODE_BYTES
    network = floats.dequantize(floats.untrained(bits, SHAPE, rng))
    first, head, *blocks, embeddings = floats.parameters(network)
    count, width = vocabulary.signs.shape
    projection = rng.standard_normal((width, bits), np.float32) * width**-0.5 / 2
    offsets = np.zeros((count, bits), np.float32)
    muon = Muon([first, head, *blocks], _WEIGHT_DECAY)
    by_bucket, by_word = _Adagrad(embeddings, _EMBEDDING_RATE), _Adagrad(offsets, _OFFSET_RATE)
    by_projection = _Adagrad(projection, _PROJECTION_RATE)

    def coded(words: Ints, latent: Floats) -> Codes:
        codes = np.packbits(latent > 0, axis=1)
        codes[:, 0] = codes[:, 0] % NEGATOR + NEGATOR * vocabulary.is_negator[words]
        return codes

    texts = rng.permutation(len(corpus.bounds) - 1)
    for step, batch in enumerate(batches := np.array_split(texts, len(texts) // _BATCH)):
        progress("learning requests", done := (step + 1) / (len(batches) + 1))
        places, bounds, rows, weights, features = _augmented(corpus, vocabulary, batch, rng)
        words, of_token = np.unique(rows.clip(0), return_inverse=True)
        has_offset = ~vocabulary.is_rare[words, None] | (
            rng.random((len(words), 1)) > _PROJECTED * (done < _SETTLED)
        )
        latent = vocabulary.signs[words] @ projection + has_offset * offsets[words]
        inputs = floats.Batch.of(
            network, Words(coded(words, latent)[of_token], weights, bounds), features
        )
        inputs.inputs[:, 1:bits] *= np.where(rng.random((len(rows), bits - 1)) < _FLIPPED, -1, 1)

        forward = floats.forward(network, inputs)
        by_outputs = _gradient(forward.outputs, corpus.labels[places]) / len(rows)
        (*by_matrices, by_embeddings), by_sums = floats.backpropagate(
            network, inputs, forward, by_outputs
        )
        muon.step(by_matrices, (share := min(done / _WARM_UP, 1 - done)) * _RATE)
        by_bucket.step(by_embeddings, share)
        if done < _SETTLED:
            owners = floats.one_hot(np.where(weights > 0, of_token, -1)[:, None], len(words))
            by_latent = owners.T @ by_sums @ first[:, :bits]
            by_latent *= (abs(latent) < 1) | (latent * by_latent > 0)  # far from 0, only back
            by_word.step(has_offset * by_latent, share, words)
            by_projection.step(vocabulary.signs[words].T @ by_latent, share)
        floats.constrain(network)
    codes = coded(np.arange(count), vocabulary.signs @ projection + offsets)
    return TokenNetwork(floats.quantize(network)), codes


def _augmented(
    corpus: Corpus, vocabulary: Vocabulary, texts: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints, Ints, Array, Array]:
    """Returns some texts' places in the corpus, and their bounds, rows, weights and features."""
    starts, ends = corpus.bounds[texts], corpus.bounds[texts + 1]
    places = runs.places(starts, ends)
    rows, glosses, features = corpus.rows[places], corpus.glosses[places], corpus.features[places]
    is_new = (rng.random(len(texts)) < _GLOSSED).repeat(ends - starts) & (glosses != rows)
    features[is_new, -1] = rng.integers(SHAPE.buckets, size=is_new.sum())  # its ending is new too
    rows[is_new | (vocabulary.is_rare[rows] & (rng.random(len(rows)) < _UNKNOWN))] = -1
    glosses[glosses == corpus.rows[places]] = -1
    is_typo = (rng.random(len(rows)) < _MISTYPED) & (rows >= 0)
    features[is_typo, -1] = rng.integers(SHAPE.buckets, size=is_typo.sum())
    glosses[is_typo], rows[is_typo] = rows[is_typo], -1
    weights = np.where(rows >= 0, OWN, GLOSSED * (glosses >= 0)).astype(np.uint8)
    bounds = np.append(0, (ends - starts).cumsum())
    return places, bounds, np.where(rows >= 0, rows, glosses), weights, features


def _gradient(outputs: Floats, labels: Array) -> Floats:
    gradient = np.empty_like(outputs)
    for head in (KINDS, POLARITIES):
        probabilities = softmax(outputs[:, head])
        targets = softmax(np.where(labels[:, head], outputs[:, head], -np.inf))
        smoothing = _SMOOTHING * ~labels[:, head].all(axis=1, keepdims=True)
        gradient[:, head] = probabilities - targets + smoothing * (targets - 1 / targets.shape[1])
    gradient[:, STARTS] = 1 / (1 + np.exp(-outputs[:, STARTS])) - labels[:, STARTS]
    gradient[labels[:, STARTS], STARTS] *= _START_WEIGHT
    return gradient
