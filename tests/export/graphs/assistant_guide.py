"""The JavaScript of docs/assistant.md, run as it stands there. It needs Node: .ci/web runs it."""

import re
import subprocess

from bitlex_export import pipeline
from tests import assistant
from tests.needs import ROOT, program
from tests.runtimes.launch import NODE_MODULES


def test_the_javascript_prints_what_its_comment_says(tmp_path):
    pipeline.fit(assistant.write_tsv(tmp_path / "commands.tsv"), tmp_path / "assistant.blx")
    pipeline.export(tmp_path / "assistant.blx", tmp_path / "assistant.onnx")
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    page = (ROOT / "docs" / "assistant.md").read_text(encoding="utf-8")
    ((lines, comment),) = re.findall(r"```js\n(.*)\n// (.*?)\n```", page, re.DOTALL)
    command = [program("node"), "--input-type=module", "-e", lines]
    assert subprocess.check_output(command, cwd=tmp_path, encoding="utf-8") == comment + "\n"
