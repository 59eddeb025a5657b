"""Synthetic negatives: texts about nothing, from which a classifier learns to give no answer."""

from collections.abc import Sequence
from itertools import cycle
from zlib import crc32

import numpy as np

from bitlex.stack import Stack

# Chosen, not fitted. docs/benchmarks.md has how much off-topic text is refused with them.
_LONGEST = 400  # characters taken from a task's text
_LONE_EVERY = 8  # one text in so many is a single rare word
_GRAMMAR = (40, 500)  # the ranks at which a text's frame may end, and its subject begin
_SUBJECTS = (100, 30_000)  # the ranks that take the subject's place
_REPLACEMENTS = 64  # drawn for each text, whatever its length


def background_texts(stack: Stack, texts: Sequence[str], count: int, seed: int) -> list[str]:
    """Returns the task's texts, with random words of the table in place of all but the commonest.

    They keep the task's style, so a model cannot tell them apart by anything but their subject.
    Texts are drawn by consistent hashing, so that one more in the task changes few of these.
    """
    random = np.random.default_rng(seed)
    ring = sorted((crc32(text[:_LONGEST].encode(errors="replace")), text) for text in texts)
    drawn = np.searchsorted([key for key, _ in ring], random.integers(1 << 32, size=count))
    tokens = stack.reader.read([ring[i % len(ring)][1][:_LONGEST] for i in drawn.tolist()])
    words, strings, negatives = stack.language.vocabulary.words, list(tokens.strings()), []
    ranks = np.full(len(strings), stack.language.count)
    for number, language in enumerate(stack.languages):
        known = tokens.known_in(number)
        ranks[known] = language.ranks[tokens.rows[known]]

    def zipf(first: float, last: float, size: int) -> list[int]:
        return (first * (last / first) ** random.random(size)).astype(int).tolist()

    def word(rank: int) -> str:
        return words[stack.language.by_frequency[rank]]

    last = min(_SUBJECTS[1], stack.language.count)
    bounds = tokens.bounds.tolist()
    for start, end, frame in zip(bounds, bounds[1:], zipf(*_GRAMMAR, count), strict=False):
        limit = min(frame, ranks[start:end].max(initial=0))  # the rarest word always goes
        replacements = cycle(zipf(min(_SUBJECTS[0], last / 4), last, _REPLACEMENTS))
        kept = zip(strings[start:end], ranks[start:end] < limit, strict=True)
        new = (token if stays else word(next(replacements)) for token, stays in kept)
        negatives.append(" ".join(new))
    # Gibberish reaches the network as the odd short word that a guess has found in it.
    for place in range(0, count, _LONE_EVERY):
        negatives[place] = word(zipf(last / 30, last, 1)[0])
    return negatives
