"""Ask: what it makes of a text, what that changes, and what it learns from a correction."""

import json
import re
import time
from datetime import date, datetime, timedelta
from random import Random

import pytest

import bitlex_assets
from bitlex_app.logic.ask.answers import UNCHANGED, Assistant
from bitlex_app.logic.ask.dictation import dictation
from bitlex_app.logic.ask.jobs import JOBS
from bitlex_app.logic.errors import UserError
from bitlex_app.logic.files import backup
from bitlex_app.logic.files.documents import Document
from bitlex_app.logic.notes.notebook import Draft
from bitlex_app.logic.session import Session
from tests.app.logic.reading import holders, imported, texts
from tests.benchmarks import ask as benchmark
from tests.needs import ROOT

EXAMPLES = (ROOT / "app/ask.yml").read_text("utf-8").partition("- lookup")[0]
TRAINING = [benchmark.SLOT.sub(r"\1", line) for line in re.findall(r"(?m)^    - (.*)", EXAMPLES)]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    session = Session(tmp_path_factory.mktemp("reader"))
    yield session.reader
    session.close()


@pytest.fixture
def assistant(session, monkeypatch):
    monkeypatch.setattr(time, "time", datetime(2027, 1, 6, 14).timestamp)  # a Wednesday
    return Assistant(session)


def one(assistant, text):
    (answer,) = assistant.ask(text)
    return answer


def jobs(reader, text):
    return [request.declined or request.job for request in reader.read(text)]


def test_no_held_out_text_was_learnt_and_most_are_read_rightly(reader):
    def words(text):
        return " ".join(re.findall(r"\w+", text.lower()))

    held_out, _, _, is_whole, is_unasked, _ = zip(*benchmark.judge(reader, "held_out"), strict=True)
    assert not {*map(words, held_out)} & {*map(words, TRAINING)}
    assert sum(is_whole) >= 0.85 * len(held_out) > 200
    assert sum(is_unasked) <= 0.02 * len(held_out)


def test_each_example_on_the_screen_is_read_as_its_job(reader):
    assert [jobs(reader, job.example) for job in JOBS.values()] == [[label] for label in JOBS]


@pytest.mark.parametrize(
    ("opening", "own"),
    [
        ("note that ", "the meeting is not on friday"),
        ("remind me ", "not to buy milk"),
        ("remind me to ", "call Ana and book the flight"),
        ("remind me to ", "call Ana and buy milk"),
        ("note: ", "don't forget the keys, and water the plants"),
        ("note: ", "add milk to my shopping list. Remind me to call Ana, never mind"),
        ("Please note that ", "I said thanks"),
        ("write down ", "🎉 [b]5 * 3[/b] & <i>_x_</i> #1!!"),
        ("note: ", "one line\n\n- [ ] and another"),
        ("note that ", " ".join(["Find the form, then remove the old one. What is due?"] * 200)),
    ],
    ids=lambda text: text[:20],
)
def test_a_note_keeps_the_users_words_whole(assistant, session, opening, own):
    answer = one(assistant, opening + own)
    assert texts(session) == [own]
    assert answer.marks == [(len(opening), len(opening + own))]


def test_no_request_is_carried_out_from_inside_a_note(reader):
    random = Random(0)
    for _ in range(150):
        own = ". ".join(random.sample(TRAINING, random.choice([1, 2, 12])))
        (request,) = reader.read(f"note: {own}")
        assert (request.job, request.text[slice(*dictation(request).span)]) == ("note", own)


def test_every_word_of_any_text_is_in_one_of_its_requests(reader):
    random = Random(0)
    for _ in range(150):
        parts = [*random.sample(TRAINING, 2), *random.sample(["💥", "\x00", "提醒", ":", "?"], 1)]
        text = random.choice([" and ", ". ", ", ", "\n"]).join(random.sample(parts, 3))
        read = " ".join(request.text for request in reader.read(text))
        assert re.findall(r"\w+", read) == re.findall(r"\w+", text)


@pytest.mark.parametrize(
    ("text", "own", "due", "said"),
    [
        ("remind me to call Ana on friday at 5", "call Ana", "08T17:00", "Friday 8 January, 17:00"),
        ("remind me tomorrow to jog at 7", "jog", "07T07:00", "Thursday 7 January, 07:00"),
        ("remind me to check in tomorrow", "check in", "07", "Thursday 7 January"),
        ("in 2 hours remind me to eat", "eat", "06T16:00", "Wednesday 6 January, 16:00"),
        ("remind me to stretch", "stretch", "06", "Wednesday 6 January"),
    ],
)
def test_a_reminder_is_a_note_with_a_date_in_words(assistant, session, text, own, due, said):
    answer = one(assistant, text)
    assert [(note.text, note.due) for note in session.notebook.notes()] == [(own, f"2027-01-{due}")]
    assert answer.facts == [("Reminder", own), ("Due", said)]
    assert "Nothing will ring" in answer.remark


def test_what_is_due_is_listed_and_ticked_off(assistant):
    assert one(assistant, "what is due today").heading == "Nothing due today"
    assistant.ask("remind me to pay Kim at 4 and remind me to call the vet tomorrow")
    assert one(assistant, "what is due today").heading == "1 thing due today"
    assert [row.title.text for row in one(assistant, "what's due tomorrow").rows] == [
        "call the vet"
    ]
    done = one(assistant, "mark pay Kim as done")
    assert one(assistant, "what is due today").heading == "Nothing due today"
    assistant.undo(done)
    assert one(assistant, "what is due today").heading == "1 thing due today"


@pytest.mark.parametrize(
    ("when", "heading", "shown"),
    [
        ("this week", "2 things due by Sunday 10 January", "overdue thursday"),
        ("in the next 3 days", "2 things due by Saturday 9 January", "overdue thursday"),
        ("next week", "1 thing due from Monday 11 January to Sunday 17 January", "monday"),
        ("this weekend", "Nothing due from Saturday 9 January to Sunday 10 January", ""),
        ("this month", "3 things due by Sunday 31 January", "overdue thursday monday"),
        ("next month", "1 thing due from Monday 1 February to Sunday 28 February", "february"),
        ("in February", "1 thing due from Monday 1 February to Sunday 28 February", "february"),
        ("yesterday", "1 thing due on Tuesday 5 January", "overdue"),
    ],
)
def test_what_is_due_is_counted_for_the_period_that_was_named(
    assistant, session, when, heading, shown
):
    for text, days in {"overdue": -1, "thursday": 1, "monday": 5, "february": 40}.items():
        session.changes.add_note(text, date(2027, 1, 6) + timedelta(days))
    answer = one(assistant, f"what is due {when}")
    assert (answer.heading, [row.title.text for row in answer.rows]) == (heading, shown.split())


@pytest.mark.parametrize(
    ("text", "lists"),
    [
        (
            "add eggs to shopping and nails to hardware",
            {"Shopping": ["eggs"], "Hardware": ["nails"]},
        ),
        ("add gum to my shopping list and my party list", {"Shopping": ["gum"], "Party": ["gum"]}),
        ("add tickets to Paris to my wish list", {"Wish": ["tickets to Paris"]}),
        ("add mac and cheese and peas to shopping", {"Shopping": ["mac and cheese", "peas"]}),
        ("add salt and vinegar crisps to shopping", {"Shopping": ["salt and vinegar crisps"]}),
        ("add fish and rice to shopping", {"Shopping": ["fish", "rice"]}),
        ("add milk,eggs,ham to shopping", {"Shopping": ["milk", "eggs", "ham"]}),
    ],
)
def test_each_item_goes_whole_to_its_own_list(assistant, session, text, lists):
    answers = assistant.ask(text)
    expected = ["\n- [ ] ".join([title, *items]) for title, items in lists.items()]
    assert sorted(texts(session)) == sorted(expected)
    for answer in answers:
        assistant.undo(answer)
    assert texts(session) == []


def test_a_typo_finds_its_list_or_item_but_another_word_does_not(assistant, session):
    assistant.ask("add milk to my shopping list and socks to my packing list")
    for text in ("add tea to my shoping list", "tick off mlik", "add coins to my parking list"):
        assistant.ask(text)
    assert sorted(texts(session)) == [
        "Packing\n- [ ] socks",
        "Parking\n- [ ] coins",
        "Shopping\n- [x] milk\n- [ ] tea",
    ]


def test_lists_are_started_changed_and_shown(assistant, session):
    for text in (
        "add milk, frozen peas and ice cream 🍦 to my shopping list and socks to my packing list",
        "make a reading list",
        "add Dune",
        "tick off milk and remove socks",
    ):
        assert all(answer.undo for answer in assistant.ask(text)), text
    assert sorted(texts(session)) == [
        "Packing",
        "Reading\n- [ ] Dune",
        "Shopping\n- [x] milk\n- [ ] frozen peas\n- [ ] ice cream 🍦",
    ]
    shown = one(assistant, "what's on my shopping list")
    assert shown.facts == [("Left", "frozen peas, ice cream 🍦"), ("Ticked off", "milk")]
    assert one(assistant, "show my camping list").heading == "No list is called “camping”"
    assert one(assistant, "tick off bread").heading == UNCHANGED


def test_notes_and_words_are_found(assistant):
    assistant.ask("note that the garage services the Volvo in May")
    (row,) = one(assistant, "find my note about the car").rows
    assert "Volvo" in row.title.text
    assert "short" in one(assistant, "what does ephemeral mean").facts[0][1]
    assert one(assistant, "ephemeral").facts == one(assistant, "define ephemeral").facts
    assert ("Opposite", "stingy") in one(assistant, "define generous").facts
    assert one(assistant, "house in Spanish").facts == [("Spanish", "casa")]
    assert one(assistant, "house in Korean").heading == "This app has no Korean"
    assert "acrophobia" in dict(one(assistant, "word for fear of heights").facts)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("don't add milk to my shopping list", "You said not to add to a list."),
        ("note that the code is 4412, actually never mind", "You took back the request to keep"),
        ("did you remind me to call Ana?", "That reads as a question"),
        ("set an alarm for 7", "It cannot ring"),
        ("what's the weather in Oslo", "It cannot ring"),
        ("milk", "It cannot ring"),
        pytest.param(" ".join(["Add milk to my list."] * 800), "It cannot ring", id="a document"),
        ("remind me", "Say it all at once"),
        ("\ud83d ?", "It cannot ring"),
    ],
)
def test_what_it_does_not_do_changes_nothing_but_may_be_kept(assistant, session, text, said):
    answer = one(assistant, text)
    assert (said in answer.remark, answer.is_stuck, texts(session)) == (True, True, [])
    assistant.instead(answer, "note")
    assert (texts(session), session.corrections.kept) == ([text.replace("\ud83d", "?")], {})


def test_it_says_which_part_of_a_text_it_left(assistant, session):
    left, added = assistant.ask("set an alarm for 7 and add milk to my shopping list")
    assert (left.request.text, left.heading) == ("set an alarm for 7", "This part changed nothing")
    assert (added.facts, texts(session)) == ([("Added", "milk")], ["Shopping\n- [ ] milk"])


def test_undo_loses_nothing_that_was_written_since(assistant, session):
    note, items = one(assistant, "note that it is 4412"), one(assistant, "add tea to my food list")
    session.notebook.write(Draft(note.note), "it is 4412, or 4413")
    session.notebook.write(Draft(items.note), "Food\n- [ ] tea\n- [ ] rice")
    assert [assistant.undo(x).heading for x in (note, items)] == ["Not all was undone", "Undone"]
    assert sorted(texts(session)) == ["Food\n- [ ] rice", "it is 4412, or 4413"]


def test_one_correction_undoes_teaches_and_outlasts_a_restart(restart):
    session = restart()
    assistant, others = Assistant(session), [text for text, *_ in benchmark.rows("development")]
    before = [jobs(session.reader, text) for text in others]
    assistant.correct(one(assistant, "note the price of figs"), "find")
    assert texts(session) == []
    session.corrections.forget([*session.corrections.kept.values()])
    assistant.correct(one(assistant, "axe pears"), "remove")

    reader = restart().reader
    (request,) = reader.read("axe onions")
    assert (request.job, request.items()) == ("remove", ["onions"])
    assert jobs(reader, "don't axe the onions") != ["remove"]
    assert [jobs(reader, text) for text in others] == before


def test_a_text_leaves_the_disk_with_its_note_or_its_correction(assistant, session):
    one(assistant, "note that zebra is the password")
    kept = assistant.correct(one(assistant, "walrus 4412"), "note")
    assistant.correct(one(assistant, "quokka"), "none")
    assert holders(session, "zebra") == {"notes.sqlite"}
    assert holders(session, "walrus") == {"notes.sqlite", "corrections.json"}
    session.notebook.delete(Draft(kept.note))
    assert not assistant.has(kept.note)
    session.notebook.purge([kept.note])
    session.corrections.forget([x for x in session.corrections.kept.values() if x.job == "none"])
    assert holders(session, "walrus") == holders(session, "quokka") == set()


def test_an_export_has_corrections_but_brings_no_forgotten_one_back(assistant, session, tmp_path):
    for text in ("walrus 4412", "otter 17"):
        binned = assistant.correct(one(assistant, text), "note")
    session.notebook.delete(Draft(binned.note))
    backup.export(session, Document.at(path := tmp_path / "export.json"))
    assert [each["text"] for each in json.loads(path.read_bytes())["corrections"]] == [
        "walrus 4412"
    ]

    other = Session(tmp_path / "other")
    assert imported(other, path) == "Added 1 note and 1 correction"
    assert jobs(other.reader, "Walrus 4412.") == ["note"]
    other.corrections.forget([*other.corrections.kept.values()])
    imported(other, path)
    assert other.corrections.kept == {}
    other.close()


def test_a_language_that_is_on_is_read_too_and_english_as_before(assistant, session):
    session.switch_language("es")
    assistant.ask("añade leche y huevos a mi lista de la compra")
    assistant.ask("no añadas pan a la lista")
    assistant.ask("note that mañana no hay clase")
    assert sorted(texts(session)) == ["List\n- [ ] leche\n- [ ] huevos", "mañana no hay clase"]


def test_a_full_disk_or_a_missing_model_is_named(assistant, session, full_disk, monkeypatch):
    answer, free = one(assistant, "walrus"), full_disk()
    assert "no room left" in assistant.correct(answer, "none").remark
    free()
    monkeypatch.setattr(bitlex_assets, "ASK", bitlex_assets.FOLDER / "left out.blx")
    del session.reader
    with pytest.raises(UserError, match="cannot read requests"):
        assistant.ask("note that it is gone")
