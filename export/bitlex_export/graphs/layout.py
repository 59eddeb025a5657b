"""Whole graphs: their inputs, outputs and metadata, which docs/graphs.md specifies."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from bitlex.arrays import Array
from bitlex.classifier.backends import blank_checksum
from bitlex.classifier.model import Model, encoder_for
from bitlex.stack import Stack
from bitlex.text.scripts import LETTERED
from bitlex_export.graphs import classifier
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.tensor import (
    Graph,
    State,
    Tensor,
    constant,
    length,
    placeholder,
    when,
    where,
    zeros,
)
from bitlex_export.graphs.index.search import Searcher
from bitlex_export.graphs.intents import slots
from bitlex_export.graphs.intents.decisions import Arbiter, Decision
from bitlex_export.graphs.intents.policy import Rules
from bitlex_export.graphs.intents.requests import Clauses
from bitlex_export.graphs.lengths import MaxLength
from bitlex_export.graphs.network import encoder
from bitlex_export.graphs.text import reader, scripts
from bitlex_export.graphs.text.tokens import Tokens


def codes_graph(model: Model) -> Graph:
    """Returns a classifier's network alone, for a text of any length that the caller looks up."""
    network, width = model.network, model.network.bits // 8
    codes = placeholder("codes", np.uint8, width, length="n")
    weights = placeholder("weights", np.float32, length="n")
    features = placeholder("features", np.int32, length="m")
    vector = encoder.weighted_sum(codes, weights)
    embedded = classifier.embeddings(network, features)
    probabilities = classifier.probabilities(model, vector, embedded, length(features))
    inputs = {
        "codes": f"uint8[n, {width}]: the table's code for each token",
        "weights": "float32[n]: the table's weight for each token, divided by 255",
        "features": "int32[m]: the distinct places of the text's hashes in model.features",
    }
    metadata = _describe(model) | {"inputs": inputs}
    return Graph([codes, weights, features], {"probabilities": probabilities}, _as_text(metadata))


def text_graph(stack: Stack, model: Model | None, limit: MaxLength) -> Graph:
    """Returns a graph from UTF-8 to a classifier's answer, or else to a code and a vector."""
    text = placeholder("text", np.uint8, limit.bytes)
    tokens = reader.read(stack.reader, text, limit.tokens)
    vector = encoder.vector(
        model.encoder(stack) if model else stack.encoder, tokens.codes, tokens.weights
    )
    answers = (
        _label_outputs(model, stack, tokens, vector)
        if model
        else _code_outputs(stack, tokens, vector)
    )
    metadata: dict[str, Any] = _describe(model) if model else {"about": {"table": stack.credit}}
    return _taking_text(text, stack, tokens, answers, metadata)


def search_graph(stack: Stack, searcher: Searcher, limit: MaxLength) -> Graph:
    """Returns a graph from UTF-8 to an index's hits. `stack` is its table, perhaps pruned."""
    text = placeholder("text", np.uint8, limit.bytes)
    tokens = reader.read(stack.reader, text, limit.tokens, searcher.phrases_up_to)
    metadata = {"about": {"table": stack.credit}}
    return _taking_text(text, stack, tokens, searcher.outputs(stack, tokens), metadata)


def _taking_text(
    text: Tensor, stack: Stack, tokens: Tokens, answers: dict[str, Tensor], metadata: dict[str, Any]
) -> Graph:
    metadata["table"] = stack.fingerprint  # which pruning changes
    metadata["inputs"] = {"text": f"uint8[{len(text)}]: UTF-8 as typed, padded with zeros"}
    outputs = {"truncated": tokens.spans.truncated.astype(np.int32), **answers}
    return Graph([text], outputs, _as_text(metadata))


def _label_outputs(model: Model, stack: Stack, tokens: Tokens, vector: Tensor) -> dict[str, Tensor]:
    features, spans = classifier.Features(model, stack, tokens), tokens.spans
    present = spans.sizes > 0
    probabilities, feature_count = features.classify(vector, present)
    decision = _decision(model, stack, tokens, features, probabilities)
    # The part that was not read may reverse the rest, so no label is likely, at any threshold.
    uniform = 0 if model.multi_label else 1 / len(model.labels)
    probabilities = where(~spans.truncated, decision.probabilities, uniform)
    best = probabilities.argmax()
    usable = _is_usable(tokens, present, feature_count)

    def unless_foreign() -> State:
        lettered = gather(LETTERED, scripts.runs_of(spans)) > 0
        readable = ~scripts.cannot_read(stack.reader, spans) | features.knows_one_of(lettered)
        return (usable & readable,)

    (answerable,) = when(scripts.may_be_foreign(spans), unless_foreign, usable)
    least = model.threshold and max(model.threshold, model.chance)
    applies = (answerable & ~spans.truncated & (probabilities >= least)).astype(np.int32)
    label = constant(_padded(model.labels))[best].reshape(-1)
    outputs = {"answered": applies[best], "probabilities": probabilities, "label": label}
    outputs["declined"] = where(
        answerable & ~spans.truncated & (applies[best] == 0), decision.reason, 0
    )
    if model.multi_label:
        outputs |= {"applies": applies, "labels": _names(model.labels)}
    if model.slots:
        answers = (applies > 0) & ((best == np.arange(len(applies))) | model.multi_label)
        parts = where(present, decision.parts, 0)
        outputs["slots"] = slots.tags(model.slots, tokens, features.columns, parts, answers)
        outputs["slot_names"] = _names(model.slots.names)
    return outputs


def _padded(names: Sequence[str]) -> Array:
    """Returns uint8[names, longest + 1]. Each ends in a zero, as a C string does."""
    encoded = np.array([name.encode(errors="replace") for name in names])
    return np.pad(encoded[:, None].view(np.uint8), [(0, 0), (0, 1)])


def _names(names: Sequence[str]) -> Tensor:
    """An output has to be the result of an operation."""
    return constant(_padded(names))[np.arange(len(names))]


def _decision(
    model: Model, stack: Stack, tokens: Tokens, features: classifier.Features, whole: Tensor
) -> Decision:
    """The request model runs only where the best label has rules, or slots in some clause."""
    present = tokens.spans.sizes > 0
    undecided = Decision(whole, zeros(1), constant(np.ones(len(present)), np.int32))
    if not (policy := model.policy) or not policy.rules:
        return undecided

    def classify(chosen: Tensor, in_context: bool) -> Tensor:
        weights = where(chosen, tokens.weights, 0)
        vector = encoder.vector(
            encoder_for(stack, model.context and in_context), tokens.codes, weights
        )
        probabilities, feature_count = features.classify(vector, chosen)
        return where(_is_usable(tokens, chosen, feature_count), probabilities, 0)

    def decide() -> State:
        clauses = Clauses(stack, features.columns, present)
        arbiter = Arbiter(model, policy, Rules(policy, features.columns), whole)
        return arbiter.decide(clauses, classify)

    needed = np.isin(np.arange(len(whole)), [*policy.governed]) | model.multi_label
    if model.slots and policy.actions:
        needed |= model.slots.kinds.any(axis=1)
    return Decision(*when(present.any() & (gather(needed, whole.argmax()) > 0), decide, *undecided))


def _is_usable(tokens: Tokens, chosen: Tensor, feature_count: Tensor) -> Tensor:
    """As in `features.is_usable`: the task knows some of the text, or the table most."""
    return (feature_count > 0) | ((tokens.known & chosen).sum() * 2 > chosen.sum())


def _code_outputs(stack: Stack, tokens: Tokens, whole: Tensor) -> dict[str, Tensor]:
    readable = ~(scripts.cannot_read(stack.reader, tokens.spans) | tokens.spans.truncated)
    vector = whole * readable.astype(np.int32).astype(whole.dtype)
    return {
        "answered": (abs(vector).reshape(-1).sum() > 0).astype(np.int32),
        "code": encoder.binarize(vector).reshape(-1).astype(np.uint8),
        "vector": encoder.unit(vector).reshape(-1),
    }


def _describe(model: Model) -> dict[str, Any]:
    return {
        "labels": model.labels,
        "threshold": model.threshold,
        "fingerprint": model.fingerprint,
        "table": model.table,
        "about": {key: model.about[key] for key in ("table", "data") if key in model.about},
        "seal": blank_checksum(model.fingerprint),
    } | ({"multi_label": True} if model.multi_label else {})


def _as_text(metadata: dict[str, Any]) -> dict[str, str]:
    entries = metadata.items()
    return {key: value if isinstance(value, str) else json.dumps(value) for key, value in entries}
