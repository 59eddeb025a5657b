import pickle
import random
from functools import cache

import numpy as np
import pytest

import bitlex
import bitlex_assets
from bitlex import BitlexError, Sense, blx
from bitlex.dictionary.meanings import Details, Meaning, MeaningStore, key
from bitlex.kernel import inverted
from bitlex.text import typos
from bitlex.text.usage import offensive_words
from bitlex_export.dictionary import sections
from tests.device import small_tables

SMALL = [
    Meaning(("bank", "depository"), "noun", "a firm that keeps people's money"),
    Meaning(("bank",), "noun", "the land beside a river"),
    Meaning(("ice cream",), "noun", "a frozen sweet food (café style)"),
    Meaning(("bank",), "verb", "a rude thing to say", offensive=True),
]


def write_small(path, meanings=SMALL):
    order = {}
    for number, meaning in enumerate(meanings):
        for word in dict.fromkeys(map(key, meaning.words)):
            order.setdefault(word, []).append(number)
    blx.write(path, sections(meanings, order, [30] * len(meanings), {"licence": "Apache-2.0"}))
    return path


@pytest.fixture(scope="module")
def words():
    return bitlex.Dictionary.load()


def test_the_bundled_one_is_small_and_a_look_up_leaves_the_search_unbuilt():
    words = bitlex.Dictionary.load()
    assert words.senses("acrophobia") == [
        Sense("acrophobia", "noun", "a morbid fear of great heights")
    ]
    assert "candidates" not in vars(words._search)
    assert bitlex.info(bitlex_assets.DICTIONARY)["size"] <= 9_000_000


def test_any_meanings_come_back_as_they_were_written(tmp_path):
    draw = random.Random(0)
    parts = ["a", "the", "bank", "Bank", "é", "字", "🎂", "-", "(", "x" * 30, "42", ","]

    def text(most):
        return " ".join(
            draw.choice(["", " "]).join(draw.choices(parts, k=2))
            for _ in range(draw.randint(1, most))
        )

    def details():
        lists = (tuple(text(2) for _ in range(draw.randrange(3))) for _ in "ab")
        return Details(draw.choice([None, text(5)]), *lists)

    meanings = [
        Meaning((text(1), text(2)), draw.choice("nv"), text(9), draw.random() < 0.2)._replace(
            details=draw.choice([(), (details(), details())])
        )
        for _ in range(400)
    ]
    stored = MeaningStore(blx.File.open(write_small(tmp_path / "d.blx", meanings)))
    assert [stored[number] for number in range(400)] == meanings
    for word in (meaning.words[0] for meaning in meanings[:40]):
        expected = [each for each in meanings if key(word) in map(key, each.words)]
        assert [meaning for _, meaning in stored.of(word)] == expected


@pytest.mark.parametrize(
    ("typed", "word", "part"),
    [
        (" Bank? ", "bank", "noun"),
        ("BANKS", "bank", "noun"),
        ("geese", "goose", "noun"),
        ("went", "go", "verb"),
        ("jogged", "jog", "verb"),
        ("paris", "Paris", "noun"),
        ("Black", "black", "adjective"),
        ("turkey", "turkey", "noun"),
        ("Ice-cream", "ice cream", "noun"),
        ("naïve", "naive", "adjective"),
        ("in", "in", "preposition"),
        ("selfie", "selfie", "noun"),
    ],
)
def test_a_word_is_found_as_people_type_it(words, typed, word, part):
    assert words.senses(typed)[0][:2] == (word, part)


@pytest.mark.parametrize("text", ["", " ", "?!", "zxqvj", "\0\ud83e", "字", "a " * 300])
def test_what_is_no_word_has_no_senses(words, text):
    assert words.senses(text, context=text) == []
    assert len(words.search(text, 3)) <= 3 * text.startswith("a")


@pytest.mark.parametrize(
    ("word", "context", "expected"),
    [
        ("bank", "we fished from the bank", "land"),
        ("bank", "I need to get cash from the bank", "financial"),
        ("mouse", "click the left mouse button", "device"),
        ("mice", "the cat chased two mice", "rodent"),
        ("crane", "a crane waded in the marsh", "bird"),
    ],
)
def test_a_context_only_puts_the_sense_that_fits_first(words, word, context, expected):
    senses = words.senses(word, context=context)
    assert expected in senses[0].definition
    assert sorted(senses) == sorted(words.senses(word))


def test_offensive_senses_come_last_or_not_at_all_and_no_search_gives_them(words, tmp_path):
    small = bitlex.Dictionary.load(write_small(tmp_path / "d.blx"))
    assert small.senses("bank", "a rude thing to say", offensive=True)[-1].part_of_speech == "verb"
    assert len(small.senses("bank")) == 2
    assert "verb" not in [sense.part_of_speech for sense in small.search("a rude thing to say")]
    assert {sense.offensive for sense in words.senses("Bitch!")} == {True}  # asked for by name
    found = [
        s.word for text in ("female dog", "black person", "feces") for s in words.search(text, 50)
    ]
    assert (
        not {*map(key, found), *words.suggest("shitt"), *words.suggest("niggre")}
        & offensive_words()
    )


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("onomatopia", "onomatopoeia"),
        ("nessesary", "necessary"),
        ("rithm", "rhythm"),
        ("teh", "the"),
        ("Xomputer", "computer"),
    ],
)
def test_a_misspelling_suggests_its_word_first(words, typed, word):
    assert words.suggest(typed)[0] == word


@pytest.mark.parametrize(
    "typed", ["", "a", "猫猫猫", "ßßßß", "12345", "\ud800zqxj", "zqxjkvw", "a" * 500]
)
def test_what_is_like_no_word_suggests_none(words, typed):
    assert words.suggest(typed) == []


def distance(typed, meant):
    return typos.edit_distances(typed.encode(), np.frombuffer(meant.encode(), np.uint8)[:, None])[
        -1, 0
    ]


@pytest.mark.parametrize("typed", ["plak", "plnak", "plabk", "plapk", "planbk", "planpk"])
def test_a_suggestion_prices_one_edit_as_a_guess_does(typed):
    assert distance(typed, "plank") == typos.PER_EDIT + typos.edit_cost(typed, "plank")


def test_edit_distances_equal_those_of_a_plain_recursion():
    def plain(a, b):
        def base(word, at):
            return 4 if word[at] in "aeiouh" or word[at] == word[at - 1 : at] else 6

        def replaced(x, y):
            alike = {x, y} <= set("ae") or {x, y} <= set("cs")
            return 0 if x == y else 4 if alike else 6 + typos.edit_cost(f"-{x}", f"-{y}")

        @cache
        def cost(i, j):
            ways = [cost(i - 1, j) + base(a, i - 1) + typos._insertion(a, i - 1)] if i else []
            ways += [cost(i, j - 1) + base(b, j - 1)] if j else []
            ways += [cost(i - 1, j - 1) + replaced(a[i - 1], b[j - 1])] if i and j else []
            if min(i, j) > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
                ways.append(cost(i - 2, j - 2) + 6)
            return min(ways, default=0)

        return cost(len(a), len(b))

    draw = random.Random(0)
    for _ in range(100):
        a, b = ("".join(draw.choices("aecsht", k=draw.randint(1, 8))) for _ in "ab")
        assert distance(a, b) == pytest.approx(plain(a, b), abs=1e-4)


@pytest.mark.parametrize("runs", [1, 4, 5, 3000])
def test_the_kernel_adds_up_each_run_as_a_plain_loop_does(runs):
    draw = np.random.default_rng(runs)
    lengths = draw.choice(np.uint8([1, 2, 11, 255, 255]), runs)
    values, factors = draw.choice(np.uint16([0, 7, 65535]), 65536), draw.random(runs, np.float32)
    tokens = draw.integers(0, 65536, lengths.sum(), np.uint16)
    sums = [values[run].sum() for run in np.split(tokens, lengths.cumsum()[:-1])]
    for totals in (inverted.totals, inverted.totals_numpy):
        assert (totals(tokens, lengths, values, factors) == np.float32(sums) * factors).all()


def test_it_pickles_and_mistakes_name_their_cause(words, tmp_path, monkeypatch):
    assert pickle.loads(pickle.dumps(words)).senses("bank") == words.senses("bank")
    for call, cause in [
        (lambda: words.senses(None), "expected text"),
        (lambda: words.senses("zxqvj", context=1), "expected text"),
        (lambda: words.search("tea", -1), "k must be"),
        (
            lambda: bitlex.Dictionary.load(bitlex_assets.TABLE),
            "expected a dictionary, found a table",
        ),
        (lambda: bitlex.load(bitlex_assets.DICTIONARY), "expected a table, found a dictionary"),
        (lambda: bitlex.Dictionary.load(table=small_tables.table(tmp_path, ["tea"])), "English"),
    ]:
        with pytest.raises(BitlexError, match=cause):
            call()
    monkeypatch.setattr(bitlex_assets, "DICTIONARY", tmp_path / "dictionary.blx")
    with pytest.raises(BitlexError, match='"dictionary" was left out of this build'):
        bitlex.Dictionary.load()
