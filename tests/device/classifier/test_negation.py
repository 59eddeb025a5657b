import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import BitlexError, Classifier
from bitlex.intents.cues import BEFORE, LATEST, START, WITHIN, cues_of
from bitlex.table import stack_of
from tests.device import small_tables
from tests.intents import COMMANDS

STACK = stack_of(bitlex.load())
CUES = cues_of(STACK, LATEST)
GERMAN = {"within": ["nicht"], "before": ["^ niemals"], "break": ["sondern"]}


@pytest.fixture(scope="module")
def model():
    return Classifier.teach(bitlex.load(), COMMANDS)


def top(model, text, threshold=None):
    return [answer.label for answer in model.predict(text, threshold=threshold)]


@pytest.mark.parametrize(
    "frame",
    ["don't {}", "DON’T {}!", "please do not {}", "never {}", "I don't want you to {}",
     "no need to {}", "you shouldn't {}", "could you not {}", "hey, dont ever {}, ok",
     "I'd rather you didn't {}", "under no circumstances {}", "make sure not to {}"],
)  # fmt: skip
def test_a_forbidden_command_does_not_give_its_label(model, frame):
    for label, command in (("open", "open the door"), ("call", "phone my brother")):
        assert top(model, command) == [label]
        assert top(model, frame.format(command), threshold=0) != [label]
        assert top(model, frame.format(command)) == []


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("the oven is not working", "fault"),
        ("I can't sign in", "fault"),
        ("don't forget to call my mother", "call"),
        ("why don't you open the window", "open"),
        ("don't call anyone, just play some jazz", "play"),
        ("don't play the next album", "pause"),  # as an example teaches
    ],
)
def test_a_text_with_negation_keeps_a_label_that_fits(model, text, label):
    assert top(model, text, threshold=0) == [label]


def test_an_example_can_teach_that_a_prohibition_keeps_its_label():
    model = Classifier.teach(bitlex.load(), COMMANDS)
    model.add("call", "never ring twice")
    assert top(model, "don't ring the office") == ["call"]
    assert top(model, "don't phone the dentist") == []


def test_it_is_kept_in_a_file_and_a_pickle_and_still_adds_up_to_one(model, tmp_path):
    model.save(tmp_path / "m.blx")
    for copy in (Classifier.load(tmp_path / "m.blx"), pickle.loads(pickle.dumps(model))):
        for text in ("don't play some jazz", "don't open the door"):
            assert copy.predict(text, 9, 0) == (answers := model.predict(text, 9, 0))
            assert sum(answer.probability for answer in answers) == pytest.approx(1, abs=1e-5)


def test_long_texts_are_no_commands(tmp_path):
    reviews = {"bad": ["a dull plot and flat acting " * 4], "good": ["a joy from the start " * 4]}
    Classifier.teach(bitlex.load(), reviews).save(tmp_path / "m.blx")
    assert not bitlex.info(tmp_path / "m.blx")["negation"]


def test_a_pack_brings_its_own_negation(tmp_path):
    words, base = ["öffne", "tür", "spiele", "musik", "nicht"], bitlex.load()
    path = small_tables.pack(tmp_path / "de.blx", base, words, negation=GERMAN)
    examples = {"auf": ["öffne die Tür", "öffne das Tor"], "musik": ["spiele Musik", "spiele Jazz"]}
    model = Classifier.teach(bitlex.load(packs=[path]), examples)
    assert top(model, "öffne die Tür") == ["auf"]
    assert top(model, "öffne die Tür nicht") == top(model, "Niemals spiele Musik") == []
    assert top(model, "öffne die Tür nicht, sondern spiele Musik", 0) == ["musik"]


@pytest.mark.parametrize(
    "negation", [[], {"after": ["x"]}, {"before": "x"}, {"before": [1]}, {"before": ["a|b " * 20]}]
)
def test_a_packs_bad_patterns_are_damage(tmp_path, negation):
    path = small_tables.pack(tmp_path / "de.blx", bitlex.load(), ["tür"], negation=negation)
    with pytest.raises(BitlexError, match=r"de\.blx.*negation"):
        Classifier.teach(bitlex.load(packs=[path]), COMMANDS)


@given(
    st.sampled_from([phrase for phrase, kind in CUES.phrases.items() if kind in (BEFORE, WITHIN)]),
    st.sampled_from(["", "'", "✓"]),
)
def test_the_quick_test_lets_every_cue_through(phrase, mark):
    words = b" ".join(word for word in phrase if word != START)
    assert CUES.forbidden(STACK.reader.read(f"{words.decode()}{mark} zzz"))
