import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, BitlexWarning, Classifier, blx
from bitlex.classifier import calibration
from bitlex.classifier.network import softmax
from tests.device import small_tables
from tests.device.classifier import example
from tests.intents import OFF_TOPIC, TRAIN, UNSEEN


@pytest.fixture
def fitted():
    return Classifier.load(example.FILES / "example.blx")


@pytest.fixture
def taught():
    return Classifier.teach(bitlex.load(), TRAIN)


def top(model, text, threshold=0):
    return [answer.label for answer in model.predict(text, threshold=threshold)]


def test_the_threshold_decides_whether_there_is_an_answer_and_k_how_long_it_is(fitted):
    best, other = fitted.predict("lost my card", k=9)
    assert best.probability > fitted.threshold > other.probability
    assert best.probability + other.probability == pytest.approx(1)
    assert fitted.predict("lost my card", threshold=best.probability) == [best]
    assert fitted.predict("lost my card", threshold=best.probability + 1e-4) == []
    assert fitted.predict("lost my card", k=0) == []
    assert fitted.predict_many(["my", "lost my card", ""]) == [[], [best], []]
    assert fitted.predict("my", threshold=0)


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.predict(None),
        lambda model: model.predict(["card"]),
        lambda model: model.predict("card", k=-1),
        lambda model: model.predict("card", k=1.5),
        lambda model: model.predict("card", threshold=80),
        lambda model: model.predict("card", threshold=float("nan")),
        lambda model: model.predict_many("card"),
        lambda model: model.explain("card", "no such label"),
        lambda model: model.add("bank", "a fitted model keeps no examples"),
        lambda model: Classifier.load(example.FILES / "example.blx", "torch"),
        lambda model: Classifier.teach("table.blx", TRAIN),
    ],
)
def test_a_callers_mistake_is_a_bitlex_error(fitted, call):
    with pytest.raises(BitlexError):
        call(fitted)


def test_a_fitted_classifier_needs_its_own_table(tmp_path):
    parts = example.sections()
    blx.write(tmp_path / "m.blx", {k: v for k, v in parts.items() if k.startswith("model")})
    with pytest.raises(BitlexError, match='fitted on the table "test", and it is not here'):
        Classifier.load(tmp_path / "m.blx")
    blx.write(tmp_path / "any name.blx", {k: v for k, v in parts.items() if k.startswith("table")})
    assert top(Classifier.load(tmp_path / "m.blx"), "lost my card") == ["bank"]
    with pytest.raises(BitlexError, match="fitted on the table"):
        Classifier.load(tmp_path / "m.blx", table=bitlex.load())
    with pytest.raises(BitlexError, match="expected a classifier, found a table"):
        Classifier.load(tmp_path / "any name.blx")


def test_a_standalone_classifier_is_saved_with_its_table(fitted, tmp_path):
    fitted.save(tmp_path / "copy.blx")
    assert Classifier.load(tmp_path / "copy.blx").predict("card") == fitted.predict("card")


def test_a_taught_classifier_knows_words_that_it_was_not_taught(taught):
    assert {label: top(taught, text)[0] for label, text in UNSEEN.items()} == {x: x for x in TRAIN}
    assert top(taught, "book a hotel for my trip", None) == ["travel"]
    assert top(taught, "my lugagge and pasport") == ["travel"]
    assert taught.explain("what is the soup")[0].word == "soup"


def test_a_taught_classifier_refuses_unrelated_text_and_doubts_the_rest(taught):
    assert taught.predict_many([*OFF_TOPIC[:2], "asdf qwer zxcv"]) == [[]] * 3
    on_topic, other = (taught.predict_many(texts, 1, 0) for texts in (UNSEEN.values(), OFF_TOPIC))
    assert (
        min(p.probability for (p,) in on_topic) > np.median([p.probability for (p,) in other]) + 0.2
    )


def test_one_example_for_each_label_is_enough():
    model = Classifier.teach(bitlex.load(), {"pets": ["my dog barks"], "sky": ["rain and snow"]})
    assert top(model, "a barking dog", None) == ["pets"]
    assert top(model, "heavy rain", None) == ["sky"]


def test_examples_and_labels_come_and_go(taught):
    before = taught.predict("a guitar song", 3, 0)
    taught.add("music", ["play some jazz", "a rock album"])
    taught.add("music", "sing a melody")
    assert top(taught, "a guitar song") == ["music"]
    taught.remove("music", "a rock album")
    assert taught.examples["music"] == ["play some jazz", "sing a melody"]
    taught.remove("music")
    assert (taught.labels, taught.predict("a guitar song", 3, 0)) == (list(TRAIN), before)


def test_a_refused_change_changes_nothing(taught):
    taught.remove("food")
    for change in (
        lambda: taught.remove("money"),
        lambda: taught.remove("money", ["never taught"]),
        lambda: taught.remove("food"),
        lambda: taught.add("new", []),
        lambda: taught.add("new", "?!"),
        lambda: taught.add("money", " "),
        lambda: taught.add(7, "seven"),
    ):
        with pytest.raises(BitlexError):
            change()
    assert taught.examples == {label: TRAIN[label] for label in ("travel", "money")}


def test_a_saved_classifier_answers_alike_and_can_go_on_learning(taught, tmp_path):
    taught.save(tmp_path / "m.blx")
    again = Classifier.load(tmp_path / "m.blx")
    (tmp_path / "m.blx").write_bytes(b"")  # it was read, not mapped
    assert again.predict("my bank card", 3) == taught.predict("my bank card", 3)
    again.add("music", "play some jazz")
    assert again.examples == TRAIN | {"music": ["play some jazz"]}


def test_a_taught_classifier_learns_again_from_another_table(tmp_path):
    small = small_tables.table(tmp_path, ["pizza", "flight", "bank", "the"])
    Classifier.teach(small, TRAIN).save(tmp_path / "away" / "m.blx")
    with pytest.warns(BitlexWarning, match="learns again"):
        bundled = Classifier.load(tmp_path / "away" / "m.blx")
    named = Classifier.load(tmp_path / "away" / "m.blx", table=bitlex.load())
    assert top(bundled, UNSEEN["food"]) == top(named, UNSEEN["food"]) == ["food"]


def test_calibration_finds_the_scale_at_which_the_labels_were_drawn():
    random = np.random.default_rng(0)
    logits = np.column_stack([random.normal(size=(3000, 4)), np.full(3000, -30.0)])
    targets = (softmax(2.5 * logits).cumsum(axis=1) > random.random((3000, 1))).argmax(axis=1)
    assert calibration.calibrate(logits, targets, targets < 4, 1).scale == pytest.approx(
        2.5, rel=0.08
    )
