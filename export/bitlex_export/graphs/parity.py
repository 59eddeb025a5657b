"""Runs a new graph beside numpy, so that one that disagrees is never written."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np

from bitlex.classifier.backends import Graph
from bitlex.classifier.engine import Engine
from bitlex.classifier.features import look_up
from bitlex.errors import BitlexError, quoted

_MOST_TEXTS = 1_000
_TOLERANCE = 0.002  # both sides compute in float32, so any more than rounding is a fault
_OWN_TEXTS = 200
_ALWAYS = (
    "I lost my card on the train this morning, can you block it?",
    "what's the weather like in Zürich tomorow",
    "Great film, though twenty minutes too long 🍿",
    "CALL 0800 123456 NOW to claim your £500 prize",
    "Shares fell by 3% after the company cut its forecast for the year. " * 50,
    "a",
    "zqxj",
    "",
)


def stock_texts(engine: Engine) -> list[str]:
    """A taught model's examples. A fitted one keeps none, so it gets runs of its own words."""
    if examples := engine.model.examples:
        return [text for own in examples.values() for text in own]
    words = engine.lexicon.vocabulary.words[:20_000]
    hashes = np.array([crc32(word.encode()) for word in words], np.uint32)
    own = np.flatnonzero(look_up(engine.model.network.features, hashes) >= 0)
    runs = np.random.default_rng(0).choice(own if len(own) else len(words), (_OWN_TEXTS, 6))
    return [" ".join(words[row] for row in run) for run in runs.tolist()]


def check(name: str, graph: Graph, engine: Engine, texts: Sequence[str]) -> dict[str, Any]:
    texts = [*texts[:: len(texts) // _MOST_TEXTS + 1], *_ALWAYS]
    same, largest = 0, 0.0
    for text in texts:
        inputs = engine.inputs(text)
        expected, found = engine.reference(inputs), graph(inputs)
        gap = float(np.abs(found - expected).max()) if found.shape == expected.shape else np.inf
        if not gap <= _TOLERANCE:  # NaN fails too
            raise BitlexError(
                f"{name}: not written, because the graph disagrees with numpy on {quoted(text)}: "
                f"expected probabilities within {_TOLERANCE}, found a difference of {gap:.3f}"
            )
        same += int(found.argmax() == expected.argmax())
        largest = max(largest, gap)
    return {"texts": len(texts), "same_label": same / len(texts), "largest_difference": largest}
