"""Joins one language's generated and real clauses into texts, typed as people type them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from bitlex.intents.requests import Kind, Polarity
from bitlex_export.bundled.requests.english import ANY, Labelled
from bitlex_export.bundled.requests.grammar import Grammar, Verb

# How often a text has these clauses. A word in capitals names what may join its neighbours.
_PLANS = {
    "request": 22, "prohibition": 13, "question": 11, "mention": 11, "hint": 8, "denial": 2,
    "retraction": 0.3, "reason": 1, "correction request": 0.3, "denial request": 0.4,
    "request retraction": 5, "request retraction reason": 1.5, "hint retraction": 0.3,
    "request correction request": 4, "request correction fragment": 2.5,
    "request retraction request": 1.5, "request AND request retraction": 0.3,
    "request AND request": 8, "request AND request AND request": 1, "terse AND terse": 1.5,
    "request prohibition AND request": 0.7, "request AND question": 0.5, "question request": 0.5,
    "reason SO request": 4.5, "hint SO request": 2.5, "mention SO request": 1,
    "request BECAUSE reason": 3, "request BECAUSE hint": 1,
    "reason SO prohibition": 2, "hint SO prohibition": 0.7, "prohibition BECAUSE reason": 2,
    "prohibition BUT request": 1.5, "request BUT prohibition": 1, "prohibition request": 1,
    "ban BUT terse": 2,
    "request AND prohibition": 1, "prohibition AND request": 1,
    "reason question": 0.7, "question BECAUSE reason": 0.4, "hint question": 0.5,
    "mention BUT mention": 0.7, "mention AND mention": 0.5, "mention BECAUSE reason": 0.5,
    "reason sequel": 1, "hint sequel": 0.5, "prose": 5, "prose prose": 0.7,
    "hint mention": 0.5, "hint hint": 0.7, "hint denial": 0.3,
}  # fmt: skip
_KINDS = {kind.name.lower(): frozenset({kind}) for kind in Kind} | {
    "correction": frozenset({Kind.RETRACTION}),
    "fragment": frozenset({Kind.REQUEST}),
    "terse": frozenset({Kind.REQUEST}),
    "ban": frozenset({Kind.PROHIBITION}),
    "sequel": frozenset({Kind.REQUEST}),
    "reason": frozenset({Kind.HINT, Kind.MENTION}),
}
_STAND_INS = {"prose": "mention", "ban": "prohibition"}  # in a language that lacks the section
# The share of each section's clauses that are real ones, where a language has enough of those.
_REAL = {"request": 0.3, "question": 0.4, "mention": 0.2, "reason": 0.5, "hint": 0.25}
_ENOUGH = 3_000
_QUOTED = (
    "prohibition",
    "prohibition",
    "question",
    "mention",
    "reason",
    "reason",
    "denial",
    "hint",
)
_NEUTRAL = frozenset({Polarity.NEUTRAL})
_UNDIRECTED = frozenset({Polarity.NEUTRAL, Polarity.POSITIVE})
_UNDOING = {"cancel", "undo", "reverse", "revoke", "withdraw", "stop", "call", "take", "scrap"}
_PARTICLES = {"on", "off", "up", "down", "out", "in", "back", "away"}
_PUNCTUATION = [", "] * 6 + [". "] * 2 + ["... ", " - ", "! ", "; "]
_OBJECT = re.compile(
    r"(the|my|this|that|an?|all|some)( (?!(on|off|up|down|out|in|back)\b)\S+){1,7}"
)
_MARKS = re.compile(r"[,.!?;¿¡，。！？、؟،।]")
_ACCENTS_AND_APOSTROPHES = re.compile(r"(?<=[a-z])[\u0300-\u036f]|(?<=n)'(?=t)|'(?=[sm] )")


class Writer:
    def __init__(
        self,
        grammar: Grammar,
        real: Iterable[Labelled],
        mined: list[Verb],
        prose: list[Labelled],
        space: str,
    ) -> None:
        """Only English has `mined` verbs and `prose`. `space` is what parts words."""
        self._grammar, self._mined, self._prose, self._space = grammar, mined, prose, space
        english = [verb for verb in grammar.verbs if mined and verb["v"]]
        self._undoing = [
            v
            for v in english
            if v["v"] in _UNDOING and v["polarity"] == "cancel" and v["prt"] in ("", "back", "off")
        ]
        self._nouns = [
            verb for verb in english if verb["noun"] != "-" and "{o}" not in verb["noun"]
        ]
        self._free = _free_verbs(grammar.verbs)
        self._objects = [verb["o"] for verb in self._free] * 10
        self._objects += [verb["o"] for verb in mined if _OBJECT.fullmatch(verb["o"])]
        self._random: Random = grammar.random
        self._real: defaultdict[str, list[Labelled]] = defaultdict(list)
        for sentence in real:
            self._real[_section(sentence.kinds)].append(sentence)

    def text(self) -> list[Labelled]:
        """Returns a text's clauses, each with what parts it from the next."""
        random, joint = self._random, ""
        clauses: list[Labelled] = []
        plan = random.choices([*_PLANS], [*_PLANS.values()])[0].split()
        verb = self._verb()
        for section, following in zip(plan, [*plan[1:], None], strict=True):
            if section.isupper():
                continue
            clause = self._clause(section, verb, may_refer=bool(clauses))
            if plan == ["retraction"]:  # with nothing to take back, "skip it" may be a request
                clause = clause._replace(kinds=clause.kinds | _KINDS["request"])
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
                and self._chance(0.9 if following == "AND" or section == "ban" else 0.35)
            ):
                joint = self._word(following.lower())
            if following and not _MARKS.fullmatch(text[-1]):
                text += random.choice([" ", " ", ", "] if joint else _PUNCTUATION)
            elif not following and self._chance(0.1):
                text += random.choice(".!?" if section == "request" else ".!")
            clauses.append(clause._replace(text=text + " "))
            verb = verb if following != "AND" and self._chance(0.25) else self._verb()
        return self._typed(clauses)

    def _clause(self, section: str, verb: Verb, *, may_refer: bool) -> Labelled:
        sections, real = self._grammar.sections, self._real[section]
        if section == "prose" and self._prose:
            return self._random.choice(self._prose)
        section = section if section in sections else _STAND_INS.get(section, "request")
        if section == "request" and "quote" in sections and self._chance(0.09):
            kinds = self._random.choices(_QUOTED, k=1 + self._chance(0.35))
            quoted = ", ".join(self._clause(kind, verb, may_refer=False).text for kind in kinds)
            return Labelled(f"{self._word('quote')} {quoted}", _KINDS[section], _UNDIRECTED)
        if self._chance(_REAL.get(section, 0.03) * min(len(real) / _ENOUGH, 1)):
            sentence = self._random.choice(real)
            return sentence._replace(text=sentence.text.rstrip(".。"))
        text, has_verb = self._grammar.draw(section, self._varied(verb, may_refer))
        if self._mined and self._chance(0.5 if section == "terse" else 0.06):
            text = re.sub(r"\b(the|my|an?) ", "", text)
        if "aside" in sections and len(words := text.split()) > 2 and self._chance(0.06):
            words.insert(
                min(self._random.randrange(1, len(words)), self._random.randrange(1, 4)),
                f", {self._word('aside')},",
            )
            text = " ".join(words)
        if verb["polarity"] == "inquiry":
            is_asked = has_verb and _KINDS[section] == _KINDS["request"]
            return Labelled(text, _KINDS["inquiry" if is_asked else section], _NEUTRAL)
        polarities = frozenset(Polarity[name.upper()] for name in verb["polarity"].split())
        is_directed = has_verb and _KINDS[section] <= {Kind.REQUEST, Kind.PROHIBITION}
        neutral = _NEUTRAL if section in ("hint", "fragment") else ANY
        return Labelled(text, _KINDS[section], polarities if is_directed else neutral)

    def _varied(self, verb: Verb, may_refer: bool) -> Verb:
        """Gives an English verb a pronoun for an object, or its particle before the object."""
        if not (self._mined and verb["v"]):  # a terse form, such as "lights off", has no verb
            return verb
        if "noun" in verb and self._chance(0.3 * may_refer + 0.03):
            return verb | {"o": "(it|it|it|them|that|this one|one|everything)"}
        if verb["prt"] in _PARTICLES and self._chance(0.4):
            forms = [form for form in ("v", "s", "ing", "past", "part") if verb[form] != "-"]
            return verb | {form: f"{verb[form]} {verb['prt']}" for form in forms} | {"prt": ""}
        return verb

    def _typed(self, clauses: list[Labelled]) -> list[Labelled]:
        """Drops punctuation, apostrophes or accents from some texts."""
        bare, lazy = self._chance(0.4), self._chance(0.25)

        def typed(text: str) -> str:
            text = _MARKS.sub(" ", text).replace(" - ", " ") if bare else text
            if lazy:
                text = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFD", text))
            return re.sub(r"\s+", self._space, text)

        return [clause._replace(text=typed(clause.text)) for clause in clauses]

    def _verb(self) -> Verb:
        """Draws a row of the frames, a real command, or a row that undoes another."""
        if self._mined and self._chance(0.3):
            return self._random.choice(self._mined)
        if self._mined and self._chance(0.06):
            undoing, done = map(self._random.choice, (self._undoing, self._nouns))
            polarity = "positive" if done["polarity"] in ("negative", "cancel") else "cancel"
            noun = re.sub(r"^an? ", "(the|my|that) ", done["noun"])
            return undoing | {"polarity": polarity, "o": noun, "noun": "-"}
        if self._chance(0.35):  # or the network would learn a polarity from its usual objects
            verb, donor = self._random.choice(self._free), self._random.choice(self._objects)
            return verb | {"o": donor} | ({"noun": "-"} if self._mined else {})
        return self._random.choice(self._grammar.verbs)

    def _word(self, section: str) -> str:
        return self._grammar.draw(section, self._grammar.verbs[0])[0]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _section(kinds: frozenset[Kind]) -> str:
    """Returns the section whose place a real sentence of these kinds may take."""
    if kinds >= _KINDS["reason"]:
        return "reason"
    return "request" if Kind.INQUIRY in kinds else min(kinds).name.lower()


def _free_verbs(verbs: list[Verb]) -> list[Verb]:
    """Returns the rows whose verb has one polarity, whatever its object."""

    def key(verb: Verb) -> tuple[str, str]:
        return [*verb.values()][2], verb.get("prt", "")

    polarities = Counter(verb for verb, _ in {(key(each), each["polarity"]) for each in verbs})
    return [
        verb
        for verb in verbs
        if verb["o"]
        and key(verb)[0]
        and "{" not in key(verb)[1]
        and (polarities[key(verb)] == 1 or verb["polarity"] == "cancel")
    ]
