import pytest

import bitlex_assets
from bitlex.text.usage import offensive_words
from bitlex_app.logic import words
from bitlex_app.logic.session import Session
from bitlex_app.logic.translations import language_named, translate
from bitlex_app.logic.words import look_up


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    session = Session(tmp_path_factory.mktemp("data"))
    yield session
    session.close()


def shown(session, page):
    entry = page.entry or words.Entry()
    definitions = [sense.definition for group in entry.groups for sense in group.senses]
    listed = [*page.choices, entry.word, *(sense.word for sense in page.matches)]
    listed += words.related(session, entry.word)
    return {word.lower() for word in listed}, definitions


@pytest.mark.parametrize(
    ("typed", "word", "caption"),
    [
        (" Guitar! ", "guitar", "sense"),
        ("paris", "Paris", "sense"),
        ("ice-cream", "ice cream", "sense"),
        ("geese", "geese", "A form of “goose”"),
        ("cockroach", "cockroach", "sense"),
        ("guitaris", "guitarist", "Best completion"),
        ("dentsit", "dentist", "Did you mean"),
        ("onomatopia", "onomatopoeia", "Did you mean"),
        ("recieve", "receive", "Did you mean"),
        ("🎂", "🎂", "Not in the dictionary"),
    ],
)
def test_an_entry_says_how_it_came_from_what_was_typed(reader, typed, word, caption):
    page = look_up(reader, typed)
    assert (page.entry.word, page.choices[0], caption in page.entry.caption) == (word, word, True)
    assert page.is_guess == (caption in ("Best completion", "Did you mean"))
    assert not page.is_guess or typed not in shown(reader, page)[0]


def test_a_description_lists_words_and_gibberish_says_what_to_do(reader):
    assert look_up(reader, "fear of heights").matches[0].word == "acrophobia"
    assert "ornithologist" in shown(reader, look_up(reader, "person who studies birds"))[0]
    for typed in ("zxqvj", "?!", "zxqvj qqqzz"):
        page = look_up(reader, typed)
        assert (page.entry, page.matches, ", so try" in page.advice) == (None, [], True)
    assert look_up(reader, " \t") == words.Page()


def test_related_words_are_headwords_and_no_mere_forms(reader):
    related = words.related(reader, "volcano")
    assert "lava" in related
    assert not {"volcano", "volcanoes", "volcanos", "eruptions"} & set(related)


@pytest.mark.parametrize(
    "typed", ["night", "black", "spice", "cocktail", "shiitake", "black person"]
)
def test_no_offensive_word_comes_up_on_the_way_to_another(reader, typed):
    for end in range(1, len(typed) + 1):
        listed, definitions = shown(reader, look_up(reader, typed[:end]))
        assert not listed & offensive_words(), typed[:end]
        assert not any("offensive" in text or "slur" in text.split() for text in definitions)


def test_an_offensive_word_is_defined_once_it_is_asked_for(reader):
    assert look_up(reader, "bitch").is_guess
    entry = look_up(reader, "bitch", submitted=True).entry
    assert (entry.word, entry.groups[0].heading) == ("bitch", "noun · offensive")


def test_translations_go_both_ways_for_the_languages_that_are_on(session, restart):
    for code in ("de", "zh", "es", "zh"):
        session.switch_language(code)
    session = restart()
    found = dict(look_up(session, "dog").entry.translations)
    assert found == {"Spanish": "perro", "German": "Hund"}
    entry = look_up(session, "perro").entry
    assert (entry.translations[0][1], entry.groups[0].heading) == ("dog", "dog · noun")
    assert "ache" in words.related(session, "pain")  # and not bread
    assert look_up(session, "serendipity").entry.translations == []  # neither pack has it


@pytest.mark.parametrize(
    ("word", "language", "expected"),
    [
        ("house", "Spanish", "casa"),
        ("House?", "in German please", "Haus"),
        ("make", "German", "machen"),  # whose code is nearer to "do"
        ("white", "deutsch", "weiss"),
        ("собака", "English", "dog"),
        ("serendipity", "French", ""),  # the pack has no such word
        ("bitch", "Chinese", ""),
        ("zxqvj", "Mandarin", ""),
        ("walked", "English", ""),
    ],
)
def test_a_word_is_translated_into_a_language_that_is_off(reader, word, language, expected):
    assert translate(reader, word, language_named(language)) == expected
    assert reader.english.languages == ["en"]


def test_a_language_that_the_app_lacks_has_no_code():
    assert language_named("Klingon") is None


def test_a_definition_is_for_a_word_a_phrase_or_a_typo_and_never_for_a_description(reader):
    found = [words.define(reader, text) for text in ("ice cream", "dentsit", "fear of heights")]
    assert [entry and entry.word for entry in found] == ["ice cream", "dentist", None]


def test_without_the_dictionary_there_are_still_related_words(session, monkeypatch, tmp_path):
    monkeypatch.setattr(bitlex_assets, "DICTIONARY", tmp_path / "none")
    assert "lava" in words.related(session, "volcano")
    assert look_up(session, "fear of heights").matches == []


def test_starred_and_recent_words_are_kept(session, restart):
    for word in ["tea", *map(str, range(30)), "tea"]:
        session.word_lists.visit(word)
    assert session.word_lists.star(["a", "b", "a"]) == 2
    session.word_lists.unstar("a")
    lists = restart().word_lists
    assert (lists.starred, lists.recent[:2], len(lists.recent)) == (["b"], ["tea", "29"], 20)
