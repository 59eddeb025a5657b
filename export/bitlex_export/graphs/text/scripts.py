"""`bitlex.text.scripts` for one text."""

import numpy as np

from bitlex.stack import Stack
from bitlex.text import scripts
from bitlex_export.graphs.builder.lookup import gather_paged
from bitlex_export.graphs.builder.tensor import Tensor, concatenate, where
from bitlex_export.graphs.text.tokenise import Tokens

_FIRSTS = np.array(list(scripts.RUNS))
_PAST_LATIN = min(first for first, name in scripts.RUNS.items() if name not in ("", scripts.LATIN))


def token_runs(tokens: Tokens) -> Tensor:
    """int32[tokens]: the run of each one's first character. An empty token is in no script."""
    return _runs(where(tokens.sizes > 0, concatenate([tokens.points, 0])[tokens.starts], 0))


def may_be_foreign(tokens: Tokens) -> Tensor:
    """bool[1]. Most texts are spared `cannot_read` by this."""
    return (tokens.points >= _PAST_LATIN).any()


def cannot_read(stack: Stack, tokens: Tokens) -> Tensor:
    """bool[1]: `Stack.cannot_read`."""
    by_run = scripts.LETTERED.astype(int) + scripts.by_run(stack.reader.scripts)  # 2 if covered
    kinds = gather_paged(by_run.repeat(np.diff(_FIRSTS, append=_FIRSTS[-1] + 1)), tokens.points)
    return (kinds == 1).any() & ~(kinds == 2).any()


def _runs(points: Tensor) -> Tensor:
    return (points.reshape(-1, 1) >= _FIRSTS[1:]).sum(axis=1).reshape(-1)
