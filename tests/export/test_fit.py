import warnings

import pytest

import bitlex
import bitlex_assets
from bitlex import BitlexError, BitlexWarning, Classifier, blx
from bitlex.classifier.model import Model
from bitlex_export import pipeline
from bitlex_train.classifier import fitting
from tests.intents import COMMANDS, OFF_TOPIC, TRAIN, write_tsv


def test_a_language_that_the_table_lacks_is_learnt_with_a_warning(tmp_path):
    rows = {"hi": ["नमस्ते दोस्त", "नमस्ते जी"], "bye": ["अलविदा दोस्त", "अलविदा जी"]}
    with pytest.warns(BitlexWarning, match="knows only 0%"):
        pipeline.fit(write_tsv(tmp_path / "t.tsv", rows), tmp_path / "m.blx")
    assert Classifier.load(tmp_path / "m.blx").predict("अलविदा", threshold=0)[0].label == "bye"


def test_the_none_label_is_no_answer(tmp_path):
    result = pipeline.fit(write_tsv(tmp_path / "t.tsv"), tmp_path / "m.blx", none_label="money")
    model = Classifier.load(tmp_path / "m.blx")
    assert (result["labels"], model.predict("my bank card")) == (["food", "travel"], [])
    assert model.predict("my hotel and flight")[0].label == "travel"


@pytest.mark.parametrize(
    ("rows", "none_label", "message"),
    [
        ({"food": TRAIN["food"]}, None, 'two labels, found only "food"'),
        ({"a": TRAIN["food"], "b": TRAIN["money"]}, "a", "two labels besides"),
        (TRAIN, "other", 'found "other"'),
        ({"a": ["?"], "b": ["!"]}, None, "expected words"),
        ({f"l{n}": ["a word", "more words"] for n in range(400)}, None, "raise --max-size"),
    ],
)
def test_what_cannot_be_learnt_is_explained(tmp_path, rows, none_label, message):
    options = {"label_column": "label", "none_label": none_label, "max_size": 100_000}
    with pytest.raises(BitlexError, match=f"t.tsv: .*{message}"):
        pipeline.fit(write_tsv(tmp_path / "t.tsv", rows), tmp_path / "m.blx", **options)


def test_few_rows_refuse_unrelated_text_whatever_their_order(tmp_path):
    result = pipeline.fit(write_tsv(tmp_path / "t.tsv"), tmp_path / "m.blx")
    assert Classifier.load(tmp_path / "m.blx").predict_many(OFF_TOPIC).count([]) >= 6
    backwards = write_tsv(tmp_path / "t.tsv", {x: TRAIN[x][::-1] for x in reversed(TRAIN)})
    assert pipeline.fit(backwards, tmp_path / "m.blx")["fingerprint"] == result["fingerprint"]


@pytest.mark.parametrize("backend", ["numpy", "onnx", "tflite"])
def test_a_negated_command_is_refused_on_each_back_end(tmp_path, backend):
    pipeline.fit(write_tsv(tmp_path / "t.tsv", COMMANDS), path := tmp_path / "m.blx")
    if backend != "numpy":
        report = pipeline.export(path, path.with_suffix(f".{backend}"), input="codes")
        assert "declining what was not asked for" in report["only_with_text"]
    plain, negated = Classifier.load(path, backend).predict_many(["call Sam", "do not call Sam"])
    assert (plain[0].label, negated) == ("call", [])


def test_the_lengths_of_the_texts_are_stored_by_percentile(tmp_path):
    rows = {"a": ["café", "a café bar"], "b": ["green tea", "a cup of black tea"]}
    result = pipeline.fit(write_tsv(tmp_path / "t.tsv", rows), tmp_path / "m.blx")
    about = Model.read(blx.File.open(tmp_path / "m.blx")).about
    assert about["text_tokens"] == [1] + [2] * 33 + [3] * 33 + [5] * 34
    assert about["text_bytes"] == [5] + [9] * 33 + [11] * 33 + [18] * 34
    assert "text_bytes" not in result | bitlex.info(tmp_path / "m.blx")


SECRETS = [
    ("4821", "1984"),  # the table has a row for a year
    ("4 8 2 1", "2 1 8 4"),  # other examples hold each of these digits
    ("four nine two", "five zero six"),
    ("hunter2", "dragon7"),  # guessed as typos
    ("Kowalczyk", "Xqzzvbnmk"),
]


def fit_with_secret(folder, secret, **options):
    """The secret is in a prohibition's head, in a row that is repeated and has two labels."""
    text = f"do not {secret} my card, my pin is {secret}"
    rows = {
        label: [*texts, "1 or 2 or 4 or 8", "1 and 2 and 4 and 8"] for label, texts in TRAIN.items()
    }
    rows["money"] += [text, text, text.upper() + "!"]
    rows["food"] += [text]
    with warnings.catch_warnings(action="ignore", category=BitlexWarning):
        pipeline.fit(write_tsv(folder / "t.tsv", rows), folder / "m.blx", **options)
    return (folder / "m.blx").read_bytes()


@pytest.mark.parametrize("secrets", SECRETS)
def test_a_secret_of_one_example_leaves_no_trace(tmp_path, secrets):
    first, second = (fit_with_secret(tmp_path, secret) for secret in secrets)
    assert first == second


@pytest.mark.parametrize(
    "options",
    [
        {"multi_label": True, "context": False},  # which is learnt by descent
        {"standalone": True, "max_size": 300_000},
        {"packs": [bitlex_assets.FOLDER / "de-1.blx"]},
    ],
)
def test_neither_descent_nor_a_pruned_table_keeps_a_secret(tmp_path, monkeypatch, options):
    monkeypatch.setattr(fitting, "_MAX_EPOCHS", 1)
    secrets = ("1984 to Kowalczyk", "4821 to Xqzzvbnmk")
    first, second = (fit_with_secret(tmp_path, secret, **options) for secret in secrets)
    assert first == second


def test_what_two_examples_share_is_learnt_and_so_is_a_numbers_shape(tmp_path):
    rows = {
        "invoice": ["about xq10432", "about the xq99871", "about a xq55120"],
        "gadget": ["about zvrkx", "about the zvrkx", "about a zvrkx"],
        "error": ["about 404", "about the 404", "about a 404"],
    }
    pipeline.fit(write_tsv(tmp_path / "t.tsv", rows), tmp_path / "m.blx")
    answers = Classifier.load(tmp_path / "m.blx").predict_many(["xq77777", "zvrkx", "404"], 1, 0)
    assert [answer[0].label for answer in answers] == list(rows)


def test_a_label_that_has_only_secrets_is_named(tmp_path):
    with pytest.warns(BitlexWarning, match='examples of "codes", found none that'):
        pipeline.fit(
            write_tsv(tmp_path / "t.tsv", TRAIN | {"codes": ["zvrkx"]}), tmp_path / "m.blx"
        )
