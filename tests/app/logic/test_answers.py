import re

import numpy as np
import pytest

import bitlex
from bitlex_app.logic import classify, lessons, notebook, words


@pytest.fixture(scope="module")
def table():
    return bitlex.load()


def test_neighbours_follow_the_word_itself_and_mark_the_bits_that_differ(table):
    itself, *others = words.neighbours(table, "guitar").words
    assert itself == ("guitar", 1, bytes(np.unpackbits(table["guitar"])))
    assert [word[:2] for word in others[:5]] == table.most_similar("guitar", topn=30, forms=False)[
        :5
    ]
    differing = sum(mark >= 2 for mark in others[0].bits)
    assert differing == round(256 * (1 - table.similarity("guitar", others[0].word)))


@pytest.mark.parametrize(
    ("typed", "first", "remark"),
    [
        (" Guitar! ", "Guitar!", ""),
        ("guitaris", "guitarist", "Showing “guitarist”"),
        ("dentsit", "dentist", "Read “dentsit” as “dentist”."),
        ("loud guitar zxqvj", "loud guitar zxqvj", "No meaning is known for “zxqvj”."),
        ("zxqvj", None, "No meaning is known for “zxqvj”."),
        ("?!", None, "No meaning is known for “?!”."),
        ("  ", None, ""),
    ],
)
def test_the_answer_says_how_the_text_was_read(table, typed, first, remark):
    answer = words.neighbours(table, typed)
    assert (answer.words[0].word if answer.words else None, answer.remark) == (first, remark)


def test_each_example_shows_what_it_is_there_to_show(table, session):
    solved = [words.analogy(table, *each).words[0].word for each in words.ANALOGIES]
    assert solved == ["queen", "kitten", "italian"]
    verdicts = [words.compare(table, *pair).verdict for pair in words.PAIRS]
    assert [verdict == "Unrelated" for verdict in verdicts] == [False, True, False]

    session.notebook.merge(notebook.EXAMPLES)
    firsts = [session.notebook.listing(query).notes[0].id for query in notebook.QUERIES]
    assert firsts == [1, 0, 2]

    assert all(classify.judge(session.classifier(), table, t).sure for t in classify.EXAMPLES)
    session.lessons.merge(lessons.EXAMPLES)
    taught = [
        classify.judge(session.lessons.classifier(), table, t) for t in classify.TAUGHT_EXAMPLES
    ]
    assert [(v.sure, v.top[0].label) for v in taught] == [(True, name) for name in lessons.EXAMPLES]


def test_half_a_question_or_gibberish_gets_no_score(table):
    assert words.analogy(table, "man", "king", "") == words.Answer()
    assert words.analogy(table, "man", "zxqvj", "woman").words == []
    assert words.compare(table, "car", " ") == words.Comparison()
    assert words.compare(table, "car", "zxqvj").score is None


def test_two_words_score_their_share_of_equal_bits(table):
    result = words.compare(table, "car", "truck")
    assert result.differing == np.unpackbits(table["car"] ^ table["truck"]).sum()
    assert result.score == 1 - result.differing / 256


def test_one_correction_changes_the_answer_and_can_be_undone(session, table):
    def answer():
        verdict = classify.judge(session.lessons.classifier(), table, "pasta for dinner")
        return verdict.sure and verdict.top[0].label

    session.lessons.merge(lessons.EXAMPLES)
    before = session.lessons.relabel("pasta for dinner", " WORK")
    assert answer() == "work"
    assert session.lessons.relabel("pasta for dinner", before) == "work"
    assert (answer(), session.lessons.examples) == ("food", lessons.EXAMPLES)


@pytest.mark.parametrize(
    ("text", "preview"),
    [
        ("  See the\n\nDentist,  my dentist\n", "See the Dentist, my dentist"),
        (
            "Monday is busy, with two meetings and a report, but then the dentist at nine",
            "…and a report, but then the dentist at nine",
        ),
    ],
)
def test_a_found_note_shows_and_marks_the_words_that_matched(session, text, preview):
    session.notebook.merge([text])
    (note,) = session.notebook.listing("dentist").notes
    assert note.preview == preview
    assert note.spans == tuple(m.span() for m in re.finditer("dentist", preview, re.IGNORECASE))
    assert session.notebook.listing("").notes[0].spans == ()
