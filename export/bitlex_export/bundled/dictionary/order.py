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
from bitlex_train.corpus.stop_words import ENGLISH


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
_LEAST_SHARE = 0.15  # of a function word's senses, for a part of speech to lead
# Beside the likeliest other sense: a function word's, an auxiliary's of "do", and any other's.
_LEADING, _AUXILIARY, _TRAILING = 20, 0.5, 0.3


class Order:
    def __init__(self, sentences: Iterable[str]) -> None:
        tokens = (re.findall(r"[a-z']+", sentence.lower()) for sentence in sentences)
        self._cues = Counter((word, verb_cue(a)) for some in tokens for a, word in pairwise(some))

    def sorted(self, senses: Sequence[Draft], wiktionary: Sequence[Draft]) -> list[Draft]:
        """Sets the senses' probabilities, and returns them with the likeliest first."""
        weights = np.exp(np.array([*map(self._features, senses)]) @ _WEIGHTS)
        best, earlier = weights.max(), Counter[str]()
        for at, sense in enumerate(senses):
            if sense.grammatical:
                earlier[sense.part] += 1
                weight = _grammatical_weight(sense, senses, wiktionary)
                weights[at] = best * weight / earlier[sense.part]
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


def _grammatical_weight(sense: Draft, senses: Sequence[Draft], theirs: Sequence[Draft]) -> float:
    """As a function word, "in" comes before the inch. But "save" is a verb, and "up" an adverb.

    A part of speech with more senses in Wiktionary is in more use (Zipf, 1945).
    """
    if sense.part == "verb" and any(each.place == 0 and each.count > 100 for each in senses):
        return _AUXILIARY
    parts = Counter(each.part for each in theirs if not each.out_of_use)
    rivals = parts["adverb"] * any(each.part == "adverb" and each.count for each in senses)
    is_function_word = sense.key in ENGLISH and parts[sense.part] >= rivals
    is_function_word &= parts[sense.part] >= _LEAST_SHARE * parts.total()
    is_function_word &= sense.part != "interjection"
    leads = is_function_word or sense.part == next(iter(parts), "")
    return (_LEADING if leads else _TRAILING) * (parts[sense.part] + 1) / (parts.total() + 1)
