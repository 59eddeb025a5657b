"""Words to rows, by binary search in the files as they lie, so that opening builds nothing."""

from collections.abc import Sequence

from bitlex.arrays import Ints
from bitlex.strings import Chain, Strings
from bitlex.text.layers import Layer
from bitlex.text.normalise import folded_bytes


class Vocabulary:
    """Each row has a word as it was given, and a key, which is the word folded."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        words = [layer.spellings.words for layer in layers]
        self.words: Sequence[str] = Chain(words) if words[1:] else words[0]
        self.keys = layers[-1].keys()
        for layer in reversed(layers[:-1]):
            self.keys = layer.keys(self.keys)

    def row(self, word: str) -> int | None:
        """Returns the row of exactly this word, or else the first that folds to the same key."""
        key = folded_bytes(word)
        if (first := self.keys.row(key)) < 0:
            return None
        if self.words[first] == word:
            return first
        rows = self.keys.between(key, key + b"\0").tolist()
        return next((row for row in rows if self.words[row] == word), first)

    def rows(self, keys: Sequence[str]) -> Ints:
        """Returns the first row of each folded word, or -1."""
        packed = Strings.pack(keys)
        return self.keys.rows(packed.data.tobytes(), packed.offsets)

    def starting_with(self, prefix: str) -> Ints:
        """Returns the rows whose key starts with the folded prefix."""
        key = folded_bytes(prefix)
        return self.keys.between(key, key + b"\xff")
