"""Writing systems: which one a token is in, and whether a reader covers those of a text."""

import numpy as np

from bitlex.text import scripts
from bitlex.text.reader import Reader
from bitlex_export.graphs.builder.lookup import gather_paged
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, where
from bitlex_export.graphs.text.tokens import Spans

_FIRSTS = np.array(list(scripts.RUNS))
_PAST_LATIN = min(first for first, name in scripts.RUNS.items() if name not in ("", scripts.LATIN))


def runs_of(spans: Spans) -> Tensor:
    """Returns int32[tokens]: the run of each one's first character. Padding is in no script."""
    points = where(spans.sizes > 0, concatenate([spans.points, 0])[spans.starts], 0)
    return (points.reshape(-1, 1) >= _FIRSTS[1:]).sum(axis=1).reshape(-1)


def may_be_foreign(spans: Spans) -> Tensor:
    """Returns bool[1]. It is a quick test that spares most texts `cannot_read`."""
    return (spans.points >= _PAST_LATIN).any()


def cannot_read(reader: Reader, spans: Spans) -> Tensor:
    """Returns bool[1], as `Reader.cannot_read` does."""
    by_run = scripts.LETTERED.astype(int) + scripts.by_run(reader.scripts)  # 2 if covered
    kinds = gather_paged(by_run.repeat(np.diff(_FIRSTS, append=_FIRSTS[-1] + 1)), spans.points)
    return (kinds == 1).any() & ~(kinds == 2).any()
