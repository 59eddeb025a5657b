"""What users bring, from the file to a table or to trained vectors."""

import numpy as np
import pytest

import bitlex
from bitlex import BitlexWarning
from bitlex_export import pipeline
from bitlex_files.vectors.reader import read_vectors
from tests.needs import ROOT
from tests.train import topics


def test_odd_and_cased_keys_stay_reachable_in_a_table(file, tmp_path):
    keys = ["Apple", "apple", "New_York", "Paris", ". . .", "\xa0", "a\u2028b", "a\rb", "007"]
    matrix = np.random.default_rng(0).standard_normal((len(keys), 64)).tolist()
    rows = (f"{key} {' '.join(map(str, row))}\n" for key, row in zip(keys, matrix, strict=True))
    with pytest.warns(BitlexWarning, match="estimated from row order"):
        pipeline.binarize(file("".join(rows)), tmp_path / "t.blx", method="lsh")
    table = bitlex.load(tmp_path / "t.blx")
    assert list(table.words) == keys
    assert [table[key].tolist() for key in keys] == table.codes.tolist()
    assert table.similarity("Apple", "apple") < 1
    assert table.similarity("paris", "Paris") == table.similarity("New York", "New_York") == 1


def test_numberbatchs_words_are_found_without_their_prefix(tmp_path):
    with pytest.warns(BitlexWarning) as caught:
        pipeline.binarize(ROOT / "tests/files/cases/numberbatch.txt", tmp_path / "t.blx")
    assert 'left out the rows with "/c/de/"' in str(caught[0].message)
    table = bitlex.load(tmp_path / "t.blx")
    assert "tea" in table.words
    assert table.similarity("coffee pot", "coffee_pot") == 1


def test_a_corpus_of_fewer_lines_than_threads_trains_correctly(file, tmp_path):
    path = file(" ".join(topics.corpus().split()))
    pipeline.train(path, tmp_path / "v.bin", dim=16, epochs=3, threads=4)
    found = read_vectors(tmp_path / "v.bin")
    near, far = (topics.cosine(found.matrix, found.words, "reda", w) for w in ("redb", "blueb"))
    assert near > far + 0.3
