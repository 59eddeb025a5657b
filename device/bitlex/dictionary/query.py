"""A description or a context, and how well some meanings fit it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Codes, Floats, Ints
from bitlex.codec import unit
from bitlex.dictionary.meanings import Meaning
from bitlex.hamming import distances
from bitlex.network import Words, weighted_sum
from bitlex.stack import Stack
from bitlex.text.tokens import Tokens

_MOST_WORDS = 24  # of a description that are matched one by one: its rarest
# The cosines below which two words do not match at all, and above which they match in full.
_CHANCE, _SAME = 0.15, 0.65
_WHAT_IS = "what(?:['’]?s| is)"
_QUESTIONS = (  # They say nothing of the word, unlike "a word that reads the same backwards".
    f"^(?:{_WHAT_IS} |is there |i need |i['’]?m looking for )?(?:an? |the |that )?"
    "(?:(?:another|english|fancy|good|one|right|single|technical) )?(?:word|term|synonym) "
    "(?:for(?! word)|meaning|(?:that|which|to) (?:means?|describes?)) ",
    "^(?:what (?:do |would )?(?:you|u|we|they) call(?: it)?|how do (?:you|u|i) say) ",
    f"^{_WHAT_IS} (?:it called|the name of|the name for) ",
    rf",? (?:{_WHAT_IS} (?:it called|that called|the word)|is called(?: what)?)\W*$",
)
_OPENINGS = {  # the part of speech that a description's first word asks for
    "to": "verb",
    **dict.fromkeys(str.split("a an the person people somebody someone something thing"), "noun"),
    **dict.fromkeys(str.split("what where who"), "noun"),
}


class Description(NamedTuple):
    text: str
    vector: Floats  # of length one
    codes: Codes  # of its distinct words
    rows: Ints  # theirs in the English table, or -1
    weights: Floats  # how much each matters

    @classmethod
    def read(cls, stack: Stack, text: str) -> "Description | None":
        """Returns None for a text with no usable word."""
        tokens = stack.reader.read("" if stack.reader.cannot_read(text) else text)
        heaviest = tokens.weights.argsort(kind="stable")[::-1][: 4 * _MOST_WORDS].tolist()
        distinct = {tokens.codes[at].tobytes(): at for at in heaviest if tokens.weights[at]}
        if not (kept := [*distinct.values()][:_MOST_WORDS]):
            return None
        vector = unit(tokens.vectors(stack.encoder))[0]
        rows = np.where(tokens.known_in(0), tokens.rows, -1)
        weights = np.sqrt(tokens.weights[kept] / np.float32(255))
        return cls(text, vector, tokens.codes[kept], rows[kept], weights)

    @property
    def part_of_speech(self) -> str:
        """It is the one that the first word asks for, or else empty."""
        return _OPENINGS.get(self.text.partition(" ")[0], "")

    def cosines(self, words: Words) -> Floats:
        """Returns [texts]: the cosine with each plain sum. The context layer gained nothing."""
        return np.einsum("nb,b->n", unit(weighted_sum(words)), self.vector)

    def matches(self, words: Words) -> Floats:
        """Returns [its words, texts]: each word's best match in each text (MaxSim), from 0 to 1."""
        half = 4 * self.codes.shape[1]  # of the bits, which unrelated words differ in
        found = np.full((len(self.codes), len(words.codes) + 1), half, np.int16)
        for row, code in zip(found, self.codes, strict=True):
            row[:-1] = distances(words.codes, code)
        cosines = 1 - np.minimum.reduceat(found, words.bounds[:-1], axis=1) / np.float32(half)
        return ((cosines - _CHANCE) / (_SAME - _CHANCE)).clip(0, 1) * (np.diff(words.bounds) > 0)


def without_question(text: str) -> str:
    """Returns a description in lower case, without "what do you call" or "word for"."""
    return re.sub("|".join(_QUESTIONS), "", " ".join(text.lower().split()))


def read_english(stack: Stack, texts: Sequence[str]) -> Tokens:
    """Reads the dictionary's own texts, which hold no typo to guess at and no other language."""
    return stack.reader.monolingual.read(texts, guess=False)


def encode_meanings(stack: Stack, meanings: Sequence[Meaning]) -> Words:
    return read_english(
        stack, [f"{', '.join(m.words[:4])}: {m.definition}" for m in meanings]
    ).words
