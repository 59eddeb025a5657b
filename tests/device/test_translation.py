import re

import pytest

import bitlex
import bitlex_assets
from bitlex.table import stack_of
from bitlex.text import usage

TABLE = bitlex.load(languages=[*bitlex_assets.LANGUAGES])


def words(term, language, topn=10, **options):
    return [word for word, _ in TABLE.most_similar(term, topn=topn, language=language, **options)]


@pytest.mark.parametrize(
    ("word", "language", "usual"),
    [
        ("house", "es", "casa"),  # not the rare word that is nearest
        ("eat", "es", "comer"),  # a verb's infinitive
        ("write", "de", "schreiben"),
        ("buy", "ja", "買う"),
        ("know", "hi", "जानना"),
        ("make", "es", "hacer"),  # which parallel text links to it, though its code is far
        ("small", "fr", "petit"),  # an adjective's masculine
        ("red", "ru", "красный"),
        ("daughter", "es", "hija"),  # but not a noun's
        ("street", "ru", "улица"),  # the nominative
        ("dog", "ar", "كلب"),  # with no article
        ("eyes", "es", "ojos"),  # a plural stays one
        ("ojos", "en", "eyes"),
        ("鞋", "en", "shoe"),
        ("nadar", "en", "swim"),
        ("comer", "de", "essen"),  # from one pack to another
    ],
)
def test_the_first_translation_is_the_usual_one(word, language, usual):
    assert words(word, language, 1) == [usual]


@pytest.mark.parametrize("word", ["house", "think", "beautiful", "zebra"])
def test_translations_keep_their_similarities_and_their_order_at_any_length(word):
    nearest = dict(TABLE.most_similar(TABLE[word], topn=10**6, language="es"))
    found = TABLE.most_similar(word, topn=10**6, language="es")
    assert dict(found) == nearest
    assert len(found) == len(nearest)
    for topn in (0, 1, 5, 30, 100):
        assert TABLE.most_similar(word, topn=topn, language="es") == found[:topn]


@pytest.mark.parametrize(
    ("word", "language", "insult"),
    [
        ("disabled", "zh", "智障"),
        ("gay", "de", "homo"),
        ("whore", "es", "puta"),
        ("whore", "ru", "сучка"),
        ("shit", "fr", "putain"),
        ("fuck", "pt", "foder"),
        ("fuck", "ja", "クソ"),
        ("handicapped", "hi", "अपंग"),
        ("whore", "ar", "عاهرة"),
    ],
)
def test_an_insult_in_another_language_comes_only_when_asked_for(word, language, insult):
    assert insult in words(word, language, 50, offensive=True)
    assert insult not in words(word, language, 50) + TABLE.complete(insult[:-1], 50)


@pytest.mark.parametrize("harmless", ["negro", "dick", "retard", "cusco", "нигерия", "さくら"])
def test_a_harmless_word_is_not_hidden_for_an_english_one_that_it_is_spelt_or_coded_like(harmless):
    assert harmless in TABLE.complete(harmless)


@pytest.mark.parametrize(
    ("word", "look_alike", "relative"),
    [("serendipity", "sericulture", "serendipitous"), ("quixotic", "quincey", "quixotism")],
)
def test_neighbours_without_forms_leave_out_words_that_only_start_alike(word, look_alike, relative):
    assert look_alike in dict(TABLE.most_similar(word))
    assert {look_alike, relative} & dict(TABLE.most_similar(word, forms=False)).keys() == {relative}


def test_a_guess_does_not_name_another_languages_obscenity():
    token = TABLE.explain("eres un gilipolas")[-1]
    assert (token.method, token.sources) == ("spelling", ())


def test_each_line_of_the_offensive_list_hides_a_word_of_its_pack_but_none_of_the_commonest():
    packs = {pack.name: pack for pack in stack_of(TABLE).others}
    listed = {code: "\n".join(pack.vocabulary.words) for code, pack in packs.items()}
    for line in bitlex_assets.OFFENSIVE_LANGUAGES.read_text("utf-8").splitlines():
        code, _, *patterns = line.split()
        assert re.search(f"(?m)^({'|'.join(patterns)})$", listed[code]), line
    assert all(usage.inoffensive(pack, row) for pack in packs.values() for row in range(200))
