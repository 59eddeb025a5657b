"""Makes up queries from a collection's own words, for a teacher to show a student how to read."""

import random
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

# These were chosen on the three collections of docs/benchmarks.md, and on news and requests.
_PER_PASSAGE, _FEWEST, _MOST = 6, 15_000, 150_000  # queries
_EXHAUSTED = 100  # queries, past which one passage has few that are new
_CROPPED, _SUBSTITUTED = 0.3, 0.3  # shares of the queries
_CROP, _KEYWORDS, _WINDOW = (2, 9), (2, 5), 16  # words
_EVERYDAY, _RANK_POWER = (1, 4), 3  # words of an everyday query, and their skew to common ones
_WEIGHT_POWER = 1.5  # of a word's weight, in its odds of being a keyword
# Passages state and queries ask, so the collection alone would not show how little these say.
_OPENINGS = (
    *("how to", "how do i", "how does", "what is", "what is the", "why is", "can i", "is", "does"),
)
_ASKED = 0.7  # the share of keyword queries that get an opening
_UNSPACED = re.compile(r"(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")


def synthetic_queries(
    passages: Sequence[list[str]], weights: Mapping[str, int], synonyms: Mapping[str, list[str]]
) -> list[str]:
    """Returns runs of a passage's words, and keywords from it, some with a synonym for one word.

    Each passage seeds its own queries, so that an edit leaves most of a teacher's cache of use.
    """
    seeded = sorted((zlib.crc32(" ".join(words).encode()), words) for words in passages if words)
    each = min(max(_PER_PASSAGE, -(-_FEWEST // len(seeded))), _EXHAUSTED, -(-_MOST // len(seeded)))
    streams = (_queries(random.Random(seed), words, weights, synonyms) for seed, words in seeded)
    made = (query for stream in streams for query in islice(stream, each))
    return list(dict.fromkeys(islice(made, _MOST)))


def everyday_queries(words: Sequence[str], count: int) -> list[str]:
    """Returns queries of any words, which are given commonest first, at odds that fall with rank.

    They show a student the rest of the language, of which a small collection says too little.
    """
    rng = random.Random(0)

    def query() -> str:
        ranks = (len(words) * rng.random() ** _RANK_POWER for _ in range(rng.randint(*_EVERYDAY)))
        return _asked(rng, [words[int(rank)] for rank in ranks], _ASKED)

    return [query() for _ in range(count)] if words else []


def _queries(
    rng: random.Random,
    words: list[str],
    weights: Mapping[str, int],
    synonyms: Mapping[str, list[str]],
) -> Iterator[str]:
    while True:
        cropped = rng.random() < _CROPPED
        size = rng.randint(*_CROP) if cropped else _WINDOW
        query = words[rng.randint(0, max(len(words) - size, 0)) :][:size]
        if not cropped:  # a weighted sample without replacement, in the passage's order
            keys = [rng.expovariate(weights[word] ** _WEIGHT_POWER) for word in query]
            last = sorted(keys)[: rng.randint(*_KEYWORDS)][-1]
            query = [word for word, key in zip(query, keys, strict=True) if key <= last]
        if rng.random() < _SUBSTITUTED:
            (at,) = rng.choices(range(len(query)), [weights[word] for word in query])
            query[at] = rng.choice(synonyms[query[at]] or [query[at]])
        yield _asked(rng, query, 0 if cropped else _ASKED)


def _asked(rng: random.Random, words: list[str], odds: float) -> str:
    text = _UNSPACED.sub("", " ".join(words))
    return f"{rng.choice(_OPENINGS)} {text}?" if odds and rng.random() < odds else text
