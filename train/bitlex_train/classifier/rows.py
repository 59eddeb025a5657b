"""Labelled texts as flat arrays, made once for all the trial runs."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.background import background_texts
from bitlex.classifier.lesson import worded_names
from bitlex.classifier.openings import openings, openings_matter
from bitlex.classifier.opposites import Labelled
from bitlex.codec import unit
from bitlex.lexicon import Lexicon
from bitlex.network import Words, weighted_sum
from bitlex_train.progress import Progress, silent

# Chosen, with no tuning on record.
_SYNTHETIC_ROWS = 4_000
_OPENING_ROWS, _LONGEST = 1_000, 1_000  # texts that show whether openings matter; their characters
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
    """The real rows, sorted; then labels' names; then synthetic ones for the background class."""

    texts: Sequence[str]
    words: Words
    in_context: Floats  # [rows, bits]: the context layer's vectors; or no rows
    features: Features
    label_sets: Sequence[tuple[int, ...]]
    targets: Ints  # each row's rarest label, or `labels` where it has none
    labels: int
    multi_label: bool
    first_copy: Array  # bool[real rows]: False where a row repeats the one before
    names: int  # rows
    openings: Array  # uint32: the features that the real rows open with
    by_opening: float  # from 0 to 1: how far the labels lie in those

    @property
    def real(self) -> int:
        return len(self.first_copy)


def featurize(
    lexicon: Lexicon,
    examples: Labelled,
    labels: Sequence[str],
    seed: int,
    *,
    multi_label: bool = False,
    placeholders: Collection[str] = (),
    progress: Progress = silent,
) -> Rows:
    """Rows that do not depend on the order of the examples. One with no label is off-topic."""
    real = sorted((tuple(sorted(some)), text) for text, some in examples)
    names = [((label,), name) for label, name in worded_names(lexicon, labels).items()]
    # Where a text has several labels, its small words carry some, and the background keeps those.
    made_up = 0 if multi_label else _SYNTHETIC_ROWS
    synthetic = background_texts(lexicon, [text for some, text in real if some], made_up, seed)
    label_sets, texts = zip(*real, *names, *(((), text) for text in synthetic), strict=True)
    size = Counter(chain(*label_sets)).__getitem__
    targets = np.array([min(some, key=size, default=len(labels)) for some in label_sets])

    batches, done, masked = [], 0, [crc32(token.encode()) for token in placeholders]
    for bags in lexicon.read_batches(texts):
        table = _only_stems_of(masked, features.hashes(bags), bags.bounds)
        found, bounds = features.by_text(table, bags.bounds)
        in_context = np.empty((0, lexicon.bits), np.float32)
        if lexicon.context:
            in_context = lexicon.encoder.vectors(bags.words).astype(np.float32)
        by_token, ends = (bags.codes, bags.weights), (bags.bounds, bounds)
        by_text = (in_context, openings(table, bags.bounds), *map(np.diff, ends))
        batches.append((*by_token, found, *by_text))
        done += len(bounds) - 1
        progress("reading texts", done / len(texts))
    columns = map(np.concatenate, zip(*batches, strict=True))
    codes, weights, found, in_context, pairs, *sizes = columns
    word_bounds, feature_bounds = (np.concatenate([[0], size.cumsum()]) for size in sizes)
    hashes, ids = np.unique(found, return_inverse=True)

    sample = np.arange(len(real))[:: len(real) // _OPENING_ROWS + 1]
    sums = weighted_sum(lexicon.read([texts[row][:_LONGEST] for row in sample]).words)
    return Rows(
        texts,
        Words(codes, weights, word_bounds),
        in_context,
        Features(hashes, ids.astype(np.int32), feature_bounds),
        label_sets,
        targets,
        len(labels),
        multi_label,
        first_copy=np.array([True, *(a != b for a, b in pairwise(real))]),
        names=len(names),
        openings=np.unique(pairs[: len(real)]),
        by_opening=openings_matter(pairs[sample], unit(sums), targets[sample]),
    )


def _only_stems_of(placeholders: list[int], hashes: Array, bounds: Ints) -> Array:
    """No real text has a placeholder's word or pairs, so the stem takes their place."""
    typed, meant, stem, pair = hashes.T
    masked = np.isin(typed, placeholders)
    paired = masked.copy()
    paired[np.setdiff1d(np.flatnonzero(masked) + 1, bounds)] = True
    typed[masked] = meant[masked] = stem[masked]
    pair[paired] = stem[paired]
    return hashes
