"""Learning on the phone: kernel ridge regression over Hamming distances between examples.

The kernel is linear, so the solution folds into an ordinary network with no hidden layer.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bitlex.arguments import as_storable, as_text
from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.background import background_texts
from bitlex.classifier.calibration import calibrate
from bitlex.classifier.model import Examples, Model, encoder_for
from bitlex.classifier.network import Network
from bitlex.codec import fine_code, sign_code, signs
from bitlex.errors import BitlexError, quoted
from bitlex.hamming import distances
from bitlex.kernel.algebra import inverse_factor, multiply
from bitlex.lexicon import Lexicon
from bitlex.words.bags import Bags

MAX_LABELS = 1_000

_SINGLE_ROWS = 1_500  # the solution takes time with the cube of the rows
_JOINED_ROWS = 500  # into which further examples are grouped
_BACKGROUND_ROWS = 100
_MOST_WEIGHTS = 2_000_000  # features times labels, which bounds the file's size
# These three were chosen, not fitted. docs/benchmarks.md has what they give from few examples.
_RIDGE = 0.7
_FEATURE_WEIGHT = 0.5  # of shared features in the kernel, where the codes weigh 1
_USUAL_SCALE = 14.0  # of the logits, near which calibration stays when it has few rows


class _Features(NamedTuple):
    """A sparse matrix [features, texts], as its entries in order of feature."""

    hashes: Array  # uint32[features], ascending
    weights: Floats  # [features]: in the kernel, by inverse document frequency
    counts: Ints  # [features]: of entries
    texts: Ints  # [entries]
    values: Floats  # [entries]

    @classmethod
    def of(cls, bags: Bags, most: int) -> "_Features":
        """The `most` commonest features of some texts."""
        found, bounds = features.by_text(features.hashes(bags), bags.bounds)
        rows = len(bounds) - 1
        hashes, counts = np.unique(found, return_counts=True)
        kept = np.sort(np.argsort(-counts, kind="stable")[:most])
        hashes, counts = hashes[kept], counts[kept]
        ids = features.look_up(hashes, found)
        texts = np.arange(rows).repeat(np.diff(bounds))[ids >= 0]
        texts = texts[np.argsort(ids[ids >= 0], kind="stable")]
        weights = np.log((rows + 1) / counts)
        weights *= _FEATURE_WEIGHT / np.average(weights, weights=counts)
        return cls(hashes, weights, counts, texts, 1 / np.sqrt(np.bincount(texts) + 1)[texts])

    def add_to(self, kernel: Floats) -> None:
        """Add to [texts, texts] what each two texts share."""
        starts = self.counts.cumsum() - self.counts
        for count in np.unique(self.counts).tolist():  # features of one count make one array
            alike = np.flatnonzero(self.counts == count)
            for some in np.array_split(alike, -(-len(alike) * count**2 // kernel.size)):
                entries = starts[some, None] + np.arange(count)
                texts, values = self.texts[entries], self.values[entries]
                cells = texts[:, :, None] * len(kernel) + texts[:, None]
                shared = self.weights[some, None, None] * values[:, :, None] * values[:, None]
                np.add.at(kernel.reshape(-1), cells.ravel(), shared.ravel())

    def embeddings(self, duals: Floats) -> Floats:
        """[features, outputs], from the solution's [texts, outputs]."""
        starts, values = self.counts.cumsum() - self.counts, self.values
        sums = [np.add.reduceat(values * column[self.texts], starts) for column in duals.T.copy()]
        return np.stack(sums, axis=1) * self.weights[:, None]


def checked(label: str, texts: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    """A label and its examples, from what a caller gave."""
    if not isinstance(label, str) or not label.strip():
        raise BitlexError(f"expected a label's name, found {label!r}")
    label, kept = as_text(label), as_storable(texts)
    if not kept or not all(map(str.strip, kept)):
        found = "an empty text" if kept else "none"
        raise BitlexError(f"expected examples of {quoted(label)}, found {found}")
    return label, tuple(sorted(kept) if isinstance(texts, set | frozenset) else kept)


def teach(lexicon: Lexicon, examples: Examples) -> Model:
    labels = len(examples)
    if not 2 <= labels <= MAX_LABELS:
        raise BitlexError(f"expected from 2 to {MAX_LABELS:,} labels to teach, found {labels:,}")
    single, joined = _rows(examples)
    made_up = background_texts(lexicon, [text for text, _ in single], _BACKGROUND_ROWS, seed=0)
    rows = [*joined, *single, *((text, labels) for text in made_up)]
    targets = np.array([target for _, target in rows])
    bags = lexicon.read([text for text, _ in rows])
    _require_words(bags, targets, examples)

    vectors = encoder_for(lexicon).vectors(bags.words)
    planes = np.stack([sign_code(vectors), fine_code(vectors)])
    step = 0.5 / np.sqrt(lexicon.bits)  # of the levels ±1 and ±3 that two planes spell
    shared = _Features.of(bags, _MOST_WEIGHTS // labels)
    kernel = step**2 * _products(planes) + 1  # the constant gives each label a bias
    shared.add_to(kernel)
    kernel[np.diag_indices(len(rows))] += _RIDGE
    factor, wanted = inverse_factor(kernel), np.eye(labels + 1)[targets]
    duals = multiply(factor.T, multiply(factor, wanted))

    # What each row would score had it been left out.
    held_out = wanted - duals / np.einsum("ij,ij->j", factor, factor)[:, None]
    held_out, truth = held_out[len(joined) :], targets[len(joined) :]
    calibration = calibrate(held_out, truth, truth < labels, _USUAL_SCALE, bool(lexicon.context))

    by_bit = multiply(duals.T, step * (2 * signs(planes[0]) + signs(planes[1])))
    weights = np.hstack([by_bit, np.eye(labels + 1)])
    output = calibration.output(weights, duals.sum(axis=0))
    no_hidden_layer = weights[:0], np.zeros(0)
    network = Network.quantise(shared.hashes, shared.embeddings(duals), no_hidden_layer, output)
    about = {"table": lexicon.credit}
    model = Model(tuple(examples), calibration.threshold, network, lexicon.fingerprint, about)
    return replace(model, examples=examples, context=bool(lexicon.context))


def _rows(examples: Examples) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
    """Texts with their labels' numbers: each on its own, then any overflow joined in groups."""
    counts = np.array([len(texts) for texts in examples.values()])
    depth = max(d for d in range(1, _SINGLE_ROWS + 1) if counts.clip(max=d).sum() <= _SINGLE_ROWS)
    size = int((counts - depth).clip(0).sum()) // _JOINED_ROWS + 1
    single, joined = [], []
    for label, texts in enumerate(examples.values()):
        single += [(text, label) for text in texts[:depth]]
        joined += [("\n".join(texts[i : i + size]), label) for i in range(depth, len(texts), size)]
    return single, joined


def _require_words(bags: Bags, targets: Ints, examples: Examples) -> None:
    worded = set(targets[np.diff(bags.bounds) > 0].tolist())
    for number, label in enumerate(examples):
        if number not in worded:
            raise BitlexError(f"expected words in the examples of {quoted(label)}, found none")


def _products(planes: Array) -> Floats:
    """[n, n]: the dot products of the levels 2·first + second, from Hamming distances alone."""
    _, count, width = planes.shape
    codes = planes.reshape(-1, width)
    products = np.empty((count, count))
    for row in range(count):
        apart = 2 * distances(codes, planes[0, row]) + distances(codes, planes[1, row])
        products[row] = 9 * 8 * width - 2 * (2 * apart[:count] + apart[count:])
    return products
