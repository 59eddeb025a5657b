"""What a reader finds in an entry: forms, order, details, and no insult."""

import copy
import pickle
import random
import re
from pathlib import Path

import numpy as np
import pytest

import bitlex
from bitlex import blx
from bitlex.dictionary.meanings import Details, Lemma, Meaning, MeaningStore
from bitlex_export.dictionary import sections

WORDS, TABLE = bitlex.Dictionary.load(), bitlex.load()
COMMON = random.Random(0).sample([*TABLE.words[:20_000]], 1500)
STORED = Path(__file__).parent / "stored/dictionary/details.blx"


def small_sections():
    """`STORED` was written from these."""
    details = (Details("a cold day", ("informal", "dated"), ("hot", "warm")), Details())
    meanings = [
        Meaning(("cold", "chilly"), "adjective", "of a low temperature", details=details),
        Meaning(("freeze",), "verb", "turn to ice"),
        Meaning(("freeze",), "noun", "a halt to prices"),
        Meaning(("chilly",), "adjective", "making you shiver in winter"),
    ]
    order = {"cold": [0], "chilly": [0], "freeze": [1, 2]}
    forms = {"froze": [Lemma("freeze", "verb")]}
    return sections(meanings, order, [30] * 4, {"licence": "Apache-2.0"}, [0], forms)


def headwords(typed):
    return [*dict.fromkeys(sense.word for sense in WORDS.senses(typed))]


def test_a_stored_dictionary_keeps_its_details_forms_and_second_wordings():
    small = bitlex.Dictionary.load(STORED)
    (cold,), (chilly,) = small.senses("cold"), small.senses("chilly")
    assert (cold.example, cold.labels) == ("a cold day", ("informal", "dated"))
    assert cold.opposites == ("hot", "warm")
    assert (chilly.example, chilly.labels, chilly.opposites) == (None, (), ())
    assert small.senses("froze") == [("freeze", "verb", "turn to ice")]
    assert chilly in small.search("shiver in winter", 2)  # by its wording, which is never shown


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("originals", np.uint32([3])),
        ("originals", np.zeros(5, np.uint32)),
        ("details.lengths", np.uint8([1, 0, 0, 0])),
        ("forms.offsets", np.uint32([0, 999])),
    ],
)
def test_a_wrong_optional_section_is_called_damaged(name, content):
    file = blx.File.of(small_sections() | {f"dictionary.{name}": blx.Section(content)})
    store = MeaningStore(file)
    with pytest.raises(bitlex.BitlexError, match="damaged"):
        [store[store.shown(np.array([3])).item()], store.lemmas("froze")]


FORMS = """
    does do, is be, has have, was be, had have, ran run, came come, saw see, found find, left left,
    rose rose, glasses glasses, people people, geese goose, happier happy, hoped hope, hopping hop,
    took_off take_off, looked_after look_after, gave_up give_up, took_it_off take_off,
    kicked_the_bucket kick_the_bucket, made_up_my_mind make_up_one's_mind, children’s child,
    mothers-in-law mother-in-law, attorneys_general attorney_general, well‑known well-known,
    dogs' dog, to_run run, Turkey Turkey, US US, us us, In in, i I, jew Jew,
    doing do, being be, hours hour, based base, learned learn, skies sky, dont don't, etc etc.,
    e.g e.g., u.s U.S., john John, jack jack, Jack Jack
"""


@pytest.mark.parametrize("line", FORMS.split(","), ids=str.strip)
def test_a_form_finds_its_commonest_word_first(line):
    typed, word = (part.replace("_", " ") for part in line.split())
    assert headwords(typed)[0] == word


def test_a_form_has_all_its_words_and_only_in_the_right_part_of_speech():
    assert headwords("does") == ["do", "doe"]
    assert {"better", "good", "well"} <= set(headwords("better"))
    assert {"leaf", "leave"} == set(headwords("leaves"))
    assert headwords("can’t") == ["can't", "can"]
    assert {sense[:2] for sense in WORDS.senses("went")} == {("go", "verb")}
    assert [headwords(word) for word in ("news", "seed")] == [["news"], ["seed"]]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        *[("gay", "homosexual"), ("queen", "sovereign"), ("cake", "flour"), ("may", "permission")],
        *[("with", "together"), ("about", "subject"), ("now", "present time"), ("dr", "Doctor")],
        *[("university", "institution"), ("pride", "self-respect"), ("sun", "star")],
        ("new zealand", "country"),
    ],
)
def test_the_everyday_sense_is_first(word, expected):
    assert expected in WORDS.senses(word)[0].definition


@pytest.mark.parametrize("letter", "bcdefghjklmnopqrstuvwxyz")
def test_a_letter_is_first_a_letter(letter):
    assert "letter of the Roman alphabet" in WORDS.senses(letter)[0].definition


@pytest.mark.parametrize("word", str.split("the an of me my whose could although others gonna"))
def test_a_function_word_has_an_example_of_its_first_sense(word):
    first = WORDS.senses(word)[0]
    assert first.word == word
    assert word in re.findall(r"\w+", first.example.lower())


def test_an_example_and_an_opposite_belong_to_the_word_and_not_to_its_synonym():
    big, large = (WORDS.senses(word)[0] for word in ("big", "large"))
    assert big.definition == large.definition
    assert ("big" in big.example, "large" in large.example) == (True, True)
    assert (big.opposites, large.opposites) == (("little",), ("small",))
    assert any("dated" in sense.labels for sense in WORDS.senses("gay"))


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_sense_unpacks_to_three_and_is_copied_with_its_attributes(clone):
    sense = WORDS.senses("hot")[0]
    word, _, _ = copied = clone(sense)
    assert (word, copied.opposites, copied.example) == ("hot", ("cold",), sense.example)


def test_entries_are_whole_and_have_each_sense_once():
    broken = re.compile(
        r"</?\w+>|&\w+;|`|[:,;(]$|^[(\s]|^a form of “|\. See |Appendix:|quantifier:|^optional of"
    )
    for word in (*COMMON, *TABLE.words[:500]):
        senses = WORDS.senses(word, offensive=True)
        assert len(set(senses)) == len(senses), word
        for sense in senses:
            assert not broken.search(sense.definition), sense
            assert all(sense.labels + sense.opposites), sense
            assert len(set(sense.labels)) == len(sense.labels), sense


@pytest.mark.parametrize("word", ["dog", "cow", "bag", "baggage", "shrew", "skirt", "broad"])
def test_an_everyday_word_shows_its_slur_on_women_only_on_request(word):
    def on_women(senses):
        return [s for s in senses if s.word == word and s.definition.endswith("woman")]

    assert not on_women(WORDS.senses(word))
    assert {s.offensive for s in on_women(WORDS.senses(word, offensive=True))} == {True}


@pytest.mark.parametrize(
    ("description", "insults"),
    [
        ("person with a disability", "crip cripple handicapped invalid retard spastic"),
        ("person of low intelligence", "cretin imbecile moron retard"),
        ("Down syndrome", "mongol mongolism mongoloid"),
        ("a homosexual man", "fag fairy homo pansy poof queen shirtlifter"),
        ("an old woman", "bag crone hag harridan"),
        ("a very short person", "midget runt"),
    ],
)
def test_a_description_of_people_gives_no_insult(description, insults):
    found = {sense.word for sense in WORDS.search(description, 50)}
    assert found
    assert not found & set(insults.split())


@pytest.mark.parametrize("word", ["poop", "pee", "fart", "buttocks", "sod", "pissarro", "shiitake"])
def test_a_harmless_word_is_not_hidden(word):
    assert word in TABLE.complete(word)
    assert not any(sense.offensive for sense in WORDS.senses(word))
