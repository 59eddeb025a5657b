"""Turns a ridge regression into a network, by linear discriminant analysis of its fitted values.

The regression alone lets a label be masked by those around it, which costs six points among
banking77's labels (Hastie, Tibshirani and Buja, "Flexible discriminant analysis", 1994).
The regression's first output is the background, which is a network's last.
"""

from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier.calibration import Calibration, calibrate
from bitlex.classifier.network import Network
from bitlex.classifier.ridge import PENALTY, Design, FeatureIndex, Ridge
from bitlex.kernel.algebra import inverse_cholesky, multiply

# Chosen, not fitted. docs/benchmarks.md has what they give from few examples.
_JITTER = 0.01  # on the scatter's diagonal, so that it has an inverse
_USUAL_SCALE = 14.0  # of the logits, near which calibration stays when it has few rows
_MARGIN = 0.5  # in log odds, by which an example clears the threshold before any rounding
_PASSES = 10


class Discriminant(NamedTuple):
    network: Network
    calibration: Calibration
    correct: dict[int, bool]  # leave-one-out, by row, for each example whose label has another


def fit_discriminant(
    ridge: Ridge,
    hashes: Array,
    examples: Ints,
    synthetic: Ints,
    context: bool,
    calibration: Calibration | None = None,
) -> Discriminant:
    """`examples` are the rows that are one text each, and `synthetic` those of the negatives."""
    weights, biases = _linear_discriminant(ridge)
    labels = len(biases) - 1
    targets = (ridge.responses.argmax(axis=1) - 1) % (labels + 1)
    counts = np.bincount(targets[examples], minlength=labels + 1)
    rows = np.concatenate([examples, synthetic])
    # Both the fitted and the leave-one-out values are the responses less a multiple of the duals.
    ideal = weights[(targets[rows] + 1) % (labels + 1)] + biases
    residuals = multiply(ridge.duals[rows], weights)
    held_out, real = ideal - residuals / ridge.precisions[rows, None], np.isin(rows, examples)
    calibration = calibration or calibrate(held_out, targets[rows], real, _USUAL_SCALE, context)

    embeddings = ridge.by_feature.copy()
    logits = np.zeros((len(targets), labels + 1), np.float32)
    logits[rows] = calibration.logits(ideal - residuals * PENALTY)
    taught = _unambiguous(ridge.design, examples[targets[examples] < labels], targets)
    gradients = calibration.scale * weights[1:]
    _enforce_margin(
        ridge.design, taught, targets, logits, gradients, calibration.threshold, embeddings[:, 1:]
    )

    output = calibration.output(np.vstack([multiply(ridge.by_bit, weights), weights]).T, biases)
    order, no_hidden_layer = hashes.argsort(), (output[0][:0], np.zeros(0))
    network = Network.quantise(hashes[order], embeddings[order], no_hidden_layer, output)
    judged = real & (targets[rows] < labels) & (counts[targets[rows]] > 1)
    correct = held_out[:, :-1].argmax(axis=1) == targets[rows]
    by_row = zip(rows[judged].tolist(), correct[judged].tolist(), strict=True)
    return Discriminant(network, calibration, dict(by_row))


def _linear_discriminant(ridge: Ridge) -> tuple[Floats, Floats]:
    """Returns [outputs, logits] and [logits], which turn the regression's outputs into scores."""
    fitted, responses = ridge.fitted, ridge.responses
    sizes = np.einsum("ij,ij->j", responses, responses)
    cells = responses.argmax(axis=1)[:, None] * len(sizes) + np.arange(len(sizes))
    sums = np.bincount(cells.ravel(), (fitted * responses.max(axis=1, keepdims=True)).ravel())
    means = sums.reshape(len(sizes), -1) / sizes[:, None]
    factor = inverse_cholesky(
        multiply((responses - fitted).T, fitted) + _JITTER * np.eye(len(sizes))
    )
    weights = multiply(factor.T, multiply(factor, means.T))
    biases = -np.einsum("ij,ji->i", means, weights) / 2
    weights -= weights.mean(axis=1, keepdims=True)  # a common offset would only cost precision
    usual = max(weights.diagonal()[1:].mean() * len(sizes) / (len(sizes) - 1), _JITTER)
    # No prior is added: the regression already leans towards a label that has more examples.
    biases = (biases - biases.mean()) / usual
    return np.roll(weights / usual, -1, axis=1), np.roll(biases, -1)


def _unambiguous(design: Design, rows: Ints, targets: Ints) -> Ints:
    """Returns the rows that have features, and not the very same as a row of another label."""
    projection = np.random.default_rng(0).random(design.ids.max(initial=0) + 1)
    signatures = np.bincount(design.rows, projection[design.ids], len(targets))[rows].round(9)
    _, first, alike = np.unique(signatures, return_index=True, return_inverse=True)
    disputed = alike[targets[rows] != targets[rows[first]][alike]]
    return rows[(signatures > 0) & ~np.isin(alike, disputed)]


def _enforce_margin(
    design: Design,
    rows: Ints,
    targets: Ints,
    logits: Floats,
    gradients: Floats,
    threshold: float,
    embeddings: Floats,
) -> None:
    """Changes `embeddings` and `logits` until each row gets its label: passive-aggressive updates.

    The change goes to a row's rarest features, so that other texts barely move. `gradients` are
    what a step in each column of the embeddings adds to the logits.
    """
    index, margin = FeatureIndex(design), np.log(threshold / (1 - threshold)).clip(0) + _MARGIN

    def shortfalls(some: Ints) -> Floats:
        rivals = logits[some]
        rivals -= logits[some, targets[some], None]
        rivals[np.arange(len(some)), targets[some]] = -np.inf
        return margin + np.log(np.exp(rivals.clip(-50, 50, out=rivals), out=rivals).sum(axis=1))

    for _ in range(_PASSES):
        if not len(short := rows[shortfalls(rows) > _MARGIN / 2]):
            return
        for row in short[:, None]:
            label, (ids, values) = targets[row].item(), index.features(row.item())
            steps = index.counts[ids] ** -2.0
            steps *= max(shortfalls(row).item(), 0) / (steps @ values) / np.ptp(gradients[label])
            embeddings[ids, label] += steps
            moves = index.products(ids, steps)
            affected = np.flatnonzero(moves > moves[row] / 1000)
            logits[affected] += moves[affected, None] * gradients[label]
