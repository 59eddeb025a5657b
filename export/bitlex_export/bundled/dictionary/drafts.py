"""A sense as a source gives it, with its usage labels taken out of its text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bitlex.dictionary.meanings import key
from bitlex_files.markup import unescaped

COUNTED = 3  # uses in SemCor, with which a sense is of no special register
OUT_OF_USE = {"archaic", "dated", "dialect", "nonstandard", "obsolete", "rare"}

_LABELS = {  # ours, and the sources' words for each
    "offensive": r"offensive|slur|racist|insulting",
    "vulgar": r"(?<!non-)vulgar(?! Latin)|obscen(?:e|ity)",
    "derogatory": r"(?<!non-)derogat\w+|pejorative(?:ly)?|disparag(?:ing|ement)|demeaning",
    "informal": r"informal(?:ly)?|colloquial(?:ism|ly)?",
    "slang": r"slang|street names?",
    "formal": r"formal(?:ity)?",
    "literary": r"literary|poetic",
    "humorous": r"humorous(?:ly)?|jocular",
    "euphemistic": r"euphemis\w+",
    "figurative": r"figurative(?:ly)?|trope",
    "dated": r"(?:out)?dated|old-fashioned",
    "archaic": r"archai(?:c|sm)",
    "obsolete": r"obsolete",
    "rare": r"rare|uncommon",
    "dialect": r"dialect\w*|regional(?:ism)?",
    "nonstandard": r"non-?standard|proscribed",
    "trademark": r"trademark|trade name",
    "British": r"British|Britain|UK|United Kingdom",
    "plural": r"plural(?! (?!form|only|and|or)\w)",
    "auxiliary": r"auxiliary|modal(?! logic)",
}
_LABEL = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _LABELS.items()))
_HEDGE = re.compile(r"\b(?:sometimes|mildly|slightly|possibly|potentially|somewhat|formerly)\b")
_SOFTER = {"vulgar": "informal", "offensive": "derogatory", "derogatory": "sometimes derogatory"}
_LEADING = re.compile(r"\((?!(?i:to|an?|the)\))((?:[^()]|\([^()]*\))*)\)(?:[\s:;,]+|(?=an? ))")
_GRAMMAR = re.compile(
    r"transitive|countable|comparable|ergative|relational|defective|^(?:by ext|etc|specif)"
)
_LONGEST_LABEL = 4  # words
_TERM_FOR = re.compile(
    r"(?:an? )?(?:British |informal (?:or )?|slang |archaic |obsolete |colloquial |obscene "
    r"|vulgar |street (?=name)|euphemis\w+ |alternative (?=\w+s ))+"
    r"(?:terms? |names? |words |expressions? )?(?:for|referring to) (?!an? \w+ly )"
)
_CORRECTIONS = {  # what the sources' markup and editors left in a gloss, and what it becomes
    r"`([^`']*)'": r"‘\1’",
    r"(?<=\w) ?-- ?(?=\w)": " — ",
    r"\bw:|(?<=; )\((?:un)?countable\) |^Agent noun of [^;:]+[;:] ": "",
    # The Open English Wordnet's grammatical features, as in "person, singular, assertive pronoun".
    r"; (?:(?:entity|location|person|thing \S+), [\w ,]*pronoun|pronoun,|quantifier[,:]).*": "",
    # References to other entries and pages, which a reader cannot follow.
    r" \((?:[Ss]ee|[Cc]ompare|cf\.) [^()]*\)|;? \(‘\w+’ (?:is )?pronounced[^()]*\)": "",
    r"(?:\. \(?(?:See|Compare|More information)|; (?:see (?:also|the usage)|compare))\b.*": "",
    r"\b(?:Clipping|Initialism|Optional) of ": "short for ",
    r"^([^;]+); \1$": r"\1",
    r"\b(are|being|drink|or|principles|the|to|who) \1\b": r"\1",
    r"^or (?:of )?relating": "of or relating",
    r";(?=[a-z])": "; ",
    r"(?:;|(?<=[a-z]{4})\.) (?=\([^()]*\)$)": " ",
    r",? e\.g\.$": ", for example",
}
_SCRIPTS = {
    "sub": str.maketrans("0123456789+-nx", "₀₁₂₃₄₅₆₇₈₉₊₋ₙₓ"),
    "sup": str.maketrans("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ"),
}
_SCRIPT = re.compile(r"<(su[bp])>([^<]*)</\1>")
_POWER = re.compile(r"\^(-?\d+)")


@dataclass(eq=False)
class Draft:
    """One word in one sense, which the steps of the recipe fill in."""

    word: str
    part: str  # of speech
    definition: str
    labels: list[str] = field(default_factory=list)
    synonyms: tuple[str, ...] = ()  # the whole synset, or none outside WordNet
    place: int | None = None  # among the word's senses in this part of speech, in its source
    count: int = 0  # in SemCor
    concrete: int = 0  # 1 for a thing that one can touch, and 2 for a food
    examples: Sequence[str] = ()  # of the synset
    example: str | None = None
    opposites: tuple[str, ...] = ()
    offensive: bool = False
    centrality: float = 0  # the cosine of its definition and its word
    plainness: float = 0  # its similarity to the word's everyday meaning
    support: float = 0  # from Wiktionary's senses that say the same, most from its first
    probability: float = 0  # among the word's senses

    @cached_property
    def key(self) -> str:
        return key(self.word)

    @property
    def synset(self) -> tuple[tuple[str, ...], str, str]:
        """Synonyms have the same one."""
        return self.synonyms or (self.word,), self.part, self.definition

    @property
    def out_of_use(self) -> bool:
        return not OUT_OF_USE.isdisjoint(self.labels)


Senses = Mapping[str, Sequence[Draft]]  # by key


def usage_labels(text: str) -> list[str]:
    """Returns our labels for those in a text. "Mildly vulgar" is only informal."""
    found = [str(match.lastgroup) for match in _LABEL.finditer(text)]
    return [_SOFTER.get(label, label) for label in found] if _HEDGE.search(text) else found


def parsed(gloss: str) -> tuple[list[str], str]:
    """Splits a gloss into its labels and its definition. A long remark stays in that."""
    text = _POWER.sub(r"<sup>\1</sup>", " ".join(unescaped(gloss).split()))
    text = _SCRIPT.sub(lambda match: match[2].translate(_SCRIPTS[match[1]]), text)
    for pattern, correction in _CORRECTIONS.items():
        text = re.sub(pattern, correction, text)
    labels, remarks = list[str](), list[str]()
    while leading := _LEADING.match(text):
        text = text[leading.end() :]
        items = [each for each in leading[1].split(", ") if not _GRAMMAR.search(each)]
        labels += (label for item in items for label in usage_labels(item))
        others = [item for item in items if not usage_labels(item)]
        is_short = len(" ".join(others).split()) <= _LONGEST_LABEL
        (labels if is_short else remarks).extend(others)
    if term := _TERM_FOR.match(text):
        labels, text = labels + usage_labels(term[0]), text[term.end() :]
    remark = f" ({', '.join(remarks)})"
    return [*dict.fromkeys(labels)], text.rstrip(".") + remark if remarks else text
