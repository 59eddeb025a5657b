"""One model on one back end: from a text to its labels."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from bitlex.arguments import as_text
from bitlex.arrays import Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.codes_graph import CodesGraph
from bitlex.classifier.model import Model
from bitlex.classifier.network import probabilities as normalised
from bitlex.classifier.text_graph import TextGraph
from bitlex.intents.decisions import Arbiter, Finding, confident
from bitlex.intents.languages import requests_for
from bitlex.intents.results import Declined, Intent, Parse, Slot
from bitlex.kernel.binding import library
from bitlex.kernel.classifier import Workspace
from bitlex.network import Encoder
from bitlex.sharing import lazy
from bitlex.stack import Stack
from bitlex.text import phrases, scripts
from bitlex.text.tokens import Tokens

NO_ANSWER = -1  # in place of the best label, where too little of a text is known


@dataclass(frozen=True)
class Prediction:
    """One answer of a classifier. Unless that gives several labels, all add up to 1."""

    label: str
    probability: float


@dataclass(frozen=True)
class Influence:
    """How much one word of a text speaks for a label, in log odds. Below zero it speaks against."""

    word: str
    weight: float


class Engine:
    """It never changes, so a classifier that learns can swap it while other threads predict."""

    def __init__(
        self, model: Model, stack: Stack, graph: CodesGraph | TextGraph | None = None
    ) -> None:
        self.model, self.stack, self.graph = model, stack, graph
        self.encoder, self._reader = model.encoder(stack), stack.reader
        self._governed = model.policy.governed if model.policy else frozenset()
        self._chance = model.chance
        self._native = None if isinstance(graph, CodesGraph) else library()
        self._idle: list[Workspace] = []  # as many as threads have ever run at once

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self.model, self.stack, self.graph)

    def predict(self, text: str, k: int, threshold: float) -> list[Prediction]:
        probabilities, best = self.classify(self._reader.read(as_text(text)))
        if best == NO_ANSWER or (top := probabilities.item(best)) < threshold:
            return []
        if threshold and top < self._chance:
            return []
        if k == 1:
            return [Prediction(self.model.labels[best], top)]
        others = (-probabilities).argsort(kind="stable")[:k].tolist()
        order = [best, *(label for label in others if label != best)][:k]
        if self.model.multi_label:
            order = [label for label in order if probabilities.item(label) >= threshold]
        return [Prediction(self.model.labels[label], probabilities.item(label)) for label in order]

    @lazy
    def arbiter(self) -> Arbiter | None:
        if not (policy := self.model.policy) or not policy.rules:
            return None
        threshold = max(self.model.threshold, self._chance)
        return Arbiter(requests_for(self.stack), policy, threshold, self.model.multi_label)

    def classify(self, tokens: Tokens) -> tuple[Floats, int]:
        """Returns each label's probability for one text, and the best label or `NO_ANSWER`."""
        # A graph gets the folded text, since it normalises a few rare spellings otherwise.
        graph, is_judged = self.graph, False
        if isinstance(graph, TextGraph) and (found := graph.probabilities(tokens.text)) is not None:
            ids = features.ids_of(tokens, self.model.network.features)
            best = int(found.argmax()) if features.is_usable(tokens, ids) else NO_ANSWER
            is_judged = graph.has_policy
        else:
            found, best = self._forward(tokens)
        if best == NO_ANSWER or (not tokens.text.isascii() and self._is_foreign(tokens)):
            return found, NO_ANSWER
        is_governed = best in self._governed or self.model.multi_label
        if is_governed and not is_judged and (arbiter := self.arbiter):
            found = arbiter.answer(found, arbiter.verdicts(tokens, found, self._of_clause))
            best = int(found.argmax())
        return found, best

    def parse(self, text: str, now: datetime | None, month_first: bool) -> Parse:
        tokens, labels = self._reader.read(as_text(text)), self.model.labels
        findings, result = self.findings(tokens), Parse([], [])
        asked = [(x.label, range(x.first, x.end)) for x in findings if not x.reason]
        slots = self.model.slots
        found = iter(slots.find(tokens, asked, now, month_first) if slots and asked else ())
        for label, probability, first, end, reason in findings:
            span = tokens.extent(first, end - 1)
            if reason:
                result.declined.append(Declined(labels[label], reason, *span))
            else:
                result.intents.append(Intent(labels[label], probability, *span, next(found, [])))
        return result

    def slots(self, text: str, label: int, now: datetime | None, month_first: bool) -> list[Slot]:
        tokens, slots = self._reader.read(as_text(text)), self.model.slots
        whole = [(label, range(tokens.count))]
        return slots.find(tokens, whole, now, month_first)[0] if slots and tokens.count else []

    def findings(self, tokens: Tokens) -> list[Finding]:
        """Returns what one text asks for and what it declines, in the order of the text."""
        whole, best = self._forward(tokens)
        if best == NO_ANSWER or (not tokens.text.isascii() and self._is_foreign(tokens)):
            return []
        is_governed = best in self._governed or self.model.multi_label
        if (arbiter := self.arbiter) and (is_governed or arbiter.policy.actions):
            verdicts = arbiter.verdicts(tokens, whole, self._of_clause)
            answer = arbiter.answer(whole, verdicts) if is_governed else whole
            return arbiter.findings(whole, answer, verdicts)
        sure = confident(whole, self.model.threshold, self.model.multi_label)
        return [Finding(label, whole.item(label), 0, tokens.count) for label in sure]

    def reference(self, tokens: Tokens, encoder: Encoder, ids: Ints) -> Floats:
        """Returns the probabilities that every back end's network has to give."""
        network = self.model.network
        logits = network.logits(network.inputs(tokens.vectors(encoder)[0], ids))
        return normalised(logits, multi_label=self.model.multi_label)

    def explain(self, text: str, label: int | None) -> list[Influence]:
        """Attributes a label's margin over its rivals to the words, by gradient times input."""
        network, tokens = self.model.network, self._reader.read(as_text(text))
        if (best := self.classify(tokens)[1]) == NO_ANSWER:
            return []
        outputs = np.arange(len(self.model.labels) + 1)
        rivals = outputs == outputs[-1] if self.model.multi_label else np.ones(len(outputs))
        margin = (outputs == (best if label is None else label)) - rivals / rivals.sum()
        places = features.look_up(network.features, features.hashes(tokens))
        ids, counts = np.unique(places[places >= 0], return_counts=True)
        by_bit, by_feature = network.gradients(tokens.vectors(self.encoder)[0], ids, margin)
        totals = self.encoder.contributions(tokens.words, by_bit)

        # The tokens that have a feature split its attribution, as a bigram's two tokens do.
        attributions = np.zeros(len(network.features) + 1)  # the last is for -1: no feature
        attributions[ids] = by_feature / counts
        totals = totals + sum(attributions[column] for column in places.T)
        halves = attributions[places[1:, -1]] / 2
        totals[1:] -= halves
        totals[:-1] += halves

        words: dict[str, float] = {}
        for word, total in zip(phrases.names(tokens), totals.data, strict=True):
            words[word] = words.get(word, 0.0) + total
        strongest = sorted(words.items(), key=lambda item: -item[1])
        return [Influence(word, weight) for word, weight in strongest if weight]

    def _of_clause(self, tokens: Tokens, in_context: bool) -> Floats:
        found, best = self._forward(tokens, None if in_context else self.encoder.without_context())
        return found * (best != NO_ANSWER)

    def _forward(self, tokens: Tokens, encoder: Encoder | None = None) -> tuple[Floats, int]:
        """Runs the network in C, or else as a graph that takes codes, or in numpy."""
        encoder = encoder or self.encoder
        if not self._native:
            ids = features.ids_of(tokens, self.model.network.features)
            usable = features.is_usable(tokens, ids)
            run = self.graph if usable and isinstance(self.graph, CodesGraph) else self.reference
            found = run(tokens, encoder, ids)
            return found, int(found.argmax()) if usable else NO_ANSWER
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Workspace(*self.model.network, self.model.multi_label)
        scratch, records = encoder.acquire(), (tokens.address, tokens.dtype.itemsize, tokens.count)
        best = self._native.bitlex_classify(
            workspace.address, scratch.address, tokens.text, *records
        )
        found = workspace.probabilities.copy()
        encoder.release(scratch)
        self._idle.append(workspace)
        return found, best

    def _is_foreign(self, tokens: Tokens) -> bool:
        """Tells whether it is in a script that the table lacks, in words that the task lacks."""
        if not self._reader.cannot_read(tokens.typed[0]):
            return False
        lettered = scripts.LETTERED[scripts.runs_of(tokens.text, tokens.spans[:, 0])]
        as_typed = features.hashes(tokens)[lettered, ::2]  # the words and their stems
        return features.look_up(self.model.network.features, as_typed).max(initial=-1) < 0
