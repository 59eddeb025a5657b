import pytest

from bitlex_app.logic.session import Session


@pytest.fixture
def restart(tmp_path):
    """Each call closes the session before it, and opens the same data folder again."""
    sessions = []

    def restart():
        for session in sessions:
            session.folder.close()
        sessions.append(Session(tmp_path / "data"))
        return sessions[-1]

    yield restart
    sessions[-1].folder.close()


@pytest.fixture
def session(restart):
    return restart()
