"""Import and export."""

import errno
import json
import os
import random
import re
import time
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import Mock

import pytest

import bitlex
from bitlex_app.logic import teaching
from bitlex_app.logic.errors import UNEXPECTED, UserError, user_message
from bitlex_app.logic.files import backup, documents, importing
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.notes.note import Note
from bitlex_app.logic.notes.notebook import Draft
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import STARTER, TAUGHT
from tests.app.logic.reading import imported, texts, titles
from tests.app.logic.test_versions import SECOND, THIRD, killed_at

# Outside a quoted name it has no path, no code, and no second sentence.
PART = r"(?:“[^”]*”|[^.\n/\[\]“']|\.blx)*"
ONE_SENTENCE = re.compile(rf"(?=[A-Z“]){PART}, so {PART}\.")


@pytest.fixture
def other(tmp_path):
    with closing(Session(tmp_path / "other")) as session:
        yield session


def exported(session, path):
    backup.export(session, Document.at(path))
    return path


def test_an_export_restores_everything_once_and_shows_the_labels(session, other, tmp_path):
    for text in ("=1+1 [b]é🦷[/b]\nsecond line", "twice", "twice"):
        session.notebook.write(draft := Draft(), text)
    session.notebook.pin(draft, True)
    session.training_set.merge(teaching.EXAMPLES)
    session.word_lists.star(["tea"])
    message = backup.export(session, Document.at(path := tmp_path / "out.json"))
    assert message == "Exported 3 notes, 9 examples and 1 starred word to “out.json”"
    assert imported(other, path) == "Added 3 notes, 9 examples and 1 starred word"
    assert imported(other, path).startswith("Added nothing")
    assert other.notebook.notes() == session.notebook.notes()
    assert (other.training_set.examples, other.settings.model) == (teaching.EXAMPLES, TAUGHT)


def test_an_export_brings_back_nothing_older_and_offers_what_was_deleted(
    session, restart, tmp_path
):
    session.notebook.merge([*map(Note.new, ["edited", "binned", "twin", "twin"])])
    session.notebook.pin(Draft(3), True)
    session.training_set.merge(
        {"food": ["pizza", "soup", "flight"], "old": ["report"], "pets": ["dog"]}
    )
    path, saved = exported(session, tmp_path / "out.json"), session.notebook.notes()
    session.notebook.write(Draft(1), "edited again")
    session.notebook.write(Draft(2), "binned after an edit")
    for id in (2, 3, 4):
        session.notebook.delete(Draft(id))
    session.notebook.purge([3, 4])
    session.training_set.replace(["soup"], {"travel": ["flight"]})
    session.training_set.rename("old", "work"), session.training_set.delete("pets")
    before, session = session.training_set.examples, restart()
    offer = imported(session, path)
    assert offer.message == "Added nothing"
    assert "has 3 notes, 1 label and 2 examples that you deleted" in offer.question
    assert (texts(session), session.training_set.examples) == (["edited again"], before)

    assert titles(session, "twin") == []
    assert offer.accept() == "Restored 3 notes, 1 label and 2 examples"
    assert (titles(session, "twin"), session.notebook.bin()) == (["twin", "twin"], [])
    session = restart()
    assert texts(session)[:2] == ["edited again", "binned after an edit"]
    assert session.notebook.notes()[2:] == saved[2:]
    assert session.training_set.examples == before | {"food": ["pizza", "soup"], "pets": ["dog"]}
    assert imported(session, path).startswith("Added nothing")


def test_a_later_edit_from_another_device_is_taken_and_can_be_undone(session, other, tmp_path):
    session.notebook.write(Draft(), "milk")
    imported(other, exported(session, tmp_path / "a.json"))
    time.sleep(0.002)
    other.notebook.write(Draft(1), "oat milk"), other.notebook.write(Draft(), "eggs")
    message = imported(session, exported(other, tmp_path / "b.json"))
    assert (message, texts(session)) == ("Added 1 note, and updated 1 note", ["oat milk", "eggs"])
    assert session.notebook.undo(Draft(1)) == "milk"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_text_file_reads_alike_however_it_was_saved(session, tmp_path, encoding, line_end):
    text = "Réunion à côté du café, déjà réservé.\nN’oublie pas les crêpes et le thé."
    (tmp_path / "Lundi.TXT").write_text(text + "\n", encoding, newline=line_end)
    assert imported(session, tmp_path / "Lundi.TXT") == "Added 1 note"
    assert texts(session) == [f"Lundi\n{text}"]


@pytest.mark.parametrize("stray", [b"", b"\xa3", b"\x92"])
@pytest.mark.parametrize("text", ["Don’t forget", "Café at five", "Well done 👍", "купить молоко"])
def test_utf_8_reads_right_even_with_a_stray_byte(session, tmp_path, text, stray):
    (tmp_path / "a.txt").write_bytes(text.encode() + b"\nprice " + stray + b"5")
    imported(session, tmp_path / "a.txt")
    assert texts(session) == [f"a\n{text}\nprice {'�' * len(stray)}5"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Café at five", "cp1252"),
        ("Не забудь купить молоко и хлеб по дороге домой", "cp1251"),
        ("明日の午後、歯医者の予約を変更してください。", "shift_jis"),
        ("Call the dentist on Monday", "utf-16-le"),
    ],
)
def test_a_code_page_reads_right(session, tmp_path, text, encoding):
    (tmp_path / "a.txt").write_text(text, encoding)
    imported(session, tmp_path / "a.txt")
    assert texts(session) == [f"a\n{text}"]


def test_a_folder_of_texts_is_imported_once_and_a_bad_file_is_named(session, tmp_path):
    files = {
        "a.md": "# Soup\nleeks",
        "sub/Empty.md": "",
        "sub/b.txt": "B\nmore",
        "bad.txt": "\0\0\0\1\2\0\0\0\0\3\xff",
    }
    for name, text in (files | {".trash/c.md": "no", "photo.png": "no"}).items():
        (path := tmp_path / "vault" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    found = documents.texts_in(tmp_path / "vault")
    assert importing.receive(session, found) == "Added 3 notes; 1 could not be read"
    assert "; the app has 3 already" in importing.receive(session, found)
    assert (sorted(titles(session)), "“bad.txt”" in session.folder.notices[0]) == (
        ["B", "Empty", "Soup"],
        True,
    )


def test_an_index_is_imported_as_notes(session, tmp_path):
    index = bitlex.TextIndex()
    index.add(["buy milk"], ids=["todo.txt:1"])
    index.save(tmp_path / "index.blx")
    assert imported(session, tmp_path / "index.blx") == "Added 1 note"
    assert titles(session, "milk") == ["buy milk"]


@pytest.mark.desktop
def test_a_classifier_runs_on_a_back_end_once_its_graph_is_imported(session, restart, tmp_path):
    pytest.importorskip("onnx")
    from bitlex_export import pipeline

    model, graph = tmp_path / "Starter.blx", tmp_path / "any.onnx"
    bitlex.Classifier.teach(session.table, teaching.EXAMPLES).save(model)
    pipeline.export(model, graph)
    imported(session, model)
    assert session.models() == [STARTER, TAUGHT, "Starter 2"]
    with pytest.raises(UserError, match="needs its onnx graph"):
        session.choose_model("Starter 2", "onnx")
    assert session.classifier().backend == "numpy"
    imported(session, graph)
    session = restart()
    assert (session.classifier().backend, session.classifier().labels) == (
        "onnx",
        [*teaching.EXAMPLES],
    )

    importing.discard(session, "model", "Starter 2")
    assert list(session.folder.path.glob("imported/*")) == []
    session.folder.write_json("settings.json", {"model": "Starter 2"})
    session = restart()
    assert session.classifier().labels == bitlex.Classifier.load().labels
    assert "“Starter 2” could not be opened" in session.folder.notices[0]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("photo.png", b"\x89PNG\r\n\x1a\n", "pick a text"),
        ("milk.blx", b"buy milk", "check that it is whole"),
        ("cut.blx", b"\x89BLX\r\n\x1a\n half", "check that it is whole"),
        ("cut.json", b'{"notes": ["a"', "check that it is whole"),
        ("other.json", b'{"notes": [1]}', "this app or bitlex made it"),
        ("labels.json", b'{"notes": ["a"], "examples": {"x": "y"}}', "made it"),
        ("half.json", b'{"notes": ["a"], "examples": {"\\ud83e": ["y"]}}', "made it"),
        ("wordless.json", b'{"notes": ["a"], "examples": {"x": ["?"]}}', "add one"),
        ("later.json", b'{"version": 2, "notes": ["a"]}', "update the app"),
        ("model.tflite", b"TFL3", ".blx file first"),
        ("long.txt", b"a" * 250_001, "split it"),
        ("missing.txt", None, "check its name"),
        ("missing.json", None, "check its name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_refused_gets_one_sentence_and_changes_nothing(
    session, tmp_path, name, content, advice
):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises((UserError, OSError)) as caught:
        imported(session, tmp_path / name)
    assert ONE_SENTENCE.fullmatch(message := user_message(caught.value)), message
    assert advice in message
    assert {path.name for path in session.folder.path.rglob("*")} <= {".lock", "imported"}


def test_an_export_with_any_value_out_of_place_is_read_or_plainly_refused(session, tmp_path):
    draw, refused = random.Random(0), 0
    strange = [None, True, -1, 2**70, 1e300, float("nan"), "", "\0", [], [1], {}, {"a": []}, [[]]]
    for _ in range(50 * int(os.environ.get("BITLEX_FUZZ", "1"))):
        node = saved = json.loads((draw.choice([SECOND, THIRD]) / "export.json").read_bytes())
        key = draw.choice([*node])
        while isinstance(node[key], list | dict) and node[key] and draw.random() < 0.75:
            node = node[key]
            key = draw.choice([*node] if isinstance(node, dict) else range(len(node)))
        node[key] = draw.choice(strange)
        (tmp_path / "in.json").write_text(json.dumps(saved))
        try:
            imported(session, tmp_path / "in.json")
        except UserError:
            refused += 1
        titles(session), titles(session, "milk")
    assert refused > 15


@pytest.mark.parametrize("target", ["data/.lock/out.json", "", "x" * 300])
def test_an_export_that_fails_gets_one_sentence(session, tmp_path, target):
    with pytest.raises((bitlex.BitlexError, OSError)) as caught:
        exported(session, tmp_path / target)
    assert ONE_SENTENCE.fullmatch(user_message(caught.value))
    assert user_message(caught.value) != UNEXPECTED


def test_a_full_disk_keeps_an_old_export(session, tmp_path, full_disk):
    (tmp_path / "out.json").write_text("old")
    texts(session), full_disk()
    with pytest.raises(bitlex.BitlexError, match="No space"):
        exported(session, tmp_path / "out.json")
    assert [path.read_text() for path in tmp_path.glob("*out*")] == ["old"]


def test_a_full_disk_is_not_blamed_on_the_imported_file(session, tmp_path, monkeypatch):
    (tmp_path / "in.json").write_text('{"notes": [], "starred": ["tea"]}')
    monkeypatch.setattr(Path, "replace", Mock(side_effect=OSError(errno.ENOSPC, "No space")))
    with pytest.raises(bitlex.BitlexError) as caught:
        imported(session, tmp_path / "in.json")
    assert "no room left" in user_message(caught.value)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_killed_import_or_export_leaves_no_draft_after_the_next_start(tmp_path):
    def job():
        session = Session(tmp_path / "data")
        exported(session, tmp_path / "out.json")
        imported(session, tmp_path / "out.json")

    def hidden():
        return {re.sub(r"\.\w{8}\.tmp", ".tmp", p.name) for p in tmp_path.rglob(".*")} - {".lock"}

    left, line = set(), 0
    while killed_at(line := line + 4, job):
        left |= hidden()
        Session(tmp_path / "data").close()
        assert hidden() == set()
    assert left == {".out.json.tmp", ".outgoing", ".incoming"}


def test_browsing_survives_any_path_and_any_name(tmp_path):
    (tmp_path / "a.blx").touch()
    with suppress(OSError):  # some systems allow no such name
        (tmp_path / "\udcff.blx").touch()
    assert [name for name, _ in documents.browse(f"{tmp_path}/{'x' * 300}")] == ["../", "a.blx"]
    assert documents.browse("/a\0b/c") == []
