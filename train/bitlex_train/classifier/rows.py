"""Labelled texts as flat arrays, made once for all the trial runs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.background import background_texts
from bitlex.encoder import Words
from bitlex.kernel.text import UNKNOWN
from bitlex.lexicon import Lexicon
from bitlex_train.progress import Progress, silent

# Chosen, with no tuning on record.
_SYNTHETIC_ROWS = 4_000
_DIVERGENCE_PRIOR = 2  # added to a feature's count, so that a rare one's divergence is shrunk


class Features(NamedTuple):
    """Text i has the features `ids[bounds[i]:bounds[i + 1]]`, which are places in `hashes`."""

    hashes: Array  # uint32, ascending
    ids: Ints  # int32
    bounds: Ints

    def most_frequent(self, texts: Ints, targets: Ints, limit: int) -> tuple["Features", Floats]:
        """Only the features that occur in most of these texts, and the divergence of each.

        That is Kullback-Leibler's, of the feature's labels from those of all features. Choosing
        by it would favour the rare features that fit the texts by chance.
        """
        target_of = np.full(len(self.bounds) - 1, -1)
        target_of[texts] = targets[texts]
        labels = target_of.repeat(np.diff(self.bounds))
        ids, labels = self.ids[labels >= 0], labels[labels >= 0]
        counts = np.bincount(ids, minlength=len(self.hashes))
        kept = np.argsort(-counts, kind="stable")[: max(min(limit, np.count_nonzero(counts)), 1)]
        kept.sort()

        priors = np.bincount(labels) / max(len(ids), 1)
        cells, joint = np.unique(labels << 32 | ids, return_counts=True)
        label, feature = cells >> 32, cells & 0xFFFFFFFF
        terms = joint * np.log(joint / counts[feature] / priors[label])
        divergences = np.bincount(feature, terms, len(counts)) / (counts + _DIVERGENCE_PRIOR)

        renumbered = np.full(len(self.hashes), -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        ids = renumbered[self.ids]
        bounds = np.flatnonzero(ids >= 0).searchsorted(self.bounds)
        return Features(self.hashes[kept], ids[ids >= 0], bounds), divergences[kept]


class Rows(NamedTuple):
    """The real rows, sorted, and then synthetic ones for the background class."""

    words: Words
    in_context: Floats  # [rows, bits]: the context layer's vectors; or no rows
    features: Features
    targets: Ints  # the background's is `labels`
    labels: int
    first_copy: Array  # bool[real rows]: False where a row repeats the one before
    coverage: float | None  # the share of the real rows' tokens in the table; None without tokens


def featurize(
    lexicon: Lexicon,
    texts: Sequence[str],
    targets: Sequence[int],
    labels: int,
    seed: int,
    progress: Progress = silent,
) -> Rows:
    """Rows that do not depend on the order of the texts. The target `labels` means off-topic."""
    real = sorted(zip(targets, texts, strict=True))
    on_topic = [text for target, text in real if target < labels]
    synthetic = background_texts(lexicon, on_topic, _SYNTHETIC_ROWS, seed)
    targets, texts = zip(*real, *((labels, text) for text in synthetic), strict=True)

    batches, done = [], 0
    for bags in lexicon.read_batches(texts):
        found, bounds = features.by_text(features.hashes(bags), bags.bounds)
        sizes = [np.diff(bags.bounds), np.diff(bounds)]
        in_context = np.empty((0, lexicon.bits), np.float32)
        if lexicon.context:
            in_context = lexicon.context.vectors(bags.words).astype(np.float32)
        batches.append((bags.codes, bags.weights, in_context, bags.rows != UNKNOWN, found, *sizes))
        done += len(bounds) - 1
        progress("reading texts", done / len(texts))
    columns = map(np.concatenate, zip(*batches, strict=True))
    codes, weights, in_context, known, found, *sizes = columns
    word_bounds, feature_bounds = (np.concatenate([[0], size.cumsum()]) for size in sizes)
    hashes, ids = np.unique(found, return_inverse=True)
    known = known[: word_bounds[len(real)]]
    return Rows(
        Words(codes, weights, word_bounds),
        in_context,
        Features(hashes, ids.astype(np.int32), feature_bounds),
        np.array(targets),
        labels,
        first_copy=np.array([True, *(a != b for a, b in pairwise(real))]),
        coverage=float(known.mean()) if len(known) else None,
    )
