import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from bitlex.kernel.tagger import SHARED
from bitlex_train.tagger import crf
from tests.device.intents.test_tagger import score, segmentations


@settings(max_examples=20)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=3), st.integers(0, 999))
def test_expected_counts_are_the_mean_over_every_segmentation(sizes, seed):
    rng, bounds = np.random.default_rng(seed), np.cumsum([0, *sizes])
    outputs = rng.normal(0, 2, (bounds[-1], SHARED + 3)).astype(np.float32)
    allowed = rng.integers(0, 2, (len(sizes), 3), np.uint8)
    found = np.split(crf.expected_counts(outputs, bounds, allowed), bounds[1:-1])
    for own, slots, means in zip(np.split(outputs, bounds[1:-1]), allowed, found, strict=True):
        every = [*segmentations(len(own), np.flatnonzero(slots).tolist())]
        counts = [crf.counts(np.array(each), own.shape) for each in every]
        expected = np.tensordot(softmax([score(own, each) for each in every]), counts, 1)
        np.testing.assert_allclose(means, expected, atol=1e-4)
