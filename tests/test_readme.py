import re
import shlex

import pytest

from bitlex_app.cli import main, parser
from tests.needs import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_example_gives_what_its_comments_say():
    (code,) = re.findall(r"```python\n(.*?)```", README, re.S)
    checked, claims = re.subn(r"(?m)^(.+)  # ('.+')$", r"assert \1 == \2", code)
    assert claims == 2
    exec(checked, {})


def test_the_first_commands_answer(capsys):
    for command in re.findall(r"(?m)^bitlex (.+)", README.split("\n## ")[0]):
        assert main(shlex.split(command)) == 0
    assert {"king", "report_lost_card"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for block in re.findall(r"```sh\n(.*?)```", text, re.S):
        for command in re.findall(r"(?m)(?:^|&& )bitlex ([^&#<\n]+)", block):
            assert parser().parse_args(shlex.split(command)).run
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
