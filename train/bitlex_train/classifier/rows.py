"""Labelled texts as flat arrays, made once for all the training runs."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.background import background_texts
from bitlex.classifier.few_shot import label_texts
from bitlex.classifier.openings import openings, openings_matter
from bitlex.codec import unit
from bitlex.kernel import runs
from bitlex.network import Words, weighted_sum
from bitlex.stack import Stack
from bitlex_train.progress import Progress, silent

# Chosen, with no tuning on record.
_SYNTHETIC_ROWS = 4_000
_OPENING_ROWS, _MAX_CHARACTERS = 1_000, 1_000  # of the sample that shows whether openings matter
_DIVERGENCE_PRIOR = 2  # added to a feature's count, so that a rare one's divergence is shrunk

Labelled = Sequence[tuple[str, Collection[int]]]  # texts, with the numbers of their labels


class Features(NamedTuple):
    """Text i has the features `ids[bounds[i]:bounds[i + 1]]`, which are indices into `hashes`."""

    hashes: Array  # uint32, ascending
    ids: Ints  # int32
    bounds: Ints

    def most_frequent(self, texts: Ints, targets: Ints, limit: int) -> tuple["Features", Floats]:
        """Keep the features with the highest document frequency, and return each one's divergence.

        That is the KL divergence of the feature's labels from those of all features. Choosing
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
    """The real rows come first, sorted; then the labels' names; then the synthetic negatives."""

    texts: Sequence[str]
    words: Words
    context_vectors: Floats  # [rows, bits]: the context layer's vectors; or no rows
    features: Features
    label_sets: Sequence[tuple[int, ...]]
    targets: Ints  # each row's rarest label, or `labels` where it has none
    labels: int
    multi_label: bool
    is_distinct: Array  # bool[real rows]: False where a row repeats the one before
    names: int  # rows
    openings: Array  # uint32: the features that the real rows open with
    opening_importance: float  # from 0 to 1: how far those predict the label

    @property
    def real(self) -> int:
        return len(self.is_distinct)


def featurize(
    stack: Stack,
    examples: Labelled,
    labels: Sequence[str],
    seed: int,
    *,
    multi_label: bool = False,
    placeholders: Collection[str] = (),
    progress: Progress = silent,
) -> Rows:
    """The order of the examples does not matter. One with no label is out of scope."""
    real = sorted((tuple(sorted(label_set)), text) for text, label_set in examples)
    names = [((label,), name) for label, name in label_texts(stack, labels).items()]
    # Where a text has several labels, its function words carry some, and negatives keep those.
    negatives = 0 if multi_label else _SYNTHETIC_ROWS
    on_topic = [text for label_set, text in real if label_set]
    synthetic = background_texts(stack, on_topic, negatives, seed)
    label_sets, texts = zip(*real, *names, *(((), text) for text in synthetic), strict=True)
    size = Counter(chain(*label_sets)).__getitem__
    targets = np.array([min(label_set, key=size, default=len(labels)) for label_set in label_sets])

    batches, done, masked = [], 0, [crc32(token.encode()) for token in placeholders]
    for tokens in stack.reader.read_batches(texts):
        token_hashes = _only_stems_of(masked, features.hashes(tokens), tokens.bounds)
        found, bounds = features.by_text(token_hashes, tokens.bounds)
        context_vectors = np.empty((0, stack.bits), np.float32)
        if stack.encoder.context:
            context_vectors = stack.encoder.vectors(tokens.words).astype(np.float32)
        by_token, ends = (tokens.codes, tokens.weights), (tokens.bounds, bounds)
        by_text = (context_vectors, openings(token_hashes, tokens.bounds), *map(np.diff, ends))
        batches.append((*by_token, found, *by_text))
        done += len(bounds) - 1
        progress("reading texts", done / len(texts))
    columns = map(np.concatenate, zip(*batches, strict=True))
    codes, weights, found, context_vectors, pairs, *sizes = columns
    word_bounds, feature_bounds = map(runs.bounds_of, sizes)
    hashes, ids = np.unique(found, return_inverse=True)

    sample = np.arange(len(real))[:: len(real) // _OPENING_ROWS + 1]
    sums = weighted_sum(stack.reader.read([texts[row][:_MAX_CHARACTERS] for row in sample]).words)
    return Rows(
        texts,
        Words(codes, weights, word_bounds),
        context_vectors,
        Features(hashes, ids.astype(np.int32), feature_bounds),
        label_sets,
        targets,
        len(labels),
        multi_label,
        is_distinct=np.array([True, *(a != b for a, b in pairwise(real))]),
        names=len(names),
        openings=np.unique(pairs[: len(real)]),
        opening_importance=openings_matter(pairs[sample], unit(sums), targets[sample]),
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
