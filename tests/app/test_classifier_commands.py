import io
import json
import sys

import pytest

from bitlex_cli import main
from tests.device.classifier.example import FILES
from tests.intents import write_tsv

CLASSIFY = ("classify", "--model", str(FILES / "example.blx"))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(*arguments, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        return main(arguments), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    write_tsv(tmp_path / "t.tsv")
    return run


def test_a_model_is_fitted_exported_run_and_scored(run):
    status, out, _ = run("fit", "t.tsv", "-o", "m.blx", "--threshold", "0.4")
    assert (status, "KB" in out, "on 24 held-out rows" in out) == (0, True, True)
    assert (
        "with predict on 100.00% of 57"
        in run("export", "m.blx", "-o", "m.onnx", "--data", "t.tsv")[1]
    )
    out = run("classify", "--model", "m.blx", "--backend", "onnx", "--explain", "the soup")[1]
    label, _, words = out.split("\t")
    assert (label, words.split()[0]) == ("food", "soup")
    out = " ".join(run("evaluate", "m.blx", "t.tsv")[1].split())
    assert "travel 1.000 1.000 1.000 8" in out
    assert "at threshold 0.4 100.0% answered" in out
    assert json.loads(run("info", "m.blx", "--json")[1])["labels"] == ["food", "money", "travel"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("newline", "last"), [("\n", "\n"), ("\r\n", ""), ("\r", "\r")])
def test_each_line_of_standard_input_gets_one_answer(run, encoding, newline, last):
    typed = newline.join(["lost my card", "", "zzzzé", "my", "rain"]) + last
    status, out, _ = run(*CLASSIFY, typed=typed.encode(encoding))
    assert status == 0
    assert [line.split("\t")[0] for line in out.splitlines()] == [
        "bank",
        "no answer: the text is empty",
        "no answer: too few words are known",
        "no answer: no label is likely enough",
        "weather",
    ]


def test_json_has_one_line_for_each_text(run):
    out = run(*CLASSIFY, "--json", "-k", "2", "--threshold", "0", "my", "")[1]
    assert [len(json.loads(line)["predictions"]) for line in out.splitlines()] == [2, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("classify", "--model", "t.tsv", "hi"), "expected a .blx file"),
        ((*CLASSIFY, "--threshold", "2", "hi"), "from 0 to 1"),
        (("fit", "t.tsv", "-o", "m.onnx"), "ends in .blx"),
        (("fit", "t.tsv", "-o", "m.blx", "--max-size", "1KB"), "--max-size"),
        (("fit", "t.tsv", "-o", "m.blx", "--max-size", "1KB", "--standalone"), "--max-size"),
        (("fit", "t.tsv", "-o", "m.blx", "--max-size", "0", "--standalone"), "--max-size"),
        (("export", CLASSIFY[2], "-o", "m.bin"), ".onnx or .tflite"),
        (("evaluate", CLASSIFY[2]), "needs DATA"),
        (("evaluate", "--picture", "c.png"), "needs a classifier"),
    ],
)
def test_a_mistake_gets_one_message(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
