import json

import numpy as np
import pytest

from bitlex import BitlexError, Classifier, Prediction
from bitlex_cli import main
from bitlex_export import pipeline
from bitlex_train.evaluation.labels import scores_of_several
from tests.intents import OFF_TOPIC, write_several, write_tsv

BOTH = "order sushi for lunch and book a hotel in Rome"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    rows = str(write_several(folder / "rows.tsv"))
    assert not main(["fit", rows, "--multi-label", "-o", str(folder / "m.blx")])
    return folder / "m.blx"


@pytest.mark.parametrize("backend", ["numpy", "onnx", "tflite"])
def test_a_text_gets_the_labels_that_apply_or_none(path, backend):
    if backend != "numpy":
        graph = path.with_suffix(f".{backend}")
        pipeline.export(path, graph, input="codes", data=path.with_name("rows.tsv"))
    model = Classifier.load(path, backend)
    both = model.predict(BOTH, k=9)
    assert model.multi_label
    assert {answer.label for answer in both} == {"food", "travel"}
    assert sum(answer.probability for answer in both) > 1.5
    assert (model.predict(BOTH), model.predict(BOTH, k=1)) == (both, both[:1])
    assert len(model.predict(BOTH, 9, threshold=0)) == 3
    assert model.predict(OFF_TOPIC[0], 9) == []
    assert model.explain(BOTH, "travel")[0].word in ("book", "hotel", "rome")


def test_the_commands_give_all_labels_and_both_f1s(path, capsys):
    assert not main(["classify", BOTH, "--model", str(path), "--json"])
    assert len(json.loads(capsys.readouterr().out)["predictions"]) == 2
    assert not main(["evaluate", str(path), str(path.with_name("rows.tsv"))])
    assert {"micro-F1", "macro-F1"} <= set(capsys.readouterr().out.split())
    with pytest.raises(BitlexError, match="confusion matrix"):
        pipeline.evaluate(path, path.with_name("rows.tsv"), picture=path.with_suffix(".png"))


def test_data_that_leaves_no_doubt_needs_no_flag(tmp_path):
    (rows := tmp_path / "rows.txt").write_text("__label__a __label__b soup\n__label__b train\n")
    assert pipeline.fit(rows, tmp_path / "m.blx")["multi_label"]
    assert not pipeline.fit(write_tsv(tmp_path / "t.tsv"), tmp_path / "one.blx")["multi_label"]
    with pytest.raises(BitlexError, match="--multi-label"):
        pipeline.evaluate(tmp_path / "one.blx", rows)


def test_the_scores_are_scikit_learns():
    f1_score = pytest.importorskip("sklearn.metrics").f1_score
    random, names = np.random.default_rng(0), np.array([*"abcde"])
    shares = random.random((400, 5)) ** np.arange(1, 6)
    applies = random.random(shares.shape) < shares
    answers = [list(map(Prediction, names, row)) for row in shares]
    found = scores_of_several([set(names[row]) for row in applies], answers, 0.4)
    for average in ("micro", "macro"):
        expected = f1_score(applies, shares >= 0.4, average=average)
        assert found[f"{average}_f1"] == pytest.approx(expected)
    assert found["accuracy"] == (applies == (shares >= 0.4)).all(axis=1).mean()
    assert found["calibration_error"] < 0.04
