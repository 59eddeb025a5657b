import random
import warnings

import numpy as np
import pytest

import bitlex
from bitlex import Prediction
from bitlex.classifier.engine import Engine
from bitlex.classifier.model import Model
from bitlex.table import stack_of
from bitlex_train.classifier import fitting
from bitlex_train.classifier.rows import featurize
from bitlex_train.evaluation.labels import calibration_error, scores
from tests.intents import OFF_TOPIC, TRAIN, UNSEEN

ROWS = [(text, label) for label, texts in TRAIN.items() for text in texts]


def fit(examples, none_label=None, seed=1, threads=1):
    stack = stack_of(bitlex.load())
    names = tuple(sorted({label for _, label in examples} - {none_label}))
    numbered = [(text, [names.index(label)] if label in names else []) for text, label in examples]
    rows = featurize(stack, numbered, names, seed)
    fitted = fitting.fit(rows, fitting.FitSettings(100_000, seed, threads))
    return Engine(Model(names, fitted.threshold, fitted.network, "", {}, fitted.training), stack)


def top(engine, text, threshold=0):
    return [answer.label for answer in engine.predict(text, 1, threshold)]


@pytest.fixture(scope="module")
def engine():
    return fit(ROWS)


def test_it_knows_unseen_words_and_doubts_unrelated_text(engine):
    assert all(top(engine, text) == [label] for label, text in UNSEEN.items())
    assert all(top(engine, text, engine.model.threshold) == [label] for text, label in ROWS)
    off, on = (
        [engine.predict(text, 1, 0)[0].probability for text in texts]
        for texts in (OFF_TOPIC, UNSEEN.values())
    )
    assert max(off) < min(on)


def test_the_seed_decides_the_model_and_neither_row_order_nor_threads_do(engine):
    assert fit(ROWS[::-1], threads=2).model.fingerprint == engine.model.fingerprint
    assert fit(ROWS, seed=2).model.fingerprint != engine.model.fingerprint


def test_word_order_is_learnt_from_pairs():
    frames = ["{} in town", "today {}", "{} again", "news: {}", "{} at night", "so {}"]
    orders = {"usual": "dog bites man", "news": "man bites dog"}
    engine = fit(
        [(frame.format(text), label) for frame in frames for label, text in orders.items()]
    )
    assert all(top(engine, f"look, {text} here") == [label] for label, text in orders.items())


def test_a_rare_label_is_not_drowned():
    draw, common = random.Random(0), " ".join(TRAIN["food"] + TRAIN["travel"]).split()
    rows = [(" ".join(draw.sample(common, 6)), "common") for _ in range(600)]
    engine = fit(rows + [(text, "rare") for text in TRAIN["money"][:6]])
    assert top(engine, "my bank loan and credit") == ["rare"]


def test_the_none_label_is_never_an_answer_and_its_subject_is_refused():
    engine = fit(ROWS, none_label="money")
    assert engine.model.labels == ("food", "travel")
    assert top(engine, "my bank card", engine.model.threshold) == []
    assert top(engine, "my hotel and flight", engine.model.threshold) == ["travel"]


def test_copies_of_a_row_do_not_inflate_the_held_out_accuracy():
    draw, words = random.Random(0), bitlex.load().words[1000:5000]
    noise = [(" ".join(draw.sample(words, 5)), draw.choice("ab")) for _ in range(60)]
    assert fit(noise * 4).model.training["accuracy"] < 0.7


def test_a_single_example_for_each_label_is_enough():
    with warnings.catch_warnings(action="error"):
        engine = fit([("my dog barks", "pets"), ("rain and snow", "sky")])
    assert engine.model.training["accuracy"] is None
    assert top(engine, "heavy rain", engine.model.threshold) == ["sky"]


def test_scores_by_hand():
    given = [("a", 0.9), ("b", 0.6), ("b", 0.4), None, ("a", 0.7), ("a", 0.2)]
    answers = [[Prediction(*answer)] if answer else [] for answer in given]
    result = scores(["a", "a", "b", "b", "none", "none"], answers, 0.5, "none")
    keys = ("accuracy", "answered", "answered_right", "off_topic_refused")
    assert [result[key] for key in keys] == [0.5, 0.5, 0.25, 0.5]
    assert [tuple(row.values()) for row in result["confusions"]] == [("a", "b", 1), ("b", None, 1)]
    confidence, right = np.array([0.9, 0.9, 0.3, 1.0]), np.array([True, False, True, True])
    assert calibration_error(confidence, right) == pytest.approx((0.8 + 0.7) / 4)


def test_precision_recall_and_f1_match_scikit_learns():
    metrics = pytest.importorskip("sklearn.metrics")
    truths, given = np.random.default_rng(0).choice(list("abc"), (2, 200), p=[0.7, 0.2, 0.1])
    result = scores(truths.tolist(), [[Prediction(label, 1.0)] for label in given.tolist()], 0)
    ours = [[row[key] for row in result["per_label"].values()] for key in ("precision", "recall")]
    np.testing.assert_allclose(ours, metrics.precision_recall_fscore_support(truths, given)[:2])
    assert result["macro_f1"] == pytest.approx(metrics.f1_score(truths, given, average="macro"))
