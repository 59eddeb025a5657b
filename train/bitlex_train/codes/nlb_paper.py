"""The method "nlb-paper": near-lossless binarization (Tissier, Gravier and Habrard, 2019).

This is chapter 6 of Tissier's thesis: an autoencoder whose hidden layer is the code. Encoder and
decoder share one matrix, which a penalty keeps close to orthogonal so that no bit repeats another.

    code            b = step(Wx)
    reconstruction  y = tanh(Wᵀb + c)
    loss            ½‖y − x‖² summed over a batch, plus ½‖WᵀW − I‖²
"""

import numpy as np

from bitlex.arrays import Floats
from bitlex_train.codes.projection import Binarized, encode, projection
from bitlex_train.progress import Progress

_EPOCHS, _BATCH, _LEARNING_RATE = 10, 75, 0.001  # from section 6.3.1 of the thesis
_RATE_DECAY = 0.95  # after each epoch, as in the authors' program
# The model expects numbers that roughly fill [-1, 1]. Vectors whose mean magnitude is outside the
# usual range are scaled to one fifth. Chosen, with no tuning on record.
_USUAL_MAGNITUDES = (0.02, 0.6)
_HEADROOM = 5
_MEASURED_WORDS = 40_000


def binarize(vectors: Floats, bits: int, rng: np.random.Generator, progress: Progress) -> Binarized:
    """Train the autoencoder on all the vectors, and encode them."""
    count, dim = vectors.shape
    magnitude = float(np.abs(vectors[:_MEASURED_WORDS]).mean(dtype=np.float64))
    low, high = _USUAL_MAGNITUDES
    bound = 1.0 if low < magnitude < high else _HEADROOM * magnitude
    w, c = rng.uniform(-1, 1, (bits, dim)).astype(np.float32), np.zeros(dim, np.float32)
    w /= np.linalg.norm(w)
    rate = _LEARNING_RATE
    for epoch in range(_EPOCHS):
        order = rng.permutation(count)
        for start in range(0, count, _BATCH):
            descend(w, c, np.clip(vectors[order[start : start + _BATCH]] / bound, -1, 1), rate)
            progress("autoencoder", (epoch + start / count) / _EPOCHS)
        rate *= _RATE_DECAY
    decoder = np.vstack([w / 2, c + w.sum(axis=0) / 2])  # a codec reads bits as ±1: 2b − 1
    codec = projection(np.vstack([w.T, np.zeros(bits)]))._replace(decoder=decoder, bound=bound)
    return Binarized(encode(codec, vectors), codec)


def descend(w: Floats, c: Floats, x: Floats, rate: float) -> None:
    """Take an SGD step on the batch x, in place. No gradient flows through the step function."""
    w -= rate * 2 * w @ (w.T @ w - np.eye(len(c), dtype=w.dtype))
    b = (x @ w.T > 0).astype(w.dtype)
    y = np.tanh(b @ w + c)
    error = (y - x) * (1 - y * y)
    w -= rate * (b.T @ error)
    c -= rate * error.sum(axis=0)
