import threading

import pytest

from bitlex_app.logic.worker import Worker


@pytest.fixture
def shown():
    return []


@pytest.fixture
def worker(shown):
    posted = []
    worker = Worker(posted.append, shown.append)

    def frame():
        worker.finish()
        while posted:
            posted.pop(0)()
        assert worker.pending == 0

    worker.frame = frame
    return worker


def test_a_question_that_is_overtaken_is_not_even_run(worker, shown):
    gate, ran = threading.Event(), []
    worker.do(gate.wait)
    for text in ("q", "qu", "que"):
        worker.ask("words", lambda text=text: ran.append(text) or text, shown.append)
    worker.ask("notes", lambda: "other", shown.append)
    gate.set()
    worker.frame()
    assert (ran, shown) == (["que"], ["que", "other"])


def test_an_answer_that_is_overtaken_on_its_way_back_is_dropped(worker, shown):
    worker.ask("words", lambda: "old", shown.append)
    worker.finish()
    worker.ask("words", lambda: "new", shown.append)
    worker.frame()
    assert shown == ["new"]


def test_changes_run_in_order_off_the_callers_thread_and_an_error_stops_none(worker, shown):
    worker.do(lambda: 1 / 0, shown.append)
    worker.do(threading.current_thread, shown.append)
    worker.frame()
    assert isinstance(shown[0], ZeroDivisionError)
    assert shown[1] is not threading.current_thread()
