"""Groups of texts that say the same, by leader clustering.

People delete what is grouped, and no encoder tells "on" from "off", or "5 mg" from "50 mg". So only
texts with the same decisive words are compared, and a text joins a longer one only if its words
stand there in the same order. A SimHash (Charikar, 2002) spares most of the cosines.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from sys import intern
from zlib import crc32

import numpy as np

from bitlex.arrays import Array, Codes
from bitlex.codec import sign_code, unit
from bitlex.hamming import distances
from bitlex.kernel.algebra import multiply
from bitlex.stack import Stack
from bitlex.text.normalise import fold

COPIES = 0.95  # from this threshold up, no word may take the place of another

_EVERYDAY = 10_000  # ranks. Other languages' negators are rarer in English, or listed below
# Words that change what a text says by being there: negators, hedges, particles, numbers and dates.
_DECISIVE = """
    no not non sin never nor neither none nothing nobody nowhere cannot without except unless
    instead hardly barely rarely almost nearly only less least more most few if maybe perhaps might
    anti ex stop stopped quit avoid avoided cancel canceled cancelled fail failed refuse refused
    rejected deny denied forgot forget unable ban banned wrong false former done finished completed
    on off in out up down over under back before after until away against from to by
    zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty
    hundred thousand million billion half quarter double twice once first second third last next
    every daily weekly monthly am pm monday tuesday wednesday thursday friday saturday sunday
    january february march april may june july august september october november december
"""
_FIGURES = re.compile(r"(?<!\w)[-−](?=\d)|\d+(?:[.,:/-]\d+)*|[%<>=≠≤≥±+]|(?<=\w)#")
_HASH_BITS = 256
_RECALL = 0.9999  # of the SimHash, for pairs just at the threshold
_ONE, _ROUNDING = 32767, 1e-4  # unit vectors are int16, which changes a cosine by less than that


def groups(stack: Stack, texts: Sequence[str], threshold: float) -> list[list[int]]:
    """Returns the places of each group's texts. `threshold` is as for `Table.text_similarity`."""
    places, reworded = defaultdict(list), threshold < COPIES
    for at, text in enumerate(texts):
        places[text].append(at)
    words, buckets = {}, defaultdict(list)
    for text, (words[text], key) in zip(places, _read(stack, [*places], reworded), strict=True):
        buckets[key].append(text)
    comparable = [sorted(b, key=lambda text: -len(words[text])) for b in buckets.values() if b[1:]]
    listed = [text for bucket in comparable for text in bucket]
    vectors, hashes = _directions(stack, listed)
    min_product, radius = (2 * threshold - 1 - _ROUNDING) * _ONE**2, _radius(2 * threshold - 1)

    for first, end in pairwise(accumulate(map(len, comparable), initial=0)):
        leaders = [first]  # each group's longest text. Their hashes move to the bucket's start
        for at in range(first + 1, end):
            apart = distances(hashes[first : first + len(leaders)], hashes[at])
            for leader in map(leaders.__getitem__, np.flatnonzero(apart <= radius).data):
                text, longer = listed[at], listed[leader]
                if _is_within(words[text], words[longer], reworded) and (
                    vectors[at].astype(np.int32) @ vectors[leader] >= min_product
                ):
                    places[longer] += places.pop(text)
                    break
            else:
                hashes[first + len(leaders)] = hashes[at]
                leaders.append(at)
    return sorted(sorted(group) for group in places.values() if group[1:])


def _read(stack: Stack, texts: list[str], reworded: bool) -> Iterator[tuple[list[str], Hashable]]:
    """Yields each text's words, with typos corrected, and what a duplicate must have too."""
    own, decisive = stack.language, {crc32(word.encode()) for word in _DECISIVE.split()}
    is_english = (the := own.row("the")) is not None and own.ranks[the] < 10

    @cache
    def is_decisive(word: str) -> bool:
        letter = len(word) == 1 and word.isascii() and word not in "ai"
        if letter or not word.isalpha() or not (found := stack.reader.word(word)):
            return True
        (language, row), translations = found, found[0].translations
        if (crc32(word.encode()) if translations is None else translations[row]) in decisive:
            return True
        everyday = is_english and language is own and word.isascii() and own.ranks[row] < _EVERYDAY
        return not (everyday or (reworded and not stack.reader.cannot_read(word)))

    for tokens in stack.reader.read_batches(texts):
        words = list(tokens.strings())
        for text, (first, end) in zip(tokens.typed, pairwise(tokens.bounds.tolist()), strict=True):
            for at in filter(tokens.guesses.__contains__, range(first, end)):
                guess, word = tokens.guesses[at], words[at]
                # One with a capital may be a name, and one with a digit a code.
                if guess.method == "spelling" and word.isalpha() and word in text:
                    words[at] = fold(guess.sources[0])
            found = [*map(intern, words[first:end])]
            key = (*sorted(filter(is_decisive, found)), *_FIGURES.findall(text))
            yield found, key if found else text


def _is_within(words: list[str], longer: list[str], reworded: bool) -> bool:
    """Tells whether the words are a subsequence of the longer text, or a rotation of it."""
    rest = iter(longer)
    if all(word in rest for word in filter(set(longer).__contains__ if reworded else None, words)):
        return True
    return len(words) == len(longer) and f" {' '.join(words)} " in f" {' '.join(longer * 2)} "


def _directions(stack: Stack, texts: list[str]) -> tuple[Array, Codes]:
    """Returns each text's unit vector, as int16, and its signs along random directions."""
    planes = np.random.default_rng(0).standard_normal((stack.bits, _HASH_BITS))
    batches = []
    for vectors in stack.vectors(texts):
        vectors[~vectors.any(axis=1)] = 1  # all the words of such a text are decisive
        directions = unit(vectors)
        hashes = sign_code(multiply(directions, planes))
        batches.append((np.rint(_ONE * directions).astype(np.int16), hashes))
    units, hashes = map(np.concatenate, zip(*batches, strict=True))
    return units, hashes


def _radius(cosine: float) -> int:
    """Returns the Hamming distance that the hashes of two texts at this cosine seldom exceed."""
    flip, bits = math.acos(cosine) / math.pi, _HASH_BITS
    binomial = (math.comb(bits, k) * flip**k * (1 - flip) ** (bits - k) for k in range(bits + 1))
    return sum(total < _RECALL for total in accumulate(binomial))
