"""Finds out whether a task's labels lie in how its texts open, as with "who" and "how many"."""

import numpy as np

from bitlex.arrays import Array, Floats, Ints

# By how much openings must lead meaning, to start to count and to count in full. On ten examples a
# label the lead is below zero for topics and intents, within 0.05 of it for sentiment and spam, and
# over 0.5 for kinds of question.
_LEADS = (0.05, 0.25)
_WORDS = 2


def openings(hashes: Array, bounds: Ints) -> Array:
    """Returns uint32[texts, 2]: each text's first two bigrams of its `features.hashes`, or 0."""
    tokens = bounds[:-1, None] + np.arange(_WORDS)
    return np.append(hashes[:, -1], np.uint32(0))[np.where(tokens < bounds[1:, None], tokens, -1)]


def openings_matter(bigrams: Array, directions: Floats, targets: Ints) -> float:
    """Returns how far texts of one label are more alike in opening than in meaning, from 0 to 1."""
    _, labels, counts = np.unique(targets, return_inverse=True, return_counts=True)
    alike, every = counts @ (counts - 1), len(labels) * (len(labels) - 1)
    if not 0 < alike < every:
        return 0.0

    def gap(within: float, overall: float, own: float) -> float:
        """Returns the mean dot product within a label, less that between labels."""
        return float((within - own) / alike - (overall - within) / (every - alike))

    sums = np.zeros((len(counts), directions.shape[1]))
    np.add.at(sums, labels, directions)
    by_meaning = gap(*(np.square(part).sum() for part in (sums, sums.sum(axis=0), directions)))
    cells = (labels[:, None].astype(np.int64) << 32 | bigrams)[bigrams > 0]
    tallies = (np.unique(keys, return_counts=True)[1] for keys in (cells, bigrams[bigrams > 0]))
    within, overall = (float(tally @ tally) for tally in tallies)
    return float(np.interp(gap(within, overall, len(cells)) - by_meaning, _LEADS, (0, 1)))
