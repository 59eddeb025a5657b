"""Rewrites a text as lower-case words with one space between them, each in one spelling."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache

from bitlex.intents.values.spellings import ENGLISH, OFTEN_MISSPELT, OTHER_LANGUAGES

# No value is longer, and these limits bound the work of every pattern.
_MAX_LENGTH, _MAX_TOKENS = 200, 32
_ONE_TYPO = 0.85  # difflib's ratio: one wrong or swapped letter in a word of seven gives 0.86

_SIGNS = str.maketrans("’ʼ−–—⁄٫٬،", "''---/.,,")
# Han and hiragana have no spaces, so each is a token. `\w` lacks the marks of Devanagari.
_LETTER = r"(?:[^\W\d_\u3040-\u309f\u3400-\u9fff]|[\u0900-\u0963])"
_DIGITS = r"(?:(?<![\w.])-?\.?)?\d+(?:[-.,:/']\d+)*"
_TOKEN = re.compile(rf"{_DIGITS}|{_LETTER}+|[^\s.,!?;:'\"()。、¿¡।-]")
# These read the punctuation that tokens leave out.
_REWRITES = [
    (re.compile(r"(?<![a-z])([ap])\. ?m\b"), r"\1m"),
    (re.compile(r"(?<=[a-z])'s\b"), ""),
    (re.compile(r"n't\b"), " not"),
    (re.compile(r"(?<!\w)-(?=[^\w\s.-] ?\d)"), "minus "),  # as in -$5
    (re.compile(r"(?<=[\dm])(?: -+ ?|-+ )(?=\d)|(?<=[ap]m)-(?=\d)"), " through "),
]
# These words say nothing of a value, as in the reply "ok, make it about ten minutes please".
_FILLER = re.compile(
    r"\b(?:please|thanks|thank you|ok|okay|yes|yeah|sure|well|uh|umm|hmm|just|only|maybe|exactly"
    r"|precisely|sharp|roughly|approximately|approx|ish|or so|i think|i guess|lets? say|say"
    r"|actually|like|give me|lets? do|works(?: for me)?|(?:is|would be) (?:fine|good|great)"
    r"|make (?:it|that)|(?:how|what) about|about|around|it is|it|its|the)\b|~"
)


def normalise(text: str) -> str:
    """Returns the words that the grammars read, which are none if the text is too long."""
    tokens = tokenise(text) if len(text) <= _MAX_LENGTH else ()
    if len(tokens) > _MAX_TOKENS:
        return ""
    return tidy(_FILLER.sub("", " ".join(_respelt([*map(_corrected, tokens)]))))


def tidy(words: str) -> str:
    """Returns the words with single spaces between them."""
    return " ".join(words.split())


def tokenise(text: str) -> tuple[str, ...]:
    """Returns a text's words, numerals and signs, in lower case and with ASCII digits."""
    text = unicodedata.normalize("NFKC", "".join(map(_plain, text))).lower().translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return tuple(_TOKEN.findall(text))


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    if category == "No":  # Without a space, NFKC would turn 1½ into 11/2.
        return f" {character}"
    # Direction marks, Arabic's optional vowels and emoji's selectors are dropped.
    return "" if category == "Cf" or character in "\u064b\u064e\u064f\u0650\ufe0f" else character


_STANDARD = {
    tokenise(variant): word
    for word, variants in [*ENGLISH.items(), *OTHER_LANGUAGES.items()]
    for variant in variants.split(",")
}
_LONGEST_VARIANT = max(map(len, _STANDARD))


@lru_cache(1024)
def _corrected(token: str) -> str:
    """Mends "wendesday", but not "mondays", which is no one day, nor "hundredth"."""
    if len(token) < 6 or (token,) in _STANDARD or token.startswith(tuple(OFTEN_MISSPELT)):
        return token
    close = get_close_matches(token, OFTEN_MISSPELT, 2, _ONE_TYPO)
    return close[0] if len(close) == 1 else token


def _respelt(tokens: list[str]) -> list[str]:
    """Replaces the longest known variant at each place by its standard spelling."""
    words, at = [], 0
    while at < len(tokens):
        phrases = (tuple(tokens[at : at + length]) for length in range(_LONGEST_VARIANT, 0, -1))
        variant = next((phrase for phrase in phrases if phrase in _STANDARD), ())
        words.append(_STANDARD.get(variant, tokens[at]))
        at += len(variant) or 1
    return words
