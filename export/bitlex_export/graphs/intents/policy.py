"""Where each label's probability goes in a clause, as `Policy.targets` finds it."""

from collections.abc import Sequence

import numpy as np

from bitlex.intents.policy import ALWAYS, OPENING, OPENING_MIXER, Policy
from bitlex.intents.requests import Kind, Polarity
from bitlex.text.features import MEANT, WORD
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.sequences import owners, prefix_sums
from bitlex_export.graphs.builder.tensor import (
    Tensor,
    bincount,
    concatenate,
    maximum,
    where,
)


class Rules:
    """They are sorted by label, and each label's by precedence."""

    def __init__(self, policy: Policy, columns: Sequence[Tensor]) -> None:
        rules = sorted(policy.rules, key=lambda rule: (rule.label, rule.mark != ALWAYS))
        marks, cells, labels, self._targets = np.array(rules, np.int64).T
        shifts = len(Polarity) * np.array([*Kind])[:, None]
        self._polarities = (cells >> shifts) % 2 ** len(Polarity)  # a mask for each kind and rule
        distinct, self._marks = np.unique(marks.astype(np.int32), return_inverse=True)
        self._count, self._bounds = len(distinct), labels.searchsorted(np.arange(policy.labels + 1))
        self._ids, self._columns = HashMap(distinct, np.arange(self._count), self._count), columns

    def targets(self, chosen: Tensor, kind: Tensor, polarity: Tensor) -> Tensor:
        """Returns int32[labels], for the clause of the tokens in bool[tokens]."""
        words, places = self._columns[WORD], chosen.cumsum()
        places = where(chosen & (places <= OPENING), places, 0)
        mixers = gather(np.array([0, *OPENING_MIXER ** np.arange(OPENING)]), places)
        mixed = (words.astype(np.int64) * mixers.astype(np.int64)).cumsum()[-1:]
        opening = (mixed + 1).astype(np.int32)
        own = (where(chosen, column, ALWAYS) for column in (words, self._columns[MEANT]))
        ids = self._ids[concatenate([*own, opening, ALWAYS])]
        has_mark = bincount(ids, self._count + 1)[self._marks] > 0
        polarities = gather(self._polarities, kind).reshape(-1)
        matches = has_mark & (polarities // gather(1 << np.array([*Polarity]), polarity) % 2 > 0)

        counts, labels = prefix_sums(matches), np.arange(len(self._bounds) - 1)
        before, until = counts[self._bounds[:-1]], counts[self._bounds[1:]]
        last = owners(matches, len(matches))[maximum(until - 1, 0)]
        return where(until > before, gather(np.append(self._targets, 0), last), labels)
