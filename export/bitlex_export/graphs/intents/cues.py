"""`Cues.forbidden` for one text: the tokens of the command that it forbids."""

from functools import reduce
from operator import or_

import numpy as np

from bitlex.intents.cues import (
    BEFORE,
    BREAK,
    FORBIDDING,
    KINDS,
    LONGEST_CUE,
    LONGEST_TEXT,
    PUNCTUATION,
    START,
    VERB,
    Cues,
)
from bitlex_export.graphs.builder.lookup import HashMap
from bitlex_export.graphs.builder.sequences import before, prefix_sums
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, maximum, where
from bitlex_export.graphs.text import hashing
from bitlex_export.graphs.text.reader import Bag


class Search:
    """Each word of a cue has a number, the triggers first. A cue is hashed as a string of those."""

    def __init__(self, cues: Cues, bag: Bag) -> None:
        others = {word for phrase in cues.phrases for word in phrase} - cues.triggers
        words = [*sorted(cues.triggers), *sorted(others | {START})]
        self._numbers = {word: number for number, word in enumerate(words, 1)}
        self._cues, self._tokens, self._other = cues, bag.tokens, len(words) + 1
        hashes = hashing.hash_strings([word.decode(errors="replace") for word in words])
        self._words = HashMap(hashes, np.arange(len(words)) + 1, self._other)[bag.hashes]
        short = (bag.tokens.sizes > 0).sum() <= LONGEST_TEXT
        self.may_occur = (self._words <= len(cues.triggers)).any() & short

    def forbidden(self) -> Tensor:
        """bool[tokens]."""
        lengths, kinds = self._longest()
        places = np.arange(len(lengths))  # place 0 is the start of the text
        ends = where(lengths > 0, lengths + places, 0)
        reached = reduce(maximum, (before(ends, steps) for steps in range(1, LONGEST_CUE)))
        forbids = (ends > reached) & (kinds < len(FORBIDDING))
        at = forbids.argmax()
        end, tokens = ends[at], self._tokens

        marks = reduce(or_, (tokens.points == mark for mark in PUNCTUATION))
        clauses = prefix_sums(marks)[tokens.starts] + (kinds[1:] == KINDS.index(BREAK)).cumsum()
        first = end - (kinds[at] == KINDS.index(VERB)).astype(np.int32)
        beside = (first <= places[1:]) | ((kinds[at] != KINDS.index(BEFORE)) & (at > places[1:]))
        same = clauses == clauses[maximum(end - 2, 0)]
        return forbids.any() & beside & same & (tokens.sizes > 0)

    def _longest(self) -> tuple[Tensor, Tensor]:
        """int32[tokens + 1]: the length and the kind of the longest phrase from each place on."""
        phrases, count = self._cues.phrases, len(self._words) + 1
        spelt = ["".join(chr(self._numbers[word]) for word in phrase) for phrase in phrases]
        values = [len(phrase) * len(KINDS) + KINDS.index(kind) for phrase, kind in phrases.items()]
        known = HashMap(hashing.hash_strings(spelt), np.array(values), missing=0)

        padding = np.full(LONGEST_CUE, self._other)
        words = hashing.character_values(concatenate([self._numbers[START], self._words, padding]))
        runs = words[np.arange(LONGEST_CUE)[:, None] + np.arange(count)]
        found = known[(runs * hashing.MULTIPLIERS[:LONGEST_CUE, None]).cumsum().reshape(-1)]
        best = reduce(maximum, (found[at : at + count] for at in range(0, len(found), count)))
        return best // len(KINDS), best % len(KINDS)
