import json

import numpy as np
import onnx
import pytest

import bitlex
from bitlex import BitlexError, BitlexWarning, Classifier
from bitlex.classifier.backends import installed_backends, start_graph
from bitlex.classifier.features import Inputs
from bitlex_export import pipeline
from bitlex_export.graphs import layout
from tests.device import small_tables
from tests.device.classifier import example
from tests.intents import OFF_TOPIC, TRAIN, UNSEEN, write_tsv

TEXTS = [*UNSEEN.values(), *OFF_TOPIC, "my crad", "50", "my pizza on my train " * 600]


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitted")
    pipeline.fit(write_tsv(folder / "t.tsv"), folder / "m.blx", licence="CC0", credit="Someone")
    return folder / "m.blx"


@pytest.fixture(params=["onnx", "tflite"])
def backend(request):
    if request.param not in installed_backends():
        pytest.skip(f"no interpreter for {request.param}")
    return request.param


def shares(model):
    answers = model.predict_many(TEXTS, len(model.labels), threshold=0)
    return [[p.probability for p in sorted(found, key=lambda p: p.label)] for found in answers]


def test_graphs_of_fitted_and_taught_models_answer_as_numpy_does(fitted, backend, tmp_path):
    Classifier.teach(bitlex.load(), TRAIN).save(tmp_path / "taught.blx")
    for path in (fitted, tmp_path / "taught.blx"):
        pipeline.export(path, path.with_suffix(f".{backend}"))
        expected, found = shares(Classifier.load(path)), shares(Classifier.load(path, backend))
        np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_new_graph_gives_the_documented_vectors_and_survives_empty_inputs(backend, tmp_path):
    pipeline.export(example.FILES / "example.blx", tmp_path / f"m.{backend}")
    graph = start_graph(backend, (tmp_path / f"m.{backend}").read_bytes())
    empty = {"codes": [], "weights": [], "features": []}
    empty["probabilities"] = example.plain_probabilities(example.SPEC, [], [], [])
    for vector in (empty, *example.VECTORS, empty):
        codes = np.array(vector["codes"], np.uint8).reshape(-1, 1)
        weights = np.rint(255 * np.array(vector["weights"])).astype(np.uint8)
        found = graph(Inputs(codes, weights, np.array(vector["features"], np.int32)))
        np.testing.assert_allclose(found, vector["probabilities"], atol=1e-4)


def test_a_graph_that_disagrees_is_not_written(fitted, backend, tmp_path, monkeypatch):
    signs, path = layout.signs, tmp_path / f"m.{backend}"
    monkeypatch.setattr(layout, "signs", lambda codes: signs(codes)[:, ::-1])  # the other bit order
    path.write_text("earlier")
    with pytest.raises(BitlexError, match='disagrees with numpy on "order a pizza'):
        pipeline.export(fitted, path, data=fitted.with_name("t.tsv"))
    assert path.read_text() == "earlier"


def test_graphs_describe_themselves_and_no_file_holds_a_training_text(fitted, backend):
    path = fitted.with_suffix(f".{backend}")
    pipeline.export(fitted, path, data=fitted.with_name("t.tsv"))
    if backend == "onnx":
        onnx.checker.check_model(path, full_check=True)
        found = {entry.key: entry.value for entry in onnx.load(path).metadata_props}
    else:
        from ai_edge_litert.schema_py_generated import ModelT

        file = ModelT.InitFromPackedBuf(path.read_bytes())
        found = {m.name.decode(): bytes(file.buffers[m.buffer].data) for m in file.metadata}
    assert json.loads(found["labels"]) == sorted(TRAIN)
    assert json.loads(found["threshold"]) == Classifier.load(fitted).threshold
    assert list(json.loads(found["inputs"])) == ["codes", "weights", "features"]
    assert json.loads(found["about"])["data"] == {"licence": "CC0", "credit": "Someone"}
    assert path.stat().st_size < fitted.stat().st_size + 20_000  # so its weights are int8
    assert b"pizza" not in path.read_bytes() + fitted.read_bytes()


def test_a_model_carries_both_licences(fitted):
    info = bitlex.info(fitted)
    assert (info["table_licence"], info["data_licence"]) == (bitlex.info()["licence"], "CC0")


def test_a_standalone_model_keeps_to_its_size_and_its_tasks_words(tmp_path):
    path = tmp_path / "m.blx"
    pipeline.fit(write_tsv(tmp_path / "t.tsv"), path, standalone=True, max_size=100_000)
    assert 55_000 < path.stat().st_size <= 100_000
    assert "sushi" in bitlex.load(path)
    assert Classifier.load(path).predict("sushi for lunch")[0].label == "food"


def test_a_table_that_loading_would_not_find_gets_a_warning(tmp_path):
    small_tables.table(tmp_path, sorted({w for t in TRAIN.values() for w in " ".join(t).split()}))
    path, table = tmp_path / "away" / "m.blx", tmp_path / "small.blx"
    with pytest.warns(BitlexWarning, match="needs its table"):
        result = pipeline.fit(write_tsv(tmp_path / "t.tsv"), path, table=table, max_size=6_000)
    assert result["size"] <= 6_000
    assert pipeline.export(path, path.with_suffix(".onnx"), table=table)["parity"]["texts"] > 200


def test_evaluation_counts_mistakes_and_draws_them(fitted, tmp_path):
    rows = {"Food": TRAIN["food"][:3] + TRAIN["travel"][:1], "$other^{": OFF_TOPIC}
    test, picture = write_tsv(tmp_path / "test.tsv", rows), tmp_path / "c.png"
    result = pipeline.evaluate(fitted, test, none_label="$other^{")
    refused = Classifier.load(fitted).predict_many(OFF_TOPIC).count([])
    assert (result["accuracy"], result["off_topic_refused"]) == (0.75, refused / 10)
    assert result["confusions"] == [{"label": "food", "answer": "travel", "count": 1}]
    with pytest.warns(BitlexWarning, match="--none-label"):
        assert pipeline.evaluate(fitted, test, picture=picture)["accuracy"] == 3 / 14
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_evaluating_on_another_tasks_labels_is_an_error(fitted, tmp_path):
    with pytest.raises(BitlexError, match="expected the model's labels"):
        pipeline.evaluate(fitted, write_tsv(tmp_path / "t.tsv", {"x": OFF_TOPIC, "y": OFF_TOPIC}))
