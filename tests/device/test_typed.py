"""Whatever people type gets an answer, no answer or our own error."""

import os
import random
from contextlib import suppress

import pytest

import bitlex
from tests import intents

PIECES = [
    *["wi", "fi", "to", "day", "e", "mail", "Queen", "qeuen", "s", "un", "ing", "card", "42"],
    *" \t\n\0-_'’.!$=<[\\",
    *["\u0301", "\u200d", "\ufeff", "\ud83d", "\U0010ffff", "\ufdfa", "\x1b[0m", "\u0085"],
    *["ß", "İ", "ΟΔΟΣ", "ｆｉ", "हिन्दी", "日本", "👍🏽", "x" * 45],
]


@pytest.fixture(scope="module")
def table():
    return bitlex.load()


def test_a_word_with_a_stray_hyphen_is_the_first_suggestion(table):
    for typed, meant in (("lap-top", "laptop"), ("tho-u", "thou")):
        with pytest.raises(bitlex.UnknownWordError) as caught:
            table.most_similar(typed)
        assert caught.value.suggestions[0] == meant


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_no_text_gives_another_error_or_a_score_out_of_range(table):
    draw, notes, scores = random.Random(0), bitlex.TextIndex(table), []
    model = bitlex.Classifier.teach(table, intents.TRAIN)
    calls = (
        lambda text: [score for _, score in table.most_similar(text, topn=1)],
        lambda text: [table.similarity(table.guess(text), table.encode(text))],
        lambda text: [table.text_similarity(text, "a card") or 0, len(table.complete(text, 1))],
        lambda text: [token.weight for token in table.explain(text)],
        lambda text: [hit.score for hit in notes.search(text)],
        lambda text: [notes[notes.add([text])[0]] == text],
        lambda text: [answer.probability for answer in model.predict(text, 3, 0)],
        lambda text: [abs(word.weight) / 1e3 for word in model.explain(text)],
    )
    for _ in range(80 * int(os.environ.get("BITLEX_FUZZ", "1"))):
        text = "".join(draw.choices(PIECES, k=draw.randrange(6)))
        for call in calls:
            with suppress(bitlex.BitlexError):
                scores += call(text)
    assert len(scores) > 400
    assert all(0 <= score <= 1 for score in scores)
