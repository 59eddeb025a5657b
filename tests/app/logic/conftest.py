import os
from pathlib import Path

import pytest

from bitlex import blx
from bitlex_app.logic.session import Session
from tests.device.small_tables import sections

MAPS = Path("/proc/self/maps")


@pytest.fixture(autouse=True, scope="module")
def _as_on_windows():
    """There, a file that is mapped can be neither moved nor deleted."""

    def guarded(change):
        def call(path, *args, **options):
            if MAPS.exists() and f" {path}\n" in MAPS.read_text(errors="replace"):
                raise PermissionError(f"{path} is mapped")
            return change(path, *args, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "unlink"):
            patch.setattr(Path, name, guarded(getattr(Path, name)))
        yield


@pytest.fixture
def restart(tmp_path):
    """Each call closes the session before it, and opens the same data folder again."""
    sessions = []

    def restart():
        for session in sessions:
            session.close()
            vars(session).clear()  # as the end of a process unmaps its files
        sessions[:] = [Session(tmp_path / "data")]
        return sessions[-1]

    yield restart
    sessions[-1].close()


@pytest.fixture
def session(restart):
    return restart()


@pytest.fixture
def small_table(tmp_path):
    blx.write(tmp_path / "Small.blx", sections(["milk", "dentist", "pizza", "flight", "report"]))
    return tmp_path / "Small.blx"


@pytest.fixture
def full_disk(monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    def fill():
        monkeypatch.setattr(os, "fsync", fail)
        return monkeypatch.undo

    return fill
