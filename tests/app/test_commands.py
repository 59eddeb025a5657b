import json
import subprocess
import sys

import pytest

import bitlex
import bitlex_assets
from bitlex_cli import main
from tests.train import topics


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        return capsys.readouterr()

    return run


def test_queries_print_what_the_library_answers(run):
    table = bitlex.load()
    expected = [{"word": w, "similarity": s} for w, s in table.most_similar("queen", topn=3)]
    assert json.loads(run("similar", "Queen", "-n", 3, "--json").out) == {"results": expected}
    assert run("similar", "queen").out.split()[0] == expected[0]["word"]
    assert run("compare", "car", "truck").out == f"{table.similarity('car', 'truck'):.3f}\n"


@pytest.mark.parametrize("rule", ["sum", "bitwise"])
def test_an_analogy_leaves_out_its_own_words(run, rule):
    lines = run("analogy", "good", "better", "bad", "--rule", rule).out.splitlines()
    words = [line.rsplit(maxsplit=1)[0] for line in lines]
    assert "worse" in words
    assert not {"good", "better", "bad"} & set(words)


def test_a_guess_is_shown_as_one(run):
    out, err = run("similar", "qeuen", "--guess")
    assert (out.split()[0], err) == ("queen", 'bitlex: warning: guessed "qeuen" from "queen"\n')
    result = json.loads(run("compare", "my crad xqzt", "a card", "--json").out)
    assert (result["guessed"][0]["sources"], result["ignored"]) == (["card"], ["xqzt"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "qeuen"], "did you mean queen"),
        (["similar", ""], "found empty text"),
        (["similar", "\x1b[31mxqzt"], r"\x1b[31mxqzt"),
        (["similar", "queen", "-n", "-1"], "expected a whole number"),
        (["compare", "car", "xqzt"], '"xqzt" is not in the table'),
        (["info", "missing.blx"], "missing.blx: cannot read"),
        (["similar", "a", "--table", __file__], "expected a .blx file"),
        (["similar", "a", "--table", bitlex_assets.CLASSIFIER], "found a classifier"),
        (["binarize", "missing.vec", "-o", "t.blx"], "missing.vec: no such file"),
        (["export", "english-1", "--input", "codes", "-o", "t.onnx"], "codes needs a classifier"),
        (["frobnicate"], "invalid choice"),
    ],
)
def test_a_mistake_gets_one_line_and_status_two(run, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    out, err = run(*arguments, status=2)
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_info_names_the_kernel_and_the_licence(run):
    lines = dict(line.split("  ", 1) for line in run("info").out.splitlines() if "  " in line)
    assert lines["kernel"].strip() == bitlex.kernel.hamming.active()
    assert lines["licence"].strip() == "CC BY-SA 4.0"


def test_the_demo_gets_one_answer_from_every_back_end(run):
    answers = json.loads(run("demo", "--json").out)["answers"]
    assert list(answers) == bitlex.installed_backends()
    for backend_answers in answers.values():
        assert [answer and answer["label"] for answer in backend_answers] == [
            "food",
            "weather",
            None,
        ]


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_text(topics.corpus())
    (tmp_path / "d.csv").write_text("word,definition\nreda,redb\nredb,reda\n")
    rows = (f"{line[:3]},{line}\n" for line in topics.corpus(40).splitlines())
    (tmp_path / "l.csv").write_text("label,text\n" + "".join(rows))
    return ["c.txt", "--dictionary", "d.csv", "--dim", 16, "--sample", 0, "--threads", 1]


def test_build_gives_what_the_separate_commands_give(run, inputs, tmp_path):
    pytest.importorskip("ai_edge_litert")
    run("build", *inputs, "--labelled", "l.csv", "-o", "out")
    run("train", *inputs, "-o", "vectors.bin")
    run("binarize", "vectors.bin", "-o", "table.blx", "--threads", 1)
    run("fit", "l.csv", "--table", "table.blx", "-o", "model.blx", "--threads", 1)
    for graph in ("model.onnx", "model.tflite"):
        run("export", "model.blx", "--input", "codes", "-o", graph)
    for name in ("vectors.bin", "table.blx", "model.blx", "model.onnx", "model.tflite"):
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / name).read_bytes()
    assert "blu" in run("classify", "bluea bluec", "--model", "out/model.blx").out


def test_a_failed_build_leaves_the_earlier_one_whole(run, inputs, tmp_path):
    def files():
        return {path: path.read_bytes() for path in (tmp_path / "out").iterdir() if path.is_file()}

    run("build", *inputs, "-o", "out")
    before = files()
    run("build", *inputs, "--seed", 2, "--max-size", "1KB", "-o", "out", status=2)
    assert files() == before


def test_a_query_loads_no_desktop_library_and_no_network_module():
    code = "import sys; from bitlex_cli import main; main(['classify', 'hi']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "numpy" in loaded.stdout.split()
    assert not {"numba", "scipy", "onnxruntime", "kivy", "socket"} & set(loaded.stdout.split())
