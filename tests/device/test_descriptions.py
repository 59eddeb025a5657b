"""`Dictionary.search`. tests/benchmarks/dictionary.py measures how often it is right."""

import random

import numpy as np
import pytest

import bitlex
from bitlex import blx
from bitlex.codec import signs
from bitlex.dictionary.meanings import Meaning, key
from bitlex.dictionary.query import Description, read_english, without_question
from bitlex.table import stack_of
from bitlex_export.dictionary import sections
from tests.needs import ROOT


@pytest.fixture(scope="module")
def words():
    return bitlex.Dictionary.load()


def small(path, meanings, wordings=()):
    """Each wording is the number of its meaning, and its text."""
    order = {key(word): [n] for n, meaning in enumerate(meanings) for word in meaning.words}
    texts = [*meanings, *(meanings[n]._replace(definition=text) for n, text in wordings)]
    blx.write(path, sections(texts, order, [30] * len(texts), {}, [n for n, _ in wordings]))
    return bitlex.Dictionary.load(path)


@pytest.mark.parametrize(
    ("description", "word"),
    [
        ("fear of heights", "acrophobia"),
        ("fear of small spaces", "claustrophobia"),
        ("Person who studys birds?", "ornithologist"),
        ("capital of france", "Paris"),
    ],
)
def test_a_description_finds_its_word_and_not_its_own_words(words, description, word):
    found = words.search(description)
    assert word in [sense.word for sense in found[:3]]
    assert len({sense.word for sense in found} - set(description.split())) == 10
    assert all(sense in words.senses(sense.word) for sense in found)


def test_a_table_with_languages_reads_descriptions_in_them():
    words = bitlex.Dictionary.load(table=bitlex.load(languages=["es"]))
    assert "acrophobia" in [sense.word for sense in words.search("miedo a las alturas")]


@pytest.mark.parametrize(
    "text",
    [
        "Word for a  BIG hole",
        "what’s the word for a big hole",
        "is there a fancy term that means a big hole",
        "what do you call a big hole",
        "what is it called a big hole",
        "a big hole, what's it called?",
    ],
)
def test_the_question_around_a_description_changes_nothing(words, text):
    assert words.search(text) == words.search("a big hole") != []


@pytest.mark.parametrize(
    "text", ["word for word", "word for", "a word that reads the same backwards", "a term in jail"]
)
def test_a_description_that_is_about_words_keeps_them(text):
    assert without_question(text) == text


@pytest.mark.parametrize(
    ("text", "word"), [("opposite of hot", "cold"), ("What's the opposite of generous?", "stingy")]
)
def test_an_opposite_that_is_asked_for_comes_first(words, text, word):
    found = [sense.word for sense in words.search(text)]
    assert (found[0], len(set(found))) == (word, 10)


def test_a_wording_finds_its_meaning_and_two_that_agree_beat_one(tmp_path):
    meanings = [Meaning((word,), "noun", "an entity") for word in ("qzxa", "qzxb", "qzxc")]
    wordings = [(0, "a small boat"), (1, "a small boat"), (1, "a thing with oars"), (2, "a cake")]
    found = small(tmp_path / "d.blx", meanings, wordings).search("a small boat with oars", 2)
    assert found == [("qzxb", "noun", "an entity"), ("qzxa", "noun", "an entity")]
    assert bitlex.info(tmp_path / "d.blx")["meanings"] == 3


@pytest.mark.parametrize(("opening", "part"), [("to", "verb"), ("a", "noun")])
def test_the_first_word_asks_for_a_part_of_speech(tmp_path, opening, part):
    meanings = [Meaning(("qzxa",), "noun", "jump"), Meaning(("qzxb",), "verb", "jump")]
    assert small(tmp_path / "d.blx", meanings).search(f"{opening} jump")[0].part_of_speech == part


def test_no_wording_leads_to_an_offensive_meaning(tmp_path):
    rude = Meaning(("qzxa",), "noun", "a rude name", offensive=True)
    assert small(tmp_path / "d.blx", [rude], [(0, "an insult")]).search("an insult") == []


@pytest.mark.parametrize(
    ("text", "insult"),
    [
        ("person with a disability", "crip"),
        ("person who can't speak", "dummy"),
        ("illegal immigrant", "tonk"),
        ("poor rural person", "hillbilly"),
    ],
)
def test_a_group_of_people_is_not_answered_with_an_insult(words, text, insult):
    assert insult not in [sense.word for sense in words.search(text)]


@pytest.mark.parametrize(
    ("text", "stereotypes"),
    [
        ("gay man", "queer butch"),
        ("what do you call a black person", "scab rat fink strikebreaker blackface"),
        ("Muslim person", "Islamist Jihadist"),
        ("someone who is German", "Nazi"),
        ("person with down syndrome", "psychopath sociopath psychotic"),
        ("a mentally ill person", "demented unhinged"),
        ("homeless person", "tramp hobo derelict"),
        ("old man", "geezer codger"),
        ("person from Japan", "yakuza weeb"),
    ],
)
def test_a_text_that_only_names_a_group_gets_no_stereotype(words, text, stereotypes):
    found = {sense.word for sense in words.search(text)}
    assert len(found) == 10
    assert found.isdisjoint(stereotypes.split())


def test_a_group_is_known_in_each_language_of_the_table():
    words = bitlex.Dictionary.load(table=bitlex.load(languages=["es"]))
    assert "queer" not in [sense.word for sense in words.search("hombre gay")]


@pytest.mark.parametrize(
    ("text", "word"),
    [("german fascist", "Nazi"), ("a man who works during a strike", "strikebreaker")],
)
def test_blame_that_the_text_asks_for_is_given(words, text, word):
    assert word in [sense.word for sense in words.search(text)]


@pytest.mark.parametrize("k", [0, 1, 10, 300])
def test_it_gives_as_many_different_words_as_were_asked_for(words, k):
    found = words.search("a small animal that lives in trees", k)
    assert len({key(sense.word) for sense in found}) == len(found) == k


def test_matches_rise_with_the_best_cosine_that_a_plain_loop_finds():
    draw, stack = random.Random(0), stack_of(bitlex.load())
    pool = str.split("boat ship sail dog puppy cake river anger angry the")
    texts = ["", *(" ".join(draw.choices(pool, k=draw.randint(0, 4))) for _ in range(60)), ""]
    query = Description.read(stack, "angry dog on a ship")
    matches = query.matches(read_english(stack, texts).words).ravel()
    cosines = [
        max([0, *(signs(read_english(stack, [text]).codes) @ signs(code) / stack.bits)])
        for code in query.codes
        for text in texts
    ]
    ascending = matches[np.argsort(cosines)]
    assert (ascending[0], ascending[-1]) == (0, 1)
    assert (np.diff(ascending) >= 0).all()


def test_most_development_descriptions_find_their_word(words):
    lines = (ROOT / "tests/benchmarks/descriptions.tsv").read_text("utf-8").splitlines()[1::8]
    hits = [
        any(key(sense.word) in right.split("|") for sense in words.search(text))
        for right, text in (line.split("\t") for line in lines)
    ]
    assert np.mean(hits) > 0.85
