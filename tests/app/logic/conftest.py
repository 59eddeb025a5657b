from pathlib import Path

import pytest

from bitlex_app.logic.session import Session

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
            session.folder.close()
            vars(session).clear()  # as the end of a process unmaps its files
        sessions[:] = [Session(tmp_path / "data")]
        return sessions[-1]

    yield restart
    sessions[-1].folder.close()


@pytest.fixture
def session(restart):
    return restart()
