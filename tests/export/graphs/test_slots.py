"""Graphs give the slots that `parse` does, on each runtime in BITLEX_RUNTIMES."""

from contextlib import ExitStack
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitlex import Classifier, blx
from bitlex.classifier.classifier import engine_of
from bitlex.errors import BitlexError
from bitlex.intents.affixes import AFFIXES, widened
from bitlex.kernel.tagger import SHARED, viterbi
from bitlex.locate import language_path
from bitlex.text.tokenise import Tokenizer
from bitlex_export import pipeline
from bitlex_export.graphs.builder.tensor import constant, maximum
from bitlex_export.graphs.intents import affixes, slots, tagger
from bitlex_export.graphs.text import tokenise
from tests.assistant import write_tsv
from tests.export.graphs.test_steps import started as step
from tests.runtimes.launch import RUNTIMES, TESTED, started

TYPED = [
    "set a timer for 25 minutes",
    "SET A TIMER FOR TEN MINUTES!",
    "wake me at 5 p.m. on Sunday",
    "💸 pay Zoë €12.50",
    "pay Zoe\u0308 ５０ euros 👍🏽",
    "transfer £15 to Åsa’s account",
    "tell Sam that the train is late (again)",
    "text Maria " + "see you at the station and " * 9,
    "wie ist das Wetter morgen in München",
    "stell einen Timer für zehn Minuten",
    "don't pay John 50 euros",
    "don't pay John 50 euros, send $20 to Maria",
    "set a timer for ten minutes and wake me at 7am tomorrow",
    "will it rain in Oslo? Set a timer for an hour",
    "Send $20 to Maria. Send $5 to Tom.",
    "hello",
    "zqxj",
    "",
]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A model that holds a pruned table and a pack, and the same with several labels."""
    folder = tmp_path_factory.mktemp("slots")
    options = {"packs": [language_path("de")], "standalone": True, "max_size": 1_500_000}
    pipeline.fit(write_tsv(folder / "t.tsv"), folder / "one.blx", **options)
    engine = engine_of(Classifier.load(folder / "one.blx"))
    shared = engine.model.slots._replace(multi_label=True)
    model = replace(engine.model, multi_label=True, threshold=0.9, slots=shared)
    blx.write(folder / "several.blx", model.sections(engine.stack))
    return {name: folder / f"{name}.blx" for name in ("one", "several")}


@pytest.fixture(scope="module")
def exported(models):
    @cache
    def export(name, backend):
        data = models[name].with_name("t.tsv")
        return pipeline.export(models[name], models[name].with_suffix(f".{backend}"), data=data)

    return export


@pytest.fixture(scope="module", params=TESTED)
def graphs(request, exported):
    @cache
    def start(name):
        path = exported(name, RUNTIMES[request.param].backend)["path"]
        return running.enter_context(started(request.param, path))

    with ExitStack() as running:
        yield start


def slots_of(outputs, text):
    """Reads the outputs as docs/graphs.md tells an app to."""
    names = [name.tobytes().rstrip(b"\0").decode() for name in outputs["slot_names"]]
    found = []
    for byte, tag in zip(text.encode(), outputs["slots"].tolist(), strict=False):
        if tag % 2:
            found.append((names[tag // 2], bytearray()))
        if tag:
            assert names[(tag - 1) // 2] == found[-1][0]
            found[-1][1].append(byte)
    assert not outputs["slots"][len(text.encode()) :].any()
    return [(name, data.decode()) for name, data in found]


def test_a_graph_gives_the_slots_of_its_answers_clauses(graphs, models):
    run, model, count = graphs("one"), Classifier.load(models["one"]), 0
    for text in TYPED:
        labels = [answer.label for answer in model.predict(text)]
        own = [intent.slots for intent in model.parse(text).intents if intent.label in labels]
        expected = [(slot.name, slot.text) for some in own for slot in some]
        assert slots_of(run(text.encode()), text) == expected, text
        count += len(expected)
    assert count >= 15
    assert slots_of(run(TYPED[0].encode()), TYPED[0]) == [("duration", "25 minutes")]


def test_any_bytes_give_tags_that_name_a_slot(graphs):
    pieces = [
        b"pay ",
        b"timer for ",
        b"5",
        b"Sam",
        b"(",
        b")",
        b"+",
        b"\xff",
        b"\xe2\x80",
        b"\xcc\x81",
    ]

    @given(st.lists(st.sampled_from(pieces), max_size=120).map(b"".join))
    def check(data):
        outputs = graphs("one")(b"pay " + data)
        assert (
            0 <= outputs["slots"].min() <= outputs["slots"].max() <= 2 * len(outputs["slot_names"])
        )

    check()


def test_a_text_that_is_too_long_has_no_slots(graphs):
    assert not graphs("one")(TYPED[0].encode() + b" " * 400)["slots"].any()


def test_with_several_labels_each_clause_gives_its_slots(graphs, models):
    text = "Set a timer for ten minutes. Don't pay John 50 euros. Set an alarm for 7am."
    intents = Classifier.load(models["several"]).parse(text).intents
    expected = sorted({(slot.start, slot.name, slot.text) for x in intents for slot in x.slots})
    assert len({intent.start for intent in intents if intent.slots}) == 2
    assert slots_of(graphs("several")(text.encode()), text) == [slot[1:] for slot in expected]


def test_export_reports_the_agreement_and_its_graph_is_a_back_end(exported, models, backend):
    assert exported("one", backend)["parity"]["same_slots"] > 0.99
    on_graph = Classifier.load(models["one"], backend=backend)
    assert on_graph.parse(TYPED[0]).intents[0].slots[0].text == "25 minutes"


def test_evaluate_scores_a_graphs_slots_in_characters(exported, tmp_path):
    rows = [("timer", "⏰ set a timer for [25 minutes](duration)"), ("pay", "pay [Zoë](person)")]
    rows += [("timer", "set a timer [for](duration) me")]
    scores = pipeline.evaluate(exported("one", "onnx")["path"], write_tsv(tmp_path / "t.tsv", rows))
    assert scores["wholly_right"] == pytest.approx(2 / 3)


def test_a_graph_with_other_slots_is_not_written(models, tmp_path, monkeypatch):
    monkeypatch.setattr(slots.affixes, "widened", lambda _, starts, ends, *__: (starts + 1, ends))
    with pytest.raises(BitlexError, match=r"not written.*agrees with parse"):
        pipeline.export(models["one"], tmp_path / "m.onnx", data=models["one"].with_name("t.tsv"))


def test_the_decoder_breaks_ties_and_ends_windows_as_bitlex_does(backend):
    most, width, window = 12, 3, 5

    def decode(data):
        count, allowed, outputs = data[:1], data[1 : 1 + width] > 0, data[1 + width :] - 2
        return tagger.viterbi(outputs.reshape(most, -1), allowed, count, window)

    run, random = (
        step(backend, 1 + width + most * (SHARED + width), decode),
        np.random.default_rng(0),
    )
    for count in random.integers(most + 1, size=100):
        allowed, scores = random.integers(3, size=width), random.integers(5, size=(most, 6))
        expected = [
            [start + first, start + last, slot]
            for start in range(0, count, window)
            for first, last, slot in viterbi(scores[:count][start : start + window] - 2, allowed)
        ]
        firsts, found = run([count, *allowed, *scores.ravel()])
        assert [[firsts[at], at, x] for at, x in enumerate(found) if x >= 0] == expected


def test_a_span_takes_the_affixes_that_it_does_in_bitlex(backend):
    takes, rules = np.eye(len(AFFIXES), dtype=np.uint8), Tokenizer.default()
    takes = np.vstack([takes, takes.sum(axis=0)])

    def widen(data):
        """Each row of `takes`, on the span from the first token to the last."""
        spans = tokenise.split(rules, data, 16)
        typed, numbers = tokenise.as_typed(data, spans), constant(np.arange(len(takes)), np.int32)
        last = maximum((spans.sizes > 0).sum() - 1, 0)
        edges = typed.starts[numbers * 0], typed.ends[numbers * 0 + last]
        return affixes.widened(typed, *edges, takes, numbers)

    run = step(backend, 64, widen)
    marks = st.lists(st.sampled_from([*" #@+-−.%％٪()\u00a0", "'s", "’S"]), max_size=3).map("".join)

    @given(marks, st.sampled_from(["5", "C", "p.m", "a. m", "é", "a (b", "1) b"]), marks)
    def check(before, words, after):
        text, span = before + words + after, (len(before), len(before + words))
        if rules(text) == rules(words):
            spans = [widened(text, *span, row) for row in takes]
            in_bytes = [
                [len(text[:at].encode()) for at in side] for side in zip(*spans, strict=True)
            ]
            assert run(text.encode()) == in_bytes

    check()
