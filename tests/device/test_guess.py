import numpy as np
import pytest

import bitlex
from bitlex.kernel.edits import edits
from bitlex.text.typos import edit_cost
from tests.device.small_tables import table as small_table


@pytest.fixture(scope="module")
def english():
    return bitlex.load()


@pytest.mark.parametrize(
    ("typed", "method", "sources"),
    [
        ("qeuen", "spelling", ("queen",)),
        ("trasnfer", "spelling", ("transfer",)),
        ("restaurnt", "spelling", ("restaurant",)),
        ("acxount", "spelling", ("account",)),
        ("passw0rd", "spelling", ("password",)),
        ("friendlinesses", "inflection", ("friendliness",)),
        ("bananabread", "compound", ("banana", "bread")),
    ],
)
def test_an_unknown_word_is_traced_to_known_ones(english, typed, method, sources):
    (token,) = english.explain(typed)
    assert (token.status, token.method, token.sources) == ("guessed", method, sources)
    assert 0 < token.weight < max(english.explain(word)[0].weight for word in sources)
    assert all(english.similarity(english.guess(typed), word) > 0.55 for word in sources)


def test_letters_alone_give_a_word_its_field(english):
    (token,) = english.explain("pseudoencephalopathological")
    code = english.guess(token.text)
    assert token.method == "n-grams"
    assert english.similarity(code, "disease") > english.similarity(code, "guitar") + 0.05


@pytest.mark.parametrize("text", ["asdfghjkl", "xqzt", "zzxxccvv", "jkjkjkjk", "48151623", ""])
def test_gibberish_and_numbers_get_no_guess(english, text):
    assert all(token.status == "ignored" for token in english.explain(text))
    with pytest.raises(bitlex.UnknownWordError):
        english.guess(text)


def test_few_random_strings_get_a_guess(english):
    random = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    text = " ".join("".join(random.choice(letters, random.integers(5, 11))) for _ in range(200))
    assert np.mean([token.status == "ignored" for token in english.explain(text)]) > 0.95


def test_a_table_has_only_its_own_endings(tmp_path):
    german = small_table(tmp_path, ["zeitung", "haus"], endings=[["en", ""]])
    statuses = [token.status for token in german.explain("Zeitungen hausing")]
    assert statuses == ["guessed", "ignored"]


def test_edits_are_all_the_strings_one_slip_away():
    expected = {"a", "b", "ba", "ab", "aa", "bb", "aab", "bab", "abb", "aba"}
    assert edits("ab", "ab") == expected


def test_a_neighbouring_key_is_likelier_than_a_far_one():
    assert edit_cost("cat", "car") < edit_cost("cat", "cap")
    assert edit_cost("carrd", "card") < edit_cost("carpd", "card")
