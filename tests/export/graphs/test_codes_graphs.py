"""The graphs that take codes."""

import json

import numpy as np
import onnx
import pytest

from bitlex import BitlexError, Classifier
from bitlex.classifier.codes_graph import CodesGraph, feed
from bitlex_export import pipeline
from bitlex_export.graphs.network import encoder
from tests.device.classifier import example
from tests.intents import OFF_TOPIC, TRAIN, UNSEEN

TEXTS = [*UNSEEN.values(), *OFF_TOPIC, "my crad", "50", "my pizza on my train " * 600]


def probabilities(model):
    answers = model.predict_many(TEXTS, len(model.labels), threshold=0)
    return [[p.probability for p in sorted(found, key=lambda p: p.label)] for found in answers]


def test_graphs_of_fitted_and_taught_models_answer_as_numpy_does(fitted, taught, backend):
    for path in (fitted, taught):
        pipeline.export(path, path.with_suffix(f".{backend}"), input="codes")
        expected, found = (probabilities(Classifier.load(path, x)) for x in ("numpy", backend))
        np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_new_graph_gives_the_documented_vectors_and_survives_empty_inputs(backend, tmp_path):
    pipeline.export(example.FILES / "example.blx", tmp_path / f"m.{backend}", input="codes")
    graph = CodesGraph(backend, (tmp_path / f"m.{backend}").read_bytes())
    empty = {"codes": [], "weights": [], "features": []}
    empty["probabilities"] = example.plain_probabilities(example.SPEC, [], [], [])
    for vector in (empty, *example.VECTORS, empty):
        codes = np.array(vector["codes"], np.uint8).reshape(-1, 1)
        weights = np.rint(255 * np.array(vector["weights"])).astype(np.uint8)
        found = graph.run(feed(codes, weights, np.array(vector["features"], np.int32)))
        np.testing.assert_allclose(found, vector["probabilities"], atol=1e-4)


def test_a_graph_that_disagrees_is_not_written(fitted, backend, tmp_path, monkeypatch):
    path = tmp_path / f"m.{backend}"
    monkeypatch.setattr(encoder, "BYTE_SIGNS", encoder.BYTE_SIGNS[:, ::-1])  # the other bit order
    path.write_text("earlier")
    with pytest.raises(BitlexError, match='disagrees with numpy on "order a pizza'):
        pipeline.export(fitted, path, input="codes", data=fitted.with_name("t.tsv"))
    assert path.read_text() == "earlier"


def test_graphs_describe_themselves_and_no_file_holds_a_training_text(fitted, backend):
    path = fitted.with_suffix(f".{backend}")
    pipeline.export(fitted, path, input="codes", data=fitted.with_name("t.tsv"))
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
