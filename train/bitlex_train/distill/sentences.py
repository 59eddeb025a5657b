"""Picks the sentences that a teacher is run on, and makes more of them."""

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
_PIECE = 12  # words
_FRAME = 150  # the commonest words, which a variant keeps
_STRANGERS, _STRANGER_POWER = (200, 60_000), 0.7  # ranks of new words; the power favours rare ones
_SWAPS, _CROP = (1, 1, 2, 3), (2, 6)  # words


def sample_sentences(
    sources: Sequence[Iterable[str]], limit: int, lengths: range = _WORDS
) -> list[str]:
    """An equal share from each source, or the whole of a smaller one.

    The lowest hashes win, so a larger sample holds a smaller one and reuses its cached outputs.
    """
    samples = [heapq.nsmallest(limit, _hashed(chunks, lengths)) for chunks in sources]
    samples.sort(key=len)
    chosen: dict[str, None] = {}
    for left, sample in zip(range(len(samples), 0, -1), samples, strict=True):
        distinct = list(dict.fromkeys(sentence for _, sentence in sample))
        chosen |= dict.fromkeys(distinct[: (limit - len(chosen)) // left])
    return list(chosen)


def variants(sentences: Sequence[str], words: Sequence[str], count: int, seed: int) -> list[str]:
    """Sentences with other words of a table in them, and a third as short runs, like queries.

    A teacher has an answer for any text. These show it rare words, which real sentences seldom do.
    """
    draw, frame = random.Random(seed), set(words[: min(_FRAME, len(words) // 4)])
    last = min(_STRANGERS[1], len(words))
    first = min(_STRANGERS[0], last / 4)

    def variant(number: int) -> str:
        parts = draw.choice(sentences).split()
        if number % 3 == 0:
            size = draw.randint(*_CROP)
            return " ".join(parts[draw.randint(0, max(len(parts) - size, 0)) :][:size])
        places = [at for at, part in enumerate(parts) if part.lower().strip(".,?!") not in frame]
        for at in draw.sample(places, min(draw.choice(_SWAPS), len(places))):
            parts[at] = words[int(first * (last / first) ** draw.random() ** _STRANGER_POWER)]
        return " ".join(parts)

    return list(map(variant, range(count)))


def split_sentences(chunks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(map(_ENDS.split, chunks))


def _hashed(chunks: Iterable[str], lengths: range) -> Iterator[tuple[int, str]]:
    for words in map(str.split, split_sentences(chunks)):
        if len(words) > _UNPUNCTUATED:
            pieces = (words[at : at + _PIECE] for at in range(0, len(words), _PIECE))
            yield from map(_with_hash, pieces)
        elif len(words) in lengths:
            yield _with_hash(words)


def _with_hash(words: list[str]) -> tuple[int, str]:
    sentence = " ".join(words)
    return zlib.crc32(sentence.encode(errors="replace")), sentence
