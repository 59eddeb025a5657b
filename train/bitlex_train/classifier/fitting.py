"""`fit`: trials on held-back rows choose a size and a stopping point, then all rows are learnt."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array, Floats, Ints
from bitlex.classifier.background import background_texts
from bitlex.classifier.calibration import calibrate, minimum, surprise
from bitlex.classifier.network import Network
from bitlex.errors import BitlexError, quoted, warn
from bitlex.lexicon import Lexicon
from bitlex_train.classifier.descent import Descent, Learner, Shape
from bitlex_train.classifier.rows import Rows, read_rows
from bitlex_train.progress import Progress, silent

_UNITS = (0, 128)  # the hidden layers to try
_RANK = 32
_LEAST_ROUNDS, _MOST_ROUNDS = 3, 12
_PATIENCE = 2  # rounds
_WORTHWHILE = 0.995  # the share of the loss that a longer run has to get below
_CLEARLY_BETTER = 0.98  # and a linear model, since a hidden layer seldom does harm
_HELD_BACK = 1_000  # rows wanted, in as few folds as give them
_MOST_HELD_BACK = 4_000
_MOST_FOLDS = 5
_MADE_UP = 4_000
_MADE_UP_HELD_BACK = 400
_FEW_WORDS = 0.7  # the share of tokens in the table below which `fit` warns


@dataclass(frozen=True)
class Fitting:
    budget: int  # bytes for the network's arrays
    seed: int = 1
    threads: int = 1  # for the trials; the result does not depend on them
    descent: Descent = field(default_factory=Descent)


class Fitted(NamedTuple):
    labels: tuple[str, ...]
    network: Network
    threshold: float
    training: dict[str, Any]


class _Trial(NamedTuple):
    loss: float
    shape: Shape
    rounds: int
    logits: Floats  # of each fold's held-back rows in turn, the made-up ones among them


def fit(
    lexicon: Lexicon,
    texts: Sequence[str],
    labels: Sequence[str],
    settings: Fitting,
    none_label: str | None = None,
    progress: Progress = silent,
) -> Fitted:
    names = _names(labels, none_label)
    shapes = _shapes(lexicon.bits, len(names), settings.budget)
    numbers = {name: number for number, name in enumerate((*names, none_label))}
    ordered = sorted(zip(map(numbers.__getitem__, labels), texts, strict=True))  # order is moot
    own = [text for target, text in ordered if target < len(names)]
    count = len(ordered)
    made_up = background_texts(lexicon, own, _MADE_UP, settings.seed)
    targets = np.array([target for target, _ in ordered] + [len(names)] * _MADE_UP)
    all_texts = [text for _, text in ordered] + made_up
    rows, known = read_rows(lexicon, all_texts, targets, len(names), progress)
    coverage = _coverage(known[: rows.words.bounds[count]])

    real, background = np.arange(count), np.arange(count, len(targets))
    folds = _folds(ordered, np.random.default_rng(settings.seed))
    shares = np.array_split(background[:_MADE_UP_HELD_BACK], len(folds))
    held = [np.concatenate(pair) for pair in zip(folds, shares, strict=True)]

    def learner(shape: Shape, without: Ints) -> Learner:
        kept = np.setdiff1d(real, without), np.setdiff1d(background, without)
        return Learner(rows, *kept, shape, settings.descent, settings.seed)

    trial = _best_trial(rows, shapes, held, learner, settings.threads, progress)
    truth = targets[np.concatenate(held)]
    calibration = calibrate(trial.logits, truth, np.concatenate(held) < count, usual_scale=1)

    final = learner(trial.shape, real[:0])
    for done in range(trial.rounds):
        progress("learning from all rows", done / trial.rounds)
        final.round()
    right = (trial.logits[:, :-1].argmax(axis=1) == truth)[truth < len(names)]
    training = {
        "examples": count,
        "known_words": coverage,
        "rounds": trial.rounds,
        "held_back": len(right),
        "accuracy": float(right.mean()) if len(right) else None,
    }
    return Fitted(names, final.network(calibration), calibration.threshold, training)


def _names(labels: Sequence[str], none_label: str | None) -> tuple[str, ...]:
    names = tuple(sorted(set(labels) - {none_label}))
    found = ", ".join(map(quoted, names[:10])) + (", …" if len(names) > 10 else "")
    if none_label is not None and none_label not in labels:
        raise BitlexError(f"--none-label: expected one of {found}, found {quoted(none_label)}")
    if len(names) < 2:
        besides = "" if none_label is None else " besides the --none-label"
        raise BitlexError(f"expected at least two labels{besides}, found only {found or 'that'}")
    return names


def _shapes(bits: int, labels: int, budget: int) -> list[Shape]:
    """The networks that fit the budget, smallest first. Features take what the layers leave."""
    rank = min(labels + 1, _RANK)

    def layers(units: int) -> int:
        return units * (bits + rank + 8) + (labels + 1) * (bits + rank + units + 8)

    if layers(0) + rank + 4 > budget:
        short = layers(0) + rank + 4 - budget
        raise BitlexError(f"{labels:,} labels need {short:,} more bytes; raise --max-size")
    return [
        Shape((budget - layers(units)) // (rank + 4), rank, units)
        for units in _UNITS
        if not units or layers(units) < budget / 2
    ]


def _coverage(known: Array) -> float:
    if not len(known):
        raise BitlexError("expected words in the labelled texts, found none")
    if (share := float(known.mean())) < _FEW_WORDS:
        warn(
            f"the table knows only {share:.0%} of the words in these texts, so the classifier will "
            "do poorly on wording it has not seen; try a --table for their language or subject"
        )
    return share


def _folds(ordered: list[tuple[int, str]], random: np.random.Generator) -> list[Ints]:
    """Rows to hold back: a like share of each label, but never all of one.

    Copies of a row go together, or a model would be judged on rows that it has learnt.
    """
    starts = np.array([True, *(a != b for a, b in pairwise(ordered))])
    targets = np.array([target for target, _ in ordered])[starts]
    count = len(targets)
    parts = max(_MOST_FOLDS, min(count // _HELD_BACK, 8), count // _MOST_HELD_BACK)
    fold = np.empty(count, int)
    fold[np.lexsort((random.random(count), targets))] = np.arange(count) % parts
    fold[np.bincount(targets)[targets] == 1] = -1
    wanted = min(parts, -(-_HELD_BACK * parts // count))
    return [np.flatnonzero(fold[starts.cumsum() - 1] == number) for number in range(wanted)]


def _best_trial(
    rows: Rows,
    shapes: list[Shape],
    held: list[Ints],
    learner: Callable[[Shape, Ints], Learner],
    threads: int,
    progress: Progress,
) -> _Trial:
    """Run each shape on each fold, a round at a time, until its held-back loss stops falling."""
    truth = rows.targets[np.concatenate(held)]
    running = {shape: [learner(shape, fold) for fold in held] for shape in shapes}
    best = {shape: _Trial(np.inf, shape, 0, np.empty(0)) for shape in shapes}

    def advance(run: Learner, fold: Ints) -> Floats:
        run.round()
        return run.logits(fold)

    with ThreadPoolExecutor(threads) as pool:
        for rounds in range(1, _MOST_ROUNDS + 1):
            progress("validating", (rounds - 1) / _MOST_ROUNDS)
            started = {shape: pool.map(advance, runs, held) for shape, runs in running.items()}
            for shape, results in started.items():
                logits = np.concatenate(list(results))
                loss = _loss(logits, truth)
                if rounds <= _LEAST_ROUNDS or loss < _WORTHWHILE * best[shape].loss:
                    best[shape] = _Trial(loss, shape, rounds, logits)
                elif rounds - best[shape].rounds >= _PATIENCE:
                    del running[shape]
    return min(best.values(), key=lambda t: t.loss * (_CLEARLY_BETTER if t.shape.units else 1))


def _loss(logits: Floats, truth: Ints) -> float:
    """Of the choice among the labels, at its best scale. It is far less noisy than accuracy.

    The high floor makes it follow accuracy, which goes on rising after the plain loss has turned.
    """
    own = truth < logits.shape[1] - 1
    logits, truth = logits[own, :-1], truth[own]

    def scaled(log_scale: float) -> float:
        return float(surprise(logits * 2**log_scale, truth, floor=0.05).sum())

    return scaled(minimum(scaled, 2))
