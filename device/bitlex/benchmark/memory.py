"""Each back end's own memory: what starting it and answering texts adds to a process."""

import json
import os
import subprocess
import sys

from bitlex.benchmark import hardware
from bitlex.benchmark.runners import Answer, Runner

_TEXTS = 100  # about as many as the demo has, so that figures for other texts compare


def start_measured(runner: Runner, texts: list[str]) -> tuple[int | None, Answer]:
    """Starts a runner, and returns the resident bytes that it needs, if the system tells, and it.

    A new process counts the runtime's library, whatever this one has loaded or freed. A phone's
    app or a frozen program has no interpreter to start, so there it is this process that grows.
    """
    growth, answer = _start(runner, texts[:_TEXTS])
    if sys.platform in ("android", "ios") or hasattr(sys, "frozen"):
        return growth, answer
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps([runner, texts[:_TEXTS]]).encode(),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        return None, answer
    return json.loads(child.stdout.splitlines()[-1]), answer


def _start(runner: Runner, texts: list[str]) -> tuple[int | None, Answer]:
    before = hardware.resident_memory()
    answer = runner.start()
    for text in texts:
        answer(text)
    after = hardware.resident_memory()
    return None if before is None or after is None else max(after - before, 0), answer


if __name__ == "__main__":
    fields, texts = json.load(sys.stdin)
    print(json.dumps(_start(Runner(*fields), texts)[0]))
