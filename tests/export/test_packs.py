"""`extend --as-pack`, and each kind of file that is made on a stack."""

import shutil

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, BitlexWarning, Classifier
from bitlex.classifier.text_graph import TextGraph
from bitlex.table import stack_of
from bitlex_export import pipeline
from bitlex_export.bundled.usage import irregular_forms
from bitlex_files.dictionaries.reader import Entry, read_dictionary
from tests import intents

GLOSSARY = """word,definition
pot,"a savings pot: money that is set aside in a bank account"
Round-Ups,spare change from card payments that is saved automatically
zorble,a pizza with cheese
"""
TEXTS = ["move 50 into my pots", "turn on round ups", "a zorbel and ice cream", "congrtas 🎂 xqzt"]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    (folder / "glossary.csv").write_text(GLOSSARY)
    result = pipeline.extend(folder / "glossary.csv", folder / "bank.blx", as_pack=True)
    assert (result["added"], result["replaced"], result["size"] < 3000) == (2, 1, True)
    return folder / "bank.blx"


def test_a_glossarys_meaning_replaces_the_tables(pack):
    english, table = bitlex.load(), bitlex.load(packs=[pack])
    for word in ("pot", "pots"):
        assert english.similarity(word, "saucepan") > english.similarity(word, "savings")
        assert table.similarity(word, "saucepan") < table.similarity(word, "savings")
    assert [token.text for token in table.explain("Round-ups on")] == ["round ups", "on"]
    assert table.explain("zorbel")[0].sources == ("zorble",)
    assert bitlex.load("english-1", packs=[pack]).explain("round ups")[0].text == "round ups"


def test_a_stack_written_as_one_table_reads_texts_alike(pack, tmp_path):
    pipeline.prune(tmp_path / "t.blx", packs=pack, max_size=10**8)
    stacked, whole = bitlex.load(packs=[pack]), bitlex.load(tmp_path / "t.blx")
    assert (set(whole), whole.space) == (set(stacked), "english-1")
    assert [whole.explain(text) for text in TEXTS] == [stacked.explain(text) for text in TEXTS]
    np.testing.assert_array_equal(whole.encode(TEXTS), stacked.encode(TEXTS))


def test_a_fitted_classifier_records_its_stack(pack, tmp_path):
    model = tmp_path / "m.blx"
    with pytest.warns(BitlexWarning, match="bank.blx in the same folder, or pass --pack"):
        pipeline.fit(intents.write_tsv(tmp_path / "t.tsv"), model, packs=[pack])
    for table in (None, bitlex.load()):
        with pytest.raises(BitlexError, match=r"and the pack .* \(--pack, packs=\)"):
            Classifier.load(model, table=table)
    shutil.copy(pack, tmp_path)
    assert Classifier.load(model).predict("zorble", threshold=0)[0].label == "food"


def test_a_text_graph_holds_its_packs(pack, tmp_path):
    pipeline.export("english-2", tmp_path / "t.onnx", packs=[pack])
    graph = TextGraph("onnx", (tmp_path / "t.onnx").read_bytes())
    codes = [graph(text.encode())["code"] for text in TEXTS]
    np.testing.assert_array_equal(codes, bitlex.load(packs=[pack]).encode(TEXTS))


@pytest.mark.parametrize("context", [True, False])
def test_fit_takes_the_encoder_that_it_is_told_and_export_says_what_needs_text(tmp_path, context):
    model = tmp_path / "m.blx"
    fitted = pipeline.fit(intents.write_tsv(tmp_path / "t.tsv"), model, context=context)
    graph = pipeline.export(model, model.with_suffix(".onnx"), input="codes")
    assert (
        fitted["context"] == ("reading words in their order" in graph["only_with_text"]) == context
    )
    assert graph["size"] < fitted["size"] + 20_000
    shares = [
        [answer.probability for answer in Classifier.load(model, backend).predict(text, 3, 0)]
        for backend in ("numpy", "onnx")
        for text in TEXTS[:3]
    ]
    np.testing.assert_allclose(shares[:3], shares[3:], atol=1e-3)


def test_a_small_file_leaves_the_context_layer_out(tmp_path):
    rows, model = intents.write_tsv(tmp_path / "t.tsv"), tmp_path / "m.blx"
    with pytest.raises(BitlexError, match="--max-size leaves no room for it"):
        pipeline.fit(rows, model, context=True, standalone=True, max_size=1_000_000)
    pipeline.fit(rows, model, context=True)
    with pytest.warns(BitlexWarning, match="no room for the context layer"):
        graph = pipeline.export(model, tmp_path / "m.onnx", max_size=1_100_000)
    assert (graph["context"], graph["size"] <= 1_100_000) == (False, True)
    pipeline.prune(tmp_path / "small.blx", max_size=1_000_000)
    assert stack_of(bitlex.load(tmp_path / "small.blx")).encoder.context is None


def test_dictionaries_label_slurs_and_obscenities(tmp_path):
    (tmp_path / "g.tsv").write_text(
        "word\tdefinition\nblorp\t(ethnic slur) A person\nfrack\t(vulgar, slang) To ruin\n"
        "spade\tA tool\ncaballus\t(Vulgar Latin) A horse\n"
    )
    labelled = [e.word for e in read_dictionary(tmp_path / "g.tsv", slurs=True) if e.offensive]
    assert labelled == ["blorp", "frack"]
    assert "blorp" not in [entry.word for entry in read_dictionary(tmp_path / "g.tsv")]


def test_only_irregular_forms_of_the_table_are_listed():
    pairs = {"mice": "mouse", "bones": "bone", "oxen": "ox"}
    entries = [Entry(form, "", lemma=lemma) for form, lemma in pairs.items()]
    words = {"mice", "mouse", "bones", "bone", "ox"}
    assert irregular_forms(entries, words, [["s", ""]]) == ["mice\tmouse"]
