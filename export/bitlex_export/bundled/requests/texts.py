"""Joins one language's generated and real clauses into texts, typed as people type them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from random import Random

from bitlex.intents.requests import Kind, Polarity
from bitlex_export.bundled.requests.english import ANY, Labelled
from bitlex_export.bundled.requests.grammar import Grammar, Verb

# How often a text has these clauses. A word in capitals names what may join its neighbours.
_PLANS = {
    "request": 20, "prohibition": 13, "question": 12, "mention": 12, "hint": 8, "denial": 2,
    "retraction": 0.3, "reason": 1,
    "request retraction": 5, "request retraction reason": 1.5, "request correction request": 4.5,
    "request retraction request": 1.5, "request AND request": 3, "request AND request retraction": 0.3,
    "reason SO request": 3, "hint SO request": 2, "mention SO request": 1, "request BECAUSE reason": 2,
    "request BECAUSE hint": 1, "reason SO prohibition": 2, "hint SO prohibition": 0.7,
    "prohibition BECAUSE reason": 2, "prohibition BUT request": 1.5, "request BUT prohibition": 1,
    "request AND prohibition": 0.5, "prohibition AND request": 0.3, "question request": 0.5,
    "request AND question": 0.5, "reason question": 0.7, "question BECAUSE reason": 0.4,
    "mention BUT mention": 0.7, "mention BECAUSE reason": 0.5, "hint hint": 0.7, "hint retraction": 0.3,
    "denial request": 0.2, "hint denial": 0.3, "correction request": 0.3, "hint question": 0.5,
}  # fmt: skip
_KINDS = {kind.name.lower(): frozenset({kind}) for kind in Kind} | {
    "correction": frozenset({Kind.RETRACTION}),
    "reason": frozenset({Kind.HINT, Kind.MENTION}),
}
_REAL = {
    "request": 0.3,
    "question": 0.4,
    "mention": 0.3,
    "reason": 0.5,
    "hint": 0.15,
    "prohibition": 0.03,
}
_MINED = 0.35  # the share of verbs that come from real commands
_QUOTING = 0.05  # the share of requests that hold another clause, as a message or a title
_QUOTED = ("prohibition", "question", "mention", "reason", "reason", "denial", "hint")
_UNDIRECTED = frozenset({Polarity.NEUTRAL, Polarity.POSITIVE})
_FEW = 3_000  # real clauses of a kind, below which they are drawn less often
_PARTICLES = {"on", "off", "up", "down", "out", "in", "back", "away"}
_PUNCTUATION, _MARKS = (
    [", "] * 6 + [". "] * 2 + ["... ", " - ", "! ", "; "],
    re.compile(r"[,.!?;¿¡，。！？、؟،।]"),
)


class Writer:
    def __init__(
        self, grammar: Grammar, real: Iterable[Labelled], mined: list[Verb], space: str
    ) -> None:
        """Only English has `mined` verbs. `space` is what parts words."""
        self._grammar, self._mined, self._space = grammar, mined, space
        self._random: Random = grammar.random
        self._real: defaultdict[str, list[Labelled]] = defaultdict(list)
        for sentence in real:
            is_statement = sentence.kinds == _KINDS["reason"]
            self._real["reason" if is_statement else min(sentence.kinds).name.lower()].append(
                sentence
            )

    def text(self) -> list[Labelled]:
        """Returns a text's clauses, each with what parts it from the next."""
        random, clauses, joint = self._random, [], ""
        plan = random.choices([*_PLANS], [*_PLANS.values()])[0].split()
        verb = self._verb()
        for section, following in zip(plan, [*plan[1:], None], strict=True):
            if section.isupper():
                continue
            clause = self._clause(section, verb, may_refer=bool(clauses))
            text = clause.text
            if self._chance(0.15 if not clauses else 0.03):
                text = self._word("opener") + random.choice([", ", " "]) + text
            if section in ("request", "prohibition") and self._chance(0.15):
                text = re.sub(
                    r"(?=\W*$)",
                    random.choice([", ", " ", " "]) + self._word("closer"),
                    text,
                    count=1,
                )
            text, joint = f"{joint} {text}", ""
            if (
                following
                and following.isupper()
                and self._chance(0.9 if following == "AND" else 0.35)
            ):
                joint = self._word(following.lower())
            if following and not _MARKS.fullmatch(text[-1]):
                text += random.choice([" ", " ", ", "] if joint else _PUNCTUATION)
            elif not following and self._chance(0.1):
                text += random.choice(".!?" if section == "request" else ".!")
            clauses.append(clause._replace(text=text + " "))
            verb = verb if self._chance(0.3) else self._verb()
        return self._typed(clauses)

    def _clause(self, section: str, verb: Verb, *, may_refer: bool) -> Labelled:
        if section == "request" and "quote" in self._grammar.sections and self._chance(_QUOTING):
            quoted = self._clause(self._random.choice(_QUOTED), verb, may_refer=False)
            return Labelled(f"{self._word('quote')} {quoted.text}", _KINDS[section], _UNDIRECTED)
        real = self._real[section]
        if self._chance(_REAL.get(section, 0) * min(len(real) / _FEW, 1)):
            sentence = self._random.choice(real)
            return sentence._replace(text=sentence.text.rstrip(".。"))
        is_english = bool(self._mined and verb["v"])  # and no terse form, such as "lights off"
        if is_english and "noun" in verb and self._chance(0.3 * may_refer + 0.02):
            verb = verb | {"o": "(it|it|them|that)"}
        elif is_english and verb["prt"] in _PARTICLES and self._chance(0.4):
            forms = [form for form in ("v", "s", "ing", "past", "part") if verb[form] != "-"]
            verb = verb | {form: f"{verb[form]} {verb['prt']}" for form in forms} | {"prt": ""}
        text, has_verb = self._grammar.draw(section, verb)
        polarities = frozenset(Polarity[name.upper()] for name in verb["polarity"].split())
        is_directed = has_verb and section in ("request", "prohibition")
        neutral = frozenset({Polarity.NEUTRAL}) if section == "hint" else ANY
        return Labelled(text, _KINDS[section], polarities if is_directed else neutral)

    def _typed(self, clauses: list[Labelled]) -> list[Labelled]:
        """Drops punctuation, apostrophes or accents from some texts."""
        bare, lazy = self._chance(0.4), self._chance(0.25)

        def typed(text: str) -> str:
            text = _MARKS.sub(" ", text).replace(" - ", " ") if bare else text
            if lazy:
                text = re.sub(
                    r"(?<=[a-z])[\u0300-\u036f]|(?<=n)'(?=t)|'(?=[sm] )",
                    "",
                    unicodedata.normalize("NFD", text),
                )
            return re.sub(r"\s+", self._space, text)

        return [clause._replace(text=typed(clause.text)) for clause in clauses]

    def _verb(self) -> Verb:
        return self._random.choice(
            self._mined if self._mined and self._chance(_MINED) else self._grammar.verbs
        )

    def _word(self, section: str) -> str:
        return self._grammar.draw(section, self._grammar.verbs[0])[0]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability
