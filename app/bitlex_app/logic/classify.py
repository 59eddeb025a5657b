"""The Classify screen."""

from dataclasses import dataclass, field

import bitlex
from bitlex_app.logic.bits import remark

EXAMPLES = ("wake me up at seven", "will it rain tomorrow", "play some jazz")  # for the starter
TAUGHT_EXAMPLES = ("pasta for dinner", "pack for the airport", "prepare for the meeting")

_SHOWN = 3
_NAMED = 6
_CORRECTIONS = 12


@dataclass(frozen=True)
class Result:
    answers: int = 0  # how many of `top` apply; none means "Not sure"
    top: list["bitlex.Prediction"] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # the words behind the first label
    labels: list[str] = field(default_factory=list)  # that a correction may choose, likeliest first
    remark: str = ""


def predict(model: "bitlex.Classifier", table: "bitlex.Table", text: str) -> Result:
    if not text.strip():
        names = ", ".join(model.labels[:_NAMED]) + ("…" if len(model.labels) > _NAMED else ".")
        return Result(remark=f"This model knows {len(model.labels):,} labels: {names}")
    answers = model.predict(text)
    others = [each for each in model.predict(text, _CORRECTIONS, 0.0) if each not in answers]
    influences = [each for each in model.explain(text) if each.weight > 0] if answers else []
    strong = (each.word for each in influences if each.weight >= influences[0].weight / 5)
    labels = [each.label for each in others] if answers or others else model.labels[:_CORRECTIONS]
    top = [*answers, *others][: max(len(answers), _SHOWN)]
    return Result(len(answers), top, [*dict.fromkeys(strong)][:5], labels, remark(table, text))
