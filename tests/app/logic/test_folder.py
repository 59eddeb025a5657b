import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import bitlex
from bitlex import BitlexError
from bitlex_app.logic import exchange, lessons
from bitlex_app.logic.notebook import Draft
from bitlex_app.logic.session import ENGLISH, STARTER, TAUGHT, Session, Settings

RELEASED = Path(__file__).with_name("version-1")  # as the first release wrote it; never change it
document = exchange.Document.at


def previews(session, query=""):
    return [note.preview for note in session.notebook.listing(query).notes]


@pytest.mark.parametrize("source", ["folder", "export.json"])
def test_what_the_first_release_wrote_opens_whole(restart, tmp_path, source):
    if source == "folder":
        shutil.copytree(RELEASED / source, tmp_path / "data")
        session = restart()
        assert session.settings == Settings("Dark", "Small", "Errands", "numpy")
        assert (session.tables(), session.models()[2:]) == ([ENGLISH, "Small"], ["Errands"])
        assert session.classifier().predict("pizza", threshold=0.0)[0].label == "food"
        assert [note.id for note in session.notebook.listing("").notes] == [3, 2, 0]
    else:
        session = restart()
        exchange.receive(session, document(RELEASED / source))
    assert session.notebook.texts() == ["buy milk", "call the dentist\nat 9", "café ☕ [b]"]
    assert previews(session, "dentist")[0] == "call the dentist at 9"
    assert session.lessons.examples == {"food": ["pizza", "milk"], "voyagé": ["flight"]}
    assert session.folder.notices == []


def test_a_file_of_a_later_version_is_refused_and_left_alone(session, restart):
    path = session.folder.path / "examples.json"
    path.write_text('{"version": 2}')
    with pytest.raises(BitlexError, match="expected version 1, found 2; update the app"):
        restart().lessons.relabel("pizza", "food")
    assert path.read_text() == '{"version": 2}'


def test_notes_that_cannot_be_opened_just_now_are_not_called_damaged(session):
    (session.folder.path / "notes.blx").mkdir()  # any error of the system's will do
    with pytest.raises(BitlexError, match="cannot read"):
        session.notebook.texts()
    assert not list(session.folder.path.glob("*.damaged-*"))


def test_a_full_disk_loses_neither_a_note_nor_an_old_export(session, restart, tmp_path, full_disk):
    (tmp_path / "out.json").write_text("old")
    make_room = full_disk()
    with pytest.raises(BitlexError, match="No space"):
        session.notebook.write(Draft(), "buy milk")
    with pytest.raises(OSError, match="No space"):
        exchange.export(session, document(tmp_path / "out.json", writing=True))
    assert [path.read_text() for path in tmp_path.glob("*out*")] == ["old"]
    make_room()
    session.save()
    assert previews(restart()) == ["buy milk"]


def test_browsing_survives_any_path_and_any_name(tmp_path):
    (tmp_path / "a.blx").touch()
    with suppress(OSError):  # some systems allow no such name
        (tmp_path / "\udcff.blx").touch()
    assert [name for name, _ in exchange.browse(f"{tmp_path}/{'x' * 300}")] == ["../", "a.blx"]
    assert exchange.browse("/a\0b/c") == []


def test_every_change_is_there_after_a_restart(session, restart):
    first, second = Draft(), Draft()
    session.notebook.write(first, "buy")
    session.notebook.write(second, "call the\ndentist")
    session.notebook.write(first, "buy milk")
    session.notebook.restore(first.id, session.notebook.delete(first))
    session.lessons.relabel("pizza", "food")  # one label is no classifier yet, but is kept
    session.choose_model(TAUGHT)
    session = restart()
    assert previews(session) == ["call the dentist", "buy milk"]
    assert (session.lessons.examples, session.classifier()) == ({"food": ["pizza"]}, None)


def test_notes_and_examples_outlive_a_change_of_table(session, restart, small_table):
    session.notebook.merge(["buy milk", "call the dentist"])
    session.lessons.merge(lessons.EXAMPLES)
    assert exchange.receive(session, document(small_table)) == "Now using the table “Small”"
    session.notebook.merge(["pizza"])
    session = restart()
    assert len(session.table) == 5
    assert session.lessons.classifier().predict("pizza", threshold=0.0)[0].label == "food"
    exchange.discard(session, "table", "Small")
    assert (session.tables(), previews(session, "dentists")[0]) == ([ENGLISH], "call the dentist")


@pytest.mark.parametrize("name", ["notes.blx", "examples.json", "settings.json"])
def test_a_damaged_file_is_set_aside_and_reported(session, restart, name):
    for number, damage in enumerate((b"\x89BLX\r\n\x1a\n half", b"[1]"), 1):
        (session.folder.path / name).write_bytes(damage)
        session = restart()
        session.notebook.merge(["new"])
        session.lessons.relabel("new", "label")
        session.choose_theme("Dark")
        (notice,) = session.folder.notices
        assert f"{name}.damaged-{number}" in notice
        assert (session.folder.path / f"{name}.damaged-{number}").read_bytes() == damage


def test_a_damaged_table_is_not_blamed_on_the_notes(session, restart, small_table):
    exchange.receive(session, document(small_table))
    session.notebook.merge(["buy milk"])
    path = session.table_path()
    path.write_bytes(path.read_bytes()[:-1] + b"!")
    session = restart()
    assert (previews(session), session.settings.table) == (["buy milk"], ENGLISH)
    assert [notice.split()[0] for notice in session.folder.notices] == ["Small.table.blx"]


def test_a_second_window_cannot_open_the_same_folder(session):
    with pytest.raises(BitlexError, match="already open"):
        Session(session.folder.path)


def test_an_export_restores_everything_once(session, restart, tmp_path):
    notes, path = ["=1+1 [b]é🦷[/b]\nsecond line"], tmp_path / "out.json"
    session.notebook.merge(notes)
    session.lessons.merge(lessons.EXAMPLES)
    assert "1 note and 9 examples" in exchange.export(session, document(path, writing=True))
    expected = {"version": 1, "notes": notes, "examples": lessons.EXAMPLES}
    assert json.loads(path.read_bytes()) == expected
    session.folder.close()
    shutil.rmtree(session.folder.path)
    session = restart()
    for _ in range(2):
        exchange.receive(session, document(path))
    assert (session.notebook.texts(), session.lessons.examples) == (notes, lessons.EXAMPLES)


def test_an_index_is_imported_as_notes(session, tmp_path):
    index = bitlex.TextIndex()
    index.add(["buy milk"], ids=["todo.txt:1"])
    index.save(tmp_path / "index.blx")
    assert exchange.receive(session, document(tmp_path / "index.blx")) == "Added 1 note"
    assert previews(session, "milk") == ["buy milk"]


def test_a_classifier_runs_on_a_back_end_once_its_graph_is_imported(session, restart, tmp_path):
    pytest.importorskip("onnx")
    from bitlex_export import pipeline

    model, graph = tmp_path / "Starter.blx", tmp_path / "any.onnx"
    bitlex.Classifier.teach(session.table, lessons.EXAMPLES).save(model)
    pipeline.export(model, graph)
    exchange.receive(session, document(model))
    assert session.models() == [STARTER, TAUGHT, "Starter 2"]
    with pytest.raises(BitlexError, match="bitlex export"):
        session.choose_model("Starter 2", "onnx")
    assert session.classifier().backend == "numpy"
    exchange.receive(session, document(graph))
    session = restart()
    assert (session.classifier().backend, session.classifier().labels) == (
        "onnx",
        [*lessons.EXAMPLES],
    )

    exchange.discard(session, "model", "Starter 2")
    assert list(session.folder.path.glob("imported/*")) == []
    session.folder.write_json("settings.json", {"model": "Starter 2"})
    session = restart()
    assert session.classifier().labels == bitlex.Classifier.load().labels
    assert "starter model is in use" in session.folder.notices[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("photo.png", b"\x89PNG\r\n\x1a\n", "expected a .blx file"),
        ("cut.json", b'{"notes": ["a"', "line 1"),
        ("other.json", b'{"notes": [1]}', "a file that this app exported"),
        ("labels.json", b'{"notes": ["a"], "examples": {"x": "y"}}', "list of texts"),
        ("half.json", b'{"notes": ["a"], "examples": {"\\ud83e": ["y"]}}', "surrogates"),
        ("wordless.json", b'{"notes": ["a"], "examples": {"x": ["?"]}}', "one word"),
        ("later.json", b'{"version": 2, "notes": ["a"]}', "update the app"),
        ("cut.blx", b"\x89BLX\r\n\x1a\n half", "damaged"),
        ("model.tflite", b"TFL3", ".blx file first"),
    ],
)
def test_a_file_that_cannot_be_imported_changes_nothing(session, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BitlexError, match=f"^{name} was not imported: .*{cause}"):
        exchange.receive(session, document(tmp_path / name))
    assert {path.name for path in session.folder.path.rglob("*")} == {".lock", "imported"}
