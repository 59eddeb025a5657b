"""One model on one back end: from a text to its labels."""

from ctypes import CDLL
from dataclasses import dataclass
from typing import Any

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.classifier import features
from bitlex.classifier.backends import Graph
from bitlex.classifier.features import Inputs
from bitlex.classifier.model import Model
from bitlex.classifier.network import probabilities
from bitlex.kernel import library
from bitlex.kernel.context import Window
from bitlex.kernel.network import Guessed, Workspace
from bitlex.lexicon import Lexicon
from bitlex.words.tokenizer import folded_bytes


@dataclass(frozen=True)
class Prediction:
    """One answer of a classifier. The probabilities of all its labels add up to 1."""

    label: str
    probability: float


@dataclass(frozen=True)
class Influence:
    """How much one word of a text speaks for a label, in log odds. Below zero it speaks against."""

    word: str
    weight: float


class Engine:
    """It never changes, so a classifier that learns can swap it while other threads predict."""

    def __init__(self, model: Model, lexicon: Lexicon, graph: Graph | None = None) -> None:
        self.model, self.lexicon = model, lexicon
        self.encoder, self._graph = model.encoder(lexicon), graph
        self._native = None if graph else library()
        self._idle: list[Workspace] = []  # as many as threads have ever run at once

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self.model, self.lexicon, self._graph)

    def inputs(self, text: str) -> Inputs:
        return Inputs.of(self.lexicon.read([text]), self.model.network.features)

    def for_graph(self, inputs: Inputs) -> Inputs:
        """A graph only adds codes up, so it gets some whose sum has the context layer in it."""
        return inputs.summing_to(self._vector(inputs)) if self.model.context else inputs

    def reference(self, inputs: Inputs) -> Floats:
        """The probabilities that every back end has to give."""
        network = self.model.network
        return probabilities(network.logits(network.inputs(self._vector(inputs), inputs.features)))

    def predict(self, text: str, k: int, threshold: float) -> list[Prediction]:
        if not self._native:
            if not (inputs := self.inputs(text)).usable:
                return []
            shares = self._graph(self.for_graph(inputs)) if self._graph else self.reference(inputs)
            return self._answers(shares, int(shares.argmax()), k, threshold)
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = self._workspace(self._native)
        best = workspace.classify(folded_bytes(text), self._guess)
        answers = self._answers(workspace.probabilities, best, k, threshold) if best >= 0 else []
        self._idle.append(workspace)
        return answers

    def explain(self, text: str, label: int | None) -> list[Influence]:
        network, bags = self.model.network, self.lexicon.read([text])
        if not (inputs := Inputs.of(bags, network.features)).usable:
            return []
        vector = self._vector(inputs)
        if label is None:
            label = int(network.logits(network.inputs(vector, inputs.features))[:-1].argmax())
        by_sum, by_feature = network.slopes(vector, inputs.features, label)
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

    def _guess(self, token: str) -> Guessed | None:
        guess = self.lexicon.guesser(token)
        return guess and (guess.code.tobytes(), guess.weight, features.meant_hash(guess))

    def _vector(self, inputs: Inputs) -> Ints:
        return self.encoder.vectors(inputs.words)[0]

    def _workspace(self, native: CDLL) -> Workspace:
        lexicon = self.lexicon
        ranges, keys = lexicon.tokenizer.ranges, lexicon.vocabulary.keys
        table = (ranges, keys, lexicon.codes, lexicon.weights, lexicon.has_phrases)
        window = Window(lexicon.context.packed) if lexicon.context and self.model.context else None
        return Workspace(native, *table, window, *self.model.network)

    def _answers(self, shares: Floats, best: int, k: int, threshold: float) -> list[Prediction]:
        labels, top = self.model.labels, shares.item(best)
        if top < threshold:
            return []
        if k == 1:
            return [Prediction(labels[best], top)]
        others = (-shares).argsort(kind="stable")[:k].tolist()
        order = [best, *(label for label in others if label != best)][:k]
        return [Prediction(labels[label], shares.item(label)) for label in order]
