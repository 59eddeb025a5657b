"""Language identification for each token, so that a text may switch its language at any word.

A token costs a language about the log of its rank there. Its cost in context is the weighted sum of
the costs around it, plus the language's prior for its script. Of the languages that have the token,
the cheapest wins. All numbers are whole, so reader.c and the graphs make the same choices.
"""

from collections.abc import Sequence

import numpy as np

from bitlex.arrays import Array, Ints
from bitlex.text import scripts
from bitlex.text.language import Language
from bitlex.text.oov import Guess
from bitlex.text.tokens import JOINED, UNKNOWN

# Chosen on development sentences: whole, cut to a few words, and joined to English ones.
_EVEN_RANKS = 200  # the first words are function words, which many languages share
STEPS = np.ceil(_EVEN_RANKS * (2 ** (np.arange(1, 19) / 2) - 1)).astype(np.int32)  # ranks
MISSING = len(STEPS) + 1  # the cost of a token that the language lacks
WINDOW = np.array([6, 7, 3, 2, 1, 1], np.int16)  # weights by distance, from the token itself
STOPS, STOP_DISTANCE = b".!?", 4  # such a mark between two tokens sets them further apart
PACK_PRIOR = 49  # against each language but the table's own: alone, "die" and "hat" stay English
# Chosen, with no tuning on record.
GUESS_MARGIN = 120  # a pack that costs this much more than the cheapest makes no guess
NATS = 0.04  # in a unit of cost, to weigh it against a guess's
_TRANSLATING = 2 * PACK_PRIOR  # against reading a word in the language that it is to be put into

_OTHER_SCRIPT = 1 << 12  # more than any sum of costs
_UNWRITTEN = np.iinfo(np.int16).max  # the cost of a language whose scripts the text does not use
_IS_STOP = bytes(byte in STOPS for byte in range(256))


class Identifier:
    """The first language is the table's own. Numbers and symbols are always its."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self.languages, self.costs = languages, list(map(_costs, languages))
        writes = np.array([scripts.by_run(each.scripts) for each in languages])
        writes[0] |= ~scripts.LETTERED
        self.priors = np.where(writes, 0, _OTHER_SCRIPT).astype(np.int16)  # [languages, runs]
        self.priors[1:] += PACK_PRIOR

    def choose(self, text: bytes, records: Array) -> None:
        """Fills in the row, language and costs of one text's tokens, as reader.c does."""
        spans, costs = records["span"], records["costs"]
        runs, places = scripts.runs_of(text, spans[:, 0]), _places(text, spans)
        line = np.zeros(places.max(initial=0) + 2 * len(WINDOW), np.int16)
        records["row"], costs[:], least = UNKNOWN, _UNWRITTEN, np.full(len(runs), _UNWRITTEN)
        for number, language in enumerate(self.languages):
            if number and (self.priors[number, runs] >= _OTHER_SCRIPT).all():
                continue
            rows = language.look_up(text, spans)
            line[places] = self.costs[number].take(rows - JOINED) * scripts.LETTERED[runs]
            around = np.convolve(line, np.concatenate([WINDOW[:0:-1], WINDOW]), "same")
            cost = costs[:, number] = around[places] + self.priors[number].take(runs)
            better = (cost < least) & (rows != UNKNOWN)
            records["row"][better], records["language"][better] = rows[better], number
            least[better] = cost[better]

    def guess(self, token: str, costs: Sequence[int]) -> tuple[int, Guess] | None:
        """Returns the likeliest guess at a token that no language has, after its language."""
        found, most = [], min(costs) + GUESS_MARGIN
        for number, (language, cost) in enumerate(zip(self.languages, costs, strict=True)):
            if (not number or cost <= most) and (guess := language.guesser(language.spelt(token))):
                found.append((guess.cost + NATS * cost, number, guess))
        return min(found)[1:] if found else None

    def word(self, word: str, target: Language | None = None) -> tuple[Language, int] | None:
        """Returns the language and the row of a lone word, which may be translated to `target`."""
        found = []
        for number, language in enumerate(self.languages):
            if (row := language.row(word)) is not None:
                (run,) = scripts.runs_of(language.vocabulary.keys.raw(row) + b"\0", np.array([0]))
                cost = self.costs[number].item(row - JOINED) * WINDOW.item(0)
                cost += self.priors.item(number, run) + _TRANSLATING * (language is target)
                found.append((cost, number, row))
        return (self.languages[min(found)[1]], min(found)[2]) if found else None


def _costs(language: Language) -> Array:
    """Returns uint8[2 + rows]: the costs of `JOINED`, of `UNKNOWN`, and of each row."""
    by_rank = np.arange(len(STEPS) + 1, dtype=np.uint8).repeat(np.diff([0, *STEPS, STEPS[-1] + 1]))
    return np.append(np.array([0, MISSING], np.uint8), by_rank.take(language.ranks, mode="clip"))


def _places(text: bytes, spans: Ints) -> Ints:
    """Returns the tokens' places on a line, further apart where a sentence ends."""
    starts = spans[:, 0] - spans[0, 0]
    stretch = text[spans[0, 0] : spans[-1, 0]].translate(_IS_STOP)
    stops = np.flatnonzero(np.frombuffer(stretch, np.uint8)).searchsorted(starts)
    return (1 + STOP_DISTANCE * (np.diff(stops, prepend=0) > 0)).cumsum()
