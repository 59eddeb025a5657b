import pytest

import bitlex
from bitlex.classifier import few_shot, teaching
from tests.device import interrupts, small_tables

EXAMPLES = {"pets": ["cat", "dog"], "weather": ["rain", "snow"], "food": ["soup"]}


@pytest.mark.desktop
@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda model: model.add("pets", "kittens"), KeyboardInterrupt),
        (lambda model: model.remove("food"), MemoryError),
    ],
)
def test_a_change_that_raises_at_any_line_changes_nothing(tmp_path, monkeypatch, change, error):
    monkeypatch.setattr(few_shot, "_BACKGROUND_ROWS", 2)  # more rows reach no more lines
    monkeypatch.setattr(teaching, "_FEW", 0)  # so that `add` goes on from its training state
    monkeypatch.setattr(teaching, "_GROWTH", 1)
    table = small_tables.table(tmp_path, ["cat", "dog", "rain", "snow", "soup", "kitten"])
    model, untouched = (bitlex.Classifier.teach(table, EXAMPLES) for _ in range(2))

    def state(model):
        return model.examples, model.predict_many(["kittens", "soup"], 3, 0)

    states = [state(model) for _ in interrupts.at_every_line(lambda: change(model), error)]
    assert len(states) > 100
    assert states == [state(untouched)] * len(states)
    change(untouched)
    assert state(model) == state(untouched) != states[0]
