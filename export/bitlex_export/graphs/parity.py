"""Runs a new graph beside bitlex itself, so that one that disagrees is never written."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array
from bitlex.benchmark.text_graph import TextGraph
from bitlex.classifier.backends import Graph
from bitlex.classifier.engine import Engine
from bitlex.classifier.model import Model
from bitlex.codec import cut, unit
from bitlex.errors import BitlexError, quoted
from bitlex.lexicon import Lexicon
from bitlex.words.language import Language
from bitlex.words.tokenizer import fold
from bitlex_export.graphs.layout import Room
from bitlex_export.graphs.pruning import feature_ranks

_MOST_TEXTS = 1_000
_TOLERANCE = 0.002  # both sides compute in float32, so any more than rounding is a fault
_LEAST_AGREEMENT = 0.99  # of a graph that takes text, which reads a few rare spellings otherwise
_STOCK_TEXTS, _STOCK_WORDS = 200, 6
_ALWAYS = (
    "I lost my card on the train this morning, can you block it?",
    "what's the weather like in Zürich tomorow",
    "Great film, though twenty minutes too long 🍿",
    "CALL 0800 123456 NOW to claim your £500 prize",
    "Shares fell by 3% after the company cut its forecast for the year. " * 50,
    "please don't send it, just show me",
    "a",
    "zqxj",
    "",
)


class _Outcome(NamedTuple):
    same: bool
    difference: float = 0.0  # the largest, between probabilities or between unit vectors


def stock_texts(lexicon: Lexicon, model: Model | None) -> list[str]:
    """A taught model's examples, or else runs of a fitted model's words or of a table's."""
    if model and model.examples:
        return [text for texts in model.examples.values() for text in texts]
    return [text for language in lexicon.languages for text in _runs_of_words(language, model)]


def _runs_of_words(language: Language, model: Model | None) -> list[str]:
    rows = language.by_frequency[feature_ranks(language, model)]
    shape = (_STOCK_TEXTS, _STOCK_WORDS)
    runs = np.random.default_rng(0).choice(rows if len(rows) else language.count, shape)
    return [" ".join(language.vocabulary.words[row] for row in run) for run in runs.tolist()]


def check_codes_graph(graph: Graph, engine: Engine, texts: Sequence[str]) -> dict[str, Any]:
    """The number of texts tried, the share with the same label, and the largest difference.

    Raises BitlexError if any probability is off by more than rounding.
    """
    outcomes = []
    for text in (*_sample(texts), *_ALWAYS):
        inputs = engine.inputs(text)
        expected, found = engine.reference(inputs), graph(engine.for_graph(inputs))
        if not (gap := _difference(found, expected)) <= _TOLERANCE:  # NaN fails too
            raise BitlexError(
                f"the graph disagrees with numpy on {quoted(text)}: "
                f"expected probabilities within {_TOLERANCE}, found a difference of {gap:.3f}"
            )
        outcomes.append(_Outcome(bool(found.argmax() == expected.argmax()), gap))
    return _summary(outcomes, "same_label")


def check_text_graph(
    graph: TextGraph, lexicon: Lexicon, model: Model | None, room: Room, texts: Sequence[str]
) -> dict[str, Any]:
    """The number of texts tried, the share with the same answer, and the largest difference.

    Each text is tried as it is and as someone might type it. Raises BitlexError below 99%.
    """
    engine = model and Engine(model, lexicon)

    def compare(text: str) -> _Outcome:
        found = graph(text.encode())
        fits = len(fold(text)) <= room.bytes and len(lexicon.tokenizer(text)) <= room.tokens
        if found["truncated"].item() or not fits:
            return _Outcome(bool(found["truncated"].item()) and not fits)
        if engine:
            return _compare_label(found, engine, text)
        return _compare_code(found, lexicon, text)

    sample = _sample(texts)
    tried = [_shortened(text, room) for text in (*sample, *_mistyped(sample), *_ALWAYS)]
    outcomes = list(map(compare, tried))
    call, key = ("predict", "same_label") if model else ("encode", "same_code")
    summary = _summary(outcomes, key)
    if summary[key] < _LEAST_AGREEMENT:
        first = tried[[outcome.same for outcome in outcomes].index(False)]
        raise BitlexError(
            f"the graph agrees with {call} on {summary[key]:.1%} of {len(tried):,} texts, "
            f"expected {_LEAST_AGREEMENT:.0%}; it differs on {quoted(first)}"
        )
    return summary


def _compare_label(found: dict[str, Array], engine: Engine, text: str) -> _Outcome:
    model, expected = engine.model, engine.shares(text)
    gap = _difference(found["probabilities"], expected)
    # Where labels tie, as when nothing of a text is known, rounding picks among them.
    best = {model.labels[at] for at in np.flatnonzero(np.isclose(expected, expected.max()))}
    named = found["label"].tobytes().rstrip(b"\0").decode(errors="replace") in best
    given = {answer.label for answer in engine.predict(text, len(expected), model.threshold)}
    answered = found["answered"].item() == bool(given)
    if model.multi_label:
        answered &= found["applies"].tolist() == [label in given for label in model.labels]
    return _Outcome(named and answered and gap <= _TOLERANCE, gap)


def _compare_code(found: dict[str, Array], lexicon: Lexicon, text: str) -> _Outcome:
    vectors = next(lexicon.vectors([text]))
    gap = _difference(found["vector"], unit(vectors)[0])
    same = np.array_equal(found["code"], cut(vectors)[0]) and found["answered"] == vectors.any()
    return _Outcome(bool(same) and gap <= _TOLERANCE, gap)


def _sample(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: len(texts) // _MOST_TEXTS + 1]


def _mistyped(texts: Sequence[str]) -> Iterator[str]:
    """Each with a character missed or doubled, and in turn in capitals or with loose accents."""
    random = np.random.default_rng(0)
    for number, text in enumerate(texts):
        at = int(random.integers(len(text) + 1))
        text = text[:at] + text[at : at + 1] * int(random.choice([0, 2])) + text[at + 1 :]
        yield (text, text.upper(), unicodedata.normalize("NFD", text))[number % 3]


def _shortened(text: str, room: Room) -> str:
    return text.encode(errors="replace")[: room.bytes - 1].decode(errors="ignore")


def _difference(found: Array, expected: Array) -> float:
    return float(np.abs(found - expected).max()) if found.shape == expected.shape else np.inf


def _summary(outcomes: list[_Outcome], key: str) -> dict[str, Any]:
    same, differences = zip(*outcomes, strict=True)
    share, largest = float(np.mean(same)), float(np.max(differences))
    return {"texts": len(outcomes), key: share, "largest_difference": largest}
