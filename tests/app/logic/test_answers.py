from types import SimpleNamespace

import numpy as np
import pytest

import bitlex
from bitlex_app.logic import bits, classify, teaching
from bitlex_app.logic.notes import notebook


@pytest.fixture(scope="module")
def table():
    return bitlex.load()


def test_neighbours_follow_the_word_itself_and_mark_the_bits_that_differ(table):
    itself, *others = bits.neighbours(table, "guitar").words
    assert itself == ("guitar", 1, bytes(np.unpackbits(table["guitar"])))
    assert [word[:2] for word in others[:5]] == table.most_similar("guitar", topn=30, forms=False)[
        :5
    ]
    differing = sum(mark >= 2 for mark in others[0].bits)
    assert differing == round(256 * (1 - table.similarity("guitar", others[0].word)))


def test_each_example_shows_what_it_is_there_to_show(table, session):
    solved = [bits.analogy(table, *each).words[0].word for each in bits.ANALOGIES]
    assert solved == ["queen", "kitten", "italian"]
    verdicts = [bits.compare(table, *pair).verdict for pair in bits.PAIRS]
    assert [verdict == "Unrelated" for verdict in verdicts] == [False, True, False]

    session.notebook.add_examples()
    firsts = [session.notebook.listing(query, 1).rows[0].title.text for query in notebook.QUERIES]
    assert firsts == ["Thursday", "Shopping", "Lisbon"]

    assert all(classify.predict(session.classifier(), table, t).answers for t in classify.EXAMPLES)
    session.training_set.merge(teaching.EXAMPLES)
    taught = [
        classify.predict(session.training_set.classifier(), table, t)
        for t in classify.TAUGHT_EXAMPLES
    ]
    assert [(v.answers, v.top[0].label) for v in taught] == [
        (True, name) for name in teaching.EXAMPLES
    ]


def test_every_label_that_applies_is_shown(table):
    scores = dict(zip("abcde", (0.9, 0.8, 0.7, 0.6, 0.1), strict=True))

    def predict(text, k=None, threshold=0.5):
        return [bitlex.Prediction(*each) for each in scores.items() if each[1] >= threshold][:k]

    model = SimpleNamespace(predict=predict, explain=lambda text: [], labels=[*scores])
    result = classify.predict(model, table, "hello")
    assert (result.answers, [each.label for each in result.top]) == (4, [*"abcd"])


def test_half_a_question_or_gibberish_gets_no_score(table):
    assert bits.analogy(table, "man", "king", "") == bits.Answer()
    assert bits.analogy(table, "man", "zxqvj", "woman").words == []
    assert min(len(each.word) for each in bits.analogy(table, "man", "king", "gi").words) > 1
    assert bits.neighbours(table, " ") == bits.Answer()
    assert bits.neighbours(table, "zxqvj").words == []
    assert bits.compare(table, "car", " ") == bits.Comparison()
    assert bits.compare(table, "car", "zxqvj").score is None


@pytest.mark.parametrize("pair", bits.PAIRS)
def test_the_score_is_the_share_of_the_bits_shown_that_agree(table, pair):
    result, (a, b) = bits.compare(table, *pair), map(table.encode, pair)
    assert result.agreeing == 256 - np.unpackbits(a ^ b).sum()
    assert result.score == result.agreeing / 256


def test_one_correction_changes_the_answer_and_can_be_undone(session, table):
    def answer():
        result = classify.predict(session.training_set.classifier(), table, "pasta for dinner")
        return result.answers and result.top[0].label

    session.training_set.merge(teaching.EXAMPLES)
    before = session.training_set.relabel("pasta for dinner", " WORK")
    assert answer() == "work"
    assert session.training_set.relabel("pasta for dinner", before) == "work"
    assert (answer(), session.training_set.examples) == ("food", teaching.EXAMPLES)
