"""Labels real English sentences by how they open, and turns real commands into verbs for frames.

The rules give a set of kinds, and none where they cannot tell. A translation takes the same label.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bitlex.intents.requests import Kind, Polarity
from bitlex_export.bundled.requests.grammar import Verb
from bitlex_files.opening import read_lines

ANY = frozenset(Polarity)


class Labelled(NamedTuple):
    text: str
    kinds: frozenset[Kind]
    polarities: frozenset[Polarity] = ANY


_AUXILIARY = "is|are|was|were|am|do|does|did|has|have|had|will|would|should|can|could|may|shall"
_PRONOUN = "i|you|we|he|she|it|they|there|this|that|tom|mary"
_PEOPLE = "mother|father|brother|sister|friend|parent|neighbou?r|teacher|wife|husband|son|boy|girl"
_PAST = "went|saw|made|took|gave|put|sent|bought|paid"
_NEGATOR = r".*(n't|\b(not|no|never|cannot|nothing|nobody|dont|cant)\b)"
_ASKING = (
    r"(please |(can|could|would|will) you (please )?|let's |(can|could|may) i |help me |"
    r"(i|we)('d like| would like| want| need) (you )?to |how (do|can) i |why don't you )+"
)
_SEVERAL_CLAUSES = re.compile(
    r"[,;:!?.] |[()\"{}|]| - |\b(but|because|so|then|and (i|we|you|it|can|please))\b"
)
_MAY_ASK = re.compile(
    rf"\b(please|want|need|like|let|you|me|wh\w+|how|{_AUXILIARY}|on|off|up|down)\b"
)
_FRAGMENT = 6  # words, up to which a text with no verb at its start is a hint
_WITHIN_A_CLAUSE = re.compile(
    rf"\b[AaPp]\. ?[Mm]\.?|"
    rf",(?= please\W*$| \d| (?!(?i:{_AUXILIARY}|{_PRONOUN}|please|wh|how))[A-Z])"
)
_RELAYING = re.compile(r"remind|\b(text|message|tell|ask|note|call)\b.* and (say|tell|ask|let)")
_INQUIRING = re.compile(
    r"(show|list|display|view|read|review|see|know|find out|(pull|look) up|let me know) |"
    r"check (?!(me )?(in|out|off))|(tell|inform|update) me (?!(to|an?|another) )|"
    r"give me (a list|\w* ?(info|detail))"
)
_MAY_INQUIRE = re.compile(r"(find|search|look|provide|report|print|give me|get the) ")
_DIRECTED = re.compile(r"\b(on|off|up|down|out|in|back|away|more|less|\w+er)\b")
_R, _H, _Q, _M, _I = Kind.REQUEST, Kind.HINT, Kind.QUESTION, Kind.MENTION, Kind.INQUIRY
# The first that matches the start of a sentence counts.
_OPENINGS: list[tuple[str, set[Kind]]] = [
    (r"(please )?(don't|do not|never) (forget|hesitate|worry|you|miss|mind|let|be)\b", set()),
    (r"(please )?(don't|do not|never) \w+ ", {Kind.PROHIBITION}),
    (r"(tell|show|let) me (if|whether|wh|how|know)|(check|see|find out) (if|wh)", {_I, _Q}),
    (r".*\b(to know|wonder|tell me|should(n't)?|must(n't)?|had better|'d better|rather)\b", set()),
    (r"(how|what) about|why (not|can't)|(can|could|would|won't|can't) (you|we)\b|how to ", set()),
    (r"(i|we) (don't|do not|no longer|never) (want|need)", {_H, _M, Kind.PROHIBITION}),
    (r"you (don't|do not|can|may|need|have)", set()),
    (r"((i|we)('d like| would like| want| need)|(may|can|could) i (have|get)) (?!to )", {_R}),
    (r"(i|we)('m| am|'re| are) (looking|searching|interested|trying|hoping)", {_R, _H}),
    (r"(i|we)('d| would| will|'ll)? (prefer|love|require|take|be needing)\b", {_R, _H}),
    (r"(wh(at|o|en|ere|y|ich|ose)|how)('?s)? (?!an? )", {_Q}),
    (rf"({_AUXILIARY})(n't)? ({_PRONOUN}|any\w*|some\w+|every\w+)\b", {_Q}),
    (r"(is|are|was|were|does|did|has|will)(n't)? ", {_Q}),
    (r".*\?$", set()),
    (r"(i|we) (have |'ve )?(lost|forgot|forgotten|can't|cannot|am unable)\b|.*\btoo \w+", {_H}),
    (rf"(i'm|i am|it's|it is|that's|that is|this is|i don't|it doesn't){_NEGATOR}", set()),
    (r"(i'm|i am|i feel|it's|it is|that's|that is|this|sounds|thanks?|yes|ok)\b(?!.*ed\b)", {_H}),
    (rf"(tom|mary|he|she|they|people|everyone|someone|(my|our|the) ({_PEOPLE})s?)\b", {_M}),
    (rf"(i|we) (\w+ed|{_PAST}|always|often|usually|used to)\b", {_M}),
    (rf"(the|an?) (?!{_NEGATOR}|.*\b(is|are|been)\b).*\b(\w+ed|{_PAST})\b", {_M}),
    (r"(i|we|my|our|the|it|this|that|there|his|her|your|a|an)\b", {_H, _M}),
]
_RULES = [(re.compile(pattern), frozenset(kinds)) for pattern, kinds in _OPENINGS]
_COMMAND = re.compile(rf"({_ASKING})?([a-z]+) (.*?)( please)?[.!?]*$")
_AFTER_A_VERB = re.compile(r"(me|my|the|an?|all|this|that|it|some|your|up|down|on|off|out)\b")


class Labeller:
    def __init__(self, verbs: list[Verb], wordnet: Path) -> None:
        self._lemmas = {
            line.split()[0] for line in read_lines(wordnet / "index.verb") if line.strip()
        }
        self._lemmas -= {
            "be",
            "have",
            "do",
            "like",
            "please",
            "thank",
            "will",
            "can",
            "even",
            "last",
        }
        self._irregular: defaultdict[str, list[str]] = defaultdict(list)
        for form, lemma, *_ in map(str.split, read_lines(wordnet / "verb.exc")):
            self._irregular[lemma].append(form)
        self._rows: defaultdict[str, list[Verb]] = defaultdict(list)
        for verb in verbs:
            self._rows[verb["v"]].append(verb)

    def label(self, sentence: str) -> Labelled | None:
        text = sentence.lower().replace("’", "'")
        if self._has_several_clauses(sentence):
            return None
        command = self._command(text)
        rules = _RULES[:3] if command else _RULES
        if (kinds := next((k for rule, k in rules if rule.match(text)), None)) is not None:
            return Labelled(sentence, kinds) if kinds else None
        if command:
            return Labelled(sentence, _kinds(*command), self._polarities(*command))
        words = re.findall(r"[\w']+", text)
        if words and self._lemmas.isdisjoint(words[:2]) and not _MAY_ASK.search(text):
            return Labelled(sentence, frozenset({_H} if len(words) <= _FRAGMENT else {_H, _M}))
        return None

    def verb(self, sentence: str) -> Verb | None:
        """Returns a command's verb with the rest of it as the object, if its forms are known."""
        text = sentence.lower()
        if (
            self._has_several_clauses(sentence)
            or re.match(_NEGATOR, text)
            or not (command := self._command(text))
        ):
            return None
        lemma, rest = command
        if not (forms := self._forms(lemma)):
            return None
        if len(kinds := _kinds(*command)) > 1:
            return None
        named = kinds if _I in kinds else self._polarities(*command)
        polarities = " ".join(each.name.lower() for each in sorted(named))
        # With the rest of a sentence for a subject, a passive would be nonsense.
        is_object = _AFTER_A_VERB.match(rest) and rest.count(" ") < 3 and not rest.startswith("me")
        return (
            forms
            | {"polarity": polarities, "o": rest, "prt": ""}
            | ({} if is_object else {"part": "-"})
        )

    def rare_verbs(self, is_common: Callable[[str], bool]) -> list[Verb]:
        """Returns the forms of everyday verbs that no row has, and that go no particular way."""
        lemmas = (
            x for x in sorted(self._lemmas - self._rows.keys()) if x.isalpha() and is_common(x)
        )
        found = (self._forms(x) for x in lemmas if self._polarities(x, "") != ANY)
        return [forms | {"polarity": "neutral positive", "prt": ""} for forms in found if forms]

    def _has_several_clauses(self, sentence: str) -> bool:
        text = _WITHIN_A_CLAUSE.sub(" ", sentence).lower()
        joins_verbs = not self._lemmas.isdisjoint(re.findall(r" and (\w+) \w", text))
        return bool(_SEVERAL_CLAUSES.search(text) or (joins_verbs and not _RELAYING.search(text)))

    def _command(self, text: str) -> tuple[str, str] | None:
        match = _COMMAND.match(text)
        if not match or (lemma := match[match.re.groups - 2]) not in self._lemmas:
            return None
        rest = match[match.re.groups - 1]
        is_sure = match[1] or lemma in self._rows or _AFTER_A_VERB.match(rest)
        is_noun = re.match(rf"(\w+ )?({_AUXILIARY})\b", rest) and not match[1]
        return (lemma, rest) if is_sure and not is_noun else None

    def _polarities(self, lemma: str, rest: str) -> frozenset[Polarity]:
        rows = self._rows.get(lemma, [])
        names = (row["polarity"].replace("inquiry", "neutral") for row in rows if not row["prt"])
        plain = {Polarity[name.upper()] for name in names}
        if not rows:
            is_open = lemma.startswith(("un", "de", "dis")) or _DIRECTED.search(rest)
            return ANY if is_open else frozenset({Polarity.NEUTRAL, Polarity.POSITIVE})
        has_particles = any(row["prt"] for row in rows)
        return frozenset(plain) if plain and not (has_particles and _DIRECTED.search(rest)) else ANY

    def _forms(self, lemma: str) -> Verb | None:
        names = ("v", "s", "ing", "past", "part")
        if rows := self._rows.get(lemma):
            return {name: rows[0][name] for name in names}
        forms = self._irregular.get(lemma, [])
        if not all(form.endswith(("ed", "ing", "ies")) for form in forms):
            return None
        stem = lemma.removesuffix("e")
        past = next((form for form in forms if form.endswith("ed")), stem + "ed")
        gerund = next((form for form in forms if form.endswith("ing")), stem + "ing")
        third = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x|z)$", r"\1e", lemma)) + "s"
        return dict(zip(names, (lemma, third, gerund, past, past), strict=True))


def _kinds(lemma: str, rest: str) -> frozenset[Kind]:
    if _INQUIRING.match(f"{lemma} {rest}"):
        return frozenset({_I})
    return frozenset({_R, _I} if _MAY_INQUIRE.match(f"{lemma} {rest}") else {_R})
