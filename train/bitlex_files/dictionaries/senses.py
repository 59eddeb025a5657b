"""Parses a gloss: its usage labels, and whether it only names a lemma or a synonym."""

import re
from typing import NamedTuple

from bitlex_files.markup import unescaped


class Entry(NamedTuple):
    word: str
    definition: str
    synonyms: tuple[str, ...] = ()
    related: tuple[str, ...] = ()  # broader and similar words
    lemma: str | None = None  # set, with no definition, where the word is only a form of another
    offensive: bool = False  # labelled as a slur or an obscenity
    part_of_speech: str = ""  # where a WordNet gives it


_FORMULA = re.compile(r"<(math|chem|ref)\b[^<>]*>.{0,2000}?</\1>", re.S)
_BREAK = re.compile(r"</?(?:br|p|li|div|dd|dt)\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9]*(?:\s+[\w-]+=[^<>]*)?\s*/?>")
_LABELS = re.compile(r"(?:\((?:[^()]|\([^()]*\))*\)[\s:,]+)+")
# "plural of", "simple past tense and past participle of", "Non-Oxford British standard spelling of"
_GRAMMAR = (
    "plural|singular|participle|gerund|tense|past|preterite|indicative|subjunctive|imperative|"
    "comparative|superlative|inflection"
)
_QUALIFIERS = (
    f"{_GRAMMAR}|(?:first|second|third)[- ]person|simple|present|and|or|indefinite|definite|"
    "alternative|alternate|variant|obsolete|archaic|dated|rare|uncommon|nonstandard|standard|"
    "informal|letter-case|pronunciation|eye|dialect|dialectal|euphemistic|attributive|censored|"
    "non-oxford|oxford|british|american|us|uk|canadian|australian|commonwealth|superseded|former"
)
_WORD = r'[^\s(\[,;:“"]*[^\s(\[,;:“".]'
_TARGET = rf'({_WORD}(?: {_WORD}){{0,3}})(?:\.? ?(?:$|[(\[,;:“"])|\. )'
_FORM = re.compile(
    rf"(?:(?:{_QUALIFIERS}),? )(?:(?:{_QUALIFIERS}|form),? )*"
    r"(?:(?:form|spelling|capitali[sz]ation|degree|case|typography) )?"
    rf"of (?!(?:an?|the) ){_TARGET}",
    re.I,
)
_NAMES_A_FORM = re.compile(rf"\b(?:{_GRAMMAR}|form|spelling|capitali[sz]ation|typography)\b", re.I)
_SHORT_FOR = re.compile(
    r"(?:(?:synonym|abbreviation|clipping|initialism|acronym|ellipsis|contraction) of|short for) ",
    re.I,
)
_MISTAKE = re.compile(r"(?:an? )?(?:\w+ )?mis(?:spelling|construction) of ", re.I)
# A slur's definition would make it the neighbour of everyday words.
_SLUR = re.compile(r"\s*\([^()]*\b(?:slur|offensive)\b")
_VULGAR = re.compile(r"\s*\([^()]*\b(?:vulgar|obscene)\b(?! Latin)")


def clean(definition: str) -> str:
    """Strips HTML, and leading usage labels such as "(dated)", from a definition."""
    if "<" in definition:
        definition = _TAG.sub("", _BREAK.sub(" ", _FORMULA.sub(" ", definition)))
    definition = " ".join(unescaped(definition).split())
    labels = _LABELS.match(definition)
    return definition[labels.end() :] if labels else definition


def sense(word: str, gloss: str, synonyms: tuple[str, ...] = ()) -> Entry | None:
    """Returns the entry for a gloss, or None if the gloss is empty or names a misspelling.

    That of a slur has only the label.
    """
    definition = clean(gloss)
    if not word or not definition or _MISTAKE.match(definition):
        return None
    if _SLUR.match(gloss):
        return Entry(word, "", offensive=True)
    form = _FORM.match(definition)
    if form and _NAMES_A_FORM.search(definition, 0, form.start(1)):
        return Entry(word, "", lemma=form[1]) if form[1] != word else None
    if short := _SHORT_FOR.match(definition):
        # Not a lemma: "ad" and "advertisement" are two words, and "ad" has other senses.
        definition = definition[short.end() :]
        if target := re.match(_TARGET, definition):
            synonyms = tuple(dict.fromkeys((target[1], *synonyms)))
    return Entry(word, definition, synonyms, offensive=bool(_VULGAR.match(gloss)))
