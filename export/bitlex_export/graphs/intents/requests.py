"""A text's clauses, as `RequestModel.clauses` finds them."""

from collections.abc import Sequence

import numpy as np

from bitlex.intents.languages import requests_for
from bitlex.intents.requests import (
    FEATURES,
    FIRST_MARK,
    GLOSSED,
    KINDS,
    NEGATOR,
    OWN,
    POLARITIES,
    PRIOR,
    REQUESTING,
    STARTS,
    Kind,
)
from bitlex.stack import Stack
from bitlex.text.features import BEFORE, MEANT, WORD
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import Tensor, where
from bitlex_export.graphs.network import token_network
from bitlex_export.graphs.text.features import stacked


class Clauses:
    """They are numbered from 1."""

    def __init__(self, stack: Stack, columns: Sequence[Tensor], present: Tensor) -> None:
        count = len((model := requests_for(stack)).words)
        rows = HashMap(model.words.view(np.int32), np.arange(count), missing=count)
        typed, meant = rows[columns[WORD]], rows[columns[MEANT]]
        weights = where(typed < count, OWN, (meant < count).astype(np.int32) * GLOSSED)
        codes, found = (
            np.pad(model.codes, [(0, 1), (0, 0)]),
            where(typed < count, typed, meant),
        )
        is_negator = codes[:, 0] >= NEGATOR
        self.negators = gather(is_negator, typed) + gather(is_negator, meant) > 0
        self._is_negated, self._margin = gather(is_negator, found) > 0, model.margin
        features = stacked([columns[column] for column in FEATURES])
        self._outputs = token_network.outputs(
            model.network.weights, gather(codes, found), weights, features, present.sum()
        )
        places = np.arange(len(present))
        logits = self._outputs.reshape(-1)[places * (STARTS + 1) + STARTS]
        may_start = columns[BEFORE] >= FIRST_MARK * model.is_wary
        self.starts = present & (((logits > 0) & may_start) | (places == 0))
        self.count = self.starts.sum()
        self._numbers = where(present, self.starts.cumsum(), 0)

    def clause(self, number: Tensor | int) -> tuple[Tensor, Tensor, Tensor]:
        """Returns a clause's tokens as bool[tokens], its kind and its polarity."""
        chosen = self._numbers == number
        sums = where(chosen.reshape(-1, 1), self._outputs.astype(np.int32), 0).sum().reshape(-1)
        is_negated = (chosen & self._is_negated).any()
        kinds, size = np.array([*Kind]), chosen.sum()
        margins = where(is_negated, size, 0) * (self._margin * (kinds == Kind.PROHIBITION))
        logits = sums[KINDS] + size * (PRIOR * np.isin(kinds, REQUESTING)) + margins
        return chosen, logits.argmax(), sums[POLARITIES].argmax()
