import csv

import pytest

from bitlex.errors import BitlexError, BitlexWarning
from bitlex_files.judgements import is_analogy_file, read_analogies, read_similarity
from tests.needs import data


@pytest.mark.parametrize(
    "text",
    [
        "car auto 9.5\ncat dog 6\n",
        "car\tauto\t9.5\r\ncat\tdog\t6",
        "# a comment\n# word1 word2 score\ncar  auto  9.5\n\ncat  dog  6\n",
        "Word 1,Word 2,Human (mean)\ncar,auto,9.5\ncat,dog,6\n",
        "car;auto;9,5\ncat;dog;6\n",
        "p1\tcar\tauto\t9.5\np2\tcat\tdog\t6\n",
        "9.5\tcar\tauto\n6\tcat\tdog\n",
        "word1\tword2\tPOS\tSimLex999\tconc\ncar\tauto\tN\t9.5\t1\ncat\tdog\tN\t6\t2\n",
    ],
)
def test_scored_pairs_are_read_in_any_layout(file, text):
    assert read_similarity(file(text)) == [("car", "auto", 9.5), ("cat", "dog", 6.0)]
    assert not is_analogy_file(file(text))


@pytest.mark.parametrize("line", ["sun moon", "sun moon nan", "sun moon high", "a b 1 2"])
def test_a_line_that_is_no_scored_pair_is_refused(file, line):
    with pytest.raises(BitlexError, match=f'line 3: expected two .* found "{line}"'):
        read_similarity(file(f"car auto 9.5\ncat dog 6\n{line}\n"))


def test_a_first_pair_with_no_score_is_not_silently_a_header(file):
    with pytest.warns(BitlexWarning, match="left out line 1"):
        assert read_similarity(file("car auto n/a\ncat dog 6\n")) == [("cat", "dog", 6.0)]


def test_real_similarity_sets_agree_with_a_plain_parser():
    paths = [*data("eval/wordsim").iterdir(), *data("eval/stsb").iterdir()]
    assert len(paths) == 16
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            rows = list(csv.reader(lines) if path.suffix == ".csv" else map(str.split, lines))
        assert read_similarity(path) == [(a.strip(), b.strip(), float(s)) for a, b, s in rows]
        assert not is_analogy_file(path)


def test_analogies_are_grouped_by_section(file):
    path = file("a b c d\n: family\nboy girl son daughter\n\n: empty\n")
    assert read_analogies(path) == {
        "analogies": [("a", "b", "c", "d")],
        "family": [("boy", "girl", "son", "daughter")],
    }
    assert is_analogy_file(path)


def test_a_line_that_is_no_analogy_is_refused(file):
    with pytest.raises(BitlexError, match="line 2: expected four words"):
        read_analogies(file(": family\nboy girl son\n"))


def test_the_google_analogies_are_all_read():
    path = data("eval/analogy/questions-words.txt")
    sections = read_analogies(path)
    assert (len(sections), sum(map(len, sections.values()))) == (14, 19_544)
    assert is_analogy_file(path)
