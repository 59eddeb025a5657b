"""Fits word vectors so that their sum over a sentence points where a teacher's output does.

That sum is the encoder's `weighted_sum` before there are codes: a vector's direction becomes the
word's code, and its length the word's weight. It takes two steps of least squares. The first maps
what is known of every word, rare ones too, into the teacher's space. The second corrects each word
by the sentences that it occurs in.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from bitlex.arrays import Array, Floats
from bitlex.codec import unit
from bitlex.text.tokenise import Tokenizer
from bitlex_train.numerics import ridge
from bitlex_train.numerics.nearest import centred
from bitlex_train.progress import Progress, silent

# Chosen for the bundled table, which was judged on MEN, SimVerb and the STS development file.
_DIM = 320  # principal components that are kept
_BASE_SHARE = 0.45  # of a word's similarity that comes from the base vectors, and not the teacher
_WEIGHT_POWER = 1.2  # weights are lengths to this power
_TOP_WEIGHT_QUANTILE = 0.98
_MAP_PENALTY = 1e-2
_CORRECTION_PENALTY, _CORRECTION_ITERATIONS, _SOLVER_STEPS = 0.3, 2, 8
# Chosen, with no tuning on record.
_MIN_SENTENCES = 5000  # with fewer, the first step would learn them and forget the language
_PCA_WORDS = 50_000

_MAP_PROGRESS = 0.2  # the first step's share of the progress
_CHUNK = 16_384  # sentences


def count_occurrences(
    sentences: Sequence[str], rows: dict[str, int], words: int, tokenize: Tokenizer
) -> sparse.csr_array:
    """Returns the document-term matrix, [sentences, words]."""
    starts, columns = [0], list[int]()
    for sentence in sentences:
        columns += [rows[token] for token in tokenize(sentence) if token in rows]
        starts.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, np.array(columns, int), starts), (len(sentences), words))


def distil(
    word_outputs: Floats,
    sentence_outputs: Floats,
    occurrences: sparse.csr_array,
    initial_weights: Array,
    base_vectors: "Floats | None",
    progress: Progress = silent,
) -> tuple[Floats, Array]:
    """Returns unit vectors and uint8 weights for the words.

    The outputs are the teacher's, for each word by itself and for each row of `occurrences`.
    `base_vectors` are other vectors for the words, which the result blends in.
    """
    usable = np.diff(occurrences.indptr) > 0
    occurrences, features = occurrences[usable], centred(word_outputs)
    scales = initial_weights.astype(np.float32) / 255
    vectors: Floats = scales[:, None] * features
    if occurrences.nnz:
        targets: Floats = sentence_outputs[usable].astype(np.float32)
        if len(targets) >= _MIN_SENTENCES:
            targets = centred(targets)
            if base_vectors is not None:
                features = np.hstack([features, unit(base_vectors)])
            vectors = _mapped(features, scales, occurrences, targets, progress)
        prior = vectors / np.linalg.norm(vectors, axis=1).mean()
        vectors = _corrected(prior, occurrences, targets, progress)

    lengths = np.linalg.norm(vectors, axis=1) ** _WEIGHT_POWER
    weights = np.ceil(255 * lengths / np.quantile(lengths, _TOP_WEIGHT_QUANTILE)).clip(1, 255)
    vectors = unit(vectors)
    if base_vectors is not None:
        parts = [(1 - _BASE_SHARE) ** 0.5 * vectors, _BASE_SHARE**0.5 * unit(base_vectors)]
        vectors = np.hstack(parts)
    head = vectors[:_PCA_WORDS]
    axes = np.linalg.eigh(head.T @ head)[1][:, ::-1][:, :_DIM]
    return unit(vectors @ axes), weights.astype(np.uint8)


def _mapped(
    features: Floats,
    weights: Floats,
    occurrences: sparse.csr_array,
    targets: Floats,
    progress: Progress,
) -> Floats:
    """Apply to the weighted features the linear map that best takes their sums to the targets."""
    weighted = occurrences @ sparse.diags_array(weights)
    weighted = _rows_scaled(weighted, weighted.power(2).sum(axis=1) ** -0.5)
    gram = np.zeros((features.shape[1], features.shape[1]))
    products = np.zeros((features.shape[1], targets.shape[1]))
    for start in range(0, len(targets), _CHUNK):
        progress("distilling", _MAP_PROGRESS * start / len(targets))
        sums = weighted[start : start + _CHUNK] @ features
        gram += sums.T @ sums
        products += sums.T @ targets[start : start + _CHUNK]
    return weights[:, None] * (features @ ridge.solve(gram, products, _MAP_PENALTY))


def _corrected(
    prior: Floats, occurrences: sparse.csr_array, targets: Floats, progress: Progress
) -> Floats:
    """Fit vectors whose sums match the targets, with a ridge penalty for leaving the prior."""
    vectors = prior
    for step in range(_CORRECTION_ITERATIONS):
        progress("distilling", _MAP_PROGRESS + (1 - _MAP_PROGRESS) * step / _CORRECTION_ITERATIONS)
        # Only a sum's direction counts, so each sentence is scaled to its target's length.
        sums = occurrences @ vectors
        lengths = np.linalg.norm(sums, axis=1) + 1e-9
        mean_cosine = np.mean(np.sum(sums * targets, axis=1) / lengths)
        scaled = _rows_scaled(occurrences, mean_cosine / lengths)
        residuals = targets - scaled @ prior
        vectors = prior + ridge.sparse_solve(scaled, residuals, _CORRECTION_PENALTY, _SOLVER_STEPS)
    return vectors


def _rows_scaled(matrix: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(factors.astype(np.float32)) @ matrix)
