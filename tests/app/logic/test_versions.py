"""The folders and exports that releases wrote. Never change them; add the next beside them."""

import json
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

import pytest

import bitlex
from bitlex_app.logic.ask import jobs
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.notes.notebook import Draft
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import ENGLISH, TAUGHT, Settings
from tests.app.logic.reading import imported, texts, titles

FIRST, SECOND, THIRD = (Path(__file__).with_name(f"version-{number}") for number in (1, 2, 3))
FIRST_NOTES = ["buy milk", "call the dentist\nat 9", "café ☕ [b]"]
WRITTEN = 1_798_500_000  # when the second and the third were


@pytest.mark.parametrize("source", ["folder", "export.json"])
def test_what_the_first_release_wrote_opens_whole(restart, tmp_path, source):
    if source == "folder":
        shutil.copytree(FIRST / source, tmp_path / "data")
        session = restart()
        assert session.settings == Settings("Dark", "Small", "Errands", "numpy")
        assert (session.tables(), session.models()[2:]) == ([ENGLISH, "Small"], ["Errands"])
        assert session.classifier().predict("pizza", threshold=0.0)[0].label == "food"
    else:
        session = restart()
        assert imported(session, FIRST / source) == "Added 3 notes and 3 examples"
    assert texts(session) == FIRST_NOTES
    assert titles(session) == ["café ☕ [b]", "call the dentist", "buy milk"]
    assert titles(session, "dentist")[0] == "call the dentist"
    assert session.training_set.examples == {"food": ["pizza", "milk"], "voyagé": ["flight"]}
    assert session.folder.notices == []


def test_a_first_export_brings_back_nothing_that_changed_since_the_migration(restart, tmp_path):
    shutil.copytree(FIRST / "folder", tmp_path / "data")
    session = restart()
    session.notebook.write(Draft(1), "buy oat milk")
    session.notebook.delete(Draft(2)), session.notebook.delete(Draft(3))
    session.notebook.purge([3])
    assert "has 2 notes that you deleted" in imported(session, FIRST / "export.json").question
    assert texts(session) == ["buy oat milk"]


def test_notes_with_one_text_or_with_names_as_ids_all_migrate(restart, tmp_path):
    index = bitlex.TextIndex()
    index.add({5: "milk", 2: "milk", "a.txt:1": "eggs", 9: ""})
    index.save(tmp_path / "data/notes.blx")
    assert texts(restart()) == ["eggs", "milk", "milk", ""]


def killed_at(line, job):
    """Runs the job in a child that dies, with no clean-up, at so many lines of the app's code."""

    def trace(frame, event, _):
        nonlocal line
        if (line := line - (event == "line")) < 0:
            os._exit(9)
        return trace if "bitlex_app" in frame.f_code.co_filename else None

    if not (child := os.fork()):
        try:
            sys.settrace(trace)
            job()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_migration_survives_a_kill_at_any_line(tmp_path):
    for line in range(999):
        data = shutil.copytree(FIRST / "folder", tmp_path / str(line))
        killed = killed_at(line, lambda data=data: Session(data).notebook)
        with closing(Session(data)) as session:
            assert (texts(session), session.folder.notices) == (FIRST_NOTES, []), line
        assert not (data / "notes.blx").exists()
        if not killed:
            break
    assert 100 < line < 998


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_second_migration_survives_a_kill_at_any_statement(tmp_path):
    def migrate(data, statements):
        def connect(*args, connect=sqlite3.connect, **options):
            database = connect(*args, **options)
            database.execute("PRAGMA cache_size = 0")  # so that pages reach the file early
            database.set_trace_callback(lambda _: next(statements, None) is None and os._exit(9))
            return database

        sqlite3.connect = connect
        return Session(data).notebook

    for count in range(99):
        data = shutil.copytree(SECOND / "folder", tmp_path / str(count))
        killed = killed_at(10**9, partial(migrate, data, iter(range(count))))
        with closing(Session(data)) as session:
            session.notebook.set_due(Draft(2), date(2030, 1, 2))
            assert [note[4:6] for note in session.notebook.notes()] == [
                ("Shopping\noat milk 🥛", None),
                ("call the dentist", "2030-01-02"),
            ]
            assert session.folder.notices == []
        if not killed:
            break
    assert 12 < count < 98


@pytest.mark.parametrize("source", ["folder", "export.json"])
def test_what_the_second_version_wrote_opens_whole(restart, tmp_path, monkeypatch, source):
    monkeypatch.setattr(time, "time", lambda: WRITTEN + 3600)
    if source == "folder":
        shutil.copytree(SECOND / source, tmp_path / "data")
        session = restart()
        assert session.settings == Settings("Dark", ENGLISH, TAUGHT, "numpy", "Large", ("es",))
        assert [row.title.text for row in session.notebook.bin()] == ["in the bin"]
        assert session.word_lists.recent == ["tea"]
        assert imported(session, SECOND / "earlier-export.json").message == "Added nothing"
    else:
        session = restart()
        imported(session, SECOND / source)
    assert [note[1:5] for note in session.notebook.notes()] == [
        (WRITTEN, WRITTEN + 60, False, "Shopping\noat milk 🥛"),
        (WRITTEN, WRITTEN, True, "call the dentist"),
    ]
    assert session.training_set.examples == {"food": ["pizza"], "voyagé": ["flight"]}
    assert (session.word_lists.starred, session.folder.notices) == (["serendipity"], [])
    if source == "folder":
        assert session.notebook.undo(Draft(1)) == "Shopping\nmilk"


@pytest.mark.parametrize("source", ["folder", "export.json"])
def test_what_the_third_version_wrote_opens_whole(restart, tmp_path, monkeypatch, source):
    monkeypatch.setattr(time, "time", lambda: WRITTEN + 3600)
    if source == "folder":
        shutil.copytree(THIRD / source, tmp_path / "data")
    session = restart()
    if source != "folder":
        imported(session, THIRD / source)
    notes = session.notebook.notes()
    assert [note[1:] for note in notes] == [
        (WRITTEN, WRITTEN + 60, True, "Shopping\n- [x] oat milk 🥛\n- [ ] eggs", None, False, 0),
        (WRITTEN, WRITTEN, False, "call Ana", "2027-01-08T17:00", False, WRITTEN),
        (WRITTEN, WRITTEN, False, "pay the rent", "2027-01-01", True, WRITTEN + 60),
    ]
    assert [*session.corrections.kept.values()] == [
        ("call Ana on 8 January at 5", jobs.REMIND, notes[1].uid),
        ("anything on", jobs.DUE, ""),
    ]
    assert (session.word_lists.starred, session.folder.notices) == (["serendipity"], [])
    if source == "folder":
        assert [row.title.text for row in session.notebook.bin()] == ["in the bin"]
        assert session.notebook.undo(Draft(1)) == "Shopping\n- [ ] oat milk 🥛\n- [ ] eggs"


def test_an_export_still_has_the_keys_and_the_version_of_the_first():
    first, *later = (json.loads((at / "export.json").read_bytes()) for at in (FIRST, SECOND, THIRD))
    for export in later:
        assert (export["version"], {*map(type, export["notes"])}) == (1, {str})
        assert first.keys() < export.keys()


def test_files_of_a_later_version_are_refused_and_left_alone(session, restart):
    data = session.folder.path
    (data / "examples.json").write_text('{"version": 2}')
    with closing(sqlite3.connect(data / "notes.sqlite")) as database:
        database.execute("PRAGMA user_version = 4")
    before = {path: path.read_bytes() for path in data.iterdir()}
    for part in ("training_set", "notebook"):
        with pytest.raises(UserError, match="later version of the app, so update"):
            getattr(restart(), part)
    assert {path: path.read_bytes() for path in data.iterdir()} == before
