"""A text's clauses, as `RequestModel.clauses` finds them."""

from collections.abc import Sequence

import numpy as np

from bitlex.arrays import Array
from bitlex.intents.negators import requests_for
from bitlex.intents.requests import (
    FEATURES,
    FIRST_MARK,
    GLOSSED,
    KINDS,
    NEGATOR,
    OWN,
    POLARITIES,
    PRIOR,
    STARTS,
    Kind,
    bundle,
)
from bitlex.stack import Stack
from bitlex.text.features import BEFORE, MEANT, WORD
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import Tensor, where
from bitlex_export.graphs.network import token_network
from bitlex_export.graphs.text.features import stacked, word_hashes

_KNOWN = 0.5  # a table or a task that has this share of a language's own words is in that language


class Clauses:
    """They are numbered from 1."""

    def __init__(
        self, stack: Stack, task: Array, columns: Sequence[Tensor], present: Tensor
    ) -> None:
        """`task` has the hashes that the classifier knows."""
        model = requests_for(stack)
        kept = ~np.isin(model.words, _foreign_words(stack, task))
        count = int(kept.sum())
        rows = HashMap(model.words[kept].view(np.int32), np.arange(count), missing=count)
        typed, meant = rows[columns[WORD]], rows[columns[MEANT]]
        weights = where(typed < count, OWN, (meant < count).astype(np.int32) * GLOSSED)
        codes, found = (
            np.pad(model.codes[kept], [(0, 1), (0, 0)]),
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
        logits = sums[KINDS] + size * (PRIOR * (kinds == Kind.REQUEST)) + margins
        return chosen, logits.argmax(), sums[POLARITIES].argmax()


def _foreign_words(stack: Stack, task: Array) -> Array:
    """Returns the request model's words in languages that the graph will not be given."""
    model, codes, languages, _ = bundle()
    known = np.isin(model.words, np.concatenate([word_hashes(stack.language), task]))
    spoken = {language.name for language in stack.others}
    is_needed = np.isin(model.words, task)
    for bit, code in enumerate(codes):
        if not bit or code in spoken or known[languages == 1 << bit].mean() >= _KNOWN:
            is_needed |= languages >> bit & 1 > 0
    return model.words[~is_needed]
