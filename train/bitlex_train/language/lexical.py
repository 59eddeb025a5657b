"""An initial embedding for each word, from a multilingual teacher's output for it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.codec import signs, unit
from bitlex_train.numerics import ridge
from bitlex_train.numerics.nearest import centred, nearest

# Chosen on held-out translations and the STS development files.
_NEIGHBOURS, _INVERSE_TEMPERATURE = 10, 15.0
_HUBNESS_PENALTY, _HUBNESS_WORDS = 0.7, 5_000
_MAP_WEIGHT, _PENALTY = 0.8, 0.3  # the linear map's weight, where the nearest English words weigh 1
_CONTEXT_WEIGHT = 1.5  # of a word's output after "and", where that of the word alone is 1
_CONFIDENT_COSINE = 0.8  # with a word's nearest English one, from which the teacher is mostly right
_CONFIDENCE_RAMP, _MIN_CONFIDENCE = (0.5, 0.85), 0.02  # that cosine, from no confidence to full
_INFLECTION_WEIGHT = 0.4  # the weight of another form of a word, where its own is 1
_MAX_WEIGHT, _SIF_COEFFICIENT = 230, 1e-3


class Anchors(NamedTuple):
    """These are the frequent English words through which another language gets its codes."""

    outputs: Floats  # the teacher's
    codes: Codes
    weights: Array


class Embeddings(NamedTuple):
    vectors: Floats  # [words, bits], with a root mean square of 1; a code is the signs of one
    weights: Floats  # [words], 1 to 255
    confidence: Floats  # [words]: 1 where the teacher is confident, and up to 2 with translations

    def select(self, rows: Ints) -> "Embeddings":
        return Embeddings(*(part[rows] for part in self))

    def plus(self, more: "Embeddings") -> "Embeddings":
        return Embeddings(*map(np.concatenate, zip(self, more, strict=True)))


class Translator:
    """It locates a language in the teacher's space from its most frequent words."""

    def __init__(self, alone: Floats, in_context: Floats, english: Anchors) -> None:
        """Take the teacher's outputs for those words alone, and for the first ones after "and".

        Alone, it reads German's "die" and "hat" as English. One German word before them is enough.
        """
        self._mean = alone.mean(axis=0, dtype=np.float32)  # the language's own direction
        words, first = centred(alone), slice(len(in_context))
        together = unit(centred(in_context) + words[first].mean(axis=0))
        words[first] = unit(words[first] + _CONTEXT_WEIGHT * together)
        self.initial = words
        self._anchors, self._codes = centred(english.outputs), signs(english.codes)
        self._weights = english.weights
        self._mapping = ridge.affine(self._anchors, self._codes, _PENALTY)
        # Hubs are near to everything, and count for less, as in CSLS (Conneau and others, 2018).
        sample = words[:: len(words) // _HUBNESS_WORDS + 1]
        self._hubness = _nearest(self._anchors, sample)[1].mean(axis=1)

    def directions(self, outputs: Floats) -> Floats:
        """Centre the outputs of further words, as `initial` has them."""
        return unit(outputs - self._mean)

    def embeddings(self, directions: Floats, frequencies: Floats, sources: Ints) -> Embeddings:
        """Blend each word's nearest English words with a linear map.

        `sources` has the English word that each may be a loan of, or -1. That counts where the
        teacher is unsure.
        """
        loans, directions = np.flatnonzero(sources >= 0), directions.copy()
        loans = loans[_nearest(directions[loans], self._anchors)[1][:, 0] < _CONFIDENT_COSINE]
        directions[loans] = self._anchors[sources[loans]]
        rows, cosines = _nearest(directions, self._anchors)
        softmax = np.exp(_INVERSE_TEMPERATURE * (cosines - _HUBNESS_PENALTY * self._hubness[rows]))
        softmax /= softmax.sum(axis=1, keepdims=True)
        blend = np.zeros((len(rows), self._codes.shape[1]), np.float32)
        for probability, row in zip(softmax.T, rows.T, strict=True):
            blend += probability[:, None] * self._codes[row]
        mapped = directions @ self._mapping[:-1] + self._mapping[-1]
        sif_weights = _MAX_WEIGHT * _SIF_COEFFICIENT / (_SIF_COEFFICIENT + frequencies)
        weights = (softmax * self._weights[rows]).sum(axis=1).clip(1, sif_weights.clip(min=1))
        confidence = np.interp(cosines[:, 0], _CONFIDENCE_RAMP, (0, 1)) ** 2 + _MIN_CONFIDENCE
        vectors = rms_normalised(unit(blend) + _MAP_WEIGHT * unit(mapped))
        return Embeddings(vectors, weights, confidence)


def smoothed_over_inflections(embeddings: Embeddings, pairs: Ints) -> Embeddings:
    """Draw each word towards its other forms, by their confidence. [pairs, 2] has their rows."""
    ones, count = np.ones(len(pairs), np.float32), len(embeddings.confidence)
    graph = sparse.csr_array((ones, pairs.T), (count, count))
    graph = (graph + graph.T).minimum(1)
    weighted = embeddings.confidence[:, None] * embeddings.vectors
    neighbour_sums = graph @ weighted / np.sqrt(graph.sum(axis=1).clip(min=1))[:, None]
    vectors = rms_normalised(weighted + _INFLECTION_WEIGHT * neighbour_sums)
    return embeddings._replace(vectors=vectors)


def rms_normalised(vectors: Floats) -> Floats:
    return unit(vectors) * np.float32(vectors.shape[1] ** 0.5)


def _nearest(queries: Floats, vectors: Floats) -> tuple[Ints, Floats]:
    """Returns the rows and the cosines of each query's neighbours."""
    rows = nearest(queries, vectors, _NEIGHBOURS)
    return rows, np.column_stack([np.einsum("nd,nd->n", queries, vectors[r]) for r in rows.T])
