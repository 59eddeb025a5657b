import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, Classifier
from bitlex.classifier import few_shot, teaching
from bitlex.classifier.ridge import PENALTY, Design, Ridge
from tests.intents import TRAIN


def top(model, text, threshold=None):
    return [answer.label for answer in model.predict(text, threshold=threshold)]


def answers_its_examples(model):
    examples = model.examples.items()
    return all(top(model, text) == [label] for label, texts in examples for text in texts)


@pytest.mark.parametrize("table", ["english-1", "english-2"])
@pytest.mark.parametrize(
    "words",
    ["пицца суп самолёт отель", "पिज़्ज़ा सूप विमान होटल", "πίτσα σούπα πτήση τρένο",
     "พิซซ่า ซุป เครื่องบิน โรงแรม", "4711 90210 31337 8086"],
)  # fmt: skip
def test_examples_that_the_table_cannot_read_are_answered(table, words):
    examples = {"a": words.split()[:2], "b": words.split()[2:]}
    assert answers_its_examples(Classifier.teach(bitlex.load(table), examples))


@pytest.mark.desktop
@given(st.sets(st.sampled_from([*bitlex.load().words[:9000:40], "суп", "77", "🍕"]), min_size=2))
def test_any_distinct_words_are_answered_with_their_labels(words):
    words = sorted(words)
    assert answers_its_examples(
        Classifier.teach(bitlex.load(), {"a": words[::2], "b": words[1::2]})
    )


def test_the_words_that_open_a_question_count_where_the_examples_show_it():
    subjects = iter(random.Random(0).sample(bitlex.load().words[2000:6000], 200))
    kinds = {"who": "who made the", "where": "where is the", "count": "how many are in the"}

    def questions(kind):
        return [f"{kinds[kind]} {next(subjects)} {next(subjects)}" for _ in range(10)]

    model = Classifier.teach(bitlex.load(), {kind: questions(kind) for kind in kinds})
    assert all(top(model, text, 0) == [kind] for kind in kinds for text in questions(kind))
    assert top(model, "who painted the old harbour of Lisbon", 0) == ["who"]


def test_the_order_of_two_words_tells_two_labels_apart():
    verbs, ways = ["move money", "transfer 50", "send cash", "shift funds"], ["savings", "checking"]
    routes = {
        way: "from {} to {}".format(*ways[::step]) for way, step in zip(ways, (1, -1), strict=True)
    }
    examples = {way: [f"{verb} {route}" for verb in verbs] for way, route in routes.items()}
    model = Classifier.teach(bitlex.load(), examples)
    assert [top(model, f"wire ten dollars {routes[way]}") for way in ways] == [[x] for x in ways]


def test_rows_that_come_in_turns_give_the_ridge_regression_of_them_all():
    draw = np.random.default_rng(0)
    dense, sparse = draw.normal(size=(60, 8)), draw.random((60, 20)) * (draw.random((60, 20)) < 0.3)
    wanted, weights, ridge = np.eye(4)[draw.integers(4, size=60)], draw.random(20), Ridge.empty(8)
    for rows in np.split(np.arange(60), [45, 46, 48]):
        cells = sparse[rows].nonzero()
        ridge = ridge.plus(Design(dense[rows], *cells, sparse[rows][cells]), wanted[rows], weights)
    inverse = np.linalg.inv(dense @ dense.T + sparse * weights @ sparse.T + PENALTY * np.eye(60))
    duals = inverse @ wanted
    np.testing.assert_allclose(ridge.duals, duals, atol=1e-9)
    np.testing.assert_allclose(ridge.precisions, inverse.diagonal())
    np.testing.assert_allclose(ridge.by_bit, dense.T @ duals, atol=1e-9)
    np.testing.assert_allclose(ridge.by_feature, (sparse * weights).T @ duals, atol=1e-5)


def test_add_goes_on_from_what_was_learnt_and_agrees_with_teach(monkeypatch):
    table, draw = bitlex.load(), random.Random(0)
    topics = {x: [*dict(table.most_similar(x, topn=60))] for x in ("soup", "train", "loan", "jazz")}

    def texts(topic, count):
        return [" ".join(draw.sample(topics[topic], 3)) for _ in range(count)]

    model = Classifier.teach(table, {topic: texts(topic, 80) for topic in [*topics][:3]})
    with monkeypatch.context() as patch:
        patch.delattr(teaching, "teach")
        model.add("soup", "my bank loan")
        model.add("jazz", texts("jazz", 12))
        model.add("train", texts("train", 1))
    assert answers_its_examples(model)
    at_once = Classifier.teach(table, model.examples)
    asked = [text for topic in topics for text in texts(topic, 50)]
    assert sum(top(model, text, 0) == top(at_once, text, 0) for text in asked) >= 198


def test_examples_that_share_a_row_are_learnt_and_never_too_long_together(monkeypatch):
    table = bitlex.load()  # first, for a path is a text too
    monkeypatch.setattr(few_shot, "SINGLE_ROWS", 6)
    monkeypatch.setattr(few_shot, "_GROUPS", 6)
    monkeypatch.setattr("bitlex.arguments.MAX_TEXT", 90)
    model = Classifier.teach(table, TRAIN)
    assert all(top(model, text, 0) == [label] for label in TRAIN for text in TRAIN[label])


def test_a_label_past_the_limit_is_refused():
    model = Classifier.teach(bitlex.load(), {"a" * 500: ["soup"], "b": ["train"]})
    with pytest.raises(BitlexError, match="limit of 500 characters, found 501"):
        model.add("c" * 501, "loan")
    with pytest.raises(BitlexError, match="limit of 500 characters"):
        Classifier.teach(bitlex.load(), {"a" * 100_000: ["soup"], "b": ["train"]})
