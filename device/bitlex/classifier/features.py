"""The features that a classifier learns for its task: hashes of words, stems and pairs."""

from itertools import repeat
from struct import iter_unpack
from typing import NamedTuple
from zlib import crc32

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.kernel.text import JOINED, pieces
from bitlex.network import Words
from bitlex.words.bags import Bags
from bitlex.words.guess import Guess

STEM = 5  # bytes of a token, with its digits made zeros, that stand for its family
STEM_SEED = 1  # so that a short word's stem is another feature than the word
TEXT_START = 1  # stands for the word before the first
MIXER = 0x9E3779B1  # 2^32 over the golden ratio, which spreads a pair's hashes

_LONG_TEXT = 2_000  # tokens
_DIGITS = 20
_ZEROED = bytes.maketrans(b"123456789", b"000000000")


def hashes(bags: Bags) -> Array:
    """uint32[tokens, 4]: each token as typed, as meant, as a stem, and after the word before it."""
    count = len(bags.spans)
    table = np.empty((count, 4), np.uint32)
    typed, meant, stem, pair = table.T
    typed[:] = meant[:] = np.fromiter(map(crc32, pieces(bags.text, bags.spans)), np.uint32, count)
    for token, guess in bags.guesses.items():
        if (hashed := meant_hash(guess)) is not None:
            meant[token] = hashed
    if bags.translations is not None:
        meant[:] = np.where(bags.translations, bags.translations, meant)
    stems = (word[:STEM] for word in pieces(bags.text.translate(_ZEROED), bags.spans))
    stem[:] = np.fromiter(map(crc32, stems, repeat(STEM_SEED)), np.uint32, count)
    pair[1:] = meant[:-1]
    starts = bags.bounds[:-1]
    pair[starts[starts < count]] = TEXT_START
    pair[:] = pair * np.uint32(MIXER) + meant
    return table


def meant_hash(guess: Guess) -> int | None:
    """The hash of the word that a token was taken for, where that is one word."""
    return crc32(guess.sources[0].encode()) if len(guess.sources) == 1 else None


def look_up(known: Array, wanted: Array) -> Ints:
    """The place of each wanted hash among the ascending `known`, or -1."""
    places = known.searchsorted(wanted)
    places[known.take(places, mode="clip") != wanted] = -1
    return places


def by_text(values: Array, bounds: Ints) -> tuple[Array, Ints]:
    """Each text's distinct hashes or ids from [tokens, 4], ascending, and the bounds of those."""
    texts = np.arange(len(bounds), dtype=np.int64)
    keys = (texts[:-1].repeat(np.diff(bounds))[:, None] << 32 | values).ravel()
    keys.sort()  # in place: a long text has 20 million. An id of -1 stays -1
    first = keys >= 0
    first[1:] &= keys[1:] != keys[:-1]
    keys = keys[first]
    return keys.astype(np.uint32), keys.searchsorted(texts << 32)


class Inputs(NamedTuple):
    """What the network and the exported graphs take for one text."""

    codes: Codes  # uint8[n, bytes]
    weights: Array  # uint8[n]
    features: Ints  # int32[m]: places among the model's hashes, ascending
    joined: int = 0  # tokens that go on a phrase, and so have no weight of their own

    @classmethod
    def of(cls, bags: Bags, known: Array) -> "Inputs":
        """From the bags of a single text."""
        places = look_up(known, hashes(bags))
        ids = set(places[places >= 0].data)
        joined = int(np.count_nonzero(bags.rows == JOINED))
        return cls(bags.codes, bags.weights, np.array(sorted(ids), np.int32), joined)

    @classmethod
    def of_some(cls, bags: Bags, tokens: list[int], known: Array) -> "Inputs":
        """As if these tokens were the whole text, each run of them opening it."""
        table = hashes(bags)[tokens]
        firsts = np.diff(tokens, prepend=-2) > 1
        table[firsts, -1] = table[firsts, 1] + np.uint32(TEXT_START * MIXER)
        places = look_up(known, table)
        ids = np.unique(places[places >= 0]).astype(np.int32)
        return cls(bags.codes[tokens], bags.weights[tokens], ids)

    @property
    def usable(self) -> bool:
        """The task knows some of the text, or the table most. Gibberish has chance words in it."""
        known = int(np.count_nonzero(self.weights)) + self.joined
        return len(self.features) > 0 or 2 * known > len(self.weights)

    def summing_to(self, vector: Ints) -> "Inputs":
        """With one row for each binary digit of the vector's numbers, in place of the words."""
        largest, places = np.abs(vector).max(), np.arange(_DIGITS)
        levels = np.rint((vector / max(largest, 1) + 1) * (2**_DIGITS - 1) / 2).astype(int)
        weights = 255.0 * (largest > 0) * 0.5 ** places[::-1]
        return self._replace(
            codes=np.packbits(levels >> places[:, None] & 1, axis=1), weights=weights
        )

    @property
    def words(self) -> Words:
        return Words.of_one_text(self.codes, self.weights)

    def feed(self) -> dict[str, Array]:
        """By the names and types of a graph's inputs."""
        codes, weights = self.codes, self.weights.astype(np.float32) / np.float32(255)
        if len(codes) > _LONG_TEXT:  # a graph spends kilobytes on each row, so equal rows merge
            distinct: dict[bytes, int] = {}  # np.unique is far slower on rows
            rows = iter_unpack(f"{codes.shape[1]}s", codes.tobytes())
            places = np.fromiter((distinct.setdefault(row, len(distinct)) for (row,) in rows), int)
            weights = np.bincount(places, weights).astype(np.float32)
            codes = np.frombuffer(b"".join(distinct), np.uint8).reshape(len(distinct), -1)
        return {"codes": codes, "weights": weights, "features": self.features}
