"""A first meaning for each word, from what a multilingual teacher makes of it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.codec import signs, unit
from bitlex_train.numerics import ridge
from bitlex_train.numerics.nearest import nearest

# Chosen on held-out translations and the STS development files.
_NEIGHBOURS, _SHARPNESS = 10, 15.0
_HUB, _HUB_WORDS = 0.7, 5_000
_MAPPED, _PENALTY = 0.8, 0.3  # the linear map's weight, where the nearest English words weigh 1
_IN_COMPANY = 1.5  # the weight of a word's output after "and", where that of the word alone is 1
_SURE = 0.8  # the cosine with its nearest English word from which the teacher is mostly right
_TRUSTED, _LEAST_TRUST = (0.5, 0.85), 0.02  # that cosine, from no trust to full
_KIN = 0.4  # the weight of another form of a word, where its own is 1
_HEAVIEST, _SIF_COEFFICIENT = 230, 1e-3


class English(NamedTuple):
    """Common English words."""

    outputs: Floats  # the teacher's
    codes: Codes
    weights: Array


class Meanings(NamedTuple):
    vectors: Floats  # [words, bits], with a root mean square of 1; a code is the signs of one
    weights: Floats  # [words], 1 to 255
    trust: Floats  # [words]: 1 where the teacher is sure, and up to 2 with translations

    def select(self, rows: Ints) -> "Meanings":
        return Meanings(*(part[rows] for part in self))

    def plus(self, more: "Meanings") -> "Meanings":
        return Meanings(*map(np.concatenate, zip(self, more, strict=True)))


class Translator:
    """It learns a language's place in the teacher's space from its commonest words."""

    def __init__(self, alone: Floats, in_company: Floats, english: English) -> None:
        """From the teacher's outputs for those alone, and for the first ones after a small word.

        Alone, it reads German's "die" and "hat" as English. One German word before them is enough.
        """
        self._mean = alone.mean(axis=0, dtype=np.float32)
        words, first = _centred(alone), slice(len(in_company))
        together = unit(_centred(in_company) + words[first].mean(axis=0))
        words[first] = unit(words[first] + _IN_COMPANY * together)
        self.first = words
        self._anchors, self._codes = _centred(english.outputs), signs(english.codes)
        self._weights = english.weights
        self._mapping = ridge.affine(self._anchors, self._codes, _PENALTY)
        # Some words are near to everything, and count for less (Conneau and others, 2018).
        self._hubs = _nearest(self._anchors, words[:: len(words) // _HUB_WORDS + 1])[1].mean(axis=1)

    def directions(self, outputs: Floats) -> Floats:
        """Of further words, as `first` has them."""
        return unit(outputs - self._mean)

    def meanings(self, directions: Floats, frequencies: Floats, sources: Ints) -> Meanings:
        """A blend of each word's nearest English words, and a linear map.

        `sources` has the English word that each may be a loan of, or -1. That counts where the
        teacher is unsure.
        """
        loans, directions = np.flatnonzero(sources >= 0), directions.copy()
        loans = loans[_nearest(directions[loans], self._anchors)[1][:, 0] < _SURE]
        directions[loans] = self._anchors[sources[loans]]
        rows, cosines = _nearest(directions, self._anchors)
        shares = np.exp(_SHARPNESS * (cosines - _HUB * self._hubs[rows]))
        shares /= shares.sum(axis=1, keepdims=True)
        blend = np.zeros((len(rows), self._codes.shape[1]), np.float32)
        for share, row in zip(shares.T, rows.T, strict=True):
            blend += share[:, None] * self._codes[row]
        mapped = directions @ self._mapping[:-1] + self._mapping[-1]
        most = _HEAVIEST * _SIF_COEFFICIENT / (_SIF_COEFFICIENT + frequencies)
        weights = (shares * self._weights[rows]).sum(axis=1).clip(1, most.clip(min=1))
        trust = np.interp(cosines[:, 0], _TRUSTED, (0, 1)) ** 2 + _LEAST_TRUST
        return Meanings(scaled(unit(blend) + _MAPPED * unit(mapped)), weights, trust)


def with_kin(meanings: Meanings, pairs: Ints) -> Meanings:
    """Each word drawn towards its other forms, by their trust. [pairs, 2] holds their rows."""
    ones, count = np.ones(len(pairs), np.float32), len(meanings.trust)
    kin = sparse.csr_array((ones, pairs.T), (count, count))
    kin, trusted = (kin + kin.T).minimum(1), meanings.trust[:, None] * meanings.vectors
    pulls = kin @ trusted / np.sqrt(kin.sum(axis=1).clip(min=1))[:, None]
    return meanings._replace(vectors=scaled(trusted + _KIN * pulls))


def scaled(vectors: Floats) -> Floats:
    return unit(vectors) * np.float32(vectors.shape[1] ** 0.5)


def _centred(outputs: Floats) -> Floats:
    """Each language has a direction of its own, which says nothing of a word."""
    return unit(outputs - outputs.mean(axis=0, dtype=np.float32))


def _nearest(queries: Floats, vectors: Floats) -> tuple[Ints, Floats]:
    """[queries, neighbours]: rows and their cosines."""
    rows = nearest(queries, vectors, _NEIGHBOURS)
    return rows, np.column_stack([np.einsum("nd,nd->n", queries, vectors[r]) for r in rows.T])
