"""The part of a table that is worth carrying inside a classifier's file."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from bitlex.lexicon import Lexicon
from bitlex_export.tables.content import TableContent
from bitlex_train.corpus.frequency import zipf_counts

# The weight of the language at large, where the task's texts weigh 1.
# Chosen, with no tuning on record.
_GENERAL_WEIGHT = 0.5


def task_table(lexicon: Lexicon, texts: Iterable[str], size: int | None) -> Lexicon:
    """The words that texts like these are likeliest to hold, in at most `size` bytes."""
    content = replace(TableContent.of(lexicon), codec=None, extra=None)
    if size is not None:
        rows = np.concatenate([bags.rows for bags in lexicon.read_batches(texts)])
        counts = np.bincount(lexicon.ranks[rows[rows >= 0]], minlength=lexicon.count)
        general = zipf_counts(lexicon.count)
        likelihood = counts / max(counts.sum(), 1) + _GENERAL_WEIGHT * general / general.sum()
        content = content.within(size, np.argsort(-likelihood, kind="stable"))
    return Lexicon(content.open())


def without_context(lexicon: Lexicon) -> Lexicon:
    return Lexicon(replace(TableContent.of(lexicon), context=None).open())
