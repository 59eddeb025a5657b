"""Which English words each word stands for in translations: IBM Model 1 (Brown and others, 1993).

A word's first meaning is its prior, so that one which occurs once still finds its partner.
"""

import numpy as np
from scipy import sparse

from bitlex.arrays import Codes, Floats, Ints
from bitlex.codec import sign_code, signs
from bitlex.kernel import runs
from bitlex_train.language.lexical import Meanings, scaled
from bitlex_train.language.texts import Texts

# Chosen on held-out translations and the STS development files. Each lies on a wide plateau.
_ROUNDS = 6
_PRIOR = 3.0  # occurrences
_SHARPNESS, _SURE = 12.0, 0.8  # a pair of words at this cosine has the prior 1
_ANY_WORD, _NO_WORD = 0.1, 0.2  # an English word's prior by its frequency alone
_FIRST = 1.0  # occurrences that the first meaning counts as


def aligned(first: Meanings, texts: Texts, english: Texts) -> Meanings:
    """Each word's mean share of its sentences' English words, drawn towards its first meaning."""
    known = texts.rows >= 0
    fixed, others = _distinct(texts.words.codes[~known])
    codes, sources = np.vstack([sign_code(first.vectors), fixed]), texts.rows.astype(np.int64)
    sources[~known] = len(first.vectors) + others
    english_codes, targets = _distinct(english.words.codes)

    # Every English token, with every token of its translation.
    sentences, bounds = np.arange(len(texts.sizes)).repeat(english.sizes), texts.words.bounds
    tokens = np.arange(len(sentences)).repeat(texts.sizes[sentences])
    partners = sources[runs.places(bounds[sentences], bounds[sentences + 1])]
    keys, pairs = np.unique(partners * len(english_codes) + targets[tokens], return_inverse=True)
    source, target = np.divmod(keys, len(english_codes))

    frequencies = np.bincount(targets) / len(targets)
    cosines = 1 - 2 * np.unpackbits(codes[source] ^ english_codes[target], axis=1).mean(axis=1)
    prior = np.exp(_SHARPNESS * (cosines - _SURE)).clip(max=1) + _ANY_WORD * frequencies[target]
    chances, occurrences = prior, np.bincount(sources, minlength=len(codes))
    for _ in range(_ROUNDS):
        shares = chances[pairs]
        shares /= (np.bincount(tokens, shares) + _NO_WORD * frequencies[targets])[tokens]
        counts = np.bincount(pairs, shares)
        chances = (counts + _PRIOR * prior) / (occurrences[source] + _PRIOR)

    found = sparse.csr_array((counts, (source, target)), (len(codes), len(english_codes)))
    weights: Floats = np.bincount(targets, english.words.weights) / np.bincount(targets)
    sums = (found @ (signs(english_codes) * weights[:, None]))[: len(first.vectors)]
    sums += _FIRST * first.weights[:, None] * first.vectors
    seen = occurrences[: len(sums)]
    sizes = np.sqrt(np.square(sums).mean(axis=1)) / (seen + _FIRST)
    return Meanings(scaled(sums), sizes.clip(1, 255), (first.trust + seen / 2).clip(max=2))


def _distinct(codes: Codes) -> tuple[Codes, Ints]:
    """The distinct codes, and the place of each given one among them."""
    _, firsts, places = np.unique(codes.view(f"V{codes.shape[1]}").ravel(), True, True)
    return codes[firsts], places
