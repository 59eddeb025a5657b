"""The features of tokens: by hand, and C against its numpy twin."""

from zlib import crc32

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bitlex.text import features as f
from tests.device.test_reader import STACKS, TEXTS

READER = STACKS["packs"].reader


def column(texts, number):
    return f.token_features(READER.read(texts), capitals=True)[:, number].tolist()


def test_a_gap_gives_each_neighbour_its_nearest_mark():
    texts = ["¿Ana's 5:30, “no”？", "!", "好。是"]
    before = [("inverted", f.EDGE), ("possessive",), ("colon", f.TIGHT), ("quote",)]
    after = [("apostrophe",), ("colon", f.TIGHT), ("comma",), ("quote", f.EDGE)]
    before += [("space", f.EDGE), ("period", f.TIGHT)]
    after += [("period", f.TIGHT), ("space", f.EDGE)]
    assert column(texts, f.BEFORE) == [f.FIRST_BEFORE + f.gap(*each) for each in before]
    assert column(texts, f.AFTER) == [f.FIRST_AFTER + f.gap(*each) for each in after]


def test_hashes_are_of_the_folded_token_and_its_ends():
    word, stem, ending = (column("Flat21B", number)[0] for number in (f.WORD, f.STEM, f.ENDING))
    assert (word, stem, ending) == (crc32(b"flat21b"), crc32(b"flat0", 1), crc32(b"00b", 2))


def test_capitals_are_found_in_the_text_as_typed():
    cases = column(["ﬁne Ёлка", "ＢＢＣ İzmir iOS"], f.CASE)
    assert [case - f.FIRST_CASE for case in cases] == [0, 1, 3, 1, 2]


@given(st.lists(TEXTS | st.text(), min_size=1, max_size=3))
def test_c_gives_the_features_that_numpy_does(texts):
    if (tokens := READER.read(texts)).count:
        expected = f.features_numpy(tokens, f.cased_text(tokens))
        assert np.array_equal(f.token_features(tokens, capitals=True), expected)
