"""Text graphs in the benchmark: made for the run, named by the user, or picked in the app."""

import json
import shutil
import sys

import pytest

import bitlex
from bitlex_app.logic import models
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.files.importing import receive
from bitlex_app.logic.session import Session
from bitlex_cli import main
from tests.needs import ROOT

RELEASED = ROOT / "tests/device/stored/1.0.0"
MODEL = RELEASED / "standalone.blx"

pytestmark = pytest.mark.filterwarnings("ignore:left out the (onnx|tflite) back end")


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    pytest.importorskip("onnx")
    from bitlex_export import pipeline

    path = tmp_path_factory.mktemp("graph") / "Mine.ONNX"
    pipeline.export(MODEL, path, input="text")
    return path


@pytest.fixture
def one_process(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)


def test_the_command_makes_the_models_text_graphs_for_the_run(graph, capsys, one_process):
    assert main(["bench", "--model", str(MODEL), "--runs", "2", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    for backend in bitlex.installed_backends()[1:]:
        assert result["latency_us"][f"text graph, {backend}"]["runs"] == 2
        assert result["latency_us"][f"text graph with a typo, {backend}"]["runs"] == 2
        assert f"text graph, {backend}" in result["memory_bytes"]
    assert result["bytes"]["text graph, onnx"] == graph.stat().st_size


def test_a_named_graph_is_the_only_one_timed(graph, capsys, one_process):
    assert main(["bench", "--model", str(MODEL), "--runs", "2", "--graph", str(graph)]) == 0
    shown = capsys.readouterr().out
    assert ("text graph, onnx" in shown, "text graph, tflite" in shown) == (True, False)


@pytest.mark.parametrize("suffix", [".onnx", ".tflite"])
@pytest.mark.parametrize(("cut", "cause"), [(None, "found inputs codes"), (500, "cannot open it")])
def test_a_graph_that_takes_no_text_is_refused(graph, tmp_path, one_process, suffix, cut, cause):
    path = (tmp_path / "graph").with_suffix(suffix)
    path.write_bytes((RELEASED / "fitted").with_suffix(suffix).read_bytes()[:cut])
    with pytest.raises(bitlex.BitlexError, match=f"(?s){cause}.*--input text"):
        bitlex.bench(model=MODEL, runs=1, graphs=[path])


def test_the_about_screen_times_the_chosen_model_and_a_picked_graph(graph, tmp_path, one_process):
    session = Session(tmp_path / "data")
    receive(session, [Document.at(MODEL)])
    timings = models.benchmark(session, Document.at(graph))
    assert {"Note search", "Teach", "Text graph, onnx"} <= dict(timings.times).keys()
    assert json.loads(timings.report)["bytes"]["float table"] == len(bitlex.load(MODEL)) * 1200

    shutil.copy(MODEL, tmp_path / "wrong.blx")
    with pytest.raises(bitlex.BitlexError, match=r"^“wrong.blx” cannot run on texts"):
        models.benchmark(session, Document.at(tmp_path / "wrong.blx"))
    assert [path.name for path in tmp_path.glob("data/imported/*")] == ["standalone.model.blx"]
    session.folder.close()
