import os

import pytest

import bitlex_assets
from bitlex import BitlexError
from bitlex_app.logic import about, teaching
from bitlex_app.logic.files.importing import discard
from bitlex_app.logic.notes.notebook import Draft
from bitlex_app.logic.session import Session
from bitlex_app.logic.settings import ENGLISH, TAUGHT
from tests.app.logic.reading import imported, texts, titles


@pytest.mark.parametrize("name", ["notes.blx", "notes.sqlite"])
def test_notes_that_cannot_be_opened_just_now_are_not_called_damaged(session, name):
    (session.folder.path / name).mkdir()  # any error of the system's will do
    with pytest.raises(Exception, match=r"cannot read|unable to open"):
        texts(session)
    assert not list(session.folder.path.glob("*.damaged-*"))


def test_one_label_is_no_classifier_yet_but_is_kept(session, restart):
    session.training_set.relabel("pizza", "food")
    session.choose_model(TAUGHT)
    session = restart()
    assert (session.training_set.examples, session.classifier()) == ({"food": ["pizza"]}, None)


def test_notes_and_examples_outlive_a_change_of_table(session, restart, small_table):
    session.notebook.write(Draft(), "call the dentist")
    session.training_set.merge(teaching.EXAMPLES)
    session.switch_language("es")
    assert titles(session, "dentista") == ["call the dentist"]
    assert imported(session, small_table) == "Now using the table “Small”"
    session = restart()
    assert len(session.table) == 5
    assert session.training_set.classifier().predict("pizza", threshold=0.0)[0].label == "food"
    discard(session, "table", "Small")
    assert (session.tables(), titles(session, "tooth")) == ([ENGLISH], ["call the dentist"])


@pytest.mark.parametrize(
    "name", ["notes.blx", "notes.sqlite", "examples.json", "words.json", "settings.json"]
)
def test_a_damaged_file_is_set_aside_and_reported(session, restart, name):
    for number, damage in enumerate((b"\x89BLX\r\n\x1a\n half", b"[1]"), 1):
        (session.folder.path / name).write_bytes(damage)
        session = restart()
        session.notebook.write(Draft(), "new")
        session.training_set.relabel("new", "label")
        session.word_lists.visit("new")
        session.choose_appearance("Dark", "Large")
        (notice,) = session.folder.notices
        assert f"{name}.damaged-{number}" in notice
        assert (session.folder.path / f"{name}.damaged-{number}").read_bytes() == damage


def test_a_damaged_table_is_not_blamed_on_the_notes(session, restart, small_table):
    imported(session, small_table)
    session.notebook.write(Draft(), "buy milk")
    path = session.table_path()
    path.write_bytes(path.read_bytes()[:-1] + b"!")
    session = restart()
    assert (titles(session, "milk"), session.settings.table) == (["buy milk"], ENGLISH)
    assert ["Small.table.blx" in notice for notice in session.folder.notices] == [True]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_other_users_cannot_read_a_new_folder(session):
    assert session.folder.path.stat().st_mode & 0o077 == 0


def test_about_has_the_notices_that_the_licences_ask_for(session):
    shown = " ".join(about.licences(session))
    for name in ("chardet", "certifi", "FreeType Project", "HarfBuzz", "OpenSSL", "DejaVu"):
        assert name in shown
    assert "WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved." in shown
    assert bitlex_assets.OFFENSIVE.read_text("utf-8").split()[-1] not in shown.split()
    assert "this copyright and permission notice appear with all copies" in shown


def test_a_second_window_cannot_open_the_same_folder(session):
    with pytest.raises(BitlexError, match="already open"):
        Session(session.folder.path)
