"""The index's C functions and their numpy twins, against each other and against plain Python."""

import random

import numpy as np
import pytest

from bitlex import TextIndex
from bitlex.index import query
from bitlex.kernel import hamming, inverted, ranking


@pytest.fixture(params=hamming.available())
def kernel(request, monkeypatch):
    if request.param == "numpy":
        monkeypatch.setattr(inverted, "library", lambda: None)
    with hamming.forced(request.param):
        yield


@pytest.mark.parametrize("seed", range(5))
def test_postings_list_each_page_of_a_term_once_and_add_up_its_gains(kernel, seed):
    draw = random.Random(seed)
    pages = [draw.choices(range(30), k=draw.randrange(9)) for _ in range(draw.choice([1, 1500]))]
    tokens = np.array([term for page in pages for term in page], np.int32)
    bounds = np.cumsum([0, *map(len, pages)])
    holders = [[n for n, page in enumerate(pages) if term in page] for term in range(31)]

    counts = inverted.frequencies(tokens, bounds[:-1], bounds[1:], 31)
    assert counts.tolist() == list(map(len, holders))
    counts[3], holders[3] = 0, []
    offsets, postings = inverted.invert(tokens, bounds[:-1], bounds[1:], counts)
    assert [list(part) for part in np.split(postings, offsets[1:-1])] == holders

    gains = {term: draw.randint(1, 9) for term in draw.sample(range(31), 12)}
    factors = np.array(draw.choices([0, 1, 2], k=len(pages)), np.float32)
    totals = [sum(gains.get(term, 0) for term in set(page) - {3}) for page in pages] * factors
    found = dict(zip(*inverted.accumulate(offsets, postings, gains, factors), strict=True))
    assert found == {page: total for page, total in enumerate(totals) if total}


@pytest.mark.parametrize("gain", [0, -1, 1e-60, np.nan])
def test_a_gain_that_is_not_above_zero_lists_no_page_twice(kernel, gain):
    offsets = np.arange(0, 303, 3, dtype=np.int64)
    postings = np.tile(np.arange(3, dtype=np.int32), 100)
    gains = dict.fromkeys(range(100), gain) | {0: 1, 99: 2}
    pages, scores = inverted.accumulate(offsets, postings, gains, np.ones(3, np.float32))
    assert (pages.tolist(), scores.tolist()) == ([0, 1, 2], [3, 3, 3])


@pytest.mark.parametrize("count", [0, 1, 40, 400])
def test_a_needle_is_found_in_every_string_that_has_it(kernel, count):
    draw = random.Random(count)
    strings = [bytes(draw.choices(b"abc", k=draw.randrange(12))) + b"\n" for _ in range(count)]
    data = np.frombuffer(b"".join(strings), np.uint8).copy()
    haystack = inverted.Haystack(data, np.cumsum([0, *map(len, strings)]))
    for size in [*range(1, 9), 300]:
        for ending in (b"", b"\n"):
            needle = bytes(draw.choices(b"abc", k=size)) + ending
            expected = [n for n, string in enumerate(strings) if needle in string]
            assert inverted.containing(haystack, needle).tolist() == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_compiled_score_is_its_twins(kernel, table, seed):
    draw, index = random.Random(seed), TextIndex(table)
    words = [*table.words[:40], "1,450", "1450", "zxq", "dentsit", "Müller", "\n\n", "." * 330]
    index.add(" ".join(draw.choices(words, k=draw.choice([0, 1, 4, 9, 700]))) for _ in range(140))
    ranker, related = index._notes.ranker, 0
    pages = np.arange(len(ranker.store))
    for size in (1, 1, 2, 3, 8, 90):
        text = " ".join(draw.choices([*words[:-2], "mueller", "ca", *table.words[40:size]], k=size))
        scoring = ranker.scoring(query.read(ranker.store, text, ranker.min_cosine))
        scores, passages = ranking.score(ranker.corpus, *scoring, pages)
        expected, best = ranking.score_numpy(ranker.corpus, *scoring, pages)
        np.testing.assert_allclose(scores, expected, atol=1e-4)
        assert np.mean(passages == best) > 0.97  # rounding may settle a tie another way
        related += np.count_nonzero(scores)
    assert 0 < related < 6 * len(pages)


def test_the_cosine_in_a_score_is_the_encoders(kernel, table):
    draw, index = random.Random(0), TextIndex(table)
    words = [word for word in table.words[:40] if word.isalpha()]
    texts = [" ".join(draw.choices(words, k=draw.randint(1, 6))) for _ in range(50)]
    index.add(texts)
    ranker, text = index._notes.ranker, " ".join(words[:3]) + " "
    asked, formula = ranker.scoring(query.read(ranker.store, text, ranker.min_cosine))
    cosine_only = formula._replace(
        cosine=1, bm25=0, recall=0, precision=0, order=0, min_passage_cosine=0
    )
    scores, _ = ranking.score(ranker.corpus, asked, cosine_only, np.arange(len(texts)))
    expected = [max(0, 2 * table.text_similarity(text, other) - 1) for other in texts]
    np.testing.assert_allclose(scores, expected, atol=1e-4)
