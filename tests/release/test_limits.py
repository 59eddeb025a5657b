"""Up to each limit of docs/limits.md there is an answer, and past it a refusal, within 1 GB."""

import os
import subprocess
import sys

import pytest

from bitlex import arguments, hamming
from bitlex.classifier import teaching
from tests.needs import ROOT

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
import numpy as np, bitlex
from bitlex_cli import main
table, model, notes = bitlex.load(), bitlex.Classifier.load(), bitlex.TextIndex()
notes.add(["call the dentist"])
def attempt(code):
    try:
        print(eval(code))
    except bitlex.BitlexError as error:
        print(error)
"""
LONG = "'a ' * 2_500_001"
TOO_LONG = "5,000,000 characters, found 5,000,002"
TOO_LONG_NORMALISED = "5,000,000 characters, found more once normalised"
BEYOND = {
    f"table.encode([{LONG}])": TOO_LONG,
    f"table.most_similar({LONG})": TOO_LONG,
    f"table.explain({LONG})": TOO_LONG,
    f"model.predict({LONG})": TOO_LONG,
    f"notes.add([{LONG}])": TOO_LONG,
    f"notes.search({LONG})": TOO_LONG,
    f"bitlex.Classifier.teach(table, dict(a=['cat'], b=[{LONG}]))": TOO_LONG,
    r"model.predict('\ufdfa' * 300_000)": TOO_LONG_NORMALISED,
    r"table.explain('\ufdfa' * 5_000_000)": TOO_LONG_NORMALISED,
    "bitlex.Classifier.teach(table, {str(n): ['cat'] for n in range(1001)})": "1,000 labels",
    "bitlex.HammingIndex(np.zeros((1, 2**20 + 1), np.uint8))": "1,048,576 bytes",
}
CHINESE = "'猫' * 4_999_990 + ' trasnfer'"
WITHIN = {
    # The most tokens that a text can have, each as heavy as a word can be.
    "bitlex.load('english-1').text_similarity('$' * 5_000_000, '$')": "1.0",
    "round(table.text_similarity('$' * 5_000_000, '$' * 32), 9)": "1.0",
    "model.predict('my card is lost ' * 312_500, 1, 0)[0].label": "report_lost_card",
    "len(table.most_similar('queen', topn=10**12, offensive=True)) == len(table) - 1": "True",
    "len(model.predict('my card is lost', k=10**12))": "150",
    "len(notes.search('dentist', k=10**12))": "1",
    "notes.search('dentist ' * 625_000)[0].id": "0",
    "table.explain('x' * 5_000_000)[0].status": "ignored",
    f"len(table.explain({CHINESE}))": "4999991",
    f"model.predict({CHINESE}, 1, 0)[0].label": "transfer",
    f"model.explain({CHINESE})[0].word": "trasnfer",
    f"bitlex.Classifier.teach(table, dict(a=['cat'], b=[{CHINESE}])).labels": "['a', 'b']",
    # Sorting these as unicodedata does would take hours.
    r"len(table.explain('a' + '\u0301' * 2_000_000 + '\u0316' * 2_000_000))": "1",
    "len(table.most_similar(table.words[:1500]))": "10",
}


def capped(code, **options):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED + code]
    return subprocess.run(command, capture_output=True, text=True, env=environment, **options)


def test_the_library_answers_or_refuses_within_a_gigabyte():
    cases = BEYOND | WITHIN
    done = capped(f"for code in {list(cases)}: attempt(code)")
    assert done.stderr == ""
    for (code, expected), line in zip(cases.items(), done.stdout.splitlines(), strict=True):
        assert expected in line, code


def test_a_line_that_never_ends_is_refused():
    with subprocess.Popen(r"yes | tr -d '\n'", shell=True, stdout=subprocess.PIPE) as endless:
        done = capped("exit(main(['classify']))", stdin=endless.stdout)
    assert (done.returncode, "5,000,000 characters" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train corpus.txt --dim 4097 -o v.bin", "--dim must be from 1 to 4096"),
        ("train corpus.txt --threads 1025 -o v.bin", "--threads must be from 1 to 1,024"),
        ("binarize vectors.bin --bits 4104 -o t.blx", "up to 4096"),
        ("binarize vectors.bin --max-size 0 -o t.blx", "--max-size must be 1 or more"),
        ("fit rows.tsv --max-size 1KB -o m.blx", "raise --max-size"),
    ],
)
def test_an_option_past_its_limit_is_refused(run, command, message):
    assert message in run(command, status=2).err


def test_the_docs_state_the_limits_that_the_code_has():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    assert f"{arguments.MAX_TEXT:,} characters" in page
    assert f"{teaching.MAX_LABELS:,} for `teach`" in page
    assert f"{hamming.kernel.WIDEST:,} bytes" in page
