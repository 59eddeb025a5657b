"""Samples the sentences that a teacher is run on, and augments them."""

import heapq
import random
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

_ENDS = re.compile(r"\n|(?<=\w\w[.!?;])\s+")
# Chosen, with no tuning on record.
_WORDS = range(3, 21)  # a short sentence is better evidence of each of its words, for less work
_UNPUNCTUATED = 168  # words; a longer sentence is text without punctuation, and is cut anywhere
_SEGMENT = 12  # words
_FUNCTION_WORDS = 150  # the most frequent, which are never substituted
_SUBSTITUTE_RANKS, _SUBSTITUTE_POWER = (200, 60_000), 0.7  # the power favours rare words
_SWAPS, _CROP = (1, 1, 2, 3), (2, 6)  # words


def sample_sentences(
    sources: Sequence[Iterable[str]], limit: int, lengths: range = _WORDS
) -> list[str]:
    """Take an equal share from each source, or the whole of a smaller one.

    The lowest hashes win, so a larger sample holds a smaller one and reuses its cached outputs.
    """
    samples = [heapq.nsmallest(limit, _hashed(chunks, lengths)) for chunks in sources]
    samples.sort(key=len)
    chosen: dict[str, None] = {}
    for left, sample in zip(range(len(samples), 0, -1), samples, strict=True):
        distinct = list(dict.fromkeys(sentence for _, sentence in sample))
        chosen |= dict.fromkeys(distinct[: (limit - len(chosen)) // left])
    return list(chosen)


def augmented(sentences: Sequence[str], words: Sequence[str], count: int, seed: int) -> list[str]:
    """Substitute words of a table into sentences, and crop a third of them, like queries.

    A teacher has an answer for any text. These show it rare words, which real sentences seldom do.
    """
    rng, function_words = random.Random(seed), set(words[: min(_FUNCTION_WORDS, len(words) // 4)])
    last = min(_SUBSTITUTE_RANKS[1], len(words))
    first = min(_SUBSTITUTE_RANKS[0], last / 4)

    def augment(number: int) -> str:
        parts = rng.choice(sentences).split()
        if number % 3 == 0:
            size = rng.randint(*_CROP)
            return " ".join(parts[rng.randint(0, max(len(parts) - size, 0)) :][:size])
        positions = [
            at for at, part in enumerate(parts) if part.lower().strip(".,?!") not in function_words
        ]
        for at in rng.sample(positions, min(rng.choice(_SWAPS), len(positions))):
            parts[at] = words[int(first * (last / first) ** rng.random() ** _SUBSTITUTE_POWER)]
        return " ".join(parts)

    return list(map(augment, range(count)))


def split_sentences(chunks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(map(_ENDS.split, chunks))


def _hashed(chunks: Iterable[str], lengths: range) -> Iterator[tuple[int, str]]:
    for words in map(str.split, split_sentences(chunks)):
        if len(words) > _UNPUNCTUATED:
            segments = (words[at : at + _SEGMENT] for at in range(0, len(words), _SEGMENT))
            yield from map(_with_hash, segments)
        elif len(words) in lengths:
            yield _with_hash(words)


def _with_hash(words: list[str]) -> tuple[int, str]:
    sentence = " ".join(words)
    return zlib.crc32(sentence.encode(errors="replace")), sentence
