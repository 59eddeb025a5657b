"""The tests run on what the APK gets. tests/android/start.py checks Kivy, numpy and pyjnius."""

import re
from importlib.metadata import version

from tests.needs import ROOT


def test_the_tested_chardet_is_the_one_that_the_apk_pins():
    pins = (ROOT / "app/bitlex_app/template/recipes/bitlex/constraints.txt").read_text()
    assert re.findall(r"(?m)^chardet==(.*)", pins) == [version("chardet")]
