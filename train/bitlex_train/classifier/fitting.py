"""Trials on held-out rows choose a network's size and stopping point; then all rows are learnt."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.classifier.network import Network
from bitlex_train.classifier.descent import Descent, Learner, Shape
from bitlex_train.classifier.objectives import objective_of, validation_loss
from bitlex_train.classifier.rows import Rows
from bitlex_train.progress import Progress, silent

# Chosen along with `Descent`, with no separate tuning on record.
MAX_RANK = 32  # of the features' embeddings
_HIDDEN_UNITS = (0, 128)  # the layers to try
_MIN_ROUNDS, _MAX_ROUNDS = 3, 12
_PATIENCE = 2  # rounds
_MIN_IMPROVEMENT = 0.995  # the share of the loss that a longer run has to get below
_LINEAR_MARGIN = 0.98  # and a linear model, since a hidden layer seldom does harm
_HELD_OUT, _MAX_HELD_OUT = 1_000, 4_000  # rows, in as few folds as give them
_MIN_PARTS, _USUAL_PARTS = 5, 8  # a fold is one part of the rows
_SYNTHETIC_HELD_OUT = 400

# What `Network` stores beside its int8 weights.
_UNIT_BYTES = 8  # a scale and a bias
_HASH_BYTES = 4


@dataclass(frozen=True)
class Fitting:
    budget: int  # bytes for the network's arrays, from `min_budget` up
    seed: int = 1
    threads: int = 1  # for the trials; the result does not depend on them
    context: bool | None = None  # whether to use the table's context layer; None to try both
    descent: Descent = field(default_factory=Descent)


class Fitted(NamedTuple):
    network: Network
    threshold: float
    context: bool
    training: dict[str, Any]  # the figures that the model's file keeps


class _Trial(NamedTuple):
    loss: float
    shape: Shape
    rounds: int
    logits: Floats  # of each fold's held-out rows in turn, the synthetic ones among them


def fit(rows: Rows, settings: Fitting, progress: Progress = silent) -> Fitted:
    """A calibrated network for rows of two labels or more, within the settings' budget."""
    real, synthetic = np.split(np.arange(len(rows.targets)), [rows.real + rows.names])
    folds = _folds(rows, np.random.default_rng(settings.seed))
    background = np.array_split(synthetic[:_SYNTHETIC_HELD_OUT], len(folds))
    folds = [np.concatenate(pair) for pair in zip(folds, background, strict=True)]
    held_out, objective = np.concatenate(folds), objective_of(rows)

    def learner(shape: Shape, without: Ints) -> Learner:
        kept = np.setdiff1d(real, without), np.setdiff1d(synthetic, without)
        return Learner(rows, *kept, shape, settings.descent, settings.seed)

    encoders = [False, True] if settings.context is None else [settings.context]
    sizes = shapes(8 * rows.words.codes.shape[1], rows.labels, settings.budget)
    candidates = [
        shape._replace(context=context)
        for context in (encoders if len(rows.in_context) else [False])
        for shape in sizes
    ]
    loss = partial(validation_loss, objective, some=held_out)
    trial = _best_trial(candidates, folds, loss, learner, settings.threads, progress)
    calibration = objective.calibrate(trial.logits, held_out, trial.shape.context)

    final = learner(trial.shape, real[:0])
    for done in range(trial.rounds):
        progress("learning from all rows", done / trial.rounds)
        final.run_round()
    figures = {"rounds": trial.rounds} | objective.figures(trial.logits, held_out, calibration)
    return Fitted(final.network(calibration), calibration.threshold, trial.shape.context, figures)


def min_budget(bits: int, labels: int) -> int:
    """The bytes of the smallest network: no hidden layer, and one feature."""
    return _layer_bytes(bits, labels, units=0) + _rank(labels) + _HASH_BYTES


def _rank(labels: int) -> int:
    return min(labels + 1, MAX_RANK)


def _layer_bytes(bits: int, labels: int, units: int) -> int:
    per_unit = bits + _rank(labels) + _UNIT_BYTES
    return units * per_unit + (labels + 1) * (per_unit + units)


def shapes(bits: int, labels: int, budget: int) -> list[Shape]:
    """The networks to try, smallest first. A hidden layer must leave half the room to features."""
    rank = _rank(labels)
    sizes = {units: _layer_bytes(bits, labels, units) for units in _HIDDEN_UNITS}
    return [
        Shape((budget - size) // (rank + _HASH_BYTES), rank, units)
        for units, size in sizes.items()
        if not units or size < budget / 2
    ]


def _folds(rows: Rows, random: np.random.Generator) -> list[Ints]:
    """Stratified folds of real rows, which never hold out the only row of a label.

    Copies of a row go together, or a model would be judged on rows that it has learnt.
    """
    targets = rows.targets[np.flatnonzero(rows.first_copy)]
    count = len(targets)
    parts = max(_MIN_PARTS, min(count // _HELD_OUT, _USUAL_PARTS), count // _MAX_HELD_OUT)
    part = np.empty(count, int)
    part[np.lexsort((random.random(count), targets))] = np.arange(count) % parts
    part[np.bincount(targets)[targets] == 1] = -1
    folds = min(parts, -(-_HELD_OUT * parts // count))
    return [np.flatnonzero(part[rows.first_copy.cumsum() - 1] == fold) for fold in range(folds)]


def _best_trial(
    candidates: list[Shape],
    folds: list[Ints],
    loss_of: Callable[[Floats], float],
    learner: Callable[[Shape, Ints], Learner],
    threads: int,
    progress: Progress,
) -> _Trial:
    """Run each shape on each fold, a round at a time, until its held-out loss stops falling."""
    running = {shape: [learner(shape, fold) for fold in folds] for shape in candidates}
    best = {shape: _Trial(np.inf, shape, 0, np.empty(0)) for shape in candidates}

    def advance(run: Learner, fold: Ints) -> Floats:
        run.run_round()
        return run.logits(fold)

    with ThreadPoolExecutor(threads) as pool:
        for rounds in range(1, _MAX_ROUNDS + 1):
            progress("validating", (rounds - 1) / _MAX_ROUNDS)
            started = {shape: pool.map(advance, runs, folds) for shape, runs in running.items()}
            for shape, results in started.items():
                logits = np.concatenate(list(results))
                loss = loss_of(logits)
                if rounds <= _MIN_ROUNDS or loss < _MIN_IMPROVEMENT * best[shape].loss:
                    best[shape] = _Trial(loss, shape, rounds, logits)
                elif rounds - best[shape].rounds >= _PATIENCE:
                    del running[shape]
            if rounds == _MIN_ROUNDS:  # only the better encoder goes on
                context = min(best.values(), key=_cost).shape.context
                best = {shape: best[shape] for shape in best if shape.context == context}
                running = {shape: running[shape] for shape in best}
    return min(best.values(), key=_cost)


def _cost(trial: _Trial) -> float:
    return trial.loss * (_LINEAR_MARGIN if trial.shape.units else 1)
