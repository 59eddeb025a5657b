"""Fine-tunes words' bits and weights, so that a sentence gets the vector of its English one.

The table's context layer stays as it is. The signs take the straight-through estimator.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from bitlex.kernel.network import ONE, THRESHOLDS
from bitlex.network import ContextLayer, Encoder, weighted_sum
from bitlex_train.distill.network import Batch, Network
from bitlex_train.language.lexical import Embeddings
from bitlex_train.language.texts import Texts

# Chosen on held-out translations and the STS development files. Each lies on a wide plateau.
_EPOCHS, _BATCH = 4, 256
_LEARNING_RATES = torch.tensor(
    [0.2, 0.1]
)  # Adagrad's, for a word's bits and for the log of its weight
_INITIAL_ACCUMULATORS = torch.tensor([3e-4, 3e-2])
_SUM_LOSS_WEIGHT = 0.5  # the weighted sum's part in the loss, where the context layer's is 1
_LEVEL_WIDTH = 4  # half the step between the thresholds at which the layer reads a weight
_CPU = torch.device("cpu")


def tuned(
    start: Embeddings,
    texts: Texts,
    english: Texts,
    layer: ContextLayer,
    seed: int,
    report: Callable[[float], None],
) -> Embeddings:
    """Train by Adagrad on the cosine to the English vectors. Every text must have a token."""
    network = Network(layer, _CPU)
    for matrix in network.parameters:
        matrix.requires_grad_(False)
    vectors = torch.from_numpy(Encoder(len(layer.output), layer).vectors(english.words))
    sums = torch.from_numpy(weighted_sum(english.words))
    words = torch.from_numpy(np.column_stack([start.vectors, np.log(start.weights)])).float()
    accumulators, rng = _INITIAL_ACCUMULATORS.repeat(len(words), 1), np.random.default_rng(seed)
    epochs = (rng.permutation(len(sums)) for _ in range(_EPOCHS))
    batches = [
        subset for order in epochs for subset in np.array_split(order, len(sums) // _BATCH + 1)
    ]
    for step, chosen in enumerate(batches):
        report(done := step / len(batches))
        subset = texts.select(chosen)
        rows, inverse = np.unique(subset.rows, return_inverse=True)
        parameters = words[rows].requires_grad_()
        batch = _batch(network, subset, parameters.index_select(0, torch.from_numpy(inverse)))
        pooled = batch.by_text @ (batch.by_window @ (batch.weights * batch.signs))
        cosines = cosine_similarity(network(batch), vectors[chosen].float())
        (
            cosines + _SUM_LOSS_WEIGHT * cosine_similarity(pooled, sums[chosen].float())
        ).sum().backward()

        bits, weight = parameters.grad[rows >= 0].split([parameters.shape[1] - 1, 1], dim=1)
        rows = rows[rows >= 0]
        accumulators[rows] += torch.cat([bits.square().mean(1, keepdim=True), weight.square()], 1)
        rates = (1 - done) * _LEARNING_RATES * accumulators[rows].rsqrt()
        words[rows] += torch.cat([bits * rates[:, :1], weight * rates[:, 1:]], 1)
        words[rows, -1] = words[rows, -1].clamp(0, np.log(255))
    return start._replace(vectors=words[:, :-1].numpy(), weights=words[:, -1].exp().numpy())


def _batch(network: Network, texts: Texts, parameters: Tensor) -> Batch:
    """`parameters` has a vector and a log weight for each token. Fixed tokens ignore theirs."""
    batch, learnt = network.batch(texts.words), torch.from_numpy(texts.rows >= 0)[:, None]
    soft, weight_factors = parameters[:, :-1], torch.from_numpy(texts.weight_factors)[:, None]
    hard = soft + (torch.where(soft > 0, 1.0, -1.0) - soft).detach()
    signs = torch.where(learnt, hard, batch.signs)
    weights = torch.where(learnt, parameters[:, -1:].exp() * weight_factors, ONE * batch.weights)
    levels = ((weights - torch.from_numpy(THRESHOLDS) - 0.5) / _LEVEL_WIDTH).clamp(-1, 1)
    tokens = batch.tokens._replace(inputs=torch.cat([signs, levels], 1))
    return batch._replace(tokens=tokens, weights=weights / ONE)
