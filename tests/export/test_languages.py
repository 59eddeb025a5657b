"""Language packs through the desktop's commands."""

import numpy as np
import pytest

import bitlex
from bitlex import Classifier
from bitlex.locate import language_path
from bitlex_cli import main
from bitlex_export import pipeline
from tests.intents import write_tsv

ES, DE = map(language_path, ("es", "de"))
FLIGHT = "reserva un vuelo y un hotel"


def best(model, text):
    return model.predict(text, threshold=0)[0].label


@pytest.fixture
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_tsv(tmp_path / "rows.tsv")


def test_a_standalone_classifier_holds_its_languages_within_its_size(rows):
    made = pipeline.fit(rows, "m.blx", packs=[ES, DE], standalone=True, max_size=900_000)
    model = Classifier.load("m.blx")
    assert made["size"] <= 900_000
    assert "Tatoeba" in made["table_credit"]
    assert [best(model, text) for text in (FLIGHT, "ich will Suppe essen")] == ["travel", "food"]


@pytest.mark.parametrize("options", [{"standalone": True, "max_size": 500_000}, {"packs": [DE]}])
def test_languages_are_added_at_load_to_whatever_a_model_stands_on(rows, options):
    pipeline.fit(rows, "m.blx", **options)
    for languages in (["es"], ["es", "de"]):
        model = Classifier.load("m.blx", table=bitlex.load(languages=languages))
        assert best(model, FLIGHT) == "travel"


def test_pruning_keeps_a_corpus_in_each_of_its_languages(rows, tmp_path):
    (tmp_path / "c.txt").write_text("the dog\ndie Straße ist lang", encoding="utf-8")
    pipeline.prune("t.blx", packs=[ES, DE], corpus="c.txt")
    small, whole = bitlex.load("t.blx"), bitlex.load(languages="de")
    assert (len(small) < 10, "de" in small.languages) == (True, True)
    assert np.array_equal(small["Straße"], whole["Straße"])


def test_the_command_line_says_which_language_would_read_a_text(rows, capsys):
    assert main(["index", str(rows), "-o", "n.blx"]) == 0
    for command in ("classify 我的卡丢了", "search n.blx 披萨", "compare 猫咪 cat", "similar 猫咪"):
        main(command.split())
        assert "--language zh" in capsys.readouterr().err
        assert main([*command.split(), "--language", "zh"]) == 0
        assert "--language" not in capsys.readouterr().err


def test_similar_translates(capsys):
    assert main(["similar", "dog", "--in", "es", "-n", "1"]) == 0
    assert capsys.readouterr().out.split()[0] == "perro"


def test_an_unknown_code_gets_the_known_ones(rows, capsys):
    for command, known in (
        ("similar a --language xx", "es, fr"),
        ("language xx -o p.blx", "hy, id, it"),
    ):
        assert main(command.split()) == 2
        assert known in capsys.readouterr().err


def test_a_packs_report_is_shown_and_is_no_tables(rows, capsys):
    assert main(["info", str(ES)]) == 0
    assert "find their English sentence first" in capsys.readouterr().out
    assert main(["plot", "--sizes", str(ES), "-o", "p.png"]) == 2
    assert "it has no report" in capsys.readouterr().err
