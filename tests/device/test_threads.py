import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, RLock

import pytest

import bitlex
from bitlex import sharing
from tests import intents

THREADS = 8
TEXTS = [*intents.UNSEEN.values(), "my crad was stolen plase", "bananabread recipe", "xqzt", ""]


@pytest.fixture(autouse=True)
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def together(work):
    start = Barrier(THREADS)

    def run(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.parametrize(
    "backend", ["numpy", *(pytest.param(b, marks=pytest.mark.desktop) for b in ("onnx", "tflite"))]
)
def test_eight_threads_get_the_answers_that_one_gets(backend, tmp_path):
    notes = bitlex.TextIndex()
    notes.add([text for texts in intents.TRAIN.values() for text in texts])
    notes.save(tmp_path / "notes.blx")

    def opened():
        """Afresh, so that the threads also race to fill each cache."""
        table = bitlex.load()
        model = bitlex.Classifier.load(backend=backend, table=table)
        return table, bitlex.TextIndex.load(tmp_path / "notes.blx", table), model

    def answers(table, notes, model, first):
        return {
            text: (
                model.predict(text, 3, 0),
                notes.search(text),
                table.text_similarity(text, "thank you"),
                table.most_similar(table.words[100 * len(text)]),
            )
            for text in TEXTS[first:] + TEXTS[:first]
        }

    shared = opened()
    assert together(lambda n: answers(*shared, n)) == [answers(*opened(), 0)] * THREADS


def test_threads_that_come_to_a_new_lock_at_once_get_the_same(monkeypatch):
    all_are_making_one = Barrier(THREADS)
    monkeypatch.setattr(sharing, "RLock", lambda: (all_are_making_one.wait(), RLock())[1])
    lock = sharing.ProcessLock()
    assert len(set(together(lambda _: lock()))) == 1


def test_nothing_is_lost_when_eight_threads_add_and_save(tmp_path):
    notes = bitlex.TextIndex()
    model = bitlex.Classifier.teach(notes.table, intents.TRAIN)

    def work(number):
        notes.add([intents.OFF_TOPIC[number]], ids=[number])
        notes.save(tmp_path / "notes.blx")
        model.add("other", intents.OFF_TOPIC[number])
        model.save(tmp_path / "model.blx")
        return notes.search(intents.OFF_TOPIC[number])[0].id

    added = intents.OFF_TOPIC[:THREADS]
    assert together(work) == list(range(THREADS))
    assert dict(bitlex.TextIndex.load(tmp_path / "notes.blx")) == dict(enumerate(added))
    assert sorted(bitlex.Classifier.load(tmp_path / "model.blx").examples["other"]) == sorted(added)
