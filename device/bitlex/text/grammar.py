"""What a headword looks like in each language, and how its other forms lead back to it.

The rules are loose, because only what a vocabulary holds, with a similar code, is taken from them.
"""

from functools import lru_cache
from typing import NamedTuple

NEVER = "(?!)"
_SHORTEST_STEM = 2  # characters


class Grammar(NamedTuple):
    """A rule is "ending>replacement". A language with no grammar here is ranked without one."""

    number: str = ""  # rules for plurals, and for what else a translation keeps, such as degree
    case: str = ""  # rules for what it does not keep
    agreement: str = ""  # rules for adjectives alone
    conjugation: str = ""  # rules for verbs alone
    infinitive: str = NEVER  # a pattern, as are the next two
    adjective: str = NEVER
    marked: str = NEVER  # seldom a headword: an oblique case, a clitic, a transcribed loan
    article: str = ""  # where it is written as a prefix


_GRAMMARS = {
    "en": Grammar(number="s> es> ies>y est> est>e iest>y", conjugation="ed> ed>e ied>y ing> ing>e"),
    "es": Grammar(
        number="s> es> ces>z ones>ón",
        agreement="a>o as>o >o >de",
        infinitive="[aeií]r$",
        adjective="o$",
    ),
    "pt": Grammar(
        number="s> es> ns>m ões>ão is>l",
        agreement="a>o as>o oa>om",
        infinitive="[aeiô]r$",
        adjective="o$",
    ),
    "it": Grammar(
        number="i>o i>e e>a chi>co",
        agreement="a>o e>o",
        infinitive="[aei]re$",
        adjective="o$",
        marked="'",
    ),
    "fr": Grammar(
        number="s> x> aux>al",
        agreement="e> es> lle>l nne>n sse>s ère>er se>x ve>f lle>au che>c",
        infinitive="(er|ir|re)$",
        marked="'",
    ),
    "de": Grammar(number="er>", case="en> es> n> s>", agreement="e> em>", infinitive="e[lr]?n$"),
    "ru": Grammar(
        number="ы>а ы> и>а и>я и>ь и>",
        case=">а е>а у>а ой>а ь>я е>я ю>я ей>я а> е> у> ом> ов> я>ь ю>ь ем>ь ей>ь ью>ь "
        "а>о е>о у>о ом>о а>е я>е ю>е ем>е ей>е ка>ок ня>ень ца>ец",
        agreement="ая>ый ое>ый ые>ый ой>ый ых>ый ого>ый ая>ий ие>ий их>ий ая>ой ие>ой о>ый о>ий",
        infinitive="(ть|ти|чь)(ся)?$",
        adjective="[ыио]й$",
        marked="([ыиуюх]|[оеа]м|ми|ов|ой|ей|го)$",
    ),
    "hi": Grammar(
        number="ों> ों>ा ें>",
        case="े>ा",
        agreement="ी>ा",
        infinitive="ना$",
        adjective="ा$",
        marked="(े|ों|ें|ाँ|ां)$",
    ),
    "ar": Grammar(
        number="ات>ة ين>",
        case="ا> ي> ه> ك>",
        agreement="ة>",
        infinitive="^ي",
        marked="^([بو]?ال|لل)|(ا|ين|ه|ك)$",
        article="ال",
    ),
    "ja": Grammar(infinitive="[うくぐすつぬぶむる]$", adjective="い$", marked="^[ァ-ー]+$"),
}


def grammar_of(language: str) -> Grammar:
    return _GRAMMARS.get(language, Grammar())


def undone(word: str, rules: str) -> list[str]:
    """Returns what each rule that fits would make of the word."""
    return [
        word.removesuffix(ending) + base
        for ending, base in _fitting(rules, word[-1:])
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM
    ]


@lru_cache(maxsize=1024)
def _fitting(rules: str, last_letter: str) -> list[list[str]]:
    parsed = (rule.split(">") for rule in rules.split())
    return [rule for rule in parsed if rule[0][-1:] in ("", last_letter)]
