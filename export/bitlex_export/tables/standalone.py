"""The part of a table that is worth carrying inside a classifier's file."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from bitlex.arrays import Ints
from bitlex.stack import Stack
from bitlex.text.language import Language
from bitlex_export.tables.content import TableContent
from bitlex_train.corpus.frequency import zipf_counts

# The weight of the language at large, where the task's texts weigh 1.
# Chosen, with no tuning on record.
_GENERAL_WEIGHT = 0.5


def task_table(stack: Stack, texts: Iterable[str], size: int | None) -> Stack:
    """Keep the words that texts like these are likeliest to hold, in at most `size` bytes."""
    content = replace(TableContent.of(stack), codec=None, extra=None)
    if size is not None:
        numbers = range(len(stack.languages))
        batches = stack.reader.read_batches(texts)
        used = [[tokens.rows[tokens.known_in(n)] for n in numbers] for tokens in batches]
        rows = map(np.concatenate, zip(*used, strict=True))
        own, *others = map(_by_likelihood, stack.languages, rows)
        content = content.favouring([order.tolist() for order in others]).within(size, own)
    return Stack(content.open())


def _by_likelihood(language: Language, used: Ints) -> Ints:
    """Sort its ranks by a mixture of the task's unigram distribution and the language's."""
    counts = np.bincount(language.ranks[used], minlength=language.count)
    general = zipf_counts(language.count)
    likelihood = counts / max(counts.sum(), 1) + _GENERAL_WEIGHT * general / general.sum()
    return np.argsort(-likelihood, kind="stable")


def without_context(stack: Stack) -> Stack:
    return Stack(replace(TableContent.of(stack), context=None).open())
