"""How well a pack reads sentences that took no part in making it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bitlex.arrays import Floats
from bitlex.codec import unit
from bitlex.lexicon import Lexicon
from bitlex_train.distill.context import recall

_MADE_UP, _MADE_UP_WORDS = 500, 6


def report(
    stack: Lexicon,
    teach: Callable[[Sequence[str]], Floats],
    sentences: Sequence[str],
    english: Sequence[str],
    made_up: bool,
) -> dict[str, Any]:
    """`english` has the translation of each sentence, or is empty."""
    ours, theirs = _vectors(stack, sentences), teach(sentences)
    without = _vectors(Lexicon(stack.part.file), sentences)
    return {
        "held_out": len(sentences),
        "made_up": made_up,
        "recall": recall(ours, theirs),
        "recall_before": recall(without, theirs),
        "found": _found(ours, _vectors(stack, english)) if english else None,
        "found_by_teacher": _found(theirs, teach(english)) if english else None,
    }


def made_up_sentences(frequencies: dict[str, float], seed: int) -> list[str]:
    """Runs of words, drawn by their frequencies."""
    words, shares = list(frequencies), np.fromiter(frequencies.values(), float)
    shape = (_MADE_UP, _MADE_UP_WORDS)
    runs = np.random.default_rng(seed).choice(len(words), shape, p=shares / shares.sum())
    return [" ".join(words[row] for row in run) for run in runs.tolist()]


def _vectors(lexicon: Lexicon, texts: Sequence[str]) -> Any:
    return np.concatenate([*lexicon.vectors(texts)])


def _found(vectors: Floats, english: Floats) -> float:
    """The share of sentences whose nearest English one is their own."""
    return float(((unit(vectors) @ unit(english).T).argmax(axis=1) == range(len(vectors))).mean())
