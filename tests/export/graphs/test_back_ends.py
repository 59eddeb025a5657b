"""Graphs that take text, as back ends of `Classifier.load` and as files that `evaluate` scores."""

import lzma
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from ai_edge_litert.interpreter import Interpreter

import bitlex
from bitlex import BitlexError, BitlexWarning, Classifier, blx
from bitlex.classifier import litert_java
from bitlex.classifier.engine import Engine
from bitlex.classifier.text_graph import TextGraph
from bitlex.locate import language_path
from bitlex_cli import main
from bitlex_export import pipeline
from tests.app.test_java_bridges import java  # noqa: F401
from tests.device.classifier import example
from tests.export.graphs import languages
from tests.intents import COMMANDS, OFF_TOPIC, TRAIN, UNSEEN, write_several, write_tsv

EXAMPLE = example.FILES / "example.blx"
SHORT = [
    *UNSEEN.values(),
    *OFF_TOPIC[:3],
    *("open the dorr", "don't open the door", "do not play that", "pay my bill and book a flight"),
    *("", "zqxj vbnk", "我想买一只猫", "mach die Tür auf", "call \ud800 Sam", "cafe\u0301\u0323"),
]
REVERSED = "open the door," + " " * 400 + "no, don't open the door"


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """Two models on one small table, which lies inside the first."""
    folder = tmp_path_factory.mktemp("models")
    several = folder / "several.blx"
    pipeline.fit(write_several(folder / "t.tsv"), several, standalone=True, max_size=500_000)
    Classifier.teach(bitlex.load(several), COMMANDS).save(folder / "commands.blx")
    return folder


@pytest.fixture(scope="module")
def models(sources, backend):
    for name in ("commands", "several"):
        pipeline.export(sources / f"{name}.blx", sources / f"{name}.{backend}")
    return sources


@pytest.fixture
def small(tmp_path, backend):
    """The example model, with its graph beside it."""
    path = Path(shutil.copy(EXAMPLE, tmp_path))
    pipeline.export(path, path.with_suffix(f".{backend}"))
    return path


@pytest.fixture(params=["1.1.0", "2.0.0"])
def release(request):
    return request.param


@pytest.fixture
def stored(tmp_path, backend, release):
    """The example model, with the graph that a release wrote for `--input text --max-bytes 32`."""
    path = Path(shutil.copy(EXAMPLE, tmp_path))
    packed = Path(__file__).parent / "stored" / f"example-{release}.{backend}.xz"
    path.with_suffix(f".{backend}").write_bytes(lzma.decompress(packed.read_bytes()))
    return path


def assert_same(model, plain, texts):
    for k, threshold in ((None, None), (2, None), (2, 0), (1, 0.99)):
        for text in texts:
            found, expected = (each.predict(text, k, threshold) for each in (model, plain))
            by_label = {answer.label: answer.probability for answer in expected}
            assert {x.label: x.probability for x in found} == pytest.approx(by_label, abs=1e-3), (
                text
            )


def test_the_default_graph_takes_text_and_refuses_a_negated_command(models, backend):
    graph = TextGraph(backend, (models / f"commands.{backend}").read_bytes())
    texts = (b"open the door", b"do not open the door", REVERSED.encode())
    assert [graph(text)["answered"] for text in texts] == [1, 0, 0]


@pytest.mark.parametrize("name", ["commands", "several"])
def test_a_back_end_gives_predicts_answers_with_numpy_only_for_long_texts(
    models, backend, name, monkeypatch
):
    model, plain = (Classifier.load(models / f"{name}.blx", each) for each in (backend, "numpy"))
    assert_same(model, plain, [*SHORT, REVERSED, "pizza" + "$" * 200, "ﷺ " * 20 + "pizza"])
    expected = model.predict_many(SHORT)
    monkeypatch.delattr(Engine, "_forward")
    assert model.predict_many(SHORT) == expected
    assert model.backend == backend


def test_a_back_end_pickles_and_threads_share_it(small, backend):
    model = pickle.loads(pickle.dumps(Classifier.load(small, backend)))
    texts = [vector["text"] for vector in example.VECTORS] * 50
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: model.predict(text, 2, 0), texts))
    assert found == Classifier.load(small, backend).predict_many(texts, 2, 0)


def assert_left_to_numpy(path, backend):
    with pytest.warns(BitlexWarning, match="numpy answers in its place"):
        model = Classifier.load(path, backend)
    assert model.backend == "numpy"
    assert_same(model, Classifier.load(path), SHORT)


def test_a_pruned_graph_leaves_the_answers_to_numpy(sources, backend, tmp_path):
    path = Path(shutil.copy(sources / "several.blx", tmp_path))
    pipeline.export(path, path.with_suffix(f".{backend}"), max_size=400_000)
    assert_left_to_numpy(path, backend)


def test_a_graph_runs_only_with_the_packs_that_it_holds(fitted, tmp_path):
    path, packs = Path(shutil.copy(fitted, tmp_path)), [language_path("de")]
    pipeline.export(path, path.with_suffix(".onnx"), packs=packs, data=fitted.with_name("t.tsv"))
    table = bitlex.load(packs=packs)
    model, plain = (Classifier.load(path, each, table=table) for each in ("onnx", "numpy"))
    assert model.backend == "onnx"
    assert_same(model, plain, [*SHORT, "ich möchte Suppe kochen"])
    assert_left_to_numpy(path, "onnx")


def test_a_damaged_or_foreign_graph_is_refused(small, backend):
    graph = small.with_suffix(f".{backend}")
    whole = graph.read_bytes()
    graph.write_bytes(whole[:50_000] + bytes([whole[50_000] ^ 1]) + whole[50_001:])
    with pytest.raises(BitlexError, match="damaged"):
        Classifier.load(small, backend)
    with pytest.raises(BitlexError, match="damaged"):
        pipeline.evaluate(graph, write_tsv(small.with_name("t.tsv")))
    graph.write_bytes(whole)
    blx.write(small, example.sections(gain=0.5))
    with pytest.raises(BitlexError, match="not the graph of"):
        Classifier.load(small, backend)


def test_a_stored_graph_runs_but_does_not_answer_for_a_text_that_it_cut(stored, backend, release):
    long = "lost my card " * 3 + "rain " * 30
    graph = stored.with_suffix(f".{backend}")
    assert TextGraph(backend, graph.read_bytes())(long.encode())["answered"] == (release == "1.1.0")
    model = Classifier.load(stored, backend)
    assert model.backend == backend
    assert_same(model, Classifier.load(stored), ["lost my card", "rain", long])
    rows = write_tsv(stored.with_name("t.tsv"), {"bank": ["lost my card", long]})
    result = pipeline.evaluate(graph, rows)
    assert (result["answered"], result["truncated"]) == (0.5, 1)


@pytest.mark.parametrize("name", ["commands", "several"])
def test_a_graph_alone_scores_as_its_model_does(models, backend, name, tmp_path):
    graph = Path(shutil.copy(models / f"{name}.{backend}", tmp_path))
    rows = {"open": ["open up", "don't open it", "zqxj"], "call": ["ring Ana", "play jazz"]}
    test = models / "t.tsv" if name == "several" else write_tsv(tmp_path / "t.tsv", rows)
    found, expected = (pipeline.evaluate(file, test) for file in (graph, models / f"{name}.blx"))
    for key in ("accuracy", "macro_f1", "answered", "answered_right", "threshold"):
        assert found[key] == pytest.approx(expected[key])
    assert found["size"] == graph.stat().st_size


def test_the_command_scores_a_long_text_as_unanswered(small, backend, capsys):
    rows = write_tsv(small.with_name("t.tsv"), {"bank": ["lost my card", "lost my card " * 30]})
    small.unlink()
    assert not main(["evaluate", str(small.with_suffix(f".{backend}")), str(rows)])
    printed = " ".join(capsys.readouterr().out.split())
    assert "accuracy 50.0% of 2 texts" in printed
    assert "too long to answer 1 of the texts" in printed


def test_a_file_that_cannot_be_scored_is_named(small, backend, tmp_path):
    graph, rows = small.with_suffix(f".{backend}"), write_tsv(tmp_path / "t.tsv", TRAIN)

    def assert_refused(message, **options):
        with pytest.raises(BitlexError, match=f"example.{backend}: .*{message}"):
            pipeline.evaluate(graph, rows, **options)

    assert_refused("need a .blx file", table=small)
    graph.write_bytes(graph.read_bytes()[:100_000])
    assert_refused("damaged|expected a graph")
    pipeline.export(small, graph, input="codes")
    assert_refused(f"--backend {backend}")
    pipeline.export(languages.write(tmp_path / "table.blx"), graph)
    assert_refused("found a table's")
    graph.unlink()
    assert_refused("cannot read")


class JavaInterpreter:
    """`org.tensorflow.lite.Interpreter` for static shapes, on top of the Python one."""

    def __init__(self, model, options):
        inner = self.inner = Interpreter(model_content=bytes(model.data))
        inner.allocate_tensors()
        self.inputs, self.outputs = inner.get_input_details(), inner.get_output_details()
        self.getInputTensorCount, self.getOutputTensorCount = (
            self.inputs.__len__,
            self.outputs.__len__,
        )
        self.getInputTensor = lambda place: self.tensor(self.inputs[place])
        self.getOutputTensor = lambda place: self.tensor(self.outputs[place])

    def tensor(self, details):
        size = self.inner.get_tensor(details["index"]).nbytes
        return SimpleNamespace(name=lambda: details["name"], numBytes=lambda: size)

    def runForMultipleInputsOutputs(self, inputs, outputs):  # noqa: N802
        self.inner.tensor(self.inputs[0]["index"])()[:] = list(inputs[0].data)
        self.inner.invoke()
        for place, details in enumerate(self.outputs):
            outputs[place].put(self.inner.get_tensor(details["index"]).tobytes())


def test_litert_through_java_gives_predicts_answers(java, tmp_path):  # noqa: F811
    path, threads = Path(shutil.copy(EXAMPLE, tmp_path)), []
    pipeline.export(path, path.with_suffix(".tflite"))
    options = SimpleNamespace(setNumThreads=threads.append)
    java["org.tensorflow.lite.Interpreter"] = JavaInterpreter
    java["org.tensorflow.lite.Interpreter$Options"] = lambda: options
    litert_java.classes.cache_clear()
    texts = ["lost my card", "rain", "", "lost my card " * 30 + "rain " * 300]
    assert_same(Classifier.load(path, "tflite"), Classifier.load(path), texts)
    assert threads == [1]
