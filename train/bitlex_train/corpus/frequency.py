"""Word weights from word counts: the rarer a word, the more it weighs in a text."""

import numpy as np

from bitlex.arrays import Array, Floats

_ZIPF_OFFSET = 2.7  # the usual one in the Zipf-Mandelbrot law
_SIF_COEFFICIENT = 1e-3  # Arora, Liang and Ma's a
# In a tiny vocabulary every word looks frequent, so a is at least this many times the mean
# frequency. Chosen, with no tuning on record.
_MIN_SIF_RATIO = 10


def zipf_counts(words: int) -> Floats:
    """Estimate counts from ranks, by the Zipf-Mandelbrot law."""
    return 1 / (np.arange(words) + _ZIPF_OFFSET)


def word_weights(counts: Array) -> Array:
    """Returns the smooth inverse frequency of Arora, Liang and Ma (2017), as uint8 from 1."""
    frequencies = counts / max(counts.sum(), 1e-30)
    a = max(_SIF_COEFFICIENT, _MIN_SIF_RATIO / len(counts))
    return np.ceil(255 * a / (a + frequencies)).clip(1, 255).astype(np.uint8)
