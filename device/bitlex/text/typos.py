"""The typo model: a noisy channel, in which each edit has a cost.

`edit_cost` prices one edit, for the table's guesses. `edit_distances` adds up the same costs over
several, for a dictionary's suggestions. Costs are negative log odds, as a word's log rank is.
"""

from functools import cache

import numpy as np

from bitlex.arrays import Array, Floats

# These were chosen, not fitted. They are part of how a released table reads text.
_NO_EDIT = -20.0  # ahead of any other word, however common
_LIKELY = 0.0  # a swap, a doubled letter, a missed letter, a neighbouring key
_VOWEL = 1.0
_UNLIKELY = 3.0
_FIRST_LETTER = 0.7
# These matter only where the number of edits varies. Tuned on half of codespell's misspellings.
PER_EDIT = 6.0  # on top of each edit's own cost
_SAME_SOUND = 4.0  # in its place, for an edit that leaves a word's sound as it was

_SOUNDS = ("aeiouy", "csz", "ckq", "gj", "dt", "mn", "fv")
_MAY_BE_SILENT = "aeiouh"
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (y, x + y / 3) for y, keys in enumerate(_KEYBOARD) for x, key in enumerate(keys)}
_NEIGHBOURS = {
    a + b
    for a, (y, x) in _KEYS.items()
    for b, (v, u) in _KEYS.items()
    if abs(y - v) <= 1 and abs(x - u) < 1.1
}


def edit_cost(typed: str, meant: str) -> float:
    """Returns how unlikely it is that `meant` comes out as `typed`, at most one edit away."""
    if typed == meant:
        return _NO_EDIT
    at, shorter = 0, min(len(typed), len(meant))
    while at < shorter and typed[at] == meant[at]:
        at += 1
    if len(typed) > len(meant):
        cost = _insertion(typed, at)
    elif len(typed) == len(meant) and typed[at + 1 :] == meant[at + 1 :]:
        cost = _substitution(typed[at], meant[at])
    else:
        cost = _LIKELY
    return cost + (_FIRST_LETTER if at == 0 else 0)


def edit_distances(typed: bytes, words: Array) -> Floats:
    """Returns [length, word]: the weighted Damerau-Levenshtein distance to each word's prefixes.

    `words` is uint8[place, word]. They start as `typed` does, so no first letter is priced.
    """
    letters, indices = typed.decode("latin-1"), words.astype(np.intp)
    silent_in_words = np.isin(np.arange(256), [*_MAY_BE_SILENT.encode()]).take(indices)
    silent_in_words[1:] |= words[1:] == words[:-1]
    omissions = np.array([PER_EDIT, _SAME_SOUND], np.float32).take(silent_in_words) + _LIKELY
    before = row = np.pad(omissions, ((1, 0), (0, 0))).cumsum(axis=0)
    for at, letter in enumerate(letters):
        silent = letter in _MAY_BE_SILENT or letter == letters[at - 1 : at]
        new = row + ((_SAME_SOUND if silent else PER_EDIT) + _insertion(letters, at))
        np.minimum(new[1:], row[:-1] + _substitutions(letter).take(indices), out=new[1:])
        if at:
            swapped = (words[:-1] == typed[at]) & (words[1:] == typed[at - 1])
            np.minimum(new[2:], before[:-2] + (PER_EDIT + _LIKELY), out=new[2:], where=swapped)
        for place, omission in enumerate(omissions):
            np.minimum(new[place + 1], new[place] + omission, out=new[place + 1])
        before, row = row, new
    return row


def _insertion(typed: str, at: int) -> float:
    beside = typed[max(at - 1, 0) : at] + typed[at + 1 : at + 2]
    return _LIKELY if any(_near(typed[at], other) for other in beside) else _UNLIKELY


def _substitution(typed: str, meant: str) -> float:
    if _near(typed, meant):
        return _LIKELY
    return _VOWEL if {typed, meant} <= set(_SOUNDS[0]) else _UNLIKELY


@cache
def _substitutions(typed: str) -> Floats:
    """Returns float32[256]: the whole cost of typing this letter in place of each byte."""
    costs = np.array([PER_EDIT + _substitution(typed, chr(meant)) for meant in range(256)], "f")
    costs[[*"".join(sound for sound in _SOUNDS if typed in sound).encode()]] = _SAME_SOUND
    costs[ord(typed)] = 0
    return costs


def _near(a: str, b: str) -> bool:
    """Tells whether one finger could hit both. Nothing is known of keys beyond the Latin ones."""
    return a + b in _NEIGHBOURS or a not in _KEYS or b not in _KEYS
