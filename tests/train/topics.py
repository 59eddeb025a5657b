"""Made-up corpora and vectors whose right answers are known."""

import numpy as np

TOPICS = [
    [f"{topic}{letter}" for letter in "abcdefgh"] for topic in ("red", "blue", "green", "grey")
]


def corpus(lines=1500, seed=0):
    """Each line keeps to one topic."""
    random = np.random.default_rng(seed)
    return "\n".join(" ".join(random.choice(TOPICS[i % len(TOPICS)], 10)) for i in range(lines))


def clustered(count, dim, seed=0):
    """Vectors in overlapping clusters, with a decaying spectrum as real ones have."""
    random = np.random.default_rng(seed)
    centres = random.standard_normal((count // 25 + 1, dim))
    vectors = centres[random.integers(len(centres), size=count)] + random.standard_normal(
        (count, dim)
    )
    return (0.3 * vectors / np.sqrt(1 + np.arange(dim) / 10)).astype(np.float32)


def cosine(vectors, words, a, b):
    x, y = vectors[words.index(a)], vectors[words.index(b)]
    return x @ y / np.linalg.norm(x) / np.linalg.norm(y)
