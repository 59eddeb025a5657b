"""`near_duplicates` against brute force."""

import numpy as np
import pytest

import bitlex
from bitlex.index import duplicates
from bitlex.table import lexicon_of

TABLE = bitlex.load()


def test_two_crowds_of_copies_that_are_alike_make_one_group():
    notes = bitlex.TextIndex(TABLE)
    notes.add(["buy oat milk and bread today"] * 8 + ["buy oat milk and bread today please"] * 8)
    assert notes.near_duplicates() == [list(range(16))]


def connected(alike):
    """For each row of a symmetric matrix of links, the first row that it is connected to."""
    labels = np.arange(len(alike))
    while ((lowest := np.where(alike, labels, len(alike)).min(axis=1)) != labels).any():
        labels = lowest
    return labels


def crowded_vectors(random):
    """Crowds at many distances from each other, and blends of two words that share few signs."""
    words = random.choice([-1, 1], (60, 256))
    crowds = random.integers(-9, 9, (40, 3)) @ words[:3] + 4 * words[20:]
    pairs = [(100 + tilt) * words[i] + 100 * words[i + 8] for i in range(3, 11) for tilt in (-1, 1)]
    copies = 20 * crowds.repeat(12, axis=0) + random.integers(-1, 2, (480, 256))
    return random.permutation(np.vstack([copies, *pairs]))


def text_vectors(random):
    words = [word for word in TABLE.words[200:900] if word.isalpha()]
    themes = [random.choice(words, 8) for _ in range(100)]
    texts = [" ".join(random.choice(theme, random.integers(1, 8))) for theme in themes * 7]
    return np.concatenate([*lexicon_of(TABLE).vectors(texts)])


@pytest.mark.parametrize("make", [crowded_vectors, text_vectors])
@pytest.mark.parametrize("threshold", [0.7, 0.8, 0.9, 0.95, 0.99, 1])
@pytest.mark.desktop
def test_the_groups_are_those_of_brute_force(make, threshold):
    vectors = make(np.random.default_rng(0))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = (1 + units @ units.T) / 2
    labels = np.arange(len(vectors))
    for group in duplicates.groups(vectors.__getitem__, len(vectors), threshold, ()):
        labels[group] = group[0]
    together, allowed = labels[:, None] == labels, connected(scores >= threshold - 1e-4)
    wanted = np.triu(scores >= threshold - 1e-9, 1)
    assert (together & wanted).sum() >= 0.99 * wanted.sum()
    assert (allowed[labels] == allowed).all()


def test_texts_without_a_vector_join_only_their_copies():
    zeros = np.zeros((20, 256), np.int32)
    assert duplicates.groups(zeros.__getitem__, 20, 0.51, [(7, 3)]) == [[3, 7]]
