"""The words that a misspelling may stand for, several slips away."""

import numpy as np

from bitlex.arrays import Array, Floats
from bitlex.stack import Stack

_LENGTHS = range(3, 25)  # of a misspelling, in bytes
_LONGER = 2  # bytes by which the word may be longer or shorter
# Costs, where any other slip has 1. They were chosen, not fitted.
_ALIKE = ("aeiouy", "csz", "ckq", "gj", "dt", "mn", "fv")  # by their sound
_SOUND, _VOWEL, _DOUBLED, _SWAP = 0.55, 0.7, 0.4, 0.6
_ALLOWED = 0.4, 0.2  # and so much more for each letter
_RARITY = 0.16  # for the log of a word's rank

_SUBSTITUTIONS = np.ones((256, 256), np.float32)
for _letters in _ALIKE:
    _SUBSTITUTIONS[np.ix_([*_letters.encode()], [*_letters.encode()])] = _SOUND
np.fill_diagonal(_SUBSTITUTIONS, 0)
_OMISSIONS = np.ones(256, np.float32)
_OMISSIONS[[*b"aeiouh"]] = _VOWEL


def near(stack: Stack, typed: str, most: int) -> list[str]:
    """Likeliest first. Those past one slip have the first letter of `typed`, which is folded."""
    spelt = typed.encode(errors="replace")
    if len(spelt) not in _LENGTHS:
        return []
    rows, letters, lengths = _rivals(stack, typed[0], len(spelt))
    costs = _distances(spelt, letters)[lengths, np.arange(len(rows))]
    close = costs <= _ALLOWED[0] + _ALLOWED[1] * len(spelt)
    found = dict(zip(rows[close].tolist(), costs[close].tolist(), strict=True))
    for _, word in stack.language.guesser.suggestions(typed):
        found.setdefault(stack.language.row(word) or 0, 1.0)
    order = sorted(
        found, key=lambda row: found[row] + _RARITY * np.log1p(stack.language.ranks.item(row))
    )
    return [stack.language.vocabulary.words[row] for row in order[:most]]


def _rivals(stack: Stack, initial: str, length: int) -> tuple[Array, Array, Array]:
    """The rows of about this length, their bytes as [place, row], and their lengths."""
    found, first, everywhere = (
        [],
        0,
        stack.language.vocabulary.starting_with(initial).astype(np.int64),
    )
    for layer in stack.language.layers:
        keys, rows = layer.spellings.keys, everywhere - first
        rows = rows[(rows >= 0) & (rows < layer.count)]
        lengths = (keys.offsets[rows + 1] - keys.offsets[rows]).astype(np.int64)
        rows, lengths = (each[abs(lengths - length) <= _LONGER] for each in (rows, lengths))
        places = keys.offsets[rows] + np.arange(length + _LONGER)[:, None]
        found.append((rows + first, keys.data.take(places, mode="clip"), lengths))
        first += layer.count
    rows, letters, lengths = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    return rows, letters, lengths


def _distances(typed: bytes, letters: Array) -> Floats:
    """[length, word]: the weighted edit distance from `typed` to each start of each word."""
    missed = np.pad(_omissions(letters), ((1, 0), (0, 0))).cumsum(axis=0)
    added = _omissions(np.frombuffer(typed, np.uint8))
    before = row = missed
    for at, letter in enumerate(typed):
        new = row + added[at]
        np.minimum(new[1:], row[:-1] + _SUBSTITUTIONS[letter].take(letters), out=new[1:])
        if at:
            swapped = (letters[:-1] == letter) & (letters[1:] == typed[at - 1])
            np.minimum(new[2:], before[:-2] + _SWAP, out=new[2:], where=swapped)
        before, row = row, missed + np.minimum.accumulate(new - missed, axis=0)
    return row


def _omissions(letters: Array) -> Floats:
    """The cost of leaving out each of [place, ...]."""
    costs = _OMISSIONS.take(letters)
    costs[1:][letters[1:] == letters[:-1]] = _DOUBLED
    return costs
