"""Pickles, copies and forks."""

import copy
import multiprocessing
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor

import pytest

import bitlex
from bitlex.classifier import teaching
from bitlex.text import oov
from tests import intents
from tests.device import small_tables

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

TEXTS = [*intents.UNSEEN.values(), "my crad was stolen plase", ""]
COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_a_table_answers_alike_when_its_file_is_gone(tmp_path, copier):
    table = small_tables.table(tmp_path, ["Cat", "dog", "rain", "snow"])
    right = table.most_similar("cat"), table.explain("snoww dog")
    (tmp_path / "small.blx").unlink()
    twin = copier(table)
    assert (twin.most_similar("cat"), twin.explain("snoww dog")) == right
    assert list(copier(table.words)) == ["Cat", "dog", "rain", "snow"]


def test_the_bundled_table_is_pickled_by_name():
    table = bitlex.load()
    right = table.most_similar("queen")
    pickled = pickle.dumps(table)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).most_similar("queen") == right


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize(
    "backend", ["numpy", *(pytest.param(b, marks=pytest.mark.desktop) for b in ("onnx", "tflite"))]
)
def test_a_copy_of_a_classifier_answers_alike(backend, copier):
    model = bitlex.Classifier.load(backend=backend)
    right = model.predict_many(TEXTS, 3, 0)
    twin = copier(model)
    assert (twin.backend, twin.predict_many(TEXTS, 3, 0)) == (backend, right)


@pytest.mark.parametrize("copier", COPIERS)
def test_teaching_a_copy_leaves_the_original(copier):
    model = bitlex.Classifier.teach(bitlex.load(), intents.TRAIN)
    twin = copier(model)
    twin.add("pets", "feed the cat")
    twin.remove("food")
    assert (model.examples, twin.labels) == (intents.TRAIN, ["travel", "money", "pets"])


@pytest.mark.desktop
def test_a_new_process_gives_the_same_answers():
    table, model = bitlex.load(), bitlex.Classifier.load()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(model.predict, TEXTS)) == model.predict_many(TEXTS)
        assert pool.submit(table.most_similar, "queen").result() == table.most_similar("queen")
        with pytest.raises(bitlex.UnknownWordError, match="did you mean queen"):
            pool.submit(table.most_similar, "quueen").result()


@pytest.mark.desktop
@pytest.mark.parametrize("held", [(teaching, "teach"), (oov, "Guesser")])
def test_a_child_forked_while_a_thread_teaches_can_teach(tmp_path, monkeypatch, held):
    bitlex.Classifier.teach(bitlex.load(), intents.TRAIN).save(tmp_path / "model.blx")
    model, original = bitlex.Classifier.load(tmp_path / "model.blx"), getattr(*held)
    inside, forked = threading.Event(), threading.Event()

    def wait_for_the_fork(*arguments):
        if threading.current_thread() is thread:
            inside.set()
            forked.wait()
        return original(*arguments)

    monkeypatch.setattr(*held, wait_for_the_fork)
    thread = threading.Thread(target=model.add, args=("pets", "feed the kittten"))
    thread.start()
    inside.wait()
    child = multiprocessing.get_context("fork").Process(
        target=model.add, args=("sport", "play tennnis"), daemon=True
    )
    child.start()
    forked.set()
    thread.join()
    child.join(60)
    assert child.exitcode == 0
