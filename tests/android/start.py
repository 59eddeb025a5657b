"""Starts what stage.py left, as Android would, and uses it.

Usage: python -m tests.android.start STAGE PYTHON, where PYTHON has only kivy and numpy.
"""

import sys
from pathlib import Path

import pytest

from tests.app.window.driver import User, display
from tests.app.window.tour import tour

LOADED = "__import__('sys').modules['bitlex']"


def main(stage, python):
    variables = {"PYTHONOPTIMIZE": "2", "PYTHONPATH": stage / "site", "PYTHONNOUSERSITE": "1"}
    with (
        display() as screen,
        User(screen, stage / "home", stage / "app/main.pyc", python=python, **variables) as user,
    ):
        assert user.ask(f"{LOADED}.__file__") == str(stage / "site/bitlex/__init__.pyc")
        assert user.ask(f"{LOADED}.info()['kernel']") != "numpy"
        if (stage / "app/bitlex_app").exists():
            print("the staged app showed:", *tour(user))
            timed = user.ask(f"list({LOADED}.bench(texts={__file__!r}, runs=2)['latency_us'])")
            print("its benchmark timed:", "; ".join(timed))
        else:
            user.fill("Try", "tooth doctor")
            user.sees_no("milk")
            print("the staged app found:", user.sees("call the dentist"))
        if not (stage / "site/bitlex_assets/starter.blx").exists():
            with pytest.raises(AssertionError, match='"starter" was left out of this build'):
                user.ask(f"{LOADED}.Classifier.load()")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
