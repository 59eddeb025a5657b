from functools import partial
from importlib.util import find_spec

import pytest

from tests.app.window.driver import User, display
from tests.needs import program


@pytest.fixture(scope="session")
def screen():
    if not find_spec("kivy"):  # importing it here would read pytest's arguments
        pytest.skip("kivy is not installed")
    program("Xvfb")
    program("xdotool")
    with display() as screen:
        yield screen


@pytest.fixture
def start(screen, tmp_path):
    """Each call starts the app again on the same data."""
    return partial(User, screen, tmp_path)


@pytest.fixture
def data(tmp_path):
    (tmp_path / ".config/bitlex").mkdir(parents=True)
    return tmp_path / ".config/bitlex"
