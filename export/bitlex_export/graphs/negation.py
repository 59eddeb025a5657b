"""Takes the probability from the label of a forbidden command, as `Negation.applied` does."""

import numpy as np

from bitlex.classifier.features import MIXER
from bitlex.classifier.model import Model
from bitlex.intents.cues import cues_of
from bitlex.stack import Stack
from bitlex_export.graphs.builder.lookup import HashMap, gather
from bitlex_export.graphs.builder.tensor import State, Tensor, when, where
from bitlex_export.graphs.classifier import Features
from bitlex_export.graphs.intents.cues import Matcher
from bitlex_export.graphs.network import encoder
from bitlex_export.graphs.text.tokens import Tokens


def applied(
    model: Model, stack: Stack, tokens: Tokens, features: Features, probabilities: Tensor
) -> Tensor:
    """Returns float32[labels]. A text with no word of negation costs one look-up."""
    if not (negation := model.negation):
        return probabilities
    matcher, count = Matcher(cues_of(stack, negation.cues), tokens), len(model.labels)
    labels, opposites = np.arange(count), np.full(count, count)
    for label, opposite in negation.opposites:
        opposites[label] = opposite
    heads, of = np.array(sorted(negation.kept), np.int64).reshape(-1, 2).T
    kept = HashMap(heads.astype(np.int32) + of * MIXER, np.ones(len(of), int), missing=0)

    def without_command() -> State:
        command = matcher.forbidden()
        vector = encoder.weighted_sum(tokens.codes, where(command, tokens.weights, 0))
        alone, _ = features.classify(vector, command)
        best, head = alone.argmax(), features.typed[command.argmax()].astype(np.int64)
        forbidden = alone >= model.threshold if model.multi_label else best == labels
        dropped = command.any() & forbidden & (kept[head + labels * MIXER] == 0)
        lost = where(dropped & (opposites != labels), probabilities, 0)
        if model.multi_label:
            return (probabilities - lost,)
        opposite = gather(opposites, best)
        parts = where(opposite == count, 1 / count, (opposite == labels).astype(np.float32))
        return (probabilities - lost + lost.sum() * parts,)

    return when(matcher.may_forbid, without_command, probabilities)[0]
