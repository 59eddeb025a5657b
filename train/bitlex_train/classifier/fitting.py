"""Cross-validation chooses a network's shape and number of epochs; then all rows are learnt."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Floats, Ints
from bitlex.classifier.network import Network
from bitlex_train.classifier.descent import Learner, SgdSettings, Shape
from bitlex_train.classifier.objectives import objective_of, validation_loss
from bitlex_train.classifier.rows import Rows
from bitlex_train.progress import Progress, silent

# Chosen along with `SgdSettings`, with no separate tuning on record.
MAX_RANK = 32  # of the features' embeddings
_HIDDEN_UNITS = (0, 128)  # the layers to try
_MIN_EPOCHS, _MAX_EPOCHS = 3, 12
_PATIENCE = 2  # epochs
_MIN_IMPROVEMENT = 0.995  # the share of the loss that a longer run has to get below
_LINEAR_MARGIN = 0.98  # and a linear model, since a hidden layer seldom does harm
_HELD_OUT, _MAX_HELD_OUT = 1_000, 4_000  # rows, in as few folds as give them
_MIN_FOLDS, _DEFAULT_FOLDS = 5, 8
_SYNTHETIC_HELD_OUT = 400

# What `Network` stores beside its int8 weights.
_UNIT_BYTES = 8  # a scale and a bias
_HASH_BYTES = 4


@dataclass(frozen=True)
class FitSettings:
    budget: int  # bytes for the network's arrays, from `min_budget` up
    seed: int = 1
    threads: int = 1  # for the trials; the result does not depend on them
    context: bool | None = None  # whether to use the table's context layer; None to try both


class Fitted(NamedTuple):
    network: Network
    threshold: float
    context: bool
    training: dict[str, Any]  # the metrics that the model's file keeps
    correct: dict[str, bool]  # whether each held-out text got its labels


class _Trial(NamedTuple):
    loss: float
    shape: Shape
    epochs: int
    logits: Floats  # of each fold's held-out rows in turn, the synthetic ones among them


def fit(rows: Rows, settings: FitSettings, progress: Progress = silent) -> Fitted:
    """Returns a calibrated network for rows of two labels or more, within the settings' budget."""
    real, synthetic = np.split(np.arange(len(rows.targets)), [rows.real + rows.names])
    folds = _folds(rows, np.random.default_rng(settings.seed))
    negatives = np.array_split(synthetic[:_SYNTHETIC_HELD_OUT], len(folds))
    folds = [np.concatenate(pair) for pair in zip(folds, negatives, strict=True)]
    held_out, objective = np.concatenate(folds), objective_of(rows)

    def learner(shape: Shape, excluded: Ints) -> Learner:
        kept = np.setdiff1d(real, excluded), np.setdiff1d(synthetic, excluded)
        return Learner(rows, *kept, shape, SgdSettings(), settings.seed)

    encoders = [False, True] if settings.context is None else [settings.context]
    sizes = shapes(8 * rows.words.codes.shape[1], rows.labels, settings.budget)
    candidates = [
        shape._replace(context=context)
        for context in (encoders if len(rows.context_vectors) else [False])
        for shape in sizes
    ]
    loss = partial(validation_loss, objective, batch=held_out)
    trial = _best_trial(candidates, folds, loss, learner, settings.threads, progress)
    calibration = objective.calibrate(trial.logits, held_out, trial.shape.context)

    final = learner(trial.shape, real[:0])
    for done in range(trial.epochs):
        progress("learning from all rows", done / trial.epochs)
        final.run_epoch()
    metrics = {"rounds": trial.epochs} | objective.metrics(trial.logits, held_out, calibration)
    correct = objective.correct(trial.logits, held_out, calibration).tolist()
    judged = dict(zip((rows.texts[row] for row in held_out.tolist()), correct, strict=True))
    network = final.network(calibration)
    return Fitted(network, calibration.threshold, trial.shape.context, metrics, judged)


def min_budget(bits: int, labels: int) -> int:
    """Returns the bytes of the smallest network: no hidden layer, and one feature."""
    return _layer_bytes(bits, labels, units=0) + _rank(labels) + _HASH_BYTES


def _rank(labels: int) -> int:
    return min(labels + 1, MAX_RANK)


def _layer_bytes(bits: int, labels: int, units: int) -> int:
    per_unit = bits + _rank(labels) + _UNIT_BYTES
    return units * per_unit + (labels + 1) * (per_unit + units)


def shapes(bits: int, labels: int, budget: int) -> list[Shape]:
    """List the networks to try, smallest first. Features get at least half of the budget."""
    rank = _rank(labels)
    sizes = {units: _layer_bytes(bits, labels, units) for units in _HIDDEN_UNITS}
    return [
        Shape((budget - size) // (rank + _HASH_BYTES), rank, units)
        for units, size in sizes.items()
        if not units or size < budget / 2
    ]


def _folds(rows: Rows, rng: np.random.Generator) -> list[Ints]:
    """Returns stratified folds of real rows, which never hold out the only row of a label.

    Copies of a row go together, or a model would be judged on rows that it has learnt.
    """
    targets = rows.targets[np.flatnonzero(rows.is_distinct)]
    count = len(targets)
    splits = max(_MIN_FOLDS, min(count // _HELD_OUT, _DEFAULT_FOLDS), count // _MAX_HELD_OUT)
    split = np.empty(count, int)
    split[np.lexsort((rng.random(count), targets))] = np.arange(count) % splits
    split[np.bincount(targets)[targets] == 1] = -1
    folds = min(splits, -(-_HELD_OUT * splits // count))
    return [np.flatnonzero(split[rows.is_distinct.cumsum() - 1] == fold) for fold in range(folds)]


def _best_trial(
    candidates: list[Shape],
    folds: list[Ints],
    loss_of: Callable[[Floats], float],
    learner: Callable[[Shape, Ints], Learner],
    threads: int,
    progress: Progress,
) -> _Trial:
    """Run each shape on each fold, an epoch at a time, until its held-out loss stops falling."""
    running = {shape: [learner(shape, fold) for fold in folds] for shape in candidates}
    best = {shape: _Trial(np.inf, shape, 0, np.empty(0)) for shape in candidates}

    def advance(run: Learner, fold: Ints) -> Floats:
        run.run_epoch()
        return run.logits(fold)

    with ThreadPoolExecutor(threads) as pool:
        for epochs in range(1, _MAX_EPOCHS + 1):
            progress("validating", (epochs - 1) / _MAX_EPOCHS)
            started = {shape: pool.map(advance, runs, folds) for shape, runs in running.items()}
            for shape, results in started.items():
                logits = np.concatenate(list(results))
                loss = loss_of(logits)
                if epochs <= _MIN_EPOCHS or loss < _MIN_IMPROVEMENT * best[shape].loss:
                    best[shape] = _Trial(loss, shape, epochs, logits)
                elif epochs - best[shape].epochs >= _PATIENCE:
                    del running[shape]
            if epochs == _MIN_EPOCHS:  # only the better encoder goes on
                context = min(best.values(), key=_adjusted_loss).shape.context
                best = {shape: best[shape] for shape in best if shape.context == context}
                running = {shape: running[shape] for shape in best}
    return min(best.values(), key=_adjusted_loss)


def _adjusted_loss(trial: _Trial) -> float:
    return trial.loss * (_LINEAR_MARGIN if trial.shape.units else 1)
