"""Which language each token is in: of those that have it, the one that suits its neighbours best.

A token costs a language about the log of its rank there. Its misfit is the sum of the costs around
it, the nearer the heavier, so a text may change its language at any word. All numbers are whole,
and a graph makes the same choices.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.kernel.text import JOINED, UNKNOWN
from bitlex.words import scripts
from bitlex.words.bags import Bags
from bitlex.words.guess import Guess
from bitlex.words.language import Language

# Chosen on development sentences: whole, cut to a few words, and joined to English ones.
_EVEN_RANKS = 200  # the first words are small ones, which many languages share
STEPS = np.ceil(_EVEN_RANKS * (2 ** (np.arange(1, 19) / 2) - 1)).astype(np.int32)  # ranks
MISSING = len(STEPS) + 1  # the cost of a token that the language lacks
NEARNESS = np.array([6, 7, 3, 2, 1, 1], np.int16)  # by distance, from the token itself
STOPS, STOP_DISTANCE = b".!?", 4  # such a mark between two tokens sets them further apart
HEAD_START = 49  # of the table's own language: alone, "die" and "hat" stay English
# Chosen, with no tuning on record.
GUESS_MARGIN = 120  # a pack that suits a token this much less makes no guess
NATS = 0.04  # in a unit of misfit, to weigh it against a guess's cost
_TRANSLATING = 2 * HEAD_START  # against reading a word in the language that it is to be put into

_OTHER_SCRIPT, _NEVER = 1 << 12, np.int16(1 << 13)  # each more than any misfit before it
_WINDOW = np.concatenate([NEARNESS[:0:-1], NEARNESS])
_IS_STOP = bytes(byte in STOPS for byte in range(256))


class _Reading(NamedTuple):
    rows: Ints  # int32[tokens], each in its own language
    languages: Array  # uint8[tokens]
    misfits: dict[int, Array]  # int16[tokens], for each language whose script occurs


class Mixer:
    """The first language is the table's own. Numbers and symbols are always its."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self.languages, self._costs = languages, list(map(_costs, languages))
        writes = np.array([scripts.by_run(each.scripts) for each in languages])
        writes[0] |= ~scripts.LETTERED
        self.handicaps = np.where(writes, 0, _OTHER_SCRIPT).astype(np.int16)  # [languages, runs]
        self.handicaps[1:] += HEAD_START

    def bags(self, text: bytes, spans: Ints, bounds: Ints) -> Bags:
        rows, chosen, misfits = self._read(text, spans, bounds)
        codes = np.empty((len(rows), self.languages[0].codes.shape[1]), np.uint8)
        weights, translations = np.empty(len(rows), np.uint8), np.zeros(len(rows), np.uint32)
        for at in set(chosen.data):
            language, tokens = self.languages[at], (chosen == at) & (rows >= 0)
            own = rows[tokens]
            codes[tokens], weights[tokens] = language.codes[own], language.weights[own]
            if language.translations is not None:
                translations[tokens] = language.translations[own]

        def guess(token: int, word: str) -> Guess | None:
            fits = {at: misfit.item(token) for at, misfit in misfits.items()}
            chosen[token], guessed = self._guess(word, fits) or (0, None)
            known = self.languages[chosen[token]].translations
            if guessed and known is not None and len(guessed.rows) == 1:
                translations[token] = known[guessed.rows[0]]
            return guessed

        bags = Bags(text, spans, rows, codes, weights, bounds, {}, chosen, translations)
        return bags.guessed(guess)

    def word(self, word: str, rather_not: Language | None = None) -> tuple[Language, int] | None:
        """The language and the row of a word that stands alone."""
        found = []
        for at, language in enumerate(self.languages):
            if (row := language.row(word)) is not None:
                (run,) = scripts.runs_of(language.vocabulary.keys.raw(row) + b"\0", np.array([0]))
                misfit = self._costs[at].item(row) * NEARNESS.item(0) + self.handicaps.item(at, run)
                found.append((misfit + _TRANSLATING * (language is rather_not), at, row))
        return (self.languages[min(found)[1]], min(found)[2]) if found else None

    def _read(self, text: bytes, spans: Ints, bounds: Ints) -> _Reading:
        runs, places = scripts.runs_of(text, spans[:, 0]), _places(text, spans, bounds)
        lettered, line = (
            scripts.LETTERED[runs],
            np.zeros(places.max(initial=0) + len(_WINDOW), "i2"),
        )
        written = self.handicaps[:, np.flatnonzero(np.bincount(runs))] < _OTHER_SCRIPT
        reading = _Reading(np.full(len(runs), UNKNOWN, np.int32), np.zeros(len(runs), np.uint8), {})
        least = np.full(len(runs), _NEVER)
        for at in sorted({0, *written.nonzero()[0].tolist()}):
            rows = self.languages[at].rows(text, spans)
            line[places] = self._costs[at].take(rows) * lettered
            misfit = np.convolve(line, _WINDOW, "same")[places] + self.handicaps[at].take(runs)
            better = (misfit < least) & (rows != UNKNOWN)
            reading.rows[better], reading.languages[better] = rows[better], at
            least[better], reading.misfits[at] = misfit[better], misfit
        return reading

    def _guess(self, token: str, misfits: dict[int, int]) -> tuple[int, Guess] | None:
        """The likeliest guess at a token that no language has, after its language's number."""
        found, furthest = [], min(misfits.values()) + GUESS_MARGIN
        for at, misfit in misfits.items():
            language = self.languages[at]
            if (not at or misfit <= furthest) and (
                guessed := language.guesser(language.spelt(token))
            ):
                found.append((guessed.cost + NATS * misfit, at, guessed))
        return min(found)[1:] if found else None


def _costs(language: Language) -> Array:
    """uint8: for each row, and at the end for the two that stand in the place of one."""
    costs = np.pad(STEPS.searchsorted(language.ranks, "right").astype(np.uint8), (0, 2))
    costs[JOINED], costs[UNKNOWN] = 0, MISSING
    return costs


def _places(text: bytes, spans: Ints, bounds: Ints) -> Ints:
    """Of the tokens on a line, where each text lies out of the next one's reach."""
    marks = np.frombuffer(text.translate(_IS_STOP), np.uint8).nonzero()[0].searchsorted(spans[:, 0])
    steps = np.ones(len(spans), np.int32)
    steps[1:] += STOP_DISTANCE * (marks[1:] > marks[:-1])
    steps[bounds[bounds < len(spans)]] = len(NEARNESS)
    return steps.cumsum()
