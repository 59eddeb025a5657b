"""The compiled parts of a training step. BLAS does the rest."""

import numpy as np

from bitlex.arrays import Array, Codes, Floats, Ints
from bitlex.codec import BYTE_SIGNS
from bitlex_train.classifier.rows import Features
from bitlex_train.numerics.jit import compiled

# Adam's. The first is the usual value; the others were chosen, with no tuning on record.
_BETA1, _BETA2, _EPSILON = 0.9, 0.99, 1e-6


@compiled
def pool_words(
    codes: Codes,
    weights: Array,
    bounds: Ints,
    batch: Ints,
    dropout: float,
    rng: np.random.Generator,
    out: Floats,
) -> None:
    """Add the weighted sum, with word dropout, to the first columns of `out`, and normalise."""
    width = codes.shape[1]
    total = np.empty(8 * width, np.float32)
    for row, text in enumerate(batch):
        total[:] = out[row, : 8 * width]
        for token in range(bounds[text], bounds[text + 1]):
            if rng.random() < dropout:
                continue
            weight = np.float32(weights[token])
            for byte in range(width):
                value = codes[token, byte]
                for bit in range(8):
                    total[8 * byte + bit] += weight * BYTE_SIGNS[value, bit]
        squares = np.float32(1e-12)
        for value in total:
            squares += value * value
        for bit in range(8 * width):
            out[row, bit] = total[bit] / np.sqrt(squares)


@compiled
def pool_features(
    features: Features, embeddings: Floats, batch: Ints, dropouts: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Returns each text's summed embeddings, and each feature's factor: zero if dropped."""
    sums = np.zeros((len(batch), embeddings.shape[1]), np.float32)
    factors = np.zeros((features.bounds[batch + 1] - features.bounds[batch]).sum(), np.float32)
    at = 0
    for row, text in enumerate(batch):
        first, last = features.bounds[text], features.bounds[text + 1]
        factor = np.float32(1 / (np.sqrt(last - first + 1) * (1 - dropouts[row])))
        for feature in features.ids[first:last]:
            if rng.random() >= dropouts[row]:
                factors[at] = factor
                for i in range(embeddings.shape[1]):
                    sums[row, i] += factor * embeddings[feature, i]
            at += 1
    return sums, factors


@compiled
def adagrad(
    features: Features,
    embeddings: Floats,
    batch: Ints,
    factors: Floats,
    gradients: Floats,
    rates: Floats,
    accumulators: Floats,
) -> None:
    """Move the embeddings that `pool_features` used. Common features slow down, as with tf-idf."""
    at = 0
    for row, text in enumerate(batch):
        squares = np.float32(0)
        for gradient in gradients[row]:
            squares += gradient * gradient
        for feature in features.ids[features.bounds[text] : features.bounds[text + 1]]:
            factor = factors[at]
            if factor > 0:
                accumulators[feature] += squares * factor * factor
                step = rates[feature] * factor / np.sqrt(accumulators[feature])
                for i in range(embeddings.shape[1]):
                    embeddings[feature, i] -= step * gradients[row, i]
            at += 1


@compiled
def adam(
    weights: Floats, gradients: Floats, moments: Floats, step: int, rate: float, decay: float
) -> None:
    """Take an AdamW step on flat arrays. The first moment has no bias correction."""
    means, squares = moments[0], moments[1]
    bias_correction, step_size = np.float32(1 / (1 - _BETA2**step)), np.float32(rate)
    keep, tiny = np.float32(1 - rate * decay), np.float32(1e-12)
    for i in range(len(weights)):
        gradient = gradients[i] + tiny  # or a dead unit's moments sink into slow subnormal numbers
        means[i] += np.float32(1 - _BETA1) * (gradient - means[i])
        squares[i] += np.float32(1 - _BETA2) * (gradient * gradient - squares[i])
        rms = np.sqrt(squares[i] * bias_correction) + np.float32(_EPSILON)
        weights[i] = keep * weights[i] - step_size * means[i] / rms


@compiled
def update_average(average: Floats, latest: Floats, alpha: float) -> None:
    mean, new = average.ravel(), latest.ravel()
    for i in range(len(mean)):
        mean[i] += np.float32(alpha) * (new[i] - mean[i])
