"""What `export` writes, reports and refuses for a graph that takes text."""

import json
import warnings

import numpy as np
import onnx
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

import bitlex
import bitlex_assets
from bitlex import BitlexError, Classifier
from bitlex.classifier.text_graph import TextGraph
from bitlex_cli import main
from bitlex_export import pipeline
from bitlex_export.graphs.text import typos
from tests.device import small_tables
from tests.device.classifier import example
from tests.export.graphs import languages
from tests.intents import TRAIN, write_tsv

EXAMPLE = example.FILES / "example.blx"  # standalone, with four words of eight bits
FLAGS = {"truncated": ("int32", [1]), "answered": ("int32", [1])}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return languages.write(tmp_path_factory.mktemp("table") / "t.blx")


def exported(source, path, **options):
    report = pipeline.export(source, path, **options)
    return report, TextGraph(path.suffix[1:], path.read_bytes())


def onnx_interface(path):
    onnx.checker.check_model(path, full_check=True)
    file = onnx.load(path)
    assert [opset.domain for opset in file.opset_import] == [""]
    tensors = {
        value.name: value.type.tensor_type for value in (*file.graph.input, *file.graph.output)
    }
    dtype = onnx.helper.tensor_dtype_to_np_dtype
    return {
        name: (dtype(tensor.elem_type).name, [axis.dim_value for axis in tensor.shape.dim])
        for name, tensor in tensors.items()
    }


def tflite_interface(path):
    file = schema.ModelT.InitFromPackedBuf(path.read_bytes())
    assert schema.BuiltinOperator.CUSTOM not in [code.builtinCode for code in file.operatorCodes]
    assert all(t.shapeSignature is None for graph in file.subgraphs for t in graph.tensors)
    interpreter = Interpreter(str(path))
    signature = interpreter.get_signature_runner()
    tensors = signature.get_input_details() | signature.get_output_details()
    return {name: (t["dtype"].__name__, t["shape"].tolist()) for name, t in tensors.items()}


def test_a_graph_has_the_documented_tensors_and_only_built_in_operators(table, backend, tmp_path):
    path, interface = tmp_path / f"g.{backend}", globals()[f"{backend}_interface"]
    pipeline.export(EXAMPLE, path)
    answer = {"probabilities": ("float32", [2]), "label": ("uint8", [len("weather") + 1])}
    answer["declined"] = ("int32", [1])
    assert interface(path) == {"text": ("uint8", [320]), **FLAGS, **answer}
    pipeline.export(table, path, max_bytes=100)
    answer = {"code": ("uint8", [9]), "vector": ("float32", [72])}
    assert interface(path) == {"text": ("uint8", [100]), **FLAGS, **answer}


def test_a_standalone_model_gives_the_documented_vectors(backend, tmp_path):
    _, graph = exported(EXAMPLE, tmp_path / f"g.{backend}")
    for vector in example.VECTORS:
        outputs = graph(vector["text"].encode())
        np.testing.assert_allclose(outputs["probabilities"], vector["probabilities"], atol=1e-4)
        assert outputs["answered"] == (max(vector["probabilities"]) >= example.SPEC["threshold"])


@pytest.mark.parametrize("size", [16, 4096])
def test_the_smallest_and_the_largest_length_are_read_to_their_end(table, backend, tmp_path, size):
    report, graph = exported(table, tmp_path / f"g.{backend}", max_bytes=size)
    text = ("zug " * size)[: size - 8] + " Tüür"
    assert graph(text.encode())["code"].tolist() == bitlex.load(table).encode(text).tolist()
    assert [graph(f"{text}{more}".encode())["truncated"] for more in ("", "!")] == [0, 1]
    assert report["max_bytes"] == size


def test_a_table_with_one_word_and_nothing_to_guess_with_still_answers(backend, tmp_path):
    table = small_tables.table(tmp_path, ["card", "\u00ad"], alphabet="")
    _, graph = exported(tmp_path / "small.blx", tmp_path / f"g.{backend}")
    assert graph(b"crad")["code"].tolist() == table["card"].tolist()
    assert [graph(text)["answered"] for text in (b"cart", b"")] == [0, 0]


def test_a_size_is_nearly_filled_with_the_tasks_words_and_the_commonest(backend, tmp_path):
    path, fitted = tmp_path / f"g.{backend}", tmp_path / "m.blx"
    pipeline.fit(write_tsv(tmp_path / "t.tsv"), fitted, context=False)
    report, graph = exported(fitted, path, max_size=950_000)
    assert 945_000 < path.stat().st_size == report["size"] <= 950_000
    assert report["words"] < bitlex.load().words.index("sushi")
    for text in ("sushi", "suhsi restuarant", "the people of the world"):
        (expected,) = Classifier.load(fitted).predict(text, threshold=0)
        found = graph(text.encode())["probabilities"].max()
        assert found == pytest.approx(expected.probability, abs=1e-3)


def test_a_graph_holds_its_credits_but_no_example(taught, tmp_path):
    pipeline.export(taught, path := tmp_path / "g.onnx", max_size=1_000_000)
    metadata = {entry.key: entry.value for entry in onnx.load(path).metadata_props}
    assert json.loads(metadata["about"])["table"]["licence"] == bitlex.info()["licence"]
    assert json.loads(metadata["labels"]) == list(TRAIN)
    assert b"pizza" not in path.read_bytes()


def test_a_graph_that_guesses_wrongly_is_not_written(table, backend, tmp_path, monkeypatch):
    edits, path = typos.edits, tmp_path / f"g.{backend}"
    monkeypatch.setattr(typos, "edits", lambda points, alphabet: edits(points, alphabet[:1]))
    with pytest.raises(BitlexError, match=r"not written.* agrees with encode on \d+\.\d% of 69"):
        pipeline.export(table, path)
    assert not list(tmp_path.iterdir())


def test_the_agreement_is_with_the_model_that_was_given(fitted, tmp_path):
    rare = ["fettuccine", "overdraft", "lasagna", "stopover", "remittance", "dumplings", "motel"]
    data = write_tsv(tmp_path / "rare.tsv", {"food": rare[:3], "money": rare[3:]})
    with warnings.catch_warnings(action="ignore"):  # of the context layer
        pruned, graph = exported(fitted, tmp_path / "pruned.onnx", data=data, max_size=850_000)
    model = Classifier.load(fitted)
    lost = sum(graph(x.encode())["answered"].item() != len(model.predict(x)) for x in rare)
    assert lost >= 3
    assert pruned["parity"]["same_label"] <= 1 - lost / pruned["parity"]["texts"]


def test_the_agreement_of_a_pruned_table_is_with_the_whole_one(table, tmp_path):
    whole, _ = exported(table, tmp_path / "g.onnx")
    pruned, _ = exported(table, tmp_path / "g.onnx", max_size=whole["size"] - 3_000)
    assert pruned["parity"]["same_code"] < 0.9 < whole["parity"]["same_code"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (EXAMPLE, {"input": "words"}, "--input must be codes or text"),
        (EXAMPLE, {"input": "codes", "max_bytes": 100}, "--max-bytes needs --input text"),
        (EXAMPLE, {"input": "codes", "max_size": 10**6}, "--max-size needs --input text"),
        (EXAMPLE, {"max_bytes": 4097}, "from 16 to 4,096, found 4,097"),
        (EXAMPLE, {"max_size": 50_000}, r"--max-size.* [\d,]{7} bytes"),
        (EXAMPLE, {"encoding": "cp1252"}, "--encoding needs --data"),
        (bitlex_assets.TABLE, {"input": "codes"}, "--input codes needs a classifier"),
        (bitlex_assets.TABLE, {"table": EXAMPLE}, "--table needs a classifier"),
    ],
)
def test_a_bad_option_is_named_and_leaves_no_file(source, options, message, tmp_path):
    with pytest.raises(BitlexError, match=message):
        pipeline.export(source, tmp_path / "g.onnx", **options)
    assert not list(tmp_path.iterdir())


def test_the_command_checks_on_the_users_texts_in_their_encoding(table, tmp_path, capsys):
    (lines := tmp_path / "lines.txt").write_text("schöne Türen\nmüde Züge\n", encoding="cp850")
    output = ["-o", str(tmp_path / "g.onnx"), "--data"]
    assert not main(["export", str(table), *output, str(lines), "--encoding", "cp850"])
    assert "agrees with encode on 100.00% of 13 texts" in capsys.readouterr().out
    assert not main(["export", str(EXAMPLE), *output, str(write_tsv(tmp_path / "t.tsv"))])
    assert "agrees with predict on 100.00% of 57 texts" in capsys.readouterr().out
