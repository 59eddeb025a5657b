"""Starts what stage.py left, as Android would, and uses it.

Usage: python -m tests.android.start STAGE PYTHON, where PYTHON has the APK's libraries.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.app.window.driver import User, display
from tests.app.window.tour import tour

LOADED = "__import__('sys').modules['bitlex']"


def check_versions(stage, python):
    """The libraries that the app imports are tested in the very versions that the APK gets."""
    shipped = json.loads((stage / "versions.json").read_text())
    names = sorted(shipped.keys() & {"kivy", "numpy", "pyjnius", "chardet", "filetype"})
    code = f"import importlib.metadata as m; print(*map(m.version, {names}))"
    tested = subprocess.check_output([python, "-c", code], text=True).split()
    assert len(names) >= 4  # filetype needs the pip stage
    assert tested == [shipped[name] for name in names], (names, tested, shipped)
    print("tested with the APK's", *map(" ".join, zip(names, tested, strict=True)))


def main(stage, python):
    check_versions(stage, python)
    variables = {"PYTHONOPTIMIZE": "2", "PYTHONPATH": stage / "site", "PYTHONNOUSERSITE": "1"}
    with (
        display() as screen,
        User(screen, stage / "home", stage / "app/main.pyc", python=python, **variables) as user,
    ):
        assert user.ask(f"{LOADED}.__file__") == str(stage / "site/bitlex/__init__.pyc")
        assert user.ask(f"{LOADED}.info()['kernel']") != "numpy"
        if (stage / "app/bitlex_app").exists():
            print("the staged app showed:", *tour(user))
            readers = "__import__('bitlex_files.notes').notes"
            assert user.ask(f"len({readers}.read_notes([{__file__!r}]).notes)") == 1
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
