"""The bundled starter assistant. Its commands here are model-written, and guided its frames."""

import re
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from bitlex import BitlexError, Classifier, Money
from tests.needs import ROOT

_, *COMMANDS = Path(__file__).with_name("commands.tsv").read_text("utf-8").splitlines()
SLOT = re.compile(r"\[(.*?)\]\((\w+)\)")


@pytest.fixture(scope="module")
def assistant():
    return Classifier.load("assistant")


def test_nine_in_ten_everyday_commands_are_wholly_right(assistant):
    wrong = []
    for label, marked in (line.split("\t") for line in COMMANDS):
        intents = assistant.parse(SLOT.sub(r"\1", marked)).intents
        found = [(each.label, [(slot.text, slot.name) for slot in each.slots]) for each in intents]
        if found != ([] if label == "none" else [(label, SLOT.findall(marked))]):
            wrong.append((marked, found))
    assert len(wrong) <= len(COMMANDS) / 10, wrong


@pytest.mark.parametrize(
    ("frames", "fillers"),
    [
        (
            "{} cancelled my alarm|{} turned off the lights|{} called the bank|{} stopped the song",
            "Ana|Jess|Kenji|Grandad|Siobhan|Tariq|Wojtek|Ingrid|Aunt Lou|Ximena",
        ),
        (
            "Don't, {}, cancel my alarm|please do not, {}, send Tom 50 euros",
            "and I mean it|even if Sam asks|whatever the app shows|as I told you|unless I say so",
        ),
    ],
    ids=["a rare name's deed", "a prohibition with a parenthesis"],
)
def test_nine_in_ten_texts_of_a_hard_kind_give_no_action(assistant, frames, fillers):
    texts = [frame.format(each) for frame in frames.split("|") for each in fillers.split("|")]
    wrong = [text for text in texts if assistant.parse(text).intents]
    assert len(wrong) <= len(texts) / 10, wrong


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("set a timer for an hour and a half", [timedelta(minutes=90)]),
        ("wake me up at half past six tomorrow", [datetime(2022, 3, 16, 6, 30)]),
        ("set the thermostat to twenty one degrees", [21]),
        ("pay Ana 50 euros tomorrow", ["Ana", Money(50, "EUR"), date(2022, 3, 16)]),
        ("set an alarm for 7am every weekday", [None]),
    ],
)
def test_slots_have_typed_values(assistant, text, values):
    (intent,) = assistant.parse(text, datetime(2022, 3, 15, 9)).intents
    assert [slot.value for slot in intent.slots] == values


def test_a_label_that_the_caller_names_has_its_slots_even_where_parse_declines(assistant):
    text = "don't wake me at 7 tomorrow"
    assert not assistant.parse(text).intents
    (slot,) = assistant.slots(text, "set_alarm", datetime(2022, 3, 15, 9))
    assert (text[slot.start : slot.end], slot.value) == ("7 tomorrow", datetime(2022, 3, 16, 7))
    assert assistant.slots(text, "volume_up") == assistant.slots("?!", "set_alarm") == []
    assert Classifier.load().slots(text, "alarm") == []
    with pytest.raises(BitlexError, match="expected one of the labels"):
        assistant.slots(text, "alarm")


@pytest.mark.desktop
def test_the_guide_lists_each_intent(assistant):
    rows = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs" / "assistant.md").read_text("utf-8"))
    assert sorted(re.findall(r"\w+", " ".join(rows))) == sorted(assistant.labels)


def test_a_file_of_that_name_comes_before_the_bundled_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Classifier.load().save("assistant")
    assert Classifier.load("assistant").labels == Classifier.load().labels
