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
class Verdict:
    sure: bool = False
    top: list["bitlex.Prediction"] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # the words behind the first label
    labels: list[str] = field(default_factory=list)  # that a correction may choose, likeliest first
    remark: str = ""


def judge(model: "bitlex.Classifier", table: "bitlex.Table", text: str) -> Verdict:
    if not text.strip():
        names = ", ".join(model.labels[:_NAMED]) + ("…" if len(model.labels) > _NAMED else ".")
        return Verdict(remark=f"This model knows {len(model.labels):,} labels: {names}")
    ranked = model.predict(text, k=_CORRECTIONS, threshold=0.0)
    sure = bool(ranked) and ranked[0].probability >= model.threshold
    influences = [each for each in model.explain(text) if each.weight > 0] if sure else []
    strong = (each.word for each in influences if each.weight >= influences[0].weight / 5)
    labels = [each.label for each in ranked] or model.labels[:_CORRECTIONS]
    reasons = list(dict.fromkeys(strong))[:5]
    return Verdict(sure, ranked[:_SHOWN], reasons, labels[sure:], remark(table, text))
