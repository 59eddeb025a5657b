"""`bitlex.text.oov` for one token: all its readings are tried at once, and the cheapest wins."""

from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array
from bitlex.text import oov
from bitlex.text.oov import LONGEST, SHORTEST_PART, STRENGTH
from bitlex_export.graphs import encoder
from bitlex_export.graphs.builder.lookup import gather, gather_paged
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    bincount,
    concatenate,
    constant,
    log,
    maximum,
    where,
)
from bitlex_export.graphs.text import hashing, normalise, typos
from bitlex_export.graphs.text.vocabulary import Vocabulary

_METHODS = ("inflection", "spelling", "compound", "compound")  # the last has a link
_NEVER = 1e9  # the cost of a reading that does not hold


class Guess(NamedTuple):
    code: Tensor  # int32[1, bytes]
    weight: Tensor  # int32[1]; 0 where there is no guess
    source: Tensor  # int32[1]: the one row that it rests on, or `missing`
    cost: Tensor  # float32[1]
    unsolved: Tensor  # bool[1]: no reading is likely, but it is no number either


class _Reading(NamedTuple):
    cost: Tensor  # float32[1]
    rows: Tensor  # int32[2]; the second is `missing` but for a compound


class _Token:
    """The characters of a token, padded, and the hash of every part of it."""

    def __init__(self, points: Tensor, size: Tensor) -> None:
        self.points, self.size = points, size
        # The character before end j has place j - 1 - i in the part that starts at i.
        edges = np.arange(len(points) + 1)
        places = edges - 1 - edges[:, None]
        multipliers = np.where(places >= 0, hashing.MULTIPLIERS[places], 0)
        values = concatenate([0, hashing.character_values(points)])
        self._parts = (values * multipliers).cumsum(axis=1).reshape(-1)

    def hash(self, starts: "Tensor | Array | int", ends: "Tensor | Array") -> Tensor:
        """int64[n], of the characters from each start to each end."""
        return self._parts[starts * (len(self.points) + 1) + ends]


def from_words(guesser: oov.Guesser, vocabulary: Vocabulary, points: Tensor, size: Tensor) -> Guess:
    """For a token that the table lacks. int32[LONGEST + 1] holds its `size` characters, padded."""
    token = _Token(points, size)
    readings = [
        _inflection(vocabulary, token, guesser.rules),
        _spelling(vocabulary, token, guesser.alphabet),
        _compound(vocabulary, token, ""),
        *[_compound(vocabulary, token, guesser.links)] * bool(guesser.links),
    ]
    costs = concatenate([reading.cost for reading in readings])
    method = costs.argmin()
    wordlike = _wordlike(token)
    believed = wordlike & (costs[method] <= _on(oov.HIGHEST_COST, size))

    rows = concatenate([reading.rows.reshape(1, 2) for reading in readings])[method].reshape(2)
    rows = where(believed, rows, vocabulary.missing)
    weights = vocabulary.weights(rows)
    # By method and by the weight of its strongest word, so that rounding is Python's own.
    weakened = np.array(
        [weight and max(1, round(STRENGTH[m] * weight)) for m in _METHODS for weight in range(256)]
    )
    code = encoder.blend(vocabulary.codes(rows), weights)
    weight = gather(weakened, method * 256 + maximum(weights[:1], weights[1:]))
    source = where(rows[1:] == vocabulary.missing, rows[:1], vocabulary.missing)
    cost = where(believed, costs[method], oov.NGRAM_COST)
    return Guess(code, weight, source, cost, wordlike & ~believed)


def _inflection(vocabulary: Vocabulary, token: _Token, rules: list[list[str]]) -> _Reading:
    """The token with another ending and no prefix, or its longest part between apostrophes."""
    prefixes, endings, bases = zip(*rules or [["", "", ""]], strict=True)  # no tensor may be empty
    starts = np.minimum([len(prefix) for prefix in prefixes], LONGEST)
    ends = maximum(token.size - np.array([len(ending) for ending in endings]), 0)
    stems = maximum(ends - starts, 0)
    applies = (stems >= SHORTEST_PART) & (
        token.hash(ends, token.size) == hashing.hash_strings(endings)
    )
    if any(prefixes):
        applies &= token.hash(0, starts) == hashing.hash_strings(prefixes)
    hashes = token.hash(starts, ends)
    for at, letters in enumerate(zip_longest(*bases, fillvalue="\0")):  # the new ending follows
        values = hashing.character_values(hashing.code_points("".join(letters)))
        hashes += constant(hashing.MULTIPLIERS[at : at + LONGEST + 1])[stems] * values
    sizes = stems + np.array([len(base) for base in bases])

    start, size = _longest_part(token.points)
    hashes = concatenate([where(applies, hashes, 0), token.hash(start, start + size)])
    added = (token.size - concatenate([sizes, size])).astype(np.float32)
    rows = vocabulary.rows(hashes)
    costs = _on(oov.INFLECTION_COST, _rarity(vocabulary, rows)) + added * oov.ADDED_LETTER_COST
    return _cheapest(costs, rows, vocabulary.missing)


def _longest_part(points: Tensor) -> tuple[Tensor, Tensor]:
    """The start and size of the first longest run of characters that has no apostrophe."""
    apostrophes, nowhere = points == ord("'"), len(points)
    parts = where(apostrophes | (points == 0), nowhere, apostrophes.cumsum())
    sizes = bincount(parts, nowhere + 1)[:nowhere]
    longest = sizes.argmax()
    return (parts == longest).argmax(), sizes[longest]


def _spelling(vocabulary: Vocabulary, token: _Token, alphabet: str) -> _Reading:
    hashes, slips = typos.edits(token.points, alphabet or "\uffff")  # which is in no word
    rows = vocabulary.rows(hashes)
    return _cheapest(_rarity(vocabulary, rows) + slips, rows, vocabulary.missing)


def _compound(vocabulary: Vocabulary, token: _Token, links: str) -> _Reading:
    """Two words, each the commoner the shorter it is. One of any `links` stands between them."""
    cuts = constant(np.arange(SHORTEST_PART, LONGEST - SHORTEST_PART + 1), np.int32)
    seconds = cuts + 1 if links else cuts
    sizes = concatenate([cuts, token.size - seconds])
    rows = vocabulary.rows(concatenate([token.hash(0, cuts), token.hash(seconds, token.size)]))
    rarities = _rarity(vocabulary, rows)
    common = rarities < sizes.astype(np.float32) * oov.HALF_RARITY_PER_LETTER
    rarities, half = where(common & (sizes >= SHORTEST_PART), rarities, _NEVER), len(cuts)
    costs = _on(oov.COMPOUND_COST, rarities[:half] + rarities[half:])
    if links:
        is_link = (token.points[cuts].reshape(-1, 1) == hashing.code_points(links)).sum(axis=1) > 0
        costs = where(is_link.reshape(-1), costs + oov.LINK_COST, _NEVER)
    return _cheapest(costs, rows[:half], rows[half:])


def _wordlike(token: _Token) -> Tensor:
    """bool[1]: it has no digit, or just one in five or more characters, which may be a slip."""
    is_digit = np.array([chr(point).isdigit() for point in range(normalise.CHARACTERS)])
    return gather_paged(is_digit, token.points).sum() <= (token.size > 4).astype(np.int32)


def _on(line: oov.Line, values: Tensor) -> Tensor:
    return values.astype(np.float32) * line.slope + line.intercept


def _rarity(vocabulary: Vocabulary, rows: Tensor) -> Tensor:
    return where(rows < vocabulary.missing, log(rows.astype(np.float32) + oov.RANK_OFFSET), _NEVER)


def _cheapest(costs: Tensor, first: Tensor, second: Tensor | int) -> _Reading:
    best = costs.argmin()
    partner = second[best] if isinstance(second, Tensor) else second
    return _Reading(costs[best], concatenate([first[best], partner]))
