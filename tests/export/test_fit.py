import pytest

from bitlex import BitlexError, BitlexWarning, Classifier
from bitlex_export import pipeline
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
        report = pipeline.export(path, path.with_suffix(f".{backend}"))
        assert "refusing a negated command" in report["only_with_text"]
    plain, negated = Classifier.load(path, backend).predict_many(["call Sam", "do not call Sam"])
    assert (plain[0].label, negated) == ("call", [])
