"""Training sums a text's words in two places. Both are twins of the encoder."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex.codec import signs, unit
from bitlex.network import Words, weighted_sum
from bitlex.table import stack_of
from bitlex_train.classifier.kernels import pool_words
from bitlex_train.distill.distillation import count_occurrences
from bitlex_train.evaluation.words import first_rows


@given(
    lengths=st.lists(st.integers(0, 40), min_size=1, max_size=6),
    width=st.integers(1, 64),
    dropout=st.sampled_from([0.0, 0.3]),
    seed=st.integers(0, 99),
)
def test_the_classifiers_sum_is_the_encoders_over_the_words_kept(lengths, width, dropout, seed):
    random, tokens = np.random.default_rng(seed), sum(lengths)
    codes = random.integers(256, size=(tokens, width), dtype=np.uint8)
    weights = random.choice(np.array([0, 1, 90, 255], np.uint8), tokens)
    words, batch = Words(codes, weights, np.cumsum([0, *lengths])), random.permutation(len(lengths))
    found = np.zeros((len(batch), 8 * width), np.float32)
    pool_words(*words, batch, dropout, np.random.default_rng(1), found)

    kept, visited = np.empty(tokens, bool), [np.arange(*words.bounds[t : t + 2]) for t in batch]
    kept[np.concatenate(visited)] = np.random.default_rng(1).random(tokens) >= dropout
    expected = weighted_sum(words._replace(weights=weights * kept))
    np.testing.assert_allclose(found, unit(expected)[batch], atol=1e-6)


def test_distillation_fits_the_sum_that_the_encoder_takes():
    stack, words = stack_of(bitlex.load("english-1")), bitlex.load().words[:20_000]
    sentences = ["The cat sat on the CAT.", "", "A house, by the sea!"]
    occurrences = count_occurrences(sentences, first_rows(words), 20_000, stack.tokenizer)
    vectors = stack.language.weights[:20_000, None] * signs(stack.language.codes[:20_000])
    expected = stack.encoder.vectors(stack.reader.read(sentences).words)
    assert np.array_equal(occurrences @ vectors, expected)
