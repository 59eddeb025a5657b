"""The lines of docs/help-search.md, run as they stand there. They need Node: .ci/web runs them."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from bitlex import TextIndex
from bitlex_cli import main
from tests.needs import ROOT, program
from tests.runtimes.launch import BROWSER, NODE_MODULES

PAGE = (ROOT / "docs" / "help-search.md").read_text(encoding="utf-8")
(COMMANDS,), (PYTHON,), (ONNX, TFLITE, SEARCH) = (
    re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL) for language in ("sh", "python", "js")
)
CALLER = """
    import { search } from "./search.js";
    for (const query of ["where to park", "xqzt", "parking".padEnd(320)])
        console.log((await search(query)).map((hit) => `${hit.id}|${hit.passage}`)[0] ?? "");
"""


@pytest.mark.parametrize(
    ("suffix", "runtime"), [(".onnx", ONNX), (".tflite", TFLITE)], ids=["onnx", "tflite"]
)
def test_the_guides_lines_search_a_folder(suffix, runtime, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("help").mkdir()
    Path("help/bills.md").write_text("Invoices are sent each month.")
    Path("help/gäste.md").write_text("# 🙂\n\nSign in.\n\n# Parking\n\n🚗 Level two.", "utf-8")
    # A teacher would be downloaded, and pruning takes long. Other tests have both.
    commands = re.sub(r"--teacher \S+|--max-size \S+", "", COMMANDS).replace(".onnx", suffix)
    for command in re.findall("(?m)^bitlex (.+)", commands):
        assert main(shlex.split(command)) == 0
    exec(PYTHON, {})
    Path("node_modules").symlink_to(NODE_MODULES)
    Path("package.json").write_text('{"type": "module"}')
    Path("runtime.js").write_text(runtime)
    Path("search.js").write_text(SEARCH)
    node = [program("node"), "--require", BROWSER, "--input-type=module", "-e", CALLER]
    hit = TextIndex.load("help.blx").search("where to park")[0]
    assert hit.passage == "# Parking\n\n🚗 Level two."
    assert subprocess.check_output(node, encoding="utf-8") == f"{hit.id}|{hit.passage}\n\n\n"
