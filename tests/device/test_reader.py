"""The one reading of a text: C against its numpy twin, and offsets into the text as typed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex import codec
from bitlex.table import stack_of
from bitlex.text.normalise import fold
from bitlex.text.reader import Reader

STACKS = {
    "english-1": stack_of(bitlex.load("english-1")),
    "english-2": stack_of(bitlex.load()),
    "packs": stack_of(bitlex.load(languages=["de", "es", "zh", "ar", "ru"])),
}
WORDS = """the ice cream top up hot dog new york dentsit 42 die das Straße ist casa no niño
    我 的 信用卡 貓 дом ёлка كِتَاب ـ َ ไทย 😀 👍🏽 ＦＵＬＬ ﬁne İ café's cafe\u0301 ㌔"""
PIECES = [*WORDS.split(), "x" * 70, "ß" * 200, "\0", "\u200d", "'"]
GAPS = st.sampled_from([*"     -_\t\n.,!", "", "", ". ", " - "])
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), GAPS).map("".join), max_size=45).map("".join)
COLUMNS = ("spans", "rows", "codes", "weights", "languages", "lemmas", "bounds")


@pytest.mark.parametrize("name", STACKS)
@given(texts=st.lists(TEXTS | st.text(), max_size=3))
def test_c_reads_as_numpy_does(name, texts):
    stack = STACKS[name]
    twin = Reader(stack.languages)
    twin._native = None
    found, expected = stack.reader.read(texts), twin.read(texts)
    for column in COLUMNS:
        assert getattr(found, column).tolist() == getattr(expected, column).tolist(), column
    assert found.records["is_first"].tolist() == expected.records["is_first"].tolist()
    assert np.array_equal(found.vectors(stack.encoder), stack.encoder.vectors(expected.words))


@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_a_text_is_read_the_same_alone_and_among_others(texts):
    reader = STACKS["packs"].reader
    together = reader.read(texts)
    for column in ("rows", "codes", "languages", "offsets"):
        alone = [getattr(reader.read(text), column).tolist() for text in texts]
        assert getattr(together, column).tolist() == [each for some in alone for each in some]


def test_offsets_are_into_the_text_as_typed():
    text = "Cafe\u0301, ＦＵＬＬ ﬁne İzmir’s co\u00adop 👍🏽 日本 $5"
    offsets = STACKS["english-2"].reader.read(text).offsets.tolist()
    typed = ["Cafe\u0301", "ＦＵＬＬ", "ﬁne", "İzmir", "co\u00adop", "👍🏽", "日", "本", "$", "5"]
    assert [text[start:end] for start, end in offsets] == typed


@given(TEXTS)
def test_what_the_offsets_span_folds_to_the_token(text):
    tokens = STACKS["english-2"].reader.read(text)
    for token, (start, end) in zip(tokens.strings(), tokens.offsets.tolist(), strict=True):
        assert token in fold(text[start:end])
    assert (np.diff(tokens.offsets, axis=0) >= 0).all()


@given(st.integers(1, 40), st.sampled_from([1, 300, 2**31 - 1]), st.integers(0, 99))
def test_c_binarizes_as_numpy_does(width, largest, seed):
    sums = np.random.default_rng(seed).integers(-largest, largest + 1, (3, 8 * width), np.int32)
    sums[1] = 0
    assert np.array_equal(codec.binarize(sums), codec.binarize_numpy(sums))
