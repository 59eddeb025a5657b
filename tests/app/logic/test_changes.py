import random
from datetime import date

import pytest

from bitlex_app.logic.notes.notebook import Draft
from tests.app.logic.reading import holders, texts, titles

LISTS = [
    "Shopping\n- [ ] oat milk\n- [x] Eggs\n\nAsk about the voucher",
    "# Packing for Lisbon ✈️\n* [ ] passport",
    "To-do list\n- [ ] tax",
    "Films\nAlien",
    "Shopping for a car is dull",
]


@pytest.fixture
def changes(session):
    for text in LISTS:
        session.notebook.write(Draft(), text)
    return session.changes


@pytest.mark.parametrize(
    ("name", "id"),
    [
        *[(name, 1) for name in ("my shopping list", "SHOPPING", "groceries", "the grocery list")],
        *[(name, 2) for name in ("packing list", "lisbon")],
        *[(name, 3) for name in ("todo", "my to do list", "to-dos", "tasks", "my list", "")],
        ("film list", 4),
        *[(name, None) for name in ("car", "christmas shopping", "books")],
    ],
)
def test_a_list_is_found_by_what_people_call_it(changes, name, id):
    assert changes.find_list(name) == id


def test_an_item_is_added_once_and_a_ticked_one_is_unticked(session, changes):
    change = changes.add_items("shopping", ["bread", "egg", "Oat  milk", "bread", "milk"])
    assert (change.items, change.skipped) == (("Eggs", "bread", "milk"), ("Oat milk",))
    assert texts(session)[0] == (
        "Shopping\n- [ ] oat milk\n- [ ] Eggs\n- [ ] bread\n- [ ] milk\n\nAsk about the voucher"
    )


def test_an_item_is_found_by_some_of_its_words_but_prose_is_not(session, changes):
    assert (changes.list_with("the milk"), changes.list_with("voucher")) == (1, None)
    assert changes.tick_items(1, ["the milk", "eggs", "tea"]).skipped == ("eggs", "tea")
    assert changes.remove_items(1, ["voucher", "egg"]).items == ("Eggs",)
    changes.tick_items(4, ["alien"])
    assert texts(session)[0] == "Shopping\n- [x] oat milk\n\nAsk about the voucher"
    assert texts(session)[3] == "Films\n- [x] Alien"


def test_undo_keeps_what_was_written_in_between(session, changes):
    added, removed = changes.add_items("to do", ["vet", "bank"]), changes.remove_items(3, ["tax"])
    session.notebook.write(Draft(3), "To-do list\n- [ ] dentist\n- [ ] vet at 9\n- [ ] bank")
    assert (changes.undo(added), changes.undo(removed), changes.undo(removed)) == (
        False,
        True,
        True,
    )
    assert texts(session)[2] == "To-do list\n- [ ] tax\n- [ ] dentist\n- [ ] vet at 9"


def test_an_undone_note_is_in_no_file_unless_it_was_edited(session):
    first = session.changes.add_note("zanzibar", date(2030, 1, 2))
    second = session.changes.add_note("boiler code")
    session.notebook.write(Draft(second.id), "boiler code 4412")
    assert titles(session, "zanzibar") == [row.title.text for row in session.notebook.today()]
    assert (session.changes.undo(first), session.changes.undo(second)) == (True, False)
    assert (texts(session), holders(session, "zanzibar")) == (["boiler code 4412"], set())
    assert session.notebook.bin() == session.notebook.today() == titles(session, "zanzibar") == []


def test_a_new_list_goes_with_the_last_of_its_changes(session):
    first = session.changes.add_items("my reading list", ["Emma"])
    second = session.changes.add_items("reading", ["Dune"])
    session.changes.undo(first)
    assert (first.is_new, second.is_new, texts(session)) == (True, False, ["Reading\n- [ ] Dune"])
    session.changes.undo(second)
    assert texts(session) == session.notebook.bin() == []


@pytest.mark.parametrize("seed", range(5))
def test_any_changes_undone_in_reverse_leave_the_notes_as_they_were(session, changes, seed):
    draw, history = random.Random(seed), []
    for _ in range(15):
        before, name = texts(session), draw.choice(["shopping", "films", "gifts"])
        items, id = draw.choices(["milk", "eggs", "Alien", "tea"], k=2), changes.find_list(name)
        job = draw.choice([changes.tick_items, changes.remove_items, None]) if id else None
        history.append((before, job(id, items) if job else changes.add_items(name, items)))
    for before, change in reversed(history):
        assert changes.undo(change)
        assert texts(session) == before


def test_the_only_item_of_an_untitled_list_is_removed_and_comes_back(session):
    session.notebook.write(Draft(), "- [ ] milk")
    change = session.changes.remove_items(1, ["milk"])
    assert (change.items, texts(session)) == (("milk",), ["List"])
    assert (session.changes.undo(change), texts(session)) == (True, ["- [ ] milk"])
