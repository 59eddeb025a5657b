"""The slot tagger's network and its Viterbi decoder, as `Tagger.segments` runs them."""

from typing import NamedTuple

import numpy as np

from bitlex.intents.tagger import FIRST_LABEL, Tagger
from bitlex.kernel.tagger import ANY, END, SHARED, START
from bitlex_export.graphs.builder.lookup import HashMap
from bitlex_export.graphs.builder.sequences import reached
from bitlex_export.graphs.builder.tensor import (
    State,
    Tensor,
    concatenate,
    constant,
    maximum,
    minimum,
    repeat_while,
    where,
    zeros,
)
from bitlex_export.graphs.network import token_network
from bitlex_export.graphs.text.tokens import Tokens

NO_SLOT = -1
_IMPOSSIBLE = -(1 << 30)


class Segments(NamedTuple):
    """Each is int32[tokens], with a place for every segment that could be."""

    firsts: Tensor  # its first token
    lasts: Tensor
    slots: Tensor  # `NO_SLOT` where there is no segment


def segments(
    tagger: Tagger, tokens: Tokens, features: Tensor, part: Tensor, label: Tensor, allowed: Tensor
) -> Segments:
    """Tags the run of tokens in bool[tokens], for an int32[1] label, with some of bool[slots]."""
    most, weights, count = len(features), tagger.network.weights, part.sum()
    order = minimum(part.argmax() + np.arange(most), most - 1)
    columns = concatenate([features[order], zeros(most, 1) + (FIRST_LABEL + label)], axis=1)
    known = tagger.features.view(np.int32)
    rows = HashMap(known, np.arange(len(known)) + 1, missing=0)[columns]
    outputs = token_network.outputs(
        weights, tokens.codes[order], tokens.weights[order], rows, count
    )
    firsts, slots = viterbi(outputs.astype(np.int32), allowed, count, weights.window)
    return Segments(order[firsts], order, slots)


def viterbi(outputs: Tensor, allowed: Tensor, count: Tensor, window: int) -> State:
    """Returns the first token and the slot of the segment that ends at each token, if one does."""
    most, width = len(outputs), len(allowed)
    positions, nowhere = constant(np.arange(most), np.int32), zeros(width) + _IMPOSSIBLE

    def step(at: Tensor, unfinished: Tensor, began: Tensor, firsts: Tensor, slots: Tensor) -> State:
        scores = outputs[at].reshape(-1)
        start, end, inside = (scores[place : place + 1] for place in (START, END, ANY))
        restarts = (start > unfinished) | (at % window == 0)
        began = where(restarts, at, began)
        unfinished = where(restarts, start, unfinished) + scores[SHARED:] + inside
        unfinished = where(allowed, unfinished, _IMPOSSIBLE)
        best = unfinished.argmax()
        gain = maximum(unfinished[best] + end, 0)
        ends_here = (positions == at) & (gain > 0)
        choices = where(ends_here, began[best], firsts), where(ends_here, best, slots)
        return at + 1, unfinished - gain, began, *choices

    state = zeros(1), nowhere, zeros(width), positions, zeros(most) + NO_SLOT
    *_, firsts, slots = repeat_while(lambda at, *_: at < count, step, *state)
    backwards = np.arange(most)[::-1]
    on_best_path = reached((positions - firsts + 1)[backwards])[backwards]
    return firsts, where(on_best_path, slots, NO_SLOT)
