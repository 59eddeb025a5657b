"""The keys that are one edit away from a word: the call into edits.c, and its plain twin."""

import numpy as np

from bitlex.kernel.binding import Struct, library, pointer
from bitlex.kernel.text import Keys

_KEYS_PER_CELL = 4  # at most: with 16 bits for each key, under 1% of other strings pass
# Filling a filter takes as long as about eight searches without one, so a short run is spared it.
_UNFILTERED_SEARCHES = 4


class Speller:
    """Looks up the many strings that a token may be a typo for, of which few are keys."""

    def __init__(self, keys: Keys, alphabet: str) -> None:
        self._keys, self._alphabet, self._native = keys, alphabet, library()
        self._letters, self._searches = alphabet.encode(errors="replace"), 0
        self._filter = Struct(keys, np.full(1, 2**64 - 1, np.uint64), 0)  # it passes everything

    def row(self, word: str) -> int:
        """Returns the first row with this key, or -1."""
        key = word.encode(errors="replace")
        if not self._native:
            return self._keys.row_plain(key)
        return self._native.bitlex_filtered_row(self._filter, key, len(key))

    def near(self, token: str) -> set[int]:
        """Returns the first rows of the keys that are one edit away from a token."""
        if not (native := self._native):
            return near_plain(self._keys, token, self._alphabet)
        if self._searches == _UNFILTERED_SEARCHES:
            cells = np.zeros(1 << (len(self._keys) // _KEYS_PER_CELL).bit_length(), np.uint64)
            native.bitlex_fill_filter(bloom := Struct(self._keys, cells, len(cells) - 1))
            self._filter = bloom
        self._searches += 1
        word = token.encode()
        edit = pointer(bytearray(len(word) + 4))
        rows = np.empty(2 * (len(token) + 1) * (len(self._alphabet) + 1), np.int32)
        found = native.bitlex_near(
            self._filter, word, len(word), self._letters, edit, pointer(rows)
        )
        return set(rows[:found].tolist())


def near_plain(keys: Keys, word: str, alphabet: str) -> set[int]:
    return {keys.row_plain(edit.encode(errors="replace")) for edit in edits(word, alphabet)} - {-1}


def edits(word: str, alphabet: str) -> set[str]:
    """Returns every string one deletion, swap, replacement or insertion away."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    gaps = [(head, tail[1:]) for head, tail in cuts[:-1]]
    deletions = {head + tail for head, tail in gaps}
    swaps = {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2]}
    filled = {head + letter + tail for head, tail in gaps + cuts for letter in alphabet}
    return deletions | swaps | filled
