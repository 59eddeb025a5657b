"""Groups of texts that are near-copies of each other.

People delete what is grouped, and no encoder tells "on" from "off", or "5 mg" from "50 mg". So a
text joins a longer one only if it is a subsequence of that one's words, the words that it lacks are
everyday ones that turn nothing around, and their vectors are close as well.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from sys import intern
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import unit
from bitlex.index import encoding, passages
from bitlex.locate import ENGLISH
from bitlex.stack import Stack
from bitlex.text.normalise import fold
from bitlex.text.tokens import UNKNOWN

_EVERYDAY = 10_000  # ranks. Other languages' negators are rarer in English, or listed below
_ROUNDING = 1e-5  # of a float32 cosine
# Everyday words that change what a text says by being there: negators, hedges, particles, numbers
# and dates.
_DECISIVE = """
    no not non sin never nor neither none nothing nobody nowhere cannot without
    except unless instead
    hardly barely rarely almost nearly only less least more most few if maybe perhaps might anti ex
    stop stopped quit avoid avoided cancel canceled cancelled fail failed refuse refused rejected
    deny denied forgot forget unable ban banned wrong false former done finished completed
    on off in out up down over under back before after until away against from to by
    zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty
    hundred thousand million billion half quarter double twice once first second third last next
    every daily weekly monthly am pm monday tuesday wednesday thursday friday saturday sunday
    january february march april may june july august september october november december
"""
_FIGURES = re.compile(r"(?<!\w)[-−](?=\d)|\d+(?:[.,:/-]\d+)*|[%<>=≠≤≥±+]|(?<=\w)#")


class _Text(NamedTuple):
    words: tuple[str, ...]  # folded, with typos corrected
    decisive: Hashable  # the words and figures that a copy must have too


def groups(stack: Stack, texts: Sequence[str], threshold: float) -> list[list[int]]:
    """Returns the places of each group's texts, in order, by leader clustering.

    `threshold` is on the scale of `Table.text_similarity`.
    """
    places = defaultdict(list)
    for at, text in enumerate(texts):
        places[text].append(at)
    read = dict(zip(places, _read(stack, [*places]), strict=True))

    @lru_cache(maxsize=1 << 14)
    def vector(text: str) -> Floats:
        """Sums its passages' vectors, with a hashed code for each word that the table ignores."""
        total = np.zeros((1, stack.bits), np.int64)
        for tokens in stack.reader.read_batches(text[a:b] for a, b in passages.split(text)):
            for at in np.flatnonzero((tokens.rows == UNKNOWN) & (tokens.weights == 0)).tolist():
                word = tokens.text[slice(*tokens.spans[at])].decode()
                tokens.codes[at], tokens.weights[at], _ = encoding.hashed(stack, word)
            total += tokens.vectors(stack.encoder).sum(axis=0, dtype=np.int64)
        return unit(total)[0]

    min_cosine = 2 * threshold - 1 - _ROUNDING
    leaders: list[str] = []  # the longest text of each group
    postings: dict[Hashable, set[int]] = defaultdict(set)  # the leaders that have each key
    for text in sorted(read, key=lambda text: -len(read[text].words)):
        words, decisive = read[text]
        lists = [postings[key] for key in (decisive, *words)]
        for number in sorted(set.intersection(*sorted(lists, key=len)), reverse=True):
            leader = leaders[number]
            if (
                _is_subsequence(words, read[leader].words)
                and vector(text) @ vector(leader) >= min_cosine
            ):
                places[leader] += places.pop(text)
                break
        else:
            for posting in lists:
                posting.add(len(leaders))
            leaders.append(text)
    return sorted(sorted(group) for group in places.values() if group[1:])


def _read(stack: Stack, texts: list[str]) -> Iterator[_Text]:
    english, remaining, listed = stack.language.name == ENGLISH, iter(texts), set(_DECISIVE.split())

    @cache
    def canonical(word: str) -> tuple[str, bool]:
        """Returns the word as it is compared, and whether a copy may lack it."""
        row = stack.language.vocabulary.row(word) if english and word.isascii() else None
        optional = row is not None and stack.language.ranks[row] < _EVERYDAY and word not in listed
        plain = word.isalpha() and (len(word) > 1 or word in "ai")
        return intern(word.replace("'", "")), optional and plain

    for batch in stack.reader.read_batches(texts):
        tokens = list(batch.strings())
        for (first, end), text in zip(pairwise(batch.bounds.tolist()), remaining, strict=False):
            words = []
            for at, token in enumerate(tokens[first:end], first):
                guess = batch.guesses.get(at)
                # One with a capital may be a name, and one with a digit a code.
                if guess and guess.method == "spelling" and token.isalpha() and token in text:
                    token = fold(guess.sources[0])
                words.append(canonical(token))
            decisive = sorted(word for word, optional in words if not optional)
            yield _Text(tuple(word for word, _ in words), (*decisive, *_FIGURES.findall(text)))


def _is_subsequence(words: tuple[str, ...], longer: tuple[str, ...]) -> bool:
    """Tells whether the words are a subsequence of the longer text, or a rotation of it."""
    rest = iter(longer)
    if all(word in rest for word in words):
        return True
    return len(words) == len(longer) and f" {' '.join(words)} " in f" {' '.join(longer * 2)} "
