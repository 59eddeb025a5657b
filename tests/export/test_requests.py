from random import Random

import numpy as np
import pytest

import bitlex
from bitlex import BitlexError, Classifier
from bitlex.intents.requests import KINDS, STARTS, Kind
from bitlex.network import Words
from bitlex_export import pipeline
from bitlex_export.bundled.requests.grammar import Grammar
from bitlex_export.bundled.requests.negators import NEGATORS
from bitlex_export.bundled.requests.texts import Writer
from bitlex_train import requests
from tests.intents import COMMANDS, write_tsv


def given(model, text):
    return sorted(answer.label for answer in model.predict(text))


def test_fit_takes_the_users_actions_or_none(tmp_path):
    rows, path = write_tsv(tmp_path / "rows.tsv", COMMANDS), tmp_path / "m.blx"
    assert pipeline.fit(rows, path, actions=["call"])["actions"] == ["call"]
    model = Classifier.load(path)
    assert (given(model, "don't call Sam"), given(model, "don't open the door")) == ([], ["open"])
    assert pipeline.fit(rows, path, actions=[])["actions"] == []
    with pytest.raises(BitlexError, match=r"--action: expected one of the labels"):
        pipeline.fit(rows, path, actions=["cal"])


def test_a_pruned_table_and_several_labels_decline_too(tmp_path):
    labels = ("open", "call", "play")
    both = {"open,call": [f"{a} and {b}" for a in COMMANDS["open"] for b in COMMANDS["call"]][::3]}
    rows = write_tsv(tmp_path / "rows.tsv", {label: COMMANDS[label] * 3 for label in labels} | both)
    pipeline.fit(rows, path := tmp_path / "m.blx", standalone=True, max_size=100_000)
    model = Classifier.load(path)
    assert model.multi_label
    assert bitlex.info(path)["standalone"]
    assert given(model, "open the door and call my mother") == ["call", "open"]
    assert given(model, "open the door but don't call my mother") == ["open"]
    assert given(model, "did you open the door?") == []


@pytest.mark.parametrize("code", NEGATORS)
def test_the_frames_of_each_language_give_whole_texts_of_every_kind(code):
    grammar = Grammar(code, Random(0))
    writer = Writer(grammar, [], grammar.verbs[:50] * (code == "en"), [], " ")
    clauses = [clause for _ in range(1_000) for clause in writer.text()]
    assert [clause.text for clause in clauses if set(clause.text) & set("{}()|*@")] == []
    assert {min(clause.kinds) for clause in clauses} >= set(Kind) - {Kind.INQUIRY}


def test_training_learns_a_code_for_a_word_that_the_table_lacks():
    """Word 0 makes its text a prohibition, wherever it stands. No word has a table's code."""
    rng, texts, length, words = np.random.default_rng(0), 12_000, 3, 8
    rows = rng.integers(words, size=(texts, length))
    labels = np.zeros((rows.size, STARTS + 1), bool)
    kinds = np.where((rows == 0).any(axis=1), Kind.PROHIBITION, Kind.REQUEST).repeat(length)
    labels[np.arange(rows.size), kinds], labels[:, KINDS.stop : STARTS] = True, True
    features, bounds = np.zeros((rows.size, 3), np.uint32), length * np.arange(texts + 1)
    corpus = requests.Corpus(rows.ravel(), rows.ravel(), features, labels, bounds)
    none = np.zeros(words, bool)
    vocabulary = requests.Vocabulary(np.zeros((words, 8), np.float32), none, none)
    network, codes = requests.train(corpus, vocabulary)
    read = Words(codes[rows.ravel()], np.full(rows.size, 255, np.uint8), bounds)
    assert (network.outputs(read, features)[:, KINDS].argmax(axis=1) == kinds).mean() > 0.98
