"""How well a pack reads sentences that took no part in making it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import unit
from bitlex.stack import Stack
from bitlex_train.distill.context import recall

_SYNTHETIC_SENTENCES, _SYNTHETIC_LENGTH = 500, 6


def report(
    stack: Stack,
    teacher: Callable[[Sequence[str]], Floats],
    sentences: Sequence[str],
    english: Sequence[str],
    synthetic: bool,
) -> dict[str, Any]:
    """`english` has the translation of each sentence, or is empty."""
    by_student, by_teacher = _vectors(stack, sentences), teacher(sentences)
    by_english = _vectors(Stack(stack.part.file), sentences)
    return {
        "held_out": len(sentences),
        "made_up": synthetic,
        "recall": recall(by_student, by_teacher),
        "recall_before": recall(by_english, by_teacher),
        "found": _precision_at_1(by_student, _vectors(stack, english)) if english else None,
        "found_by_teacher": _precision_at_1(by_teacher, teacher(english)) if english else None,
    }


def synthetic_sentences(frequencies: dict[str, float], seed: int) -> list[str]:
    """Sample runs of words from the unigram distribution."""
    words, weights = list(frequencies), np.fromiter(frequencies.values(), float)
    shape = (_SYNTHETIC_SENTENCES, _SYNTHETIC_LENGTH)
    runs = np.random.default_rng(seed).choice(len(words), shape, p=weights / weights.sum())
    return [" ".join(words[row] for row in run) for run in runs.tolist()]


def _vectors(stack: Stack, texts: Sequence[str]) -> Any:
    return np.concatenate([*stack.vectors(texts)])


def _precision_at_1(vectors: Floats, english: Floats) -> float:
    """Returns the share of sentences whose nearest English one is their own."""
    return float(((unit(vectors) @ unit(english).T).argmax(axis=1) == range(len(vectors))).mean())
