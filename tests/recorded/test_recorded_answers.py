"""Real texts in ten languages get the codes, tokens, labels and hits that were recorded."""

import json

import pytest

from tests.recorded.answers import CASES, DIGESTS, NEAR_TIE, answered


@pytest.mark.parametrize(("kind", "language", "table"), CASES)
def test_answers_are_the_recorded_ones(kind, language, table):
    recorded = json.loads(DIGESTS.read_bytes())[f"{kind} {language} {table}"].split()
    changed = [
        (text, answer.exact)
        for (text, answer), digest in zip(answered(kind, language, table), recorded, strict=True)
        if digest not in (answer.digest, NEAR_TIE)
    ]
    assert not changed
    assert recorded.count(NEAR_TIE) < len(recorded) / 2
