"""Scores for vectors and codes: against people's judgements, and against the floats."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from bitlex.arrays import Floats, Ints
from bitlex.codec import unit
from bitlex.text.normalise import fold
from bitlex.text.usage import is_symbol
from bitlex_train.numerics.nearest import nearest

Judgements = Sequence[tuple[str, str, float]]
Questions = Mapping[str, Sequence[tuple[str, str, str, str]]]

# The thesis's headline score is over these sets.
W11 = frozenset(
    {"MC-30", "MEN-TR-3k", "MTurk-287", "MTurk-771", "RG-65", "RW-STANFORD", "SimVerb-3500"}
    | {"WS-353-ALL", "WS-353-REL", "WS-353-SIM", "YP-130"}
)
ANSWERS = 300_000  # analogies are answered from the most frequent words, as gensim does
_CANDIDATES = 16  # for an analogy: enough to get past its three words, their cases and their twins
RECALL_WORDS, _RECALL_SAMPLE = 30_000, 2000  # recall is defined over a sample of the first words


class Score(NamedTuple):
    value: float | None  # None where too little was scored
    scored: int
    total: int

    def summary(self) -> dict[str, float | None]:
        coverage = self.scored / max(self.total, 1)
        return {"score": self.value, "coverage": coverage, "scored": self.scored}


def first_rows(words: Sequence[str]) -> dict[str, int]:
    """Returns each folded word's most frequent row."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(fold(word), row)
    return rows


def correlation(judgements: Judgements, similarity: Callable[[str, str], float | None]) -> Score:
    """Returns Spearman's ρ over the pairs that `similarity` has a score for."""
    both = [(score, gold) for a, b, gold in judgements if (score := similarity(a, b)) is not None]
    varied = both and all(len(set(side)) > 1 for side in zip(*both, strict=True))
    value = float(spearmanr(*zip(*both, strict=True))[0]) if varied else None
    return Score(value, len(both), len(judgements))


def by_cosine(vector: Callable[[str], "Floats | None"]) -> Callable[[str, str], float | None]:
    """Make a similarity for `correlation` from each folded word's vector, or None if unknown."""

    def similarity(a: str, b: str) -> float | None:
        x, y = vector(fold(a)), vector(fold(b))
        if x is None or y is None:
            return None
        x, y = x.astype(np.float64), y.astype(np.float64)  # so that equal distances tie exactly
        return float(x @ y / np.sqrt((x @ x) * (y @ y)))

    return similarity


def mean(scores: Sequence[Score]) -> Score:
    """Average the scores, weighted by how much of each set was scored."""
    known = [(score.value, score.scored) for score in scores if score.value is not None]
    scored = sum(count for _, count in known)
    value = sum(value * count for value, count in known) / scored if scored else None
    return Score(value, scored, sum(score.total for score in scores))


def w11(scores: Mapping[str, Score]) -> Score | None:
    """Returns the mean over the thesis's sets, or None if one is missing."""
    return mean([scores[name] for name in sorted(W11)]) if scores.keys() >= W11 else None


def by_sum(a: Floats, b: Floats, c: Floats) -> Floats:
    """Apply word2vec's rule, 3CosAdd."""
    return unit(b) - unit(a) + unit(c)


def by_bitwise_rule(a: Floats, b: Floats, c: Floats) -> Floats:
    """Apply the thesis's (b AND NOT a) OR c, to bits as ±1."""
    return np.maximum(np.minimum(b, -a), c)


def analogies(
    questions: Questions,
    words: Sequence[str],
    vectors: Floats,
    rule: Callable[[Floats, Floats, Floats], Floats] = by_sum,
) -> dict[str, Score]:
    """Returns the accuracy on "a is to b as c is to ?", by section. Case does not count.

    As in `most_similar`, no answer is an emoji or has the very vector of a word in the question.
    """
    words, vectors = words[:ANSWERS], vectors[:ANSWERS]
    rows = first_rows(words)
    canonical = np.array([rows[fold(word)] for word in words])
    symbols, scores = np.array(list(map(is_symbol, words))), {}
    for section, quadruples in questions.items():
        asked_rows = [rows.get(fold(word), -1) for quadruple in quadruples for word in quadruple]
        asked = np.array(asked_rows, int).reshape(-1, 4)
        asked = asked[(asked >= 0).all(axis=1)]
        found = nearest(rule(*vectors[asked[:, :3].T]), vectors, _CANDIDATES)
        new = ~symbols[found]
        for given in asked[:, :3].T[..., None]:
            new &= (canonical[found] != given) & (vectors[found] != vectors[given]).any(axis=2)
        correct = canonical[found[np.arange(len(found)), new.argmax(axis=1)]] == asked[:, 3]
        accuracy = float(correct.mean()) if len(correct) else None
        scores[section] = Score(accuracy, len(correct), len(quadruples))
    return scores


def recall(vectors: Floats, search: Callable[[int, int], Ints], k: int = 10) -> float:
    """Returns recall@k: the share of a word's nearest by cosine that `search(row, k + 1)` finds.

    It is the mean over a fixed sample of the most frequent words.
    """
    common = min(len(vectors), RECALL_WORDS)
    rows = np.random.default_rng(0).choice(common, min(common, _RECALL_SAMPLE), replace=False)
    hits = relevant = 0
    for row, true in zip(rows.tolist(), nearest(vectors[rows], vectors, k + 1), strict=True):
        sides = (true.tolist(), search(row, k + 1).tolist())
        truth, found = ({*[other for other in side if other != row][:k]} for side in sides)
        hits, relevant = hits + len(truth & found), relevant + len(truth)
    return hits / relevant if relevant else 1.0
