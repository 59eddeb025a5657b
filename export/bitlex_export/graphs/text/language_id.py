"""Language identification for each token, by the costs that `bitlex.text.language_id` defines."""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

import numpy as np

from bitlex.text import language_id, scripts
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import before, prefix_sums
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, minimum, where, zeros
from bitlex_export.graphs.text.language import Entries, Lookup
from bitlex_export.graphs.text.oov import IMPOSSIBLE
from bitlex_export.graphs.text.scripts import runs_of
from bitlex_export.graphs.text.tokens import Spans

_Candidate = tuple[Entries, Tensor]  # with int32[tokens]: 1 for a token that is joined to a phrase


def choose(
    identifier: language_id.Identifier, lookups: Sequence[Lookup], spans: Spans
) -> tuple[Entries, Tensor]:
    """Returns each token's entry in its cheapest language, and bool[tokens]: the joined ones.

    The lemmas' rows run on from one language to the next.
    """
    language_costs = _costs(identifier, lookups, spans)
    unknown = reduce(and_, (lookup.unknown for lookup in lookups))
    highest = reduce(minimum, language_costs) + language_id.GUESS_MARGIN
    candidates, first_row, all_rows = [], 0, sum(lookup.language.count for lookup in lookups)
    for lookup, cost in zip(lookups, language_costs, strict=True):
        to_guess = unknown & (cost <= highest) if first_row else unknown
        codes, weights, lemmas, guess_costs = lookup.entries(to_guess, with_costs=True)
        count, nats = lookup.language.count, cost.astype(np.float32) * language_id.NATS
        if lookup.language.translations is not None:
            lemmas = minimum(lemmas, lookup.rows)
        if_guessed = where(unknown & (weights > 0), guess_costs + nats, IMPOSSIBLE)
        lemmas = where(lemmas < count, lemmas + first_row, all_rows)
        entries = Entries(codes, weights, lemmas, where(lookup.unknown, if_guessed, nats))
        candidates.append((entries, lookup.joined.astype(np.int32)))
        first_row += count
    entries, joined = reduce(_cheaper, candidates)
    return entries, joined > 0


def _cheaper(one: _Candidate, other: _Candidate) -> _Candidate:
    (old, was_joined), (new, joined) = one, other
    better = new.costs < old.costs
    rest = (where(better, *pair) for pair in zip(new[1:], old[1:], strict=True))
    codes = where(better.reshape(-1, 1), new.codes, old.codes)
    return Entries(codes, *rest), where(better, joined, was_joined)


def _costs(
    identifier: language_id.Identifier, lookups: Sequence[Lookup], spans: Spans
) -> list[Tensor]:
    """Returns int32[tokens] for each language: the tokens' costs in context, with its prior."""
    runs, tokens, languages = runs_of(spans), len(spans.starts), len(lookups)

    def alone(lookup: Lookup) -> Tensor:
        by_rank = (lookup.rows.reshape(-1, 1) >= language_id.STEPS).sum(axis=1).reshape(-1)
        cost = where(lookup.joined, 0, where(lookup.unknown, language_id.MISSING, by_rank))
        return cost.reshape(-1, 1)

    lettered = gather(scripts.LETTERED, runs).reshape(-1, 1)
    radius = len(language_id.WINDOW) - 1
    edge, window = zeros(radius, languages), np.arange(tokens)[:, None] + np.arange(2 * radius + 1)
    padded = concatenate([edge, concatenate([*map(alone, lookups)], axis=1) * lettered, edge])
    places = _places(spans)
    apart = abs(concatenate([zeros(radius), places, zeros(radius)])[window] - places.reshape(-1, 1))
    weights = gather(np.append(language_id.WINDOW, 0), minimum(apart, radius + 1))
    sums = (padded[window] * weights.reshape(tokens, -1, 1)).sum(axis=1).reshape(tokens, languages)
    costs = (sums + gather(identifier.priors.T, runs)).reshape(-1)
    return [costs[np.arange(tokens) * languages + number] for number in range(languages)]


def _places(spans: Spans) -> Tensor:
    """Returns the tokens' places on a line, further apart where a sentence ends."""
    is_stop = reduce(or_, (spans.points == stop for stop in language_id.STOPS))
    stops = prefix_sums(is_stop)[spans.starts]
    return ((stops > before(stops)).astype(np.int32) * language_id.STOP_DISTANCE + 1).cumsum()
