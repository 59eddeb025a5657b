import pytest

import bitlex
from bitlex.text.usage import is_offensive

WORDS = bitlex.Dictionary.load()


@pytest.mark.parametrize(
    ("word", "related", "unrelated"),
    [
        ("serendipity", "godsend", "sericulture servile serologic"),
        ("ephemeral", "fleeting", "ephemeris epiphyte"),
        ("carpet", "rug", "carpetbag carpets"),
        ("cat", "kitten", "cats catnap guy"),  # a rare sense's synonym is no relative
        (" Volcanoes! ", "lava", "volcano volcanoes eruptions"),
    ],
)
def test_related_words_share_a_meaning_and_not_a_spelling(word, related, unrelated):
    assert {related, *unrelated.split()}.intersection(WORDS.related(word)) == {related}


@pytest.mark.parametrize("word", ["disabled", "woman", "gay", "black", "prostitute", "stupid"])
def test_each_related_word_is_a_harmless_headword(word):
    related = WORDS.related(word, 30)
    assert related
    for other in related:
        first = WORDS.senses(other)[0]
        assert (first.word, first.offensive, is_offensive(other)) == (other, False, False)


def test_there_are_none_for_a_non_word_and_no_more_than_were_asked_for():
    assert WORDS.related("zxqvj") == WORDS.related("") == WORDS.related("dog", 0) == []
    assert WORDS.related("dog", 3) == WORDS.related("dog")[:3]
    with pytest.raises(bitlex.BitlexError, match="k"):
        WORDS.related("dog", -1)


@pytest.mark.parametrize(("group", "stereotype"), [("Muslim", "jihad"), ("autistic", "infantile")])
def test_a_group_of_people_is_not_related_to_a_stereotype(group, stereotype):
    related = WORDS.related(group)
    assert related
    assert stereotype not in related
