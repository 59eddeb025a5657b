"""The lines that docs/graphs.md shows, run as they stand there."""

import re
import subprocess
import sys

import pytest

from bitlex import Classifier
from bitlex_export import pipeline
from tests.needs import ROOT, program
from tests.runtimes.launch import NODE_MODULES, RUNTIMES, TESTED

PAGE = (ROOT / "docs" / "graphs.md").read_text(encoding="utf-8")
LANGUAGES = {"ai-edge-litert": "python", "onnxruntime-web": "js"}
WITHOUT_BITLEX = "import sys; sys.modules['bitlex'] = None\n"


@pytest.mark.parametrize("runtime", [runtime for runtime in TESTED if runtime in LANGUAGES])
def test_the_guides_lines_print_a_label_only_for_a_whole_text(runtime, taught, tmp_path):
    pipeline.export(taught, tmp_path / f"model.{RUNTIMES[runtime].backend}")
    (lines,) = re.findall(rf"```{LANGUAGES[runtime]}\n(.*?)```", PAGE, re.DOTALL)
    if LANGUAGES[runtime] == "python":
        command, lines = [sys.executable, "-c"], WITHOUT_BITLEX + lines
    else:
        (tmp_path / "node_modules").symlink_to(NODE_MODULES)
        command = [program("node"), "--input-type=module", "-e"]
    text = re.search(r'"(Is .*?)"', lines)[1]

    def printed(ending):
        typed = lines.replace(text, text.ljust(319) + ending)  # all that the graph takes
        return subprocess.check_output([*command, typed], cwd=tmp_path, text=True)

    assert printed("") == Classifier.load(taught).predict(text)[0].label + "\n"
    assert printed(r"\0 never mind") == ""
