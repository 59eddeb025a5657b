"""`Negation.applied`: takes from a text's probabilities those of the command that it forbids."""

import numpy as np

from bitlex.classifier.features import MIXER
from bitlex.classifier.model import Model
from bitlex.intents.cues import cues_of
from bitlex.stack import Stack
from bitlex_export.graphs import encoder
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import State, Tensor, when, where
from bitlex_export.graphs.classifier import Reading
from bitlex_export.graphs.intents.cues import Search
from bitlex_export.graphs.text.reader import Bag


def applied(model: Model, stack: Stack, bag: Bag, reading: Reading, shares: Tensor) -> Tensor:
    """float32[labels]. A text with no word of negation pays for one look-up."""
    if not (negation := model.negation):
        return shares
    search, count = Search(cues_of(stack, negation.cues), bag), len(model.labels)
    labels, opposites = np.arange(count), np.full(count, count)
    for label, opposite in negation.opposites:
        opposites[label] = opposite
    heads, of = np.array(sorted(negation.kept), np.int64).reshape(-1, 2).T
    kept = HashMap(heads.astype(np.int32) + of * MIXER, np.ones(len(of), int), missing=0)

    def without_command() -> State:
        tokens = search.forbidden()
        vector = encoder.weighted_sum(bag.codes, where(tokens, bag.weights, 0))
        alone, _ = reading.answer(vector, tokens)
        best, head = alone.argmax(), reading.typed[tokens.argmax()].astype(np.int64)
        forbidden = alone >= model.threshold if model.multi_label else best == labels
        dropped = tokens.any() & forbidden & (kept[head + labels * MIXER] == 0)
        lost = where(dropped & (opposites != labels), shares, 0)
        if model.multi_label:
            return (shares - lost,)
        heir = gather(opposites, best)
        parts = where(heir == count, 1 / count, (heir == labels).astype(np.float32))
        return (shares - lost + lost.sum() * parts,)

    return when(search.may_occur, without_command, shares)[0]
