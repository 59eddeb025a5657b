"""Every string one edit from a token, as a hash, and its edit cost."""

from string import ascii_lowercase

import numpy as np

from bitlex.arrays import Array
from bitlex.text.typos import edit_cost
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import after, before, prefix_sums
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, constant, minimum
from bitlex_export.graphs.text import hashing, utf8

# `edit_cost` knows where the Latin letters lie, and takes any other character as it takes the last.
_KEYS = ascii_lowercase + "0"
_NO_KEY = len(_KEYS)  # before and after the token


def edits(points: Tensor, alphabet: str) -> tuple[Tensor, Tensor]:
    """Returns int64 hashes and float32 costs of all deletions, swaps, replacements and insertions.

    `points` must end in padding. An edit there spells the token itself, repeats another edit or
    leaves a gap, so none needs masking. Where two spell one word, the cheaper is `edit_cost`'s.
    """
    size, values = len(points), hashing.character_values(points)
    here, onward = hashing.MULTIPLIERS[:size], hashing.MULTIPLIERS[1 : size + 1]
    terms = values * here
    whole = prefix_sums(terms)[-1:]

    def shifted(multipliers: Array) -> Tensor:
        """Returns the hash's gain if the characters from each position on take these instead."""
        gains = prefix_sums(values * (multipliers - here))
        return gains[-1:] - gains[:-1]

    letters = hashing.character_values(hashing.code_points(alphabet))
    placed = np.outer(here, letters)  # [positions, letters]
    deleted = whole - terms + after(shifted(np.roll(here, 1)))
    swapped = whole + (after(values) - values) * (here - onward)
    replaced = (whole - terms).reshape(-1, 1) + placed
    inserted = (whole + shifted(onward)).reshape(-1, 1) + placed
    return _end_to_end(deleted, swapped, replaced, inserted), _costs(points, alphabet)


def _costs(points: Tensor, alphabet: str) -> Tensor:
    """Returns them in the order of `edits`, from tables of `edit_cost` on minimal examples."""
    likely = edit_cost("a", "ab")
    at_first_letter = np.eye(1, len(points))[0] * (edit_cost("a", "ba") - likely)
    # By a key too many and the key beside it, and by the key typed and the letter meant.
    extra = np.array([[edit_cost(near + key, near) for near in _KEYS] for key in _KEYS])
    replaced = np.array(
        [[edit_cost("-" + key, "-" + meant) for meant in alphabet] for key in _KEYS]
    )
    # No key is beside nothing, and a letter in the place of nothing is an insertion.
    extra = np.pad(extra, (0, 1), constant_values=extra.max())
    replaced = np.pad(replaced.clip(likely), [(0, 1), (0, 0)], constant_values=likely)

    beyond_ascii = utf8.LAST_ASCII + 1
    numbers = [_KEYS.find(chr(point)) % len(_KEYS) for point in range(1, beyond_ascii + 1)]
    keys, left, right = (
        gather(np.array([_NO_KEY, *numbers]), minimum(characters, beyond_ascii))
        for characters in (points, before(points), after(points))
    )
    extras, row = constant(extra.ravel(), np.float32), keys * len(extra)
    return _end_to_end(
        minimum(extras[row + left], extras[row + right]) + at_first_letter,
        constant(likely + at_first_letter, np.float32),
        constant(replaced, np.float32)[keys] + at_first_letter[:, None],
        constant(np.repeat(likely + at_first_letter, len(alphabet)), np.float32),
    )


def _end_to_end(*parts: Tensor) -> Tensor:
    return concatenate([part.reshape(-1) for part in parts])
