"""What `Encoder` promises. Its twins are tested with the classifier, trainer and graphs."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bitlex.codec import binarize, sign_code
from bitlex.kernel.encoder import weighted_sum_numpy
from bitlex.network import Encoder, Words, weighted_sum


@st.composite
def texts(draw, fewest=0):
    sizes = draw(st.lists(st.integers(fewest, 6), min_size=1, max_size=4))
    random = np.random.default_rng(draw(st.integers(0, 99)))
    codes = random.integers(0, 256, (sum(sizes), draw(st.integers(1, 9))), np.uint8)
    return Words(codes, random.integers(1, 256, sum(sizes), np.uint8), np.cumsum([0, *sizes]))


def each_text(words):
    for start, end in zip(words.bounds, words.bounds[1:], strict=False):
        yield Words.of_one_text(words.codes[start:end], words.weights[start:end])


@given(texts())
def test_a_texts_vector_does_not_depend_on_its_batch(words):
    singly = [weighted_sum(text)[0].tolist() for text in each_text(words)]
    assert weighted_sum(words).tolist() == singly


@given(texts())
def test_tokens_of_no_weight_make_no_vector(words):
    assert not weighted_sum(words._replace(weights=0 * words.weights)).any()


@given(texts(fewest=1))
def test_the_tokens_contributions_add_up_to_the_vectors(words):
    direction = np.random.default_rng(0).normal(size=8 * words.codes.shape[1])
    totals = np.add.reduceat(
        Encoder(len(direction)).contributions(words, direction), words.bounds[:-1]
    )
    np.testing.assert_allclose(totals, weighted_sum(words) @ direction, atol=1e-6)


@given(texts())
def test_one_word_keeps_its_code_under_both_rules(words):
    vectors = weighted_sum(words._replace(bounds=np.arange(len(words.codes) + 1)))
    assert binarize(vectors).tolist() == sign_code(vectors).tolist() == words.codes.tolist()


@given(texts())
def test_the_weighted_sum_and_its_twin_add_weighted_signs(words):
    terms = np.where(np.unpackbits(words.codes, axis=1), 1, -1) * words.weights[:, None].astype(int)
    expected = [terms[start:end].sum(axis=0).tolist() for start, end in pairwise(words.bounds)]
    assert weighted_sum(words).tolist() == weighted_sum_numpy(*words).tolist() == expected
