"""What english-2 adds to english-1, and what it keeps."""

import numpy as np
import pytest

import bitlex
import bitlex_assets
from bitlex import BitlexError, Classifier
from tests import intents
from tests.device import small_tables

TABLE, FIRST = bitlex.load(), bitlex.load("english-1")


def nearest(word, topn=10, **filters):
    return [found for found, _ in TABLE.most_similar(word, topn=topn, **filters)]


def test_it_keeps_english_1s_words_and_codes_within_ten_megabytes():
    assert TABLE.space == FIRST.space == "english-1"
    np.testing.assert_array_equal(TABLE.codes[: len(FIRST)], FIRST.codes)
    assert len(set(TABLE)) == len(TABLE) > len(FIRST)
    files = [
        *bitlex_assets.FOLDER.glob("english-*.blx"),
        bitlex_assets.OFFENSIVE,
        bitlex_assets.FORMS,
    ]
    assert sum(path.stat().st_size for path in files) <= 10_000_000


def test_a_file_comes_before_a_bundled_table_of_its_name(tmp_path, monkeypatch):
    small_tables.table(tmp_path, ["one", "two"])
    (tmp_path / "small.blx").rename(tmp_path / "english-1")
    monkeypatch.chdir(tmp_path)
    assert (len(bitlex.load("english-1")), len(bitlex.load("english-2"))) == (2, len(TABLE))


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("congrats", "congratulations", "congress"),
        ("github", "software", "hub"),
        ("didnt", "didn't", "dint"),
        ("🎂", "birthday", "funeral"),
        ("🇯🇵", "japan", "flag"),
        ("hot dog", "sausage", "puppy"),
        ("Top-Up", "recharge", "summit"),
        ("gave up", "surrender", "donated"),
    ],
)
def test_it_knows_todays_words_emoji_and_phrases(word, near, far):
    assert word not in FIRST
    assert TABLE.similarity(word, near) > TABLE.similarity(word, far) + 0.03


def test_an_emoji_finds_a_note_about_its_subject():
    notes = bitlex.TextIndex(TABLE)
    notes.add(["renew the insurance", "Anna's birthday is on Friday", "water the plants"])
    assert [hit.id for hit in notes.search("🎂")] == [1]


def test_a_phrase_is_found_by_its_words():
    notes = bitlex.TextIndex(TABLE)
    notes.add(["scrape the ice off the car", "Buy ICE  CREAM for Saturday", "hand cream"])
    hit = notes.search("ice cream")[0]
    assert [hit.text[start:end] for start, end in hit.spans] == ["ICE", "CREAM"]
    assert {hit.id for hit in notes.search("cream ")} == {1, 2}


def test_explanations_name_a_phrase_once():
    tokens = TABLE.explain("I topped-up the crad")
    assert [(token.text, token.status) for token in tokens] == [
        *((word, "known") for word in ("i", "topped up", "the")),
        ("crad", "guessed"),
    ]
    influences = Classifier.teach(TABLE, intents.TRAIN).explain("we had ice cream today", "food")
    assert influences[0].word == "ice cream"


@pytest.mark.parametrize(
    ("word", "forms"),
    [("coffee", {"coffees"}), ("run", {"runs", "running", "ran"}), ("mice", {"mouse"})],
)
def test_mere_forms_can_be_left_out(word, forms):
    assert forms <= set(nearest(word, 30))
    found = nearest(word, 30, forms=False)
    assert len(found) == 30
    assert forms.isdisjoint(found)
    assert not {f"{other}s" for other in found}.intersection(found)


def test_an_emoji_is_a_neighbour_but_answers_no_analogy():
    assert "🎸" in set(nearest("guitar")) - set(nearest("guitar", forms=False))
    assert "🎻" in nearest("🎸", 30, forms=False)
    assert TABLE.most_similar(["puppy", "cat"], ["dog"])[0][0] == "kitten"


def test_a_word_that_is_only_made_from_another_stays():
    assert "teacher" in nearest("teach", 20, forms=False)


@pytest.mark.parametrize("table", [TABLE, FIRST], ids=["english-2", "english-1"])
def test_slurs_and_obscenities_can_be_left_out(table):
    for start, offensive, harmless in (
        ("bit", {"bitch", "bitches"}, "bitter"),
        ("nig", {"nigger", "niggers", "nigga"}, "night"),
        ("fuc", {"fuck", "fucking", "fucked"}, "fuchsia"),
        ("bla", set(), "black"),
    ):
        found = table.complete(start, 500, offensive=False)
        assert harmless in found
        assert offensive <= set(table.complete(start, 500, offensive=True)) - set(found)
    every, left = (dict(table.most_similar("black", topn=60, offensive=o)) for o in (True, False))
    assert len(left) == 60
    assert "negro" in every.keys() - left.keys()


def test_filters_end_where_a_table_has_too_few_words(tmp_path):
    table = small_tables.table(tmp_path, ["cat", "cats", "shit", "dog"], endings=[["s", ""]])
    assert [w for w, _ in table.most_similar("cat", forms=False, offensive=False)] == ["dog"]


def test_a_table_laid_over_one_that_bitlex_lacks_says_so(tmp_path):
    base = {"table.base": bitlex.blx.Section({"fingerprint": "later"})}
    bitlex.blx.write(tmp_path / "t.blx", small_tables.sections(["a"]) | base)
    with pytest.raises(BitlexError, match=r'laid over the table "later", .*; upgrade bitlex'):
        bitlex.load(tmp_path / "t.blx")
