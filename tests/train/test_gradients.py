"""Each method's real update, against finite differences of its loss as written out here."""

import numpy as np
import pytest

import bitlex
from bitlex.classifier.network import softmax
from bitlex.codec import unit
from bitlex.table import stack_of
from bitlex_train.classifier import kernels
from bitlex_train.classifier.descent import Learner, SgdSettings, Shape
from bitlex_train.classifier.layers import Layers
from bitlex_train.classifier.rows import featurize
from bitlex_train.codes import nlb_paper
from bitlex_train.corpus.spool import tokenised
from bitlex_train.dict2vec import sgd
from bitlex_train.dict2vec.pairs import Pairs
from bitlex_train.dict2vec.trainer import Trainer
from bitlex_train.settings import Training
from tests.device import small_tables


def finite_differences(loss, array, step=1e-6):
    """The gradient of `loss()` by each number of a float64 array that it reads."""
    gradient = np.empty_like(array)
    for at, value in np.ndenumerate(array):
        array[at] = value + step
        above = loss()
        array[at] = value - step
        gradient[at] = (above - loss()) / (2 * step)
        array[at] = value
    return gradient


def assert_gradient(found, loss, array, tolerance):
    """Within a share of the largest number. A gradient of zeros would prove nothing."""
    expected = finite_differences(loss, array)
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(found, expected, atol=tolerance * np.abs(expected).max())


def log_sigmoid(x):
    return -np.logaddexp(0, -x)


@pytest.mark.parametrize(
    ("draws", "matrices"),
    # A row that is drawn twice for one token takes one step, so only inputs are exact with more.
    [((1, 1, 1), (0, 1)), ((5, 3, 3), (0,)), ((8, 4, 5), (0,))],
)
def test_dict2vec_descends_the_thesis_loss(monkeypatch, draws, matrices):
    negative, strong_draws, weak_draws = draws
    settings = Training(
        dim=8, epochs=1, window=2, sample=0, rate=5e-5,
        negative=negative, strong_draws=strong_draws, weak_draws=weak_draws,
    )  # fmt: skip
    plans, learn = [], sgd.learn
    monkeypatch.setattr(sgd, "learn", lambda *args: (plans.append(args[1]), learn(*args)))
    with tokenised(["a b c d e f g h\nc a e b a h\nf d g c"], min_count=1) as corpus:
        pairs = Pairs.from_lists(["ab", "ce", "ad"], ["ac", "fh", "bg"]).among(corpus.words)
        trainer = Trainer(corpus, settings, pairs)
        weights = trainer.weights[:2]
        for seed, matrix in enumerate(weights):
            matrix[:] = np.random.default_rng(seed).normal(0, 0.5, matrix.shape)
        inputs, outputs = before = [matrix.astype(float) for matrix in weights]
        trainer.run_epoch()

    (plan,) = plans  # only its random draws are taken: windows, negatives and partners
    strong, weak = pairs.strong.toarray() > 0, pairs.weak.toarray() > 0

    def loss():
        total = 0
        for t, word in enumerate(plan.words):
            negatives = [row for row in plan.rows[t, 1:] if row >= 0]
            for context in (plan.words[i] for i in range(*plan.windows[t]) if i != t):
                controlled = [row for row in negatives if not (strong | weak)[context, row]]
                total -= log_sigmoid(inputs[context] @ outputs[word])
                total -= log_sigmoid(-outputs[controlled] @ inputs[context]).sum()
            for row in plan.pair_rows[t][plan.pair_rows[t] >= 0]:
                beta = strong[word, row] * settings.strong_weight
                beta += weak[word, row] * settings.weak_weight
                mean_context = settings.window + 1
                total -= mean_context * beta * log_sigmoid(inputs[word] @ outputs[row])
        return total

    paired = strong.any(axis=1) * strong_draws + weak.any(axis=1) * weak_draws
    assert np.array_equal((plan.pair_rows >= 0).sum(axis=1), paired[plan.words])
    for i in matrices:
        assert_gradient((before[i] - weights[i]) / settings.rate, loss, before[i], 0.005)


def test_the_autoencoder_descends_its_reconstruction_error_and_its_penalty():
    random, rate = np.random.default_rng(0), 1e-7
    w, c, x = (random.normal(0, 0.3, shape) for shape in ((8, 5), 5, (10, 5)))
    codes = x @ w.T > 0

    def loss():
        error, penalty = np.tanh(codes @ w + c) - x, w.T @ w - np.eye(5)
        return (np.sum(error**2) + np.sum(penalty**2)) / 2

    new_w, new_c = w.copy(), c.copy()
    nlb_paper.descend(new_w, new_c, x, rate)
    assert_gradient((w - new_w) / rate, loss, w, 1e-4)
    assert_gradient((c - new_c) / rate, loss, c, 1e-4)


def cross_entropy(layers, inputs, targets, class_weights, mask=1):
    hidden, hidden_biases, output, output_biases = layers
    units = mask * np.maximum(inputs @ hidden + hidden_biases, 0)
    logits = np.hstack([inputs, units]) @ output + output_biases
    each = np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(targets)), targets]
    return class_weights[targets] @ each


def test_backpropagation_with_dropout_and_class_weights():
    random, shapes = np.random.default_rng(0), [a.shape for a in Layers.zeros(7, 5, 3)[0]]
    layers, gradients = (Layers(*(random.normal(size=shape) for shape in shapes)) for _ in "ab")
    inputs, mask = random.normal(size=(9, 7)), 2 * random.integers(2, size=(9, 5))
    targets, class_weights = random.integers(3, size=9), np.array([0.5, 2, 1])

    def loss():
        return cross_entropy(layers, inputs, targets, class_weights, mask)

    def logit_gradients(logits):
        return (softmax(logits) - np.eye(3)[targets]) * class_weights[targets, None]

    by_input = layers.backpropagate(inputs, mask, logit_gradients, 4, gradients)
    for found, array in (*zip(gradients, layers, strict=True), (by_input, inputs[:, 4:])):
        assert_gradient(found, loss, array, 1e-6)


def test_a_classifiers_step_descends_the_loss_of_the_encoders_vectors(tmp_path):
    texts = ["dog cat", "cat cat bird", "rain snow dog", "snow"]
    small_tables.table(tmp_path, sorted(set(" ".join(texts).split())))
    stack = stack_of(bitlex.load(tmp_path / "small.blx"))
    examples = list(zip(texts, [[0], [0], [1], [1]], strict=True))
    rows, batch = featurize(stack, examples, "ab", seed=1), np.arange(4)
    # No dropout, one rate for all features, and an Adagrad too far along to change it: 1 / 100.
    settings = SgdSettings(
        word_dropout=0, feature_dropout=0, unit_dropout=0, all_features_dropout=0, weight_decay=0,
        code_gain=0, divergence_power=0, feature_learning_rate=4**-0.25, initial_accumulator=100**2,
    )  # fmt: skip
    learner = Learner(rows, batch, batch[:0], Shape(100, rank=3, units=4), settings, seed=1)
    learner.embeddings[:] = np.random.default_rng(0).normal(0, 0.5, learner.embeddings.shape)
    embeddings, *layers = (a.astype(float) for a in (learner.embeddings, *learner.layers))
    learner.step(batch)

    vectors = 2 * unit(stack.encoder.vectors(rows.words)[batch])  # at the least gain
    features = np.split(learner.features.ids, learner.features.bounds[1:])[:4]

    def loss():
        sums = [embeddings[ids].sum(axis=0) / np.sqrt(len(ids) + 1) for ids in features]
        return cross_entropy(layers, np.hstack([vectors, sums]), rows.targets[batch], np.ones(3))

    assert_gradient(100 * (embeddings - learner.embeddings), loss, embeddings, 1e-3)
    for before, after, gradient in zip(layers, learner.layers, learner.gradients, strict=True):
        assert_gradient(gradient, loss, before, 1e-4)
        clear = np.abs(gradient) > 1e-3  # Adam's first step is of one size, against the gradient
        expected = -0.1 * settings.learning_rate * np.sign(gradient[clear])
        np.testing.assert_allclose((after - before)[clear], expected, rtol=0.01)


def test_adam_matches_its_definition_over_many_steps():
    random = np.random.default_rng(0)
    weights, moments = random.normal(size=20).astype("f4"), np.zeros((2, 20), "f4")
    expected, mean, square = weights.astype(float), 0, 0
    for step, gradient in enumerate(random.normal(size=(30, 20)).astype("f4"), start=1):
        kernels.adam(weights, gradient, moments, step, 0.01, 0.2)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        expected -= 0.01 * (0.2 * expected + mean / np.sqrt(square / (1 - 0.99**step)))
    np.testing.assert_allclose(weights, expected, atol=1e-4)
