"""The user's labels, and the classifier that the app stores beside them."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

import bitlex
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.teaching import EXAMPLES
from tests.app.logic.reading import holders, imported

SECRET = "my zanzibar affair"


@pytest.fixture
def teach(monkeypatch):
    monkeypatch.setattr(bitlex.Classifier, "teach", Mock(wraps=bitlex.Classifier.teach))
    return bitlex.Classifier.teach


@pytest.fixture
def stored(session):
    session.training_set.merge(EXAMPLES)
    session.training_set.relabel(SECRET, "travel")
    session.training_set.classifier()
    return session.folder.path / "taught.blx"


def answer(session):
    return session.training_set.classifier().predict("pasta for dinner", k=3, threshold=0.0)


def test_a_restart_gives_the_same_answers_without_teaching(session, stored, restart, teach):
    before = answer(session)
    assert (answer(restart()), teach.call_count) == (before, 0)


def test_a_folder_of_the_first_release_is_taught_once(restart, tmp_path, teach):
    shutil.copytree(Path(__file__).with_name("version-1") / "folder", tmp_path / "data")
    assert [restart().training_set.classifier().labels for _ in range(2)] == [
        ["food", "voyagé"]
    ] * 2
    assert teach.call_count == 1


def test_examples_that_changed_behind_its_back_are_taught_again(session, stored, restart):
    session.folder.write_json("examples.json", {"examples": EXAMPLES})  # as 1.0.0 would
    session = restart()
    assert session.training_set.classifier().examples == EXAMPLES
    assert holders(session, SECRET) == set()


def test_another_table_is_taught_once(session, stored, restart, small_table, teach):
    imported(session, small_table)
    assert (answer(restart()), teach.call_count) == (answer(restart()), 1)
    assert bitlex.info(stored)["table"] == bitlex.info(small_table)["fingerprint"]


@pytest.mark.parametrize("place", [0, 100, 1000, 10_000, -1])
def test_a_damaged_one_is_replaced_without_a_word(session, stored, restart, place):
    before, sound = answer(session), stored.read_bytes()
    damaged = bytearray(sound)
    damaged[place % len(sound)] ^= 0xFF
    stored.write_bytes(damaged)
    session = restart()
    assert (answer(session), session.folder.notices) == (before, [])
    assert not list(stored.parent.glob("*.damaged-*"))


def test_a_removed_example_is_in_no_file_not_even_one_that_a_kill_left(session, stored, restart):
    assert holders(session, SECRET) == {"examples.json", "taught.blx"}
    (stored.parent / "imported").mkdir()
    for draft in (".taught.blx.0123abcd.tmp", ".examples.json.tmp", "imported/.incoming"):
        (stored.parent / draft).write_text(SECRET)
    session = restart()
    session.training_set.relabel(SECRET, None)
    assert holders(session, SECRET) == set()


def test_a_full_disk_still_lets_it_answer(session, full_disk):
    session.training_set.merge(EXAMPLES)
    full_disk()
    assert answer(session)[0].label == "food"


def test_a_language_that_is_switched_on_is_taught_once(session, stored, restart, teach):
    session.switch_language("es")
    answers = [restart().training_set.classifier().predict("vuelo al aeropuerto") for _ in range(2)]
    assert ([found[0].label for found in answers], teach.call_count) == (["travel"] * 2, 1)


def test_a_label_is_renamed_joined_and_deleted_with_its_examples(session, restart):
    teaching = session.training_set
    teaching.merge({"food": ["pizza"], "trips": ["flight"], "work": ["report"]})
    assert teaching.rename("food", " Food ") == "Food"
    assert teaching.rename("trips", "WORK") == "work"
    assert teaching.examples == {"work": ["report", "flight"], "Food": ["pizza"]}
    deleted = teaching.delete("work")
    assert restart().training_set.examples == {"Food": ["pizza"]}
    teaching = restart().training_set
    teaching.merge(deleted)
    assert teaching.classifier().predict("flight")[0].label == "work"


@pytest.mark.parametrize(("label", "text"), [(" ", "soup"), ("a" * 501, "soup"), ("food", "?!")])
def test_an_edit_that_is_refused_keeps_the_example(session, label, text):
    session.training_set.merge({"food": ["pizza"]})
    with pytest.raises(UserError):
        session.training_set.replace(["pizza"], {label: [text]})
    assert session.training_set.examples == {"food": ["pizza"]}
