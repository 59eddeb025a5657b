"""The small classifier that the user's corrections teach. It is kept only in memory."""

import re

import bitlex
from bitlex_app.logic.ask.corrections import Correction, Corrections, key
from bitlex_app.logic.ask.jobs import ACTIONS, JOBS, NOTHING, SURE

_OTHER = "_"  # the label of the texts that it leaves to the fitted model
_CHATTER = ("hello there", "thanks", "set an alarm for 7", "what is the weather", "I am so tired")
_LATEST, _LONGEST = 200, 200  # the corrections that it learns from, and their characters
_LEAST = 0.5  # probability, chosen on made-up corrections and the development texts


class Taught:
    """One example says little, so it overrules the fitted model only for a text of like wording,
    which that model is unsure of, or misreads in the same way.
    """

    def __init__(
        self, fitted: "bitlex.Classifier", table: "bitlex.Table", corrections: Corrections
    ) -> None:
        self._fitted, self._table, self._corrections = fitted, table, corrections
        self._learnt: dict[str, Correction] = {}
        self._classifier: bitlex.Classifier | None = None
        self._mistakes: list[tuple[Correction, str]] = []  # each with the fitted model's reading

    def is_corrected(self, text: str) -> bool:
        return key(text) in self._corrections.kept

    def job(self, text: str) -> str | None:
        if correction := self._corrections.kept.get(key(text)):
            return correction.job
        if self._learnt is not self._corrections.kept:
            self._learn()
        for answer in self._classifier.predict(text, threshold=_LEAST) if self._classifier else ():
            reading, is_sure = self._reading(text)
            for correction, mistake in self._mistakes:
                is_repeated = correction.job == answer.label and (reading == mistake or not is_sure)
                if is_repeated and _are_alike(correction.text, text):
                    return answer.label
        return None

    def _reading(self, text: str) -> tuple[str, bool]:
        """Returns the fitted model's first job or reason to decline, and whether it is sure."""
        result = self._fitted.parse(text)
        asked = ((each.label, each.probability >= SURE) for each in result.intents)
        return [*asked, *((each.reason, True) for each in result.declined), (NOTHING, False)][0]

    def _learn(self) -> None:
        self._learnt, self._classifier, self._mistakes = self._corrections.kept, None, []
        examples = {_OTHER: [*_CHATTER, *(job.example for job in JOBS.values() if job.example)]}
        for each in [*self._learnt.values()][-_LATEST:]:
            self._mistakes.append((each, self._reading(each.text)[0]))
            text = each.text[:_LONGEST]
            for example in filter(self._table.explain, (text, self._frame(text, each.job))):
                examples.setdefault(each.job, []).append(example)
        if len(examples) > 1:
            actions = [job for job in ACTIONS if job in examples]
            self._classifier = bitlex.Classifier.teach(self._table, examples, actions=actions)

    def _frame(self, text: str, job: str) -> str:
        """Returns a text without its slots. It teaches that the other words are what matters."""
        for slot in reversed(self._fitted.slots(text, job) if job != NOTHING else ()):
            text = text[: slot.start] + text[slot.end :]
        return text


def _are_alike(first: str, second: str) -> bool:
    """Tells whether two texts start with the same word, or share most of their words."""
    a, b = (re.findall(r"\w+", text.casefold()) for text in (first, second))
    return a[:1] == b[:1] or 2 * len({*a} & {*b}) > len({*a, *b})
