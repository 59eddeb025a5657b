"""Word alignment between translations, by IBM Model 1 (Brown and others, 1993).

A word's initial embedding is its prior, so that one which occurs once still finds its partner.
"""

import numpy as np
from scipy import sparse

from bitlex.arrays import Codes, Floats, Ints
from bitlex.codec import sign_code, signs
from bitlex.kernel import runs
from bitlex_train.language.lexical import Embeddings, rms_normalised
from bitlex_train.language.texts import Texts

# Chosen on held-out translations and the STS development files. Each lies on a wide plateau.
_EM_ITERATIONS = 6
_PRIOR_COUNT = 3.0  # occurrences
_INVERSE_TEMPERATURE, _CONFIDENT_COSINE = 12.0, 0.8  # two words at this cosine have the prior 1
_UNIGRAM_PRIOR, _NULL_PRIOR = 0.1, 0.2  # times an English word's frequency
_INITIAL_COUNT = 1.0  # occurrences that the initial embedding counts as
# Chosen, not fitted: the prior's decay with distance, its count, and a token's score for no link.
_LINK_SHARPNESS, _LINK_PRIOR, _UNLINKED = 8.0, 0.1, 1e-3


def aligned(initial: Embeddings, texts: Texts, english: Texts) -> Embeddings:
    """Embed each word as the mean of its aligned English words, smoothed by its initial one."""
    known = texts.rows >= 0
    fixed, others = _distinct(texts.words.codes[~known])
    codes, sources = np.vstack([sign_code(initial.vectors), fixed]), texts.rows.astype(np.int64)
    sources[~known] = len(initial.vectors) + others
    english_codes, targets = _distinct(english.words.codes)

    tokens, places = _token_pairs(english, texts)
    partners = sources[places]
    keys, pairs = np.unique(partners * len(english_codes) + targets[tokens], return_inverse=True)
    source, target = np.divmod(keys, len(english_codes))

    frequencies = np.bincount(targets) / len(targets)
    cosines = 1 - 2 * np.unpackbits(codes[source] ^ english_codes[target], axis=1).mean(axis=1)
    prior = np.exp(_INVERSE_TEMPERATURE * (cosines - _CONFIDENT_COSINE)).clip(max=1)
    prior += _UNIGRAM_PRIOR * frequencies[target]
    probabilities, occurrences = prior, np.bincount(sources, minlength=len(codes))
    for _ in range(_EM_ITERATIONS):
        posteriors = probabilities[pairs]
        posteriors /= (np.bincount(tokens, posteriors) + _NULL_PRIOR * frequencies[targets])[tokens]
        counts = np.bincount(pairs, posteriors)
        probabilities = (counts + _PRIOR_COUNT * prior) / (occurrences[source] + _PRIOR_COUNT)

    found = sparse.csr_array((counts, (source, target)), (len(codes), len(english_codes)))
    weights: Floats = np.bincount(targets, english.words.weights) / np.bincount(targets)
    sums = (found @ (signs(english_codes) * weights[:, None]))[: len(initial.vectors)]
    sums += _INITIAL_COUNT * initial.weights[:, None] * initial.vectors
    seen = occurrences[: len(sums)]
    sizes = np.sqrt(np.square(sums).mean(axis=1)) / (seen + _INITIAL_COUNT)
    confidence = (initial.confidence + seen / 2).clip(max=2)
    return Embeddings(rms_normalised(sums), sizes.clip(1, 255), confidence)


def link_counts(english: Texts, texts: Texts) -> tuple[Ints, Ints, Floats]:
    """Returns pairs of an English row and the other language's, and how often each is linked.

    A link counts as far as the models of both directions agree on it (Liang and others, 2006).
    """
    places = _token_pairs(english, texts)
    known = (english.rows[places[0]] >= 0) & (texts.rows[places[1]] >= 0)
    ours, theirs = (each[known] for each in places)
    keys = english.rows[ours].astype(np.int64) << 32 | texts.rows[theirs]
    keys, firsts, pairs = np.unique(keys, return_index=True, return_inverse=True)
    source, target = np.divmod(keys, 1 << 32)
    differences = english.words.codes[ours[firsts]] ^ texts.words.codes[theirs[firsts]]
    prior = np.exp(-_LINK_SHARPNESS * np.unpackbits(differences, axis=1).mean(axis=1))
    occurrences = [np.bincount(each.rows[each.rows >= 0]) for each in (english, texts)]
    forward = backward = prior
    for _ in range(_EM_ITERATIONS):
        a, b = forward[pairs], backward[pairs]
        a /= np.bincount(theirs, a)[theirs] + _UNLINKED
        b /= np.bincount(ours, b)[ours] + _UNLINKED
        counts = np.bincount(pairs, a * b).astype(float)
        smoothed = counts + _LINK_PRIOR * prior
        forward, backward = smoothed / occurrences[0][source], smoothed / occurrences[1][target]
    return source, target, counts


def _token_pairs(english: Texts, texts: Texts) -> tuple[Ints, Ints]:
    """Returns the places of every English token, and of every token of its translation."""
    sentences = np.arange(len(texts.sizes)).repeat(english.sizes)
    tokens = np.arange(len(sentences)).repeat(texts.sizes[sentences])
    return tokens, runs.select(texts.words.bounds, sentences)[0]


def _distinct(codes: Codes) -> tuple[Codes, Ints]:
    """Returns the distinct codes, and the index of each given one among them."""
    _, firsts, inverse = np.unique(codes.view(f"V{codes.shape[1]}").ravel(), True, True)
    return codes[firsts], inverse
