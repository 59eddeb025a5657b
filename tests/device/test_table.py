import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, UnknownWordError
from tests.device.small_tables import table as small_table


@pytest.fixture(scope="module")
def english():
    return bitlex.load()


@pytest.fixture
def tiny(tmp_path):
    codes = [[0b11110000], [0b11100000], [0b11010000], [0b00001111], [0b11001100]]
    return small_table(tmp_path, ["car", "truck", "van", "spoon", "the"], codes, [9, 5, 5, 9, 1])


def test_similarity_is_the_share_of_equal_bits(tiny):
    assert [tiny.similarity("car", word) for word in tiny] == [1, 7 / 8, 7 / 8, 0, 4 / 8]


def test_neighbours_leave_out_the_word_and_break_ties_by_row(tiny):
    assert tiny.most_similar("car", topn=3) == [("truck", 7 / 8), ("van", 7 / 8), ("the", 4 / 8)]
    assert tiny.most_similar(tiny["car"], topn=1) == [("car", 1)]
    assert tiny.most_similar(negative="car", topn=1) == [("spoon", 1)]


def test_topn_may_be_zero_or_large_but_not_negative(tiny):
    assert tiny.most_similar("car", topn=0) == tiny.most_similar(["car", "van"], topn=0) == []
    assert len(tiny.most_similar("car", topn=10**12)) == 4
    for wrong in (-1, 2.5):
        with pytest.raises(BitlexError, match="topn"):
            tiny.most_similar("car", topn=wrong)


def test_an_analogy_ranks_by_cosine_with_the_uncut_sum(tmp_path):
    table = small_table(tmp_path, [f"w{i}" for i in range(200)])
    bits = np.where(np.unpackbits(table.codes, axis=1), 1.0, -1.0)
    query = bits[1] + bits[2] - bits[0]
    scores = (1 + bits @ query / np.linalg.norm(query) / 16) / 2
    rows = [row for row in np.argsort(-scores, kind="stable") if row > 2][:5]
    expected = [(f"w{row}", pytest.approx(scores[row])) for row in rows]
    assert table.most_similar(["w1", "w2"], ["w0"], topn=5) == expected


def test_a_text_is_the_weighted_majority_of_its_words(tiny):
    assert tiny.encode(["the truck", "car spoon van"]).tolist() == [[0b11100000], [0b11010000]]
    # "truck van" sums to 10 10 0 0 -10 -10 -10 -10. Bits 2 and 3 have the thresholds -3 and 1.
    assert tiny.encode("truck van").tolist() == [0b11100000]
    # "the truck" sums to 6 6 4 -6 -4 -4 -6 -6, whose product with "car" is 30.
    assert tiny.text_similarity("the truck", "car") == pytest.approx(
        (1 + 30 / (228 * 8) ** 0.5) / 2
    )


def test_a_text_embeds_as_the_unit_vector_of_its_weighted_sum(tiny):
    sums = np.array([[6, 6, 4, -6, -4, -4, -6, -6], [9, 9, 9, 9, -9, -9, -9, -9]])
    vectors = tiny.embed(["the truck", "car"])
    assert vectors.dtype == np.float32
    assert vectors == pytest.approx(sums / np.linalg.norm(sums, axis=1, keepdims=True))
    assert np.array_equal(tiny.embed("the truck"), vectors[0])


def test_the_lighter_of_two_words_still_shows_in_the_code(english):
    assert np.array_equal(english.encode("banana"), english["banana"])
    code = english.encode("banana bread")
    assert min(english.similarity(code, word) for word in ("banana", "bread")) > 0.65


def test_a_text_without_a_usable_word_has_no_answer(tiny):
    assert tiny.text_similarity("car", "") is tiny.text_similarity("xqzt 42", "car") is None
    with pytest.raises(BitlexError, match='no word of "xqzt"'):
        tiny.encode(["car", "xqzt"])
    codes, usable = tiny.encode(["car", "xqzt"], return_mask=True)
    assert (codes.tolist(), usable.tolist()) == ([[0b11110000], [0]], [True, False])
    assert tiny.encode([]).shape == (0, 1)
    with pytest.raises(BitlexError, match='no word of "xqzt"'):
        tiny.embed(["car", "xqzt"])
    vectors, usable = tiny.embed(["car", "xqzt"], return_mask=True)
    assert vectors.any(axis=1).tolist() == usable.tolist() == [True, False]
    assert tiny.embed([]).shape == (0, 8)


@pytest.mark.desktop
def test_a_long_batch_gives_what_single_texts_give(english):
    texts = [f"{english.words[i]} and\n{english.words[7 * i]}" for i in range(5000)]
    assert np.array_equal(english.encode(texts)[::97], [english.encode(t) for t in texts[::97]])


@pytest.mark.parametrize(
    "typed", ["Queen", " queen ", "queen!", "queen\n", "ｑｕｅｅｎ", "queen’s"]
)
def test_a_word_is_found_however_it_is_typed(english, typed):
    assert np.array_equal(english[typed], english["queen"])


def test_an_exact_key_wins_over_a_folded_one(tmp_path):
    words = ["Apple", "apple", "New_York", "Café", "c++", "c", ". . ."]
    table = small_table(tmp_path, words, [[row] for row in range(len(words))])
    typed = [
        "Apple",
        "apple",
        "apple!",
        " apple",
        "APPLE",
        "new york",
        "cafe\u0301",
        "C++",
        ". . .",
    ]
    assert [table[word][0] for word in typed] == [0, 1, 1, 1, 0, 2, 3, 4, 6]
    assert list(table.words) == words


def test_an_unknown_word_is_a_key_error_with_suggestions(english):
    with pytest.raises(KeyError, match='"qeuen" is not in the table; did you mean queen') as caught:
        english["qeuen"]
    assert isinstance(caught.value, BitlexError)
    assert "qeuen" not in english
    with pytest.raises(UnknownWordError, match="empty text"):
        english.most_similar("")


def test_codes_are_read_only(english):
    with pytest.raises(ValueError, match="read-only"):
        english.codes[0] = 0


def test_completion_gives_the_most_frequent_words_first(tmp_path):
    table = small_table(tmp_path, ["cart", "dog", "Car", "cab", "carpet"])
    assert table.complete("CAR") == ["cart", "Car", "carpet"]
    assert table.complete("ca", topn=1) == ["cart"]
    assert table.complete("x") == []


def test_the_bundled_table_knows_what_words_mean(english):
    assert len(english) >= 100_000
    assert english.bits == 256
    assert bitlex.info()["size"] <= 8_000_000
    assert english.similarity("car", "truck") > english.similarity("car", "banana") + 0.1
    assert english.doesnt_match(["red", "green", "spoon", "blue"]) == "spoon"


def test_a_plural_answers_only_an_analogy_about_forms(english):
    assert english.most_similar(["king", "woman"], ["man"], topn=1)[0][0] == "queen"
    assert english.most_similar(["mice", "dog"], ["mouse"], topn=1)[0][0] == "dogs"


def test_a_reconstructed_vector_binarizes_back_to_its_word(english):
    vector = english.reconstruct("guitar")
    assert vector.dtype == np.float32
    assert english.most_similar(english.binarize(vector), topn=1)[0][0] == "guitar"
    assert np.array_equal(english.binarize([vector * 1e-30]), english.binarize([vector]))
    for wrong in (vector[:-1], vector * np.nan, vector * 0, "guitar"):
        with pytest.raises(BitlexError):
            english.binarize(wrong)
