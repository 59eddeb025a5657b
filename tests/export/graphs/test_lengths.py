"""The length that `export` chooses for a graph, and the share of texts that it says fit."""

import shutil
from dataclasses import replace

import pytest

import bitlex
from bitlex import Classifier, blx
from bitlex.classifier.model import Model
from bitlex.classifier.text_graph import TextGraph
from bitlex_cli import main
from bitlex_export import pipeline
from tests.device import small_tables
from tests.intents import write_tsv

WORDS = {"bank": "card", "weather": "rain"}
# A hundred texts of each label, of 9 to 504 bytes, and one of 3,004.
LONG = {label: [f"{word} " * n + "lost" for n in range(1, 101)] for label, word in WORDS.items()}
LONG["bank"].append("card " * 600 + "lost")
DENSE = {label: [word + "$" * n for n in range(200, 205)] for label, word in WORDS.items()}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """A small table, the long texts, and a model fitted to them."""
    folder = tmp_path_factory.mktemp("long")
    small_tables.table(folder, ["card", "rain", "lost", "my"])
    pipeline.fit(write_tsv(folder / "t.tsv", LONG), folder / "m.blx", table=folder / "small.blx")
    return folder


@pytest.fixture
def table(originals, tmp_path):
    return shutil.copytree(originals, tmp_path / "copy") / "small.blx"


def taught(table, examples):
    Classifier.teach(bitlex.load(table), examples).save(path := table.with_name("taught.blx"))
    return path


def share_read(path, examples):
    graph = TextGraph("onnx", path.read_bytes())
    texts = [text for texts in examples.values() for text in texts]
    return sum(not graph(text.encode())["truncated"].item() for text in texts) / len(texts)


@pytest.mark.parametrize("maker", ["fit", "teach"])
def test_the_default_covers_99_percent_of_the_training_texts_and_says_so(maker, table, capsys):
    model = table.with_name("m.blx") if maker == "fit" else taught(table, LONG)
    assert not main(["export", str(model), "-o", str(graph := table.with_name("g.onnx"))])
    printed = capsys.readouterr().out
    assert "up to 504 bytes" in printed
    assert "covers 99% of the training texts" in printed
    assert share_read(graph, LONG) == 200 / 201


def test_the_default_covers_texts_of_many_short_tokens(table):
    report = pipeline.export(taught(table, DENSE), graph := table.with_name("g.onnx"))
    assert report["coverage"] == share_read(graph, DENSE) == 1


def test_the_default_stops_at_the_limit(table):
    examples = {label: [word, f"{word} " * 900] for label, word in WORDS.items()}
    report = pipeline.export(taught(table, examples), table.with_name("g.onnx"))
    assert report["max_bytes"] == 4096
    assert report["coverage"] <= 0.5


def test_a_chosen_length_reports_its_share_and_counts_long_texts_as_disagreement(table):
    model, graph = table.with_name("m.blx"), table.with_name("g.onnx")
    report = pipeline.export(model, graph, max_bytes=256, data=table.with_name("t.tsv"))
    assert report["coverage"] == pytest.approx(share_read(graph, LONG), abs=0.01)
    assert report["parity"]["truncated"] == pytest.approx(2 * 101, abs=4)
    assert report["parity"]["same_label"] == pytest.approx(0.5, abs=0.05)


def test_a_model_of_long_texts_that_records_no_lengths_goes_by_data_or_gets_the_limit(table):
    path, graph = table.with_name("m.blx"), table.with_name("g.onnx")
    model = Model.read(blx.File.open(path))
    blx.write(path, replace(model, about={"table": {}, "data": {}}).sections())  # as 1.1.0 wrote it
    keys = ("max_bytes", "coverage", "coverage_of")
    assert [*map(pipeline.export(path, graph).get, keys)] == [4096, None, None]
    report = pipeline.export(path, graph, data=table.with_name("t.tsv"))
    assert [*map(report.get, keys)] == [505, 0.99, "data"]
