"""Finds the command that a text forbids, as `Cues.forbidden` does."""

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
from bitlex_export.graphs.text.tokens import Tokens


class Matcher:
    """Each word of a cue has a number, the triggers first. A cue is hashed as a string of those."""

    def __init__(self, cues: Cues, tokens: Tokens) -> None:
        others = {word for phrase in cues.phrases for word in phrase} - cues.triggers
        words = [*sorted(cues.triggers), *sorted(others | {START})]
        self._numbers = {word: number for number, word in enumerate(words, 1)}
        self._cues, self._spans, self._other = cues, tokens.spans, len(words) + 1
        hashes = hashing.hash_strings([word.decode(errors="replace") for word in words])
        self._words = HashMap(hashes, np.arange(len(words)) + 1, self._other)[tokens.hashes]
        short = (tokens.spans.sizes > 0).sum() <= LONGEST_TEXT
        self.may_forbid = (self._words <= len(cues.triggers)).any() & short

    def forbidden(self) -> Tensor:
        """Returns bool[tokens]: those of the command that the first cue forbids."""
        lengths, kinds = self._longest()
        positions = np.arange(len(lengths))  # 0 is the start of the text
        ends = where(lengths > 0, lengths + positions, 0)
        reached = reduce(maximum, (before(ends, steps) for steps in range(1, LONGEST_CUE)))
        forbids = (ends > reached) & (kinds < len(FORBIDDING))
        at = forbids.argmax()
        end, spans = ends[at], self._spans

        marks = reduce(or_, (spans.points == mark for mark in PUNCTUATION))
        clauses = prefix_sums(marks)[spans.starts] + (kinds[1:] == KINDS.index(BREAK)).cumsum()
        first = end - (kinds[at] == KINDS.index(VERB)).astype(np.int32)
        positions = positions[1:]
        beside = (first <= positions) | ((kinds[at] != KINDS.index(BEFORE)) & (at > positions))
        same_clause = clauses == clauses[maximum(end - 2, 0)]
        return forbids.any() & beside & same_clause & (spans.sizes > 0)

    def _longest(self) -> tuple[Tensor, Tensor]:
        """Returns the length and kind of the longest phrase at each position: int32[tokens + 1]."""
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
