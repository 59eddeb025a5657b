import json
import sys
from pathlib import Path

import pytest

import bitlex
import bitlex_assets
from bitlex_cli import main

NOTES = "buy oat milk\ncall the dentist\nlocker 48213 \x1b[31m\nCall the dentist!\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        return main(arguments), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text(NOTES)
    assert run("index", "notes.txt", "-o", "notes.blx")[1].endswith("4 note(s)\n")
    return run


def test_search_gives_each_hit_and_says_what_it_guessed(run):
    status, out, err = run("search", "notes.blx", "dentsit", "-k", "1", "--json")
    (hit,) = json.loads(out)["results"]
    assert (status, hit["id"], hit["text"]) == (0, "notes.txt:2", "call the dentist")
    assert '"dentsit" from "dentist"' in err


def test_json_has_the_spans_of_the_words_that_matched(run):
    (hit,) = json.loads(run("search", "notes.blx", "oat milk", "--json")[1])["results"]
    assert (hit["text"], hit["spans"]) == ("buy oat milk", [[4, 7], [8, 12]])


def test_a_terminal_gets_the_words_marked_and_a_pipe_gets_no_escape(run, monkeypatch):
    Path("long.md").write_text(
        "It rained. " * 40 + "\n\nThe\tlocker \x1b[31m is\n 48213, upstairs."
    )
    run("index", "long.md", "-o", "long.blx")
    assert "\x1b" not in run("search", "long.blx", "locker", "48213")[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    marked = "The \x1b[1;4mlocker\x1b[0m \\x1b[31m is \x1b[1;4m48213\x1b[0m, upstairs.\n"
    assert marked in run("search", "long.blx", "locker", "48213")[1]


def test_a_word_that_a_note_has_is_not_reported_as_a_guess(run):
    Path("more.txt").write_text("upload to Vimeo\n")
    run("index", "more.txt", "-o", "more.blx")
    assert run("search", "more.blx", "vimeo")[2] == ""


def test_the_encoding_of_the_files_can_be_given(run):
    Path("more.txt").write_text("ёлка\n", "koi8-r")
    run("index", "more.txt", "-o", "more.blx", "--encoding", "koi8-r")
    assert "ёлка" in run("search", "more.blx", "елка")[1]


def test_a_note_cannot_steer_the_terminal(run):
    out = run("search", "notes.blx", "48213")[1]
    assert r"notes.txt:3  locker 48213 \x1b[31m" in out
    assert "matched by spelling: 48213" in out


def test_a_flag_may_stand_anywhere(run):
    usual = run("search", "notes.blx", "tooth", "doctor", "-k", "1")
    assert "dentist" in usual[1]
    assert run("search", "notes.blx", "-k", "1", "tooth", "doctor") == usual
    assert run("search", "notes.blx", "tooth", "-k", "1", "doctor") == usual
    assert run("search", "notes.blx", "tooth", "--doctor")[0] == 2


def test_no_hit_is_said_plainly(run):
    assert run("search", "notes.blx", "quantum", "physics")[:2] == (0, "Nothing related.\n")


def test_near_duplicates_are_listed(run):
    out = run("search", "notes.blx", "--duplicates")[1]
    assert out == "notes.txt:2  call the dentist\nnotes.txt:4  Call the dentist!\n"
    assert run("search", "notes.blx")[0] == 2


def test_an_index_replaces_an_index_but_no_other_file(run):
    assert run("index", "notes.txt", "-o", "notes.blx", "--by", "file")[0] == 0
    assert json.loads(run("info", "notes.blx", "--json")[1])["notes"] == 1
    assert run("index", "notes.txt", "-o", "notes.txt")[0] == 2
    assert Path("notes.txt").read_text() == NOTES


def test_define_gives_senses_words_or_a_way_forward(run):
    status, out, _ = run("define", "bank", "--context", "cash from the bank", "-k", "1", "--json")
    (sense,) = json.loads(out)["results"]
    assert (status, sense["word"], "financial" in sense["definition"]) == (0, "bank", True)
    assert run("define", "ice", "cream")[1].startswith("ice cream (noun)  frozen")
    assert run("define", "--describe", "fear of heights")[1].startswith("acrophobia (noun)")
    assert run("define", "--describe", "zxqvj")[:2] == (0, "No word fits.\n")
    for arguments, advice in (
        (["onomatopia"], "did you mean onomatopoeia"),
        (["fear of heights"], "--describe finds"),
        ([], "either a word"),
    ):
        status, _, err = run("define", *arguments)
        assert (status, advice in err) == (2, True)


def test_define_shows_examples_opposites_and_labels(run):
    lines = [line.strip() for line in run("define", "hot", "-k", "1")[1].splitlines()]
    assert lines[-2:] == ['"hot stove"', "opposite: cold"]
    assert "[dated] " in run("define", "gay")[1]
    assert "offensive] a dull" in run("define", "dog", "--offensive")[1]


def test_a_language_or_a_pack_adds_to_those_that_a_file_was_made_with(run):
    Path("ru.txt").write_text("купить молоко\nпозвонить врачу\n", "utf-8")
    run("index", "ru.txt", "--language", "ru", "-o", "ru.blx")
    table = bitlex.load(languages="ru")
    examples = {"shop": ["купить молоко", "купить хлеб"], "call": ["позвонить врачу"]}
    bitlex.Classifier.teach(table, examples).save("model.blx")
    german = str(bitlex_assets.FOLDER / "de-1.blx")
    for flags in (["--language", "de"], ["--pack", german], ["--table", "english-2"]):
        query = "milk" if "--table" in flags else "Milch"
        hits = json.loads(run("search", "ru.blx", query, "--json", *flags)[1])["results"]
        assert hits[0]["text"] == "купить молоко"
        assert run("classify", f"buy {query}", "--model=model.blx", *flags)[1].startswith("shop")


def test_an_index_whose_own_pack_is_gone_keeps_its_languages(run):
    pack = "terms.blx"
    Path("terms.csv").write_text("term,definition\nzorblat,a sweet red fruit\n")
    Path("ru.txt").write_text("купить молоко\nпозвонить врачу\n", "utf-8")
    run("extend", "terms.csv", "--as-pack", "-o", pack)
    run("index", "ru.txt", "--language", "ru", "--pack", pack, "-o", "ru.blx")
    Path(pack).unlink()
    _, out, err = run("search", "ru.blx", "milk")
    assert "купить молоко" in out
    assert "packs is gone" in err


def test_where_filters_by_what_index_found_and_json_places_the_passage(run):
    Path("a.csv").write_text("text,year\nsee the dentist,2025\npay the dentist,2026\n")
    Path("b.md").write_text("# Home\nLock up.\n# Teeth\nRing the dentist.")
    run("index", "a.csv", "b.md", "-o", "a.blx")

    def found(*where):
        flags = (f"--where={condition}" for condition in where)
        return json.loads(run("search", "a.blx", "dentist", "--json", *flags)[1])["results"]

    assert [hit["metadata"] for hit in found("year=2026")] == [{"file": "a.csv", "year": 2026}]
    assert len(found("year=2025", "year=2026")) == 2
    assert found("year=2025", "file=b.md") == []
    (hit,) = found("file=b.md")
    assert (hit["heading"], hit["start"], hit["end"]) == ("Teeth", 16, 41)
    assert 'no note has the key "yr"' in run("search", "a.blx", "dentist", "--where", "yr=1")[2]
    assert "KEY=VALUE" in run("search", "a.blx", "dentist", "--where", "2026")[2]


def test_operators_can_be_turned_off(run):
    assert "Nothing related" in run("search", "notes.blx", "milk -oat")[1]
    assert "buy oat milk" in run("search", "notes.blx", "milk -oat", "--no-operators")[1]
