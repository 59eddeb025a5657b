"""`build`, `binarize --dictionary` and `extend` give each term of a glossary its meaning."""

import csv
from pathlib import Path

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, BitlexWarning
from bitlex_export import pipeline
from tests.train import topics

GLOSSARY = Path(__file__).with_name("glossary.csv")  # model-written
TERMS = dict(list(csv.reader(GLOSSARY.read_text().splitlines()))[1:])
QUICK = {"dim": 32, "threads": 1, "epochs": 3}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The corpus has "money" among the reds, and "pot" among the blues."""
    folder = tmp_path_factory.mktemp("built")
    text = topics.corpus().replace("reda", "money").replace("bluea", "pot")
    (folder / "corpus.txt").write_text(text + "\nflex zelle\n")
    pipeline.build(folder / "corpus.txt", folder, dictionaries=GLOSSARY, **QUICK)
    return folder


def test_build_keeps_every_term_near_its_definition(built):
    table = bitlex.load(built / "table.blx")
    assert [term for term in TERMS if term not in table] == []
    definitions = np.unpackbits(table.encode(list(TERMS.values())), axis=1)
    for number, term in enumerate(TERMS):
        distances = (definitions != np.unpackbits(table[term])).sum(axis=1)
        assert number in distances.argsort()[:2], term
    assert table.similarity("pot", "redb") > table.similarity("pot", "blueb")
    tokens = [token.text for token in table.explain("Get paid early, A/C, 3DS")]
    assert tokens == ["get paid early", "a/c", "3ds"]


@pytest.mark.parametrize("cut", [{"limit": 30}, {"max_size": 19_000, "extra_bits": 64}])
def test_a_table_that_is_cut_down_keeps_every_term(built, tmp_path, cut):
    path = tmp_path / "t.blx"
    result = pipeline.binarize(built / "vectors.bin", path, dictionaries=GLOSSARY, **cut)
    table = bitlex.load(path)
    assert [term for term in TERMS if term not in table] == []
    assert len(table) == cut.get("limit", len(table)) < len(bitlex.load(built / "table.blx"))
    assert result["size"] <= cut.get("max_size", np.inf)


def test_a_limit_below_the_glossary_is_refused(built, tmp_path):
    with pytest.raises(BitlexError, match="--limit leaves no room beside the glossary's 24 terms"):
        pipeline.binarize(built / "vectors.bin", tmp_path / "t.blx", dictionaries=GLOSSARY, limit=9)


def test_a_glossary_none_of_whose_terms_occurs_is_built(built, tmp_path):
    (tmp_path / "g.csv").write_text("term,definition\nZorb,redb redc\nX-9,blueb bluec\n")
    with pytest.warns(BitlexWarning, match="a table can still hold its terms"):
        pipeline.build(built / "corpus.txt", tmp_path, dictionaries=tmp_path / "g.csv", **QUICK)
    table = bitlex.load(tmp_path / "table.blx")
    assert table.similarity("zorb", "redd") > table.similarity("X-9", "redd") + 0.2


@pytest.mark.parametrize("as_pack", [False, True])
def test_extend_gives_a_known_word_its_new_meaning(tmp_path, as_pack):
    path = tmp_path / "t.blx"
    result = pipeline.extend(GLOSSARY, path, as_pack=as_pack)
    table = bitlex.load(packs=[path]) if as_pack else bitlex.load(path)
    assert result["added"] + result["replaced"] == len(TERMS)
    meanings = [("Pots", "savings", "pan"), ("Nest", "heating", "bird"), ("Ring", "camera", "gem")]
    for word, new, old in meanings:
        assert table.similarity(word, new) > table.similarity(word, old)
    assert np.array_equal(table["c"], bitlex.load()["c"])  # C++ is another word


def test_a_general_dictionary_only_adds_words(tmp_path):
    english = bitlex.load()
    rows = [f"{word},a violin\n" for word in [*english.words[100:2000], "zorblat"]]
    (tmp_path / "d.csv").write_text("word,definition\n" + "".join(rows), encoding="utf-8")
    result = pipeline.extend(tmp_path / "d.csv", tmp_path / "t.blx")
    assert (result["added"], result["replaced"]) == (1, 0)
