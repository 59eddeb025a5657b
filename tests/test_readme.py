"""The manual's examples run, and give what their comments say."""

import gzip
import re
import shlex
from pathlib import Path

import pytest

from bitlex_cli import main, parser
from tests import assistant, intents
from tests.needs import ROOT
from tests.train import topics

PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("C*.md"), *ROOT.glob("docs/*.md")])]
TESTED_ELSEWHERE = ("android", "app", "graphs", "help-search")  # they need a screen, or Node
NEED_A_TEACHER = ("distill", "language")
PEERS = {"apsw", "sklearn", "sqlite_vec"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = re.findall(r"(?m)(?:^|&& )bitlex ([^&#<\n]+)", "".join(blocks(page, "sh")))
    return [shlex.split(line) for line in lines]


GUIDES = [p for p in PAGES if blocks(p, "(?:sh|python)") and p.stem not in TESTED_ELSEWHERE]


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """Small stand-ins for the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{text},{label}\n" for label in intents.TRAIN for text in intents.TRAIN[label])
    for name in ("tickets.csv", "test.csv"):
        Path(name).write_text("text,label\n" + rows)
    for name in ("corpus/a.txt", "journal/may.md", "my-texts.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(rows * 10)
    intents.write_several(Path("requests.csv"))
    assistant.write_tsv(Path("commands.csv"))
    Path("todo.txt").write_text("call the dentist\n")
    Path("glossary.csv").write_text("word,definition\npizza,baked bread\nbread,pizza is one\n")
    words = ["könig", "königin", "fahrrad", "zahnarzt", "meine", "karte", "ist", "weg", "wo"]
    vectors = zip(words, topics.clustered(len(words), 16), strict=True)
    text = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in vectors)
    Path("anybodys-vectors.vec").write_text(text, encoding="utf-8")
    Path("cc.de.300.vec.gz").write_bytes(gzip.compress(text.encode()))
    Path("anfragen.csv").write_text("text;label\nKarte weg;karte\nwo ist Paket;post\n")


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
def test_the_examples_run(page, users_files, capsys):
    for command in commands(page):
        if command[0] not in NEED_A_TEACHER and "--teacher" not in command:
            assert main(command) == 0, capsys.readouterr().err
    for code in blocks(page, "python"):
        checked, claims = re.subn(r"(?m)^(.+)  # ('.+'|\[.*\]|True)$", r"assert \1 == \2", code)
        assert claims
        for peer in PEERS.intersection(re.findall(r"\w+", code)):
            pytest.importorskip(peer)
        exec(checked, {})


def test_the_first_commands_answer(capsys):
    for command in commands(PAGES[0])[:4]:
        assert main(command) == 0
    answers = {"set_reminder", "when", "king", "acrophobia", "report_lost_card"}
    assert answers <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for command in commands(page):
        assert parser().parse_args(command).run
    prose = re.sub(
        r"(?s)```.*?```|`[^`\n]+`", "", page.read_text(encoding="utf-8")
    )  # code holds no link
    for target in re.findall(r"\]\((?!http)([^)]+)", prose):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
