"""Prunes a table until the graph that holds it fits a size."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np

from bitlex.arrays import Ints
from bitlex.classifier.model import Model
from bitlex.errors import BitlexError
from bitlex.stack import Stack
from bitlex.text.language import Language
from bitlex_export.graphs.text.features import word_hashes
from bitlex_export.tables.content import TableContent, prioritised

_NEAR_ENOUGH = 0.995  # of the size
# A file grows in step with its words, but for jumps at its first phrase and where their numbers
# outgrow 16 bits. So this many interpolations nearly always find the size, and then bisection does.
_INTERPOLATIONS = 4


def feature_ranks(language: Language, model: Model | None) -> Ints:
    """Returns the ranks of the words that are a classifier's features. A table alone has none."""
    if not model:
        return np.arange(0)
    known = [model.network.features, *([model.slots.tagger.features] if model.slots else [])]
    return np.flatnonzero(np.isin(word_hashes(language), np.concatenate(known)))


def within(
    size: int,
    stack: Stack,
    first: Callable[[Language], Ints],
    write: Callable[[Stack], bytes],
    advice: str = "",
) -> tuple[Stack, bytes]:
    """Returns as much of a table as fits `size` bytes in the file that `write` makes, and that.

    The ranks that `first` gives for a language stay first, and then the most frequent. Raises
    BitlexError, with the `advice`, if not even one word fits.
    """
    if len(whole := write(stack)) <= size:
        return stack, whole
    content = replace(TableContent.of(stack), codec=None, extra=None)
    content = content.favouring([first(language).tolist() for language in stack.others])
    priority = prioritised(first(stack.language), stack.language.count)

    def attempt(words: int) -> tuple[Stack, bytes]:
        pruned = Stack(content.select(priority[:words]).open())
        return pruned, write(pruned)

    low, high, high_size = 1, stack.language.count, len(whole)  # words that fit, and too many
    kept, file = attempt(low)
    if len(file) > size:
        least = f"with a single word the graph takes {len(file):,} bytes, but has {size:,}"
        raise BitlexError(f"--max-size is too small: {least}{advice}")
    target, attempts = (1 + _NEAR_ENOUGH) / 2 * size, count()
    while len(file) < _NEAR_ENOUGH * size and low + 1 < high:
        interpolated = int(np.interp(target, (len(file), high_size), (low + 1, high - 1)))
        words = interpolated if next(attempts) < _INTERPOLATIONS else (low + high) // 2
        pruned, draft = attempt(words)
        if len(draft) <= size:
            low, kept, file = words, pruned, draft
        else:
            high, high_size = words, len(draft)
    return kept, file
