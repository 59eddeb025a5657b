"""One model on one back end: from a text to its labels."""

from ctypes import CDLL
from dataclasses import dataclass
from typing import Any

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.backends import Graph
from bitlex.classifier.features import Inputs
from bitlex.classifier.model import Model
from bitlex.classifier.network import probabilities
from bitlex.classifier.text_graph import TextGraph
from bitlex.kernel import library
from bitlex.kernel.classifier import Guessed, Workspace
from bitlex.lexicon import Lexicon
from bitlex.network import weighted_sum
from bitlex.words import scripts
from bitlex.words.bags import Bags
from bitlex.words.cues import Command
from bitlex.words.tokenizer import folded_bytes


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
        self, model: Model, lexicon: Lexicon, graph: Graph | TextGraph | None = None
    ) -> None:
        self.model, self.lexicon, self.encoder = model, lexicon, model.encoder(lexicon)
        self._text_graph = graph if isinstance(graph, TextGraph) else None
        self._graph = None if isinstance(graph, TextGraph) else graph
        self.cues = lexicon.cues(model.negation.cues) if model.negation else None
        self._native = None if graph or lexicon.others else library()
        self._idle: list[Workspace] = []  # as many as threads have ever run at once

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self.model, self.lexicon, self._text_graph or self._graph)

    def inputs(self, text: str) -> Inputs:
        return Inputs.of(self.lexicon.read([text]), self.model.network.features)

    def for_graph(self, inputs: Inputs) -> Inputs:
        """A graph only adds codes up, so it gets some whose sum has the context layer in it."""
        return inputs.summing_to(self._vector(inputs)) if self.model.context else inputs

    def reference(self, inputs: Inputs) -> Floats:
        """The probabilities that every back end's network has to give."""
        return self._forward(self._vector(inputs), inputs)

    def shares(self, text: str) -> Floats:
        """Each label's probability, whether or not enough of the text is known."""
        bags = self.lexicon.read([text])
        return self._shares(bags, Inputs.of(bags, self.model.network.features))

    def of_command(self, bags: Bags, command: Command) -> Floats:
        """Its probabilities if it stood alone, by the plain sum, which costs a graph little."""
        inputs = Inputs.of_some(bags, command.tokens, self.model.network.features)
        if self._graph:
            return self._graph(inputs)
        return self._forward(weighted_sum(inputs.words)[0], inputs)

    def forbidden(self, shares: Floats) -> Array:
        """bool[labels]: those that a command with these probabilities stands for."""
        if self.model.multi_label:
            return shares >= self.model.threshold
        return np.arange(len(shares)) == shares.argmax()

    def predict(self, text: str, k: int, threshold: float) -> list[Prediction]:
        folded = folded_bytes(text)
        if not folded.isascii() and self._is_foreign(text):
            return []
        if not self._native or (self.cues and self.cues.forbidden(folded)):
            bags = self.lexicon.read([text])
            if not (inputs := Inputs.of(bags, self.model.network.features)).usable:
                return []
            shares = self._shares(bags, inputs)
            return self._answers(shares, int(shares.argmax()), k, threshold)
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = self._workspace(self._native)
        best = workspace.classify(folded, self._guess)
        answers = self._answers(workspace.probabilities, best, k, threshold) if best >= 0 else []
        self._idle.append(workspace)
        return answers

    def explain(self, text: str, label: int | None) -> list[Influence]:
        network, bags = self.model.network, self.lexicon.read([text])
        if not (inputs := Inputs.of(bags, network.features)).usable or self._is_foreign(text):
            return []
        label = int(self._shares(bags, inputs).argmax()) if label is None else label
        outputs = np.arange(len(self.model.labels) + 1)
        rivals = outputs == outputs[-1] if self.model.multi_label else np.ones(len(outputs))
        lead = (outputs == label) - rivals / rivals.sum()
        by_sum, by_feature = network.slopes(self._vector(inputs), inputs.features, lead)
        totals = self.encoder.contributions(bags.words, by_sum)

        # A feature's part is shared among the tokens that have it, and a pair's between its two.
        ids = features.look_up(network.features, features.hashes(bags))
        shares = np.zeros(len(network.features) + 1)  # the last is for -1, which is no feature
        shares[inputs.features] = by_feature / np.bincount(ids[ids >= 0])[inputs.features]
        totals = totals + sum(shares[column] for column in ids.T)
        halves = shares[ids[1:, -1]] / 2
        totals[1:] -= halves
        totals[:-1] += halves

        words: dict[str, float] = {}
        for word, total in zip(self.lexicon.names(bags), totals.data, strict=True):
            words[word] = words.get(word, 0.0) + total
        strongest = sorted(words.items(), key=lambda item: -item[1])
        return [Influence(word, weight) for word, weight in strongest if weight]

    def _is_foreign(self, text: str) -> bool:
        """Whether it is in a script that the table lacks, and in words that the task lacks."""
        if not self.lexicon.cannot_read(text):
            return False
        bags = self.lexicon.read([text])
        spelt = features.hashes(bags)[
            scripts.LETTERED[scripts.runs_of(bags.text, bags.spans[:, 0])]
        ]
        return features.look_up(self.model.network.features, spelt[:, ::2]).max(initial=-1) < 0

    def _shares(self, bags: Bags, inputs: Inputs) -> Floats:
        # The graph gets the folded text, since it normalises a few rare spellings otherwise.
        if self._text_graph and (whole := self._text_graph.probabilities(bags.text)) is not None:
            return whole
        shares = self._graph(self.for_graph(inputs)) if self._graph else self.reference(inputs)
        negation, command = self.model.negation, self.cues and self.cues.forbidden(bags.text)
        if not (negation and command):
            return shares
        forbidden = self.forbidden(self.of_command(bags, command))
        return negation.applied(shares, forbidden, command.head, self.model.multi_label)

    def _forward(self, vector: Ints, inputs: Inputs) -> Floats:
        network = self.model.network
        logits = network.logits(network.inputs(vector, inputs.features))
        return probabilities(logits, multi_label=self.model.multi_label)

    def _guess(self, token: str) -> Guessed | None:
        guess = self.lexicon.guesser(token)
        return guess and (guess.code.tobytes(), guess.weight, features.meant_hash(guess))

    def _vector(self, inputs: Inputs) -> Ints:
        return self.encoder.vectors(inputs.words)[0]

    def _workspace(self, native: CDLL) -> Workspace:
        lexicon = self.lexicon
        ranges, keys = lexicon.tokenizer.ranges, lexicon.vocabulary.keys
        table = (ranges, keys, lexicon.codes, lexicon.weights, lexicon.has_phrases)
        encoder = self.encoder.acquire()
        return Workspace(native, *table, encoder, *self.model.network, self.model.multi_label)

    def _answers(self, shares: Floats, best: int, k: int, threshold: float) -> list[Prediction]:
        labels, top = self.model.labels, shares.item(best)
        if top < threshold:
            return []
        if k == 1:
            return [Prediction(labels[best], top)]
        others = (-shares).argsort(kind="stable")[:k].tolist()
        order = [best, *(label for label in others if label != best)][:k]
        if self.model.multi_label:
            order = [label for label in order if shares.item(label) >= threshold]
        return [Prediction(labels[label], shares.item(label)) for label in order]
