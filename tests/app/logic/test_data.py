import json
import shutil
from functools import partial

import pytest

import bitlex
from bitlex import BitlexError, blx
from bitlex_app.logic import exchange, lessons
from bitlex_app.logic.notebook import Draft
from bitlex_app.logic.session import ENGLISH, STARTER, TAUGHT, Session
from tests.device.small_tables import sections


def document(path, mode="rb"):
    return exchange.Document(path.name, partial(path.open, mode))


def previews(session, query=""):
    return [note.preview for note in session.notebook.listing(query).notes]


@pytest.fixture
def small_table(tmp_path):
    blx.write(tmp_path / "Small.blx", sections(["milk", "dentist", "pizza", "flight", "report"]))
    return tmp_path / "Small.blx"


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
    assert "1 note and 9 examples" in exchange.export(session, document(path, "wb"))
    assert json.loads(path.read_bytes()) == {"notes": notes, "examples": lessons.EXAMPLES}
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

    session.imported("model", "Starter 2").unlink()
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
        ("model.tflite", b"TFL3", ".blx file first"),
    ],
)
def test_a_file_that_cannot_be_imported_changes_nothing(session, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BitlexError, match=f"^{name} was not imported: .*{cause}"):
        exchange.receive(session, document(tmp_path / name))
    assert {path.name for path in session.folder.path.rglob("*")} == {".lock", "imported"}
