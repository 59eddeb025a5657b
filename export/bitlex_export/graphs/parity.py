"""Runs a new graph beside bitlex itself, so that one that disagrees is never written."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from bitlex.arrays import Array
from bitlex.classifier.codes_graph import CodesGraph
from bitlex.classifier.engine import Engine
from bitlex.classifier.features import ids_of
from bitlex.classifier.model import Model
from bitlex.codec import binarize, unit
from bitlex.errors import BitlexError, quoted
from bitlex.index import TextIndex
from bitlex.intents.results import Intent
from bitlex.stack import Stack
from bitlex.text.language import Language
from bitlex.text.normalise import fold
from bitlex_export.graphs.lengths import MaxLength
from bitlex_export.graphs.pruning import feature_ranks
from bitlex_train.corpus.frequency import zipf_counts

_MAX_TEXTS = 1_000
_TOLERANCE = 0.002  # both sides compute in float32, so any more than rounding is a fault
_MIN_AGREEMENT = 0.99  # of a graph that takes text, which reads a few rare spellings otherwise
_RUNS, _RUN_WORDS = 200, 6
_QUERY_WORDS, _QUERY_LETTERS = (3, 9), 60  # the second is for a script that has no spaces
_EDGE_CASES = (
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

_Run = Callable[[bytes], dict[str, Array]]  # a graph that takes text


class _Outcome(NamedTuple):
    same: bool
    difference: float = 0.0  # the largest, between probabilities or between unit vectors
    same_slots: bool = True
    is_simple: bool = True  # its intents have one span. Otherwise a graph only comes close


def synthetic_texts(stack: Stack, model: Model | None) -> list[str]:
    """Returns a taught model's examples, and runs of a model's words or of a table's."""
    examples = (model.examples if model else None) or {}
    runs = [text for language in stack.languages for text in _runs_of_words(language, model)]
    return [text for texts in examples.values() for text in texts] + runs


def _runs_of_words(language: Language, model: Model | None) -> list[str]:
    """Each has one word of the language at large, since pruning spares a model's own words."""
    random, own = np.random.default_rng(0), feature_ranks(language, model)
    ranks = random.choice(own if len(own) else language.count, (_RUNS, _RUN_WORDS))
    counts = zipf_counts(language.count)
    ranks[:, -1] = random.choice(language.count, _RUNS, p=counts / counts.sum())
    words = language.vocabulary.words
    return [" ".join(words[row] for row in run) for run in language.by_frequency[ranks].tolist()]


def check_codes_graph(graph: CodesGraph, engine: Engine, texts: Sequence[str]) -> dict[str, Any]:
    """Returns the number of texts, the share with the same label, and the largest difference.

    Raises BitlexError if any probability is off by more than rounding.
    """
    outcomes = []
    for text in (*_sample(texts), *_EDGE_CASES):
        tokens = engine.stack.reader.read(text)
        inputs = (tokens, engine.encoder, ids_of(tokens, engine.model.network.features))
        expected, found = engine.reference(*inputs), graph(*inputs)
        if not (gap := _difference(found, expected)) <= _TOLERANCE:  # NaN fails too
            raise BitlexError(
                f"the graph disagrees with numpy on {quoted(text)}: "
                f"expected probabilities within {_TOLERANCE}, found a difference of {gap:.3f}"
            )
        outcomes.append(_Outcome(bool(found.argmax() == expected.argmax()), gap))
    return _summary(outcomes, "same_label")


def check_text_graph(
    graph: _Run, stack: Stack, model: Model | None, limit: MaxLength, texts: Sequence[str]
) -> None:
    """Raises BitlexError unless the graph computes what bitlex does with the table inside it.

    Long texts are shortened to fit, so that each of them tests the graph.
    """
    engine = Engine(model, stack) if model else None

    def agrees(text: str) -> bool:
        found = graph(text.encode())
        fits = len(fold(text)) <= limit.bytes and len(stack.tokenizer(text)) <= limit.tokens
        if found["truncated"].item() or not fits:
            return bool(found["truncated"].item()) and not (fits or found["answered"].item())
        outcome = _compare(found, stack, engine, text)
        same_slots = outcome.same_slots or not outcome.is_simple
        return outcome.same and same_slots and outcome.difference <= _TOLERANCE

    tried = [_shortened(text, limit) for text in _tried(texts, limit)]
    same = list(map(agrees, tried))
    if (share := np.mean(same)) < _MIN_AGREEMENT:
        call = "encode" if not model else "parse" if model.slots else "predict"
        raise BitlexError(
            f"the graph agrees with {call} on {share:.1%} of "
            f"{len(tried):,} texts, expected {_MIN_AGREEMENT:.0%}; "
            f"it differs on {quoted(tried[same.index(False)])}"
        )


def agreement(
    graph: _Run, stack: Stack, model: Model | None, limit: MaxLength, texts: Sequence[str]
) -> dict[str, Any]:
    """Compares a graph's answers with those of the model or table that it was exported from.

    Returns the number of texts tried, the share with the same answer and with the same slots, the
    largest difference, and the number that were too long. Such a text disagrees wherever bitlex
    answers it.
    """
    engine, outcomes, truncated = Engine(model, stack) if model else None, [], 0
    for text in _tried(texts, limit):
        found = graph(text.encode(errors="replace"))
        outcome, too_long = _compare(found, stack, engine, text), found["truncated"].item()
        outcomes.append(outcome._replace(difference=0) if too_long else outcome)
        truncated += too_long
    summary = _summary(outcomes, "same_label" if model else "same_code")
    if model and model.slots:
        summary["same_slots"] = float(np.mean([outcome.same_slots for outcome in outcomes]))
    return summary | {"truncated": truncated}


def synthetic_queries(index: TextIndex) -> list[str]:
    """Returns runs of a few words from the texts."""
    random, texts, queries = np.random.default_rng(0), [*filter(str.strip, index.values())], []
    for at in random.integers(len(texts), size=_RUNS):
        words, size = texts[at].split(), int(random.integers(*_QUERY_WORDS))
        start = random.integers(max(len(words) - size, 0) + 1)
        queries.append(" ".join(words[start : start + size])[:_QUERY_LETTERS])
    return queries


def search_agreement(graph: _Run, index: TextIndex, queries: Sequence[str]) -> dict[str, Any]:
    """Compares a graph's hits with those of the index that it was exported from.

    Returns the number of queries tried, the share with the same first hit or with none in either,
    the share of the index's hits that the graph has too, and the number that were too long.
    """
    ids, sample = list(index), _sample(queries)
    tried, same, shared, hits, truncated = [*sample, *_mistyped(sample)], 0, 0, 0, 0
    for query in tried:
        outputs = graph(query.encode(errors="replace"))
        found = [ids[row] for row in outputs["rows"].tolist() if row >= 0]
        expected = index.search(query, len(outputs["rows"]))
        best = [hit.id for hit in expected if hit.score > expected[0].score - _TOLERANCE]
        same += found[0] in best if found else not best
        shared, hits = shared + sum(hit.id in found for hit in expected), hits + len(expected)
        truncated += outputs["truncated"].item()
    shares = {"same_first": same / len(tried), "same_hits": shared / hits if hits else 1.0}
    return {"texts": len(tried), **shares, "truncated": truncated}


def _tried(texts: Sequence[str], limit: MaxLength) -> list[str]:
    """Returns each text as it is and with a typo, and the edge cases."""
    sample = _sample(texts)
    return [*sample, *_mistyped(sample), *(_shortened(text, limit) for text in _EDGE_CASES)]


def _compare(found: dict[str, Array], stack: Stack, engine: Engine | None, text: str) -> _Outcome:
    return _compare_label(found, engine, text) if engine else _compare_code(found, stack, text)


def _compare_label(found: dict[str, Array], engine: Engine, text: str) -> _Outcome:
    model, (expected, _) = engine.model, engine.classify(engine.stack.reader.read(text))
    given = {answer.label for answer in engine.predict(text, len(expected), model.threshold)}
    same = found["answered"].item() == bool(given)
    if model.multi_label:
        same &= found["applies"].tolist() == [label in given for label in model.labels]
    elif given:  # where labels tie, rounding picks among them
        best = {model.labels[at] for at in np.flatnonzero(np.isclose(expected, expected.max()))}
        same &= found["label"].tobytes().rstrip(b"\0").decode(errors="replace") in best
    outcome = _Outcome(same, _difference(found["probabilities"], expected))
    if not model.slots:
        return outcome
    intents = engine.parse(text, None, False).intents if given else []
    is_simple = len({(intent.start, intent.end) for intent in intents}) < 2
    if not model.multi_label:
        label = model.labels[found["probabilities"].argmax()]
        intents = [intent for intent in intents if intent.label == label]
    tags = slot_tags(text, intents, model.slots.names, len(found["slots"]))
    return outcome._replace(same_slots=bool((found["slots"] == tags).all()), is_simple=is_simple)


def slot_tags(text: str, intents: Sequence[Intent], names: Sequence[str], size: int) -> Array:
    """Returns the output `slots` that stands for these intents."""
    tags = np.zeros(size, int)
    for slot in (slot for intent in intents for slot in intent.slots):
        start, end = (len(text[:at].encode(errors="replace")) for at in (slot.start, slot.end))
        tags[start:end] = 2 * names.index(slot.name) + 2
        tags[start : start + 1] -= 1
    return tags


def _compare_code(found: dict[str, Array], stack: Stack, text: str) -> _Outcome:
    vectors = stack.vector(text)
    same = (found["code"] == binarize(vectors)[0]).all() and found["answered"] == vectors.any()
    return _Outcome(bool(same), _difference(found["vector"], unit(vectors)[0]))


def _sample(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: (len(texts) - 1) // _MAX_TEXTS + 1]


def _mistyped(texts: Sequence[str]) -> Iterator[str]:
    """Yields each with a character missed or doubled, and in turn in capitals or decomposed."""
    random = np.random.default_rng(0)
    for number, text in enumerate(texts):
        at = int(random.integers(len(text) + 1))
        text = text[:at] + text[at : at + 1] * int(random.choice([0, 2])) + text[at + 1 :]
        yield (text, text.upper(), unicodedata.normalize("NFD", text))[number % 3]


def _shortened(text: str, limit: MaxLength) -> str:
    return text.encode(errors="replace")[: limit.bytes - 1].decode(errors="ignore")


def _difference(found: Array, expected: Array) -> float:
    return float(np.abs(found - expected).max()) if found.shape == expected.shape else np.inf


def _summary(outcomes: list[_Outcome], key: str) -> dict[str, Any]:
    same, differences, *_ = zip(*outcomes, strict=True)
    share, largest = float(np.mean(same)), float(np.max(differences))
    return {"texts": len(outcomes), key: share, "largest_difference": largest}
