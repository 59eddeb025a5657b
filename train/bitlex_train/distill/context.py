"""Trains a context layer to tell texts apart as a teacher does, without leaving the code space."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import kl_div, mse_loss, normalize

from bitlex.arrays import Floats, Ints
from bitlex.codec import unit
from bitlex.kernel import runs
from bitlex.network import ContextLayer, Encoder, Words, weighted_sum
from bitlex_train.distill.network import LARGEST_WEIGHT, Network
from bitlex_train.numerics.muon import Muon

_SAMPLE = 40_000  # texts on which the teacher's space is turned onto the table's
_TEXTS_PER_TOPIC, _GROUP = 200, 8  # a batch is made of groups of texts on one topic
_STEPS, _BATCHES = 2_500, (64, 2048)  # a run has so many steps, if its batches' size allows
_WARM_UP = 0.02  # of the steps
_SHARPNESS = 20.0
_CHUNK = 8192
_NEIGHBOURS = 10


@dataclass(frozen=True)
class Descent:
    """The weights of the loss were chosen on the STS development files and clinc150's."""

    epochs: int = 4
    rate: float = 4e-3
    seed: int = 1
    similarities: float = 100.0  # the squared error of each two texts' cosine
    neighbours: float = 1.0  # the divergence of each text's nearest texts from the teacher's
    stored: float = 0.7  # the same among the weighted sums, which older codes are cut from
    anchor: float = 0.6  # the text's own sum in the direction that is aimed at; the teacher's is 1
    length: float = 0.2  # the squared log of its length over the sum's


class Distiller:
    """Every text has a token with a weight. Random choices follow from the seed and the step."""

    def __init__(
        self, start: ContextLayer, words: Words, stored: Words, outputs: Floats, descent: Descent
    ) -> None:
        """`stored` is the same texts as older codes read them, and `outputs` the teacher's."""
        self._words, self._stored, self._descent, self.step = words, stored, descent, 0
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = Network(start, self._device)
        self._optimiser = Muon([matrix.data for matrix in self.network.parameters])
        random, count = np.random.default_rng(descent.seed), len(outputs)
        sample = random.permutation(count)[:_SAMPLE]
        mean = outputs[sample].mean(axis=0, dtype=np.float32)
        self._outputs, self._mean = self._tensor(outputs), self._tensor(mean)
        # Orthogonal Procrustes: the teacher's directions, turned to lie along the table's.
        vectors = unit(Encoder(len(start.output), start).vectors(select(words, sample)))
        left, _, right = np.linalg.svd(unit(outputs[sample] - mean).T @ vectors, False)
        self._rotation = self._tensor(left @ right)
        centres = self._targets(sample[: count // _TEXTS_PER_TOPIC + 1]).T
        parts = np.array_split(np.arange(count), count // _CHUNK + 1)
        self._topics = torch.cat([(self._targets(p) @ centres).argmax(1) for p in parts]).cpu()
        batch = int(np.clip(descent.epochs * count // _STEPS, *_BATCHES))
        self._epoch_steps = max(count // batch, 1)
        self.steps = descent.epochs * self._epoch_steps

    def run(self) -> Iterator[float]:
        """Takes the steps that are left, and yields the share that is done after each."""
        while self.step < self.steps:
            epoch, first = divmod(self.step, self._epoch_steps)
            for texts in self._batches(epoch)[first:]:
                gradients = torch.autograd.grad(self._loss(texts), self.network.parameters)
                self.step += 1
                done = self.step / (self.steps + 1)
                rate = self._descent.rate * min(done / _WARM_UP, 1 - done)
                self._optimiser.step(gradients, rate)
                for matrix in self.network.parameters:
                    matrix.data.clamp_(-LARGEST_WEIGHT, LARGEST_WEIGHT)
                yield done

    def state(self) -> dict[str, Any]:
        """Returns all that training changes, as arrays."""
        tensors = (*self.network.parameters, *self._optimiser.momenta)
        arrays = {f"m{i}": tensor.detach().cpu().numpy() for i, tensor in enumerate(tensors)}
        return arrays | {"step": np.array(self.step)}

    def restore(self, state: Any) -> None:
        for i, tensor in enumerate((*self.network.parameters, *self._optimiser.momenta)):
            tensor.data.copy_(self._tensor(state[f"m{i}"]))
        self.step = int(state["step"])

    def _batches(self, epoch: int) -> list[Ints]:
        """Texts that are hard to tell apart come together."""
        random, count = np.random.default_rng([self._descent.seed, epoch]), len(self._topics)
        by_topic = (self._topics.numpy() + random.random(count)).argsort()
        shuffled = random.permutation(count // _GROUP + 1).repeat(_GROUP)[:count]
        return np.array_split(by_topic[shuffled.argsort(kind="stable")], self._epoch_steps)

    def _loss(self, texts: Ints) -> Tensor:
        batch, weights = self.network.batch(select(self._words, texts)), self._descent
        sums = self._tensor(weighted_sum(select(self._stored, texts))).float()
        vectors, targets = self.network(batch), self._targets(texts)
        lengths = (1 + vectors.norm(dim=1)) / (1 + sums.norm(dim=1))
        vectors, sums = normalize(vectors), normalize(sums)
        teacher, student = targets @ targets.T, vectors @ vectors.T  # cosines within the batch
        diagonal = 9 * torch.eye(len(texts), device=self._device)  # no text is its own neighbour

        def divergence(cosines: Tensor, target_cosines: Tensor) -> Tensor:
            logits, target_logits = (_SHARPNESS * (m - diagonal) for m in (cosines, target_cosines))
            return kl_div(logits.log_softmax(1), target_logits.softmax(1), reduction="batchmean")

        anchors = normalize(targets @ self._rotation) + weights.anchor * sums
        return (
            -(vectors * anchors).sum(1).mean()
            + weights.similarities * mse_loss(student, teacher)
            + weights.neighbours * divergence(student, teacher)
            + weights.stored * divergence(vectors @ sums.T, (teacher + sums @ sums.T) / 2)
            + weights.length * lengths.log().square().mean()
        )

    def _targets(self, texts: Ints) -> Tensor:
        return normalize(self._outputs[self._tensor(texts)].float() - self._mean)

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def recall(vectors: Ints, outputs: Floats) -> float:
    """Returns the share of each text's neighbours by the teacher that `vectors` finds too."""
    count = min(_NEIGHBOURS, len(vectors) // 2)

    def nearest(rows: Floats) -> Ints:
        return (2 * np.eye(len(rows)) - rows @ rows.T).argsort(axis=1)[:, :count]

    found, expected = nearest(unit(vectors)), nearest(outputs.astype(np.float32))
    return float((found[:, :, None] == expected[:, None]).any(axis=2).mean())


def select(words: Words, texts: Ints) -> Words:
    starts, ends = words.bounds[texts], words.bounds[texts + 1]
    tokens = runs.places(starts, ends)
    return Words(words.codes[tokens], words.weights[tokens], np.append(0, (ends - starts).cumsum()))
