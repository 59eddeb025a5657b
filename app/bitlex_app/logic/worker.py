"""Runs jobs off the UI thread, and drops their stale results."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

T = TypeVar("T")


class Worker:
    """It has one thread, so jobs run in order and what they use needs no lock.

    `post` runs a call on the UI thread. Results and errors arrive through it.
    """

    def __init__(
        self, post: Callable[[Callable[[], None]], object], failed: Callable[[Exception], object]
    ) -> None:
        self._post, self._failed = post, failed
        self._thread = ThreadPoolExecutor(1)
        self._latest: dict[object, object] = {}
        self.pending = 0  # jobs whose end has not reached the UI thread

    def do(self, job: Callable[[], T], done: Callable[[T], object] | None = None) -> None:
        """Queues a change, which is never skipped."""
        self._submit(job, done, lambda: True)

    def ask(self, topic: object, job: Callable[[], T], done: Callable[[T], object]) -> None:
        """Queues a query. A newer one on the same topic cancels it, even once it has run."""
        ticket = self._latest[topic] = object()
        self._submit(job, done, lambda: self._latest[topic] is ticket)

    def finish(self, seconds: float | None = None) -> None:
        """Waits for every job so far, as an app must before the system may kill it."""
        with suppress(TimeoutError):
            self._thread.submit(lambda: None).result(seconds)

    def _submit(
        self,
        job: Callable[[], T],
        done: Callable[[T], object] | None,
        is_current: Callable[[], bool],
    ) -> None:
        def run() -> None:
            report: Callable[[], object] | None = None
            try:
                if is_current():
                    result = job()
                    report = partial(done, result) if done else None
            except Exception as error:  # the user sees it, and the app carries on
                report = partial(self._failed, error)
            self._post(partial(deliver, report))

        def deliver(report: Callable[[], object] | None) -> None:
            self.pending -= 1
            if report and is_current():
                report()

        self.pending += 1
        self._thread.submit(run)
