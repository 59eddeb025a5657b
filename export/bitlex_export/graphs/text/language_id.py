"""`Identifier.bags` for one text: each token's meaning, from the language that suits it best."""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

import numpy as np

from bitlex.text import language_id, scripts
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import before, prefix_sums
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, minimum, where, zeros
from bitlex_export.graphs.text.language import Meanings, Reader
from bitlex_export.graphs.text.scripts import token_runs
from bitlex_export.graphs.text.tokenise import Tokens

_NEVER = 1e9


def mixed(
    identifier: language_id.Identifier, readers: Sequence[Reader], tokens: Tokens
) -> tuple[Meanings, Tensor]:
    """The meanings, whose sources run on from language to language; and which tokens are joined."""
    misfits = _misfits(identifier, readers, tokens)
    unknown = reduce(and_, (reader.unknown for reader in readers))
    furthest = reduce(minimum, misfits) + language_id.GUESS_MARGIN
    options, first, rows = [], 0, sum(reader.language.count for reader in readers)
    for reader, misfit in zip(readers, misfits, strict=True):
        guessing = unknown & (misfit <= furthest) if first else unknown
        codes, weights, sources, costs = reader.meanings(guessing, priced=True)
        count, fit = reader.language.count, misfit.astype(np.float32) * language_id.NATS
        if reader.language.translations is not None:
            sources = minimum(sources, reader.rows)
        guessed = where(unknown & (weights > 0), costs + fit, _NEVER)
        meanings = Meanings(
            codes,
            weights,
            where(sources < count, sources + first, rows),
            where(reader.unknown, guessed, fit),
        )
        options.append((meanings, reader.joined.astype(np.int32)))
        first += count
    meanings, joined = reduce(_cheaper, options)
    return meanings, joined > 0


def _cheaper(
    one: tuple[Meanings, Tensor], other: tuple[Meanings, Tensor]
) -> tuple[Meanings, Tensor]:
    (old, was_joined), (new, joined) = one, other
    better = new.costs < old.costs
    rest = (where(better, *pair) for pair in zip(new[1:], old[1:], strict=True))
    codes = where(better.reshape(-1, 1), new.codes, old.codes)
    return Meanings(codes, *rest), where(better, joined, was_joined)


def _misfits(
    identifier: language_id.Identifier, readers: Sequence[Reader], tokens: Tokens
) -> list[Tensor]:
    """int32[tokens] for each language."""
    runs, room, count = token_runs(tokens), len(tokens.starts), len(readers)

    def costs(reader: Reader) -> Tensor:
        by_rank = (reader.rows.reshape(-1, 1) >= language_id.STEPS).sum(axis=1).reshape(-1)
        return where(reader.joined, 0, where(reader.unknown, language_id.MISSING, by_rank)).reshape(
            -1, 1
        )

    lettered = gather(scripts.LETTERED, runs).reshape(-1, 1)
    reach = len(language_id.WINDOW) - 1
    edge, window = zeros(reach, count), np.arange(room)[:, None] + np.arange(2 * reach + 1)
    padded = concatenate([edge, concatenate([*map(costs, readers)], axis=1) * lettered, edge])
    places = _places(tokens)
    apart = abs(concatenate([zeros(reach), places, zeros(reach)])[window] - places.reshape(-1, 1))
    nearness = gather(np.append(language_id.WINDOW, 0), minimum(apart, reach + 1))
    sums = (padded[window] * nearness.reshape(room, -1, 1)).sum(axis=1).reshape(room, count)
    misfits = (sums + gather(identifier.priors.T, runs)).reshape(-1)
    return [misfits[np.arange(room) * count + at] for at in range(count)]


def _places(tokens: Tokens) -> Tensor:
    marks = prefix_sums(reduce(or_, (tokens.points == stop for stop in language_id.STOPS)))[
        tokens.starts
    ]
    return ((marks > before(marks)).astype(np.int32) * language_id.STOP_DISTANCE + 1).cumsum()
