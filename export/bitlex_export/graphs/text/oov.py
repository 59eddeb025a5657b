"""A code for one out-of-vocabulary token. All candidates are tried at once; the cheapest wins."""

from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Array
from bitlex.text import oov
from bitlex.text.oov import LONGEST, SHORTEST_PART, STRENGTH
from bitlex_export.graphs.builder.lookup import HashMap, gather, gather_paged
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    bincount,
    concatenate,
    constant,
    log,
    maximum,
    minimum,
    where,
)
from bitlex_export.graphs.network import encoder
from bitlex_export.graphs.text import hashing, normalise, typos, utf8
from bitlex_export.graphs.text.vocabulary import Vocabulary

IMPOSSIBLE = 1e9  # the cost of a candidate that does not apply

_METHODS = ("inflection", "spelling", "compound", "compound")  # the last has a link


class Guess(NamedTuple):
    code: Tensor  # int32[1, bytes]
    weight: Tensor  # int32[1]; 0 where there is no guess
    lemma: Tensor  # int32[1]: the one row that it comes from, or `missing`
    needs_ngrams: Tensor  # bool[1]: no candidate is likely, but it is no number either
    cost: Tensor  # float32[1]


class _Candidate(NamedTuple):
    cost: Tensor  # float32[1]
    rows: Tensor  # int32[2]; the second is `missing` but for a compound


class _Token:
    """It holds a token's characters, padded, and the hash of every substring."""

    def __init__(self, points: Tensor, size: Tensor) -> None:
        self.points, self.size = points, size
        # The character before end j has position j - 1 - i in the substring that starts at i.
        edges = np.arange(len(points) + 1)
        positions = edges - 1 - edges[:, None]
        multipliers = np.where(positions >= 0, hashing.MULTIPLIERS[positions], 0)
        values = concatenate([0, hashing.character_values(points)])
        self._hashes = (values * multipliers).cumsum(axis=1).reshape(-1)

    def hash(self, starts: "Tensor | Array | int", ends: "Tensor | Array") -> Tensor:
        """Returns int64[n]: the hash of the characters from each start to each end."""
        return self._hashes[starts * (len(self.points) + 1) + ends]


def from_words(guesser: oov.Guesser, vocabulary: Vocabulary, points: Tensor, size: Tensor) -> Guess:
    """Guesses from the table's words. int32[LONGEST + 1] holds the `size` characters, padded."""
    token = _Token(points, size)
    candidates = [
        _inflection(vocabulary, token, guesser.rules),
        _spelling(vocabulary, token, guesser.alphabet),
        _compound(vocabulary, token, ""),
    ]
    if guesser.links:
        candidates.append(_compound(vocabulary, token, guesser.links))
    costs = concatenate([each.cost for each in candidates])
    method = costs.argmin()
    wordlike = _wordlike(token)
    accepted = wordlike & (costs[method] <= _linear(oov.HIGHEST_COST, size))

    rows = concatenate([each.rows.reshape(1, 2) for each in candidates])[method].reshape(2)
    rows = where(accepted, rows, vocabulary.missing)
    weights = vocabulary.weights(rows)
    # By method and by the weight of its strongest word, so that rounding is Python's own.
    discounted = np.array(
        [weight and max(1, round(STRENGTH[m] * weight)) for m in _METHODS for weight in range(256)]
    )
    code = encoder.blend(vocabulary.codes(rows), weights)
    weight = gather(discounted, method * 256 + maximum(weights[:1], weights[1:]))
    lemma = where(rows[1:] == vocabulary.missing, rows[:1], vocabulary.missing)
    cost = where(accepted, costs[method], oov.NGRAM_COST)
    return Guess(code, weight, lemma, wordlike & ~accepted, cost)


def from_ngrams(ngrams: oov.NGrams, weight: int, points: Tensor, size: Tensor) -> State:
    """Returns a blend of its character n-grams' codes, with the weight 0 unless they cover it."""
    marked = concatenate([ord("<"), where(size == np.arange(len(points)), ord(">"), points)])
    marked_size, length = size + 2, len(marked)
    spans = [(at, at + n) for n in oov.NGRAM_SIZES for at in range(length - n + 1)]
    starts, ends = np.array(spans).T
    inside = marked_size >= ends

    data, offsets = utf8.encode(marked)
    byte_ends = where(inside, offsets[ends], 0)
    ids = utf8.crc32(data, offsets[starts], byte_ends, np.zeros(len(spans), np.int32))
    count = len(ngrams.ids)
    rows = HashMap(ngrams.ids.view(np.int32), np.arange(count), missing=count)[ids]
    found, rows = inside & (rows < count), minimum(rows, count - 1)
    code = encoder.blend(gather(ngrams.codes, rows), where(found, gather(ngrams.weights, rows), 0))

    # The shortest n-grams are too common to count. Those that do not count close where they open.
    covering = found & (ends - starts > min(oov.NGRAM_SIZES))
    closed = bincount(where(covering, constant(ends, np.int32), starts), length + 1)
    covered = ((np.bincount(starts, minlength=length + 1) - closed).cumsum() > 0).sum()
    trusted = covered.astype(np.float32) >= marked_size.astype(np.float32) * oov.NGRAM_COVER
    return code, trusted.astype(np.int32) * weight


def _inflection(vocabulary: Vocabulary, token: _Token, rules: list[list[str]]) -> _Candidate:
    """Tries the token with another ending and no prefix, and its longest part without a '."""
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
    costs = _linear(oov.INFLECTION_COST, _rarity(vocabulary, rows)) + added * oov.ADDED_LETTER_COST
    return _cheapest(costs, rows, vocabulary.missing)


def _longest_part(points: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the start and size of the first longest run of characters that has no apostrophe."""
    apostrophes, nowhere = points == ord("'"), len(points)
    parts = where(apostrophes | (points == 0), nowhere, apostrophes.cumsum())
    sizes = bincount(parts, nowhere + 1)[:nowhere]
    longest = sizes.argmax()
    return (parts == longest).argmax(), sizes[longest]


def _spelling(vocabulary: Vocabulary, token: _Token, alphabet: str) -> _Candidate:
    hashes, edit_costs = typos.edits(token.points, alphabet or "\uffff")  # which is in no word
    rows = vocabulary.rows(hashes)
    return _cheapest(_rarity(vocabulary, rows) + edit_costs, rows, vocabulary.missing)


def _compound(vocabulary: Vocabulary, token: _Token, links: str) -> _Candidate:
    """Tries each split in two, with one of any `links` between. Short halves must be common."""
    splits = constant(np.arange(SHORTEST_PART, LONGEST - SHORTEST_PART + 1), np.int32)
    seconds = splits + 1 if links else splits
    sizes = concatenate([splits, token.size - seconds])
    rows = vocabulary.rows(concatenate([token.hash(0, splits), token.hash(seconds, token.size)]))
    rarities = _rarity(vocabulary, rows)
    common = rarities < sizes.astype(np.float32) * oov.HALF_RARITY_PER_LETTER
    rarities, half = where(common & (sizes >= SHORTEST_PART), rarities, IMPOSSIBLE), len(splits)
    costs = _linear(oov.COMPOUND_COST, rarities[:half] + rarities[half:])
    if links:
        is_link = (token.points[splits].reshape(-1, 1) == hashing.code_points(links)).sum(
            axis=1
        ) > 0
        costs = where(is_link.reshape(-1), costs + oov.LINK_COST, IMPOSSIBLE)
    return _cheapest(costs, rows[:half], rows[half:])


def _wordlike(token: _Token) -> Tensor:
    """Returns bool[1]: it has no digit, or one in five or more characters, which may be a typo."""
    is_digit = np.char.isdigit(np.arange(normalise.CHARACTERS, dtype=np.int32).view("U1"))
    return gather_paged(is_digit, token.points).sum() <= (token.size > 4).astype(np.int32)


def _linear(line: oov.Line, values: Tensor) -> Tensor:
    return values.astype(np.float32) * line.slope + line.intercept


def _rarity(vocabulary: Vocabulary, rows: Tensor) -> Tensor:
    return where(
        rows < vocabulary.missing, log(rows.astype(np.float32) + oov.RANK_OFFSET), IMPOSSIBLE
    )


def _cheapest(costs: Tensor, first: Tensor, second: Tensor | int) -> _Candidate:
    best = costs.argmin()
    partner = second[best] if isinstance(second, Tensor) else second
    return _Candidate(costs[best], concatenate([first[best], partner]))
