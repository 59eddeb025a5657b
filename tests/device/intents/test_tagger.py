"""The tagger's decoder beside a search of every segmentation, C beside numpy, and slots' edges."""

import pickle
from datetime import date, datetime, time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, BitlexWarning, Classifier, Money, Slot
from bitlex.intents.affixes import AFFIXES, widened
from bitlex.kernel.tagger import ANY, END, SHARED, START, viterbi
from bitlex.text.features import token_features
from tests.device.small_tables import tagger
from tests.device.test_reader import STACKS, TEXTS

# `bitlex fit --max-size 30KB` wrote it from tests/assistant.py, with "New York" for "NYC".
STORED = Path(__file__).parents[1] / "stored/slots/assistant.blx"
NOW = datetime(2025, 3, 5, 9, 0)


def segmentations(count, slots):
    yield from segmentations(count - 1, slots) if count else [[]]
    for first in range(count):
        for before in segmentations(first, slots):
            yield from ([*before, [first, count - 1, slot]] for slot in slots)


def score(outputs, segments):
    return sum(
        outputs[a, START] + outputs[b, END] + outputs[a : b + 1, [ANY, SHARED + slot]].sum()
        for a, b, slot in segments
    )


@given(st.integers(1, 5), st.lists(st.booleans(), min_size=1, max_size=3), st.integers(0, 999))
def test_viterbi_finds_the_best_of_all_segmentations(count, allowed, seed):
    outputs = np.random.default_rng(seed).integers(-4, 5, (count, SHARED + len(allowed)))
    every = [*segmentations(count, np.flatnonzero(allowed).tolist())]
    found = viterbi(outputs, np.array(allowed))
    assert found in every
    assert score(outputs, found) == max(score(outputs, each) for each in every)


@given(
    TEXTS,
    st.sampled_from([1, 4, 256]),
    st.sampled_from([1, 12, 127]),  # the first gives many ties, and the last the widest scores
    st.lists(st.integers(0, 2), min_size=1, max_size=5),
    st.integers(-1, 1),
    st.integers(0, 3),
)
def test_c_tags_as_numpy_does(text, window, largest, allowed, label, skipped):
    tokens, model = STACKS["packs"].reader.read(text), tagger(256, len(allowed), window, largest)
    part = range(tokens.count)[skipped : tokens.count - skipped // 2]
    inputs = (tokens, token_features(tokens, capitals=True), part, label, bytes(allowed))
    assert model.segments(*inputs) == model.segments_numpy(*inputs)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("to <50>%.", "50%"),
        ("at <5 p.m>.?", "5 p.m."),
        ("at <5 pm>.", "5 pm"),
        ("<Ana>’s", "Ana"),
        ("to -<5>", "-5"),
        ("5-<6>", "6"),
        ("#<general>", "#general"),
        ("a@<b>", "b"),
        ("in <C>++", "C++"),
        ("<1>+2", "1"),
        ("(<555) 1234>", "(555) 1234"),
        ("(<song (live>))", "song (live)"),
        ("(<Rome>)", "Rome"),
    ],
)
def test_a_slot_takes_the_marks_that_belong_to_it(marked, expected):
    text, usual = marked.replace("<", "").replace(">", ""), [x.is_usual for x in AFFIXES]
    start, end = widened(text, marked.index("<"), marked.index(">") - 1, np.uint8(usual))
    assert text[start:end] == expected


def test_a_stored_model_gives_its_slots_and_their_values():
    model = pickle.loads(pickle.dumps(Classifier.load(STORED)))

    def slots(text):
        return [slot for intent in model.parse(text, NOW).intents for slot in intent.slots]

    assert slots("ﬁne, send $20 to Maria") == [
        Slot("amount", "$20", 10, 13, Money(20, "USD")),
        Slot("person", "Maria", 17, 22, "Maria"),
    ]
    values = [slot.value for slot in slots("set an alarm for 6:30 tomorrow")]
    assert values == [time(6, 30), date(2025, 3, 6)]
    assert [(x.text, x.value) for x in slots("forecast for nyc")] == [("nyc", "New York")]
    assert bitlex.info(STORED)["slots"]["duration"] == ["duration"]
    with pytest.raises(BitlexError, match="now must be a datetime, found str"):
        model.parse("hello", "today")


def test_teach_learns_the_words_of_marked_slots_and_not_their_names():
    plain = {"timer": ["time ten minutes", "count down"], "city": ["fly to NYC", "visit Rome"]}
    marked = {
        "timer": ["time [ten minutes](duration)", "count down"],
        "city": ["fly to [NYC](city:New York)", 'visit [Rome]{"entity": "place"}'],
    }
    with pytest.warns(BitlexWarning, match="bitlex fit"):
        model = Classifier.teach(bitlex.load(), marked)
    expected = Classifier.teach(bitlex.load(), plain)
    assert model.predict("duration", 2, 0) == expected.predict("duration", 2, 0)
    assert model.examples == marked


@pytest.mark.filterwarnings("error")
def test_links_and_code_are_no_markup_to_teach():
    texts = [
        "see [the docs](https://example.com)",
        "read [this](a/b.md)",
        "call handlers[i](event)",
    ]
    model = Classifier.teach(bitlex.load(), {"help": texts, "food": ["order a pizza"]})
    assert [each.word for each in model.explain("event")] == ["event"]
