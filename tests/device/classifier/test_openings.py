import numpy as np
import pytest

from bitlex.classifier.openings import openings_matter


@pytest.mark.parametrize(("hashes", "expected"), [([7, 7, 9, 9], 1), ([7, 7, 7, 7], 0)])
def test_an_opening_counts_only_where_it_tells_the_labels_apart(hashes, expected):
    pairs, targets = np.array(hashes, np.uint32)[:, None], np.array([0, 0, 1, 1])
    assert openings_matter(pairs, np.eye(4), targets) == expected
