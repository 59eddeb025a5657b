import numpy as np
import pytest

import bitlex
from bitlex.codec import unit
from bitlex_export import pipeline
from bitlex_files.vectors.writer import Vectors, write_vectors
from bitlex_train.evaluation.words import analogies
from tests.needs import data


def test_a_hand_computed_correlation_and_coverage(tmp_path):
    matrix = np.array([[1, 0], [1, 0.1], [1, 1], [0, 1]], np.float32)
    write_vectors(tmp_path / "v.vec", Vectors(list("abcd"), matrix))
    (tmp_path / "set.txt").write_text("A b 9\na c 1\na d 5\na unknown 3\n")
    scores = pipeline.evaluate(tmp_path / "v.vec", tmp_path / "set.txt")["similarity"]["set"]
    assert scores == {"score": pytest.approx(0.5), "coverage": 0.75, "scored": 3}


def test_scores_match_gensims(tmp_path):
    models = pytest.importorskip("gensim.models")
    table, path = bitlex.load(), tmp_path / "v.bin"
    words = table.words[:4000]
    write_vectors(path, Vectors(words, np.stack([table.reconstruct(word) for word in words])))
    pairs, questions = data("eval/wordsim/SimLex999.txt"), data("eval/analogy/questions-words.txt")
    ours = pipeline.evaluate(path, [pairs, questions])

    theirs = models.KeyedVectors.load_word2vec_format(path, binary=True)
    _, spearman, unknown = theirs.evaluate_word_pairs(pairs, delimiter=None)
    assert ours["similarity"]["SimLex999"]["score"] == pytest.approx(spearman[0], abs=1e-4)
    assert ours["similarity"]["SimLex999"]["coverage"] == pytest.approx(1 - unknown / 100)
    accuracy, _ = theirs.evaluate_word_analogies(questions)
    assert ours["analogies"]["questions-words"]["score"] == pytest.approx(accuracy, abs=1e-3)


def test_the_bundled_table_keeps_its_scores():
    sets = [data("eval/wordsim"), data("eval/stsb/stsb-en-dev.csv")]
    plain, guessing = pipeline.evaluate(data=sets), pipeline.evaluate(data=sets[0], guess=True)
    # Each floor is within 0.005 of the table's score.
    assert plain["w11"]["score"] >= 0.675
    assert plain["w11"]["coverage"] >= 0.975
    assert plain["similarity"]["SimLex999"]["score"] >= 0.604
    assert plain["sentences"]["stsb-en-dev"]["score"] >= 0.817
    assert plain["sentences"]["stsb-en-dev"]["stored_bits"] >= 0.778
    rare = guessing["similarity"]["RW-STANFORD"]
    assert rare["coverage"] >= 0.995 > plain["similarity"]["RW-STANFORD"]["coverage"]
    assert rare["score"] >= 0.565


def test_an_analogy_is_answered_by_no_emoji_and_no_twin_of_its_words():
    words = ["man", "king", "woman", "👸", "women", "queen"]
    vectors = np.array([[1, 0, 0], [1, 0, 0.2], [0, 1, 0], [0, 1, 0.2], [0, 1, 0], [0.3, 1, 0.6]])
    questions = {"royal": [("man", "king", "woman", "queen")]}
    assert analogies(questions, words, unit(vectors))["royal"].value == 1
