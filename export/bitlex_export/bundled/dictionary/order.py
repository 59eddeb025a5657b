"""How likely a reader is to want each of a word's senses, by a log-linear model.

SemCor's counts alone are few, and date from 1961. Today's use shows in Wiktionary's order, and in
the table, where a word is nearest to its predominant sense (McCarthy and others, 2004).
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

import numpy as np

from bitlex.dictionary.ranking import verb_cue
from bitlex_export.bundled.dictionary.drafts import Draft


class Features(NamedTuple):
    uses: float  # the log of its count in SemCor. The next four are logs too
    place: float  # in its source
    synonym_place: float  # the word's, in the synset
    support: float
    part_share: float  # of the word's uses that are verbs, or that are not
    centrality: float
    plainness: float
    concrete: float
    has_opposite: float
    capital: float
    out_of_use: float


# Fitted by likelihood to the model-labelled first senses of 1,300 words. `plainness`, from which
# most of those labels came, and `out_of_use` were chosen by reading.
_WEIGHTS = Features(0.95, -0.35, -0.9, 0.55, 1, 6, 5, 1, 0.5, -1.2, -2.5)
_LEAST_SUPPORT, _UNPLACED = 0.05, 2


class Order:
    def __init__(self, sentences: Iterable[str]) -> None:
        tokens = (re.findall(r"[a-z']+", sentence.lower()) for sentence in sentences)
        self._cues = Counter((word, verb_cue(a)) for some in tokens for a, word in pairwise(some))

    def sorted(self, senses: Sequence[Draft]) -> list[Draft]:
        """Sets the senses' probabilities, and returns them with the likeliest first."""
        weights = np.exp([np.dot(self._features(sense), _WEIGHTS) for sense in senses])
        for sense, weight in zip(senses, weights / weights.sum(), strict=True):
            sense.probability = weight
        return sorted(senses, key=lambda sense: -sense.probability)

    def _features(self, sense: Draft) -> Features:
        verbs, others = (self._cues[sense.key, cue] + 1 for cue in (1, -1))
        return Features(
            log1p(sense.count),
            log1p(_UNPLACED if sense.place is None else sense.place),
            log1p((*sense.synonyms, sense.word).index(sense.word)),
            log(_LEAST_SUPPORT + sense.support),
            log((verbs if sense.part == "verb" else others) / (verbs + others)),
            sense.centrality,
            sense.plainness,
            sense.concrete,
            bool(sense.opposites),
            not sense.word.islower(),
            sense.out_of_use,
        )
