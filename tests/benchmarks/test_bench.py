"""`make bench` keeps the README and docs/benchmarks.md true to what was measured, and where."""

import shutil
from importlib.util import find_spec
from subprocess import CompletedProcess

import pytest

from tests.benchmarks import __main__ as bench
from tests.benchmarks import comparison, page
from tests.needs import ROOT

MANUAL, README = "docs/benchmarks.md", "README.md"
SENTENCES = """
| Model | Size, MB | STS test, ρ |
| --- | --- | --- |
| bitlex | 1 | 0.123 |
| bitlex, `english-1` | 2 | 0.234 |
| WordLlama | 3 | 0.345 |
| MiniLM | 4 | 0.456 |
"""


def read(name, root=ROOT):
    return (root / name).read_text("utf-8")


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A copy of both pages, on a machine that they do not name."""
    monkeypatch.setattr(bench, "machine", lambda: "An abacus.")
    (tmp_path / "docs").mkdir()
    for name in (MANUAL, README):
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def printing(table):
    return lambda part: CompletedProcess(part, 0, table, "")


def test_the_readme_has_the_figures_of_the_manual():
    assert page.blocks(read(README))["comparison"] == comparison.table(read(MANUAL))


def test_each_table_has_a_benchmark_and_names_a_listed_machine():
    manual = read(MANUAL)
    blocks = page.blocks(manual)
    for part in page.parts(manual):
        assert find_spec(f"tests.benchmarks.{part.split()[0]}")
        assert not blocks[part] or page.machine_of(blocks[part]) in page.machines(manual)


def test_a_part_rewrites_its_own_table_and_readme_row_alone(root):
    assert bench.main(["sentences"], root, printing(SENTENCES)) == 0
    manual = read(MANUAL, root)
    before, after = page.blocks(read(MANUAL)), page.blocks(manual)
    assert {name for name in after if after[name] != before[name]} == {"machines", "sentences"}
    letter = page.machine_of(after["sentences"])
    assert page.machines(manual) == page.machines(read(MANUAL)) | {letter: "An abacus."}
    (changed,) = set(read(README, root).splitlines()) - set(read(README).splitlines())
    assert all(text in changed for text in ("0.123, in 1 MB", "MiniLM: 0.456", f"| {letter} |"))


def test_a_machine_leaves_the_list_with_its_last_table(root):
    bench.main([], root, printing(SENTENCES))
    assert list(page.machines(read(MANUAL, root)).values()) == ["An abacus."]


def test_rows_that_were_not_measured_or_are_gone_are_listed(root, capsys):
    table = SENTENCES.replace("0.456", "not measured: no teacher")
    table = table.replace("| bitlex, `english-1` | 2 | 0.234 |\n", "")
    bench.main(["sentences"], root, printing(table))
    listed = capsys.readouterr().out.partition("Not measured:\n")[2].splitlines()
    assert listed[:2] == [
        "- sentences: MiniLM: not measured: no teacher",
        "- sentences: bitlex, `english-1`: this row is gone",
    ]
    assert any(line.startswith("- README: Sentence similarity") for line in listed)
    assert "MiniLM: (not measured)" in read(README, root)


def test_a_part_without_its_data_says_so_and_keeps_its_table(root, capsys, monkeypatch):
    monkeypatch.setenv("BITLEX_DATA", str(root / "nowhere"))
    assert bench.main(["values"], root) == 1
    first, *_ = capsys.readouterr().out.partition("Not measured:\n")[2].splitlines()
    assert first.startswith("- values: all rows")
    assert "the data folder is missing" in first
    assert read(MANUAL, root) == read(MANUAL)


def test_the_strongest_peer_comes_first():
    peers = {"a": "9.5%", "b": "(not measured)", "c": "76.5%, in 2 MB"}
    assert comparison.ranked(peers) == "c: 76.5%, in 2 MB; a: 9.5%; b: (not measured)"
