import re
import unicodedata
from itertools import product
from string import ascii_letters

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitlex import BitlexError
from bitlex.arguments import MAX_TEXT
from bitlex.kernel import edits
from bitlex.kernel import text as kernel
from bitlex.strings import Strings
from bitlex.text import normalise
from bitlex.text.normalise import fold, folded_bytes
from bitlex.text.tokenise import Tokenizer

tokenize = Tokenizer.default()
tricky = st.text("as' $é日\U0001f600\n\0") | st.text()
MARKS = "\u0301\u0316\u0323\u0344\u0f73\uff9e\u093f\u2122\ud800é"

# docs/format.md lists these as its test vectors.
EXAMPLES = [
    ("The Queen’s don’t 'quoted'", ["the", "queen", "don't", "quoted"]),
    ("ＦＵＬＬ-width ﬁ Cafe\u0301", ["full", "width", "fi", "café"]),
    ("co\u00adoperate New_York 3.5", ["cooperate", "new", "york", "3", "5"]),
    ("हिन्दी भाषा, Привет", ["हिन्दी", "भाषा", "привет"]),
    ("日本語 $5 👍🏽", ["日", "本", "語", "$", "5", "👍"]),
    ("... !", []),
]


@pytest.mark.parametrize(("text", "tokens"), [*EXAMPLES, ("a\ud800b", ["a", "b"]), ("", [])])
def test_text_splits_as_specified(text, tokens):
    assert tokenize(text) == tokens


def test_the_stored_ranges_decide_and_not_this_python():
    ascii_only = Tokenizer(np.vstack([tokenize.ranges[tokenize.ranges[:, 0] < 128]]))
    assert ascii_only("naïve") == ["na", "ve"]


def test_an_overlong_text_is_refused():
    with pytest.raises(BitlexError, match="5,000,000 characters"):
        tokenize("a" * (MAX_TEXT + 1))


@given(tricky)
def test_splitting_in_c_matches_numpy(text):
    folded = folded_bytes(text)
    assert np.array_equal(tokenize.spans(folded), kernel.split_numpy(tokenize.classes, folded))


def keys_of(words):
    order = np.array(sorted(range(len(words)), key=words.__getitem__), np.uint32)
    strings = Strings.pack(words)
    return kernel.Keys(strings.data, strings.offsets, order)


@given(st.text("abé日\U00010428", max_size=4), st.sampled_from(["", "abababab"]), st.integers(0, 9))
def test_near_spellings_in_c_match_a_plain_search(typed, shared, seed):
    every = ["".join(word) for size in range(5) for word in product("abé日\U00010428", repeat=size)]
    words = np.random.default_rng(seed).choice(every, 600).tolist()
    keys = keys_of([word[:1] + shared + word[1:] for word in words])
    typed, alphabet = typed[:1] + shared + typed[1:], "aé\U00010428" + ascii_letters[2:] + "日"
    speller = edits.Speller(keys, alphabet)
    expected = edits.near_plain(keys, typed, alphabet)
    assert all(speller.near(typed) == expected for _ in range(6))  # before its filter, and with it
    assert speller.row(typed) == keys.row(typed.encode()) == keys.row_plain(typed.encode())


@given(st.lists(st.tuples(st.text(MARKS, min_size=1, max_size=5), st.integers(1, 70)), max_size=4))
def test_long_runs_of_marks_fold_as_unicode_says(runs):
    text = "".join(marks * times for marks, times in runs)
    assert fold(text) == unicodedata.normalize("NFKC", text).lower()


def test_every_character_that_can_lengthen_a_run_of_marks_is_watched_for():
    characters = map(chr, range(0x20000))
    marks = [c for c in characters if unicodedata.combining(unicodedata.normalize("NFKD", c)[0])]
    assert re.fullmatch(f"{normalise._MARK}+", "".join(marks))


@given(st.lists(st.text("abé", max_size=3), min_size=1), st.text("abé ", max_size=30))
def test_look_up_finds_the_first_row_with_the_key(words, text):
    keys, asked = keys_of(words), Strings.pack(text.split())
    expected = [words.index(token) if token in words else -1 for token in asked]
    assert keys.rows(asked.data.tobytes(), asked.offsets).tolist() == expected
    assert [keys.row_plain(token.encode()) for token in asked] == expected
