"""The index's analyser: a passage's tokens, the words that tokenising breaks up, and phrases."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from bitlex.index import spelling
from bitlex.stack import Stack
from bitlex.text.phrases import phrases
from bitlex.text.tokens import Tokens

Spans: TypeAlias = list[tuple[int, int]]

_LETTER = "0-9a-zß-öø-ԯ"  # with digits, in the Latin, Greek and Cyrillic scripts
_DASH = r"\-\u2010-\u2015\u2212"
_SYMBOL = "%§¶†‡‰※¬±×÷←-↔∀-⋿"  # punctuation and mathematics to Unicode, but words to a reader
_SUFFIX = r"(?:\+\+(?![a-z])|[+#](?![+#0-9a-z]))"  # and not the sign of a sum, as in a+b or n+1

_LONE_LETTER = re.compile(rf"(?<![{_LETTER}+#'])[a-z](?={_SUFFIX})")
_MAY_HAVE_MORE = re.compile(rf"[\d+#@{_SYMBOL}]|[.&{_DASH}][{_LETTER}]")
_AS_WRITTEN = re.compile(
    rf"""
      (?<!\d) \d++ (?: (?: [ .,:/{_DASH}] | \)[ ]? | [ ]?\( | [ ][{_DASH}][ ] ) \d++ )+  # 1,450
    | (?<![{_LETTER}+#]) [a-z]++ {_SUFFIX}                                               # c++
    | (?<![{_LETTER}]) [#@] [^\W\d_][{_LETTER}]*+                                        # a tag
    | [{_SYMBOL}]
    """,
    re.VERBOSE,
)
_LINKED = re.compile(rf"(?<![{_LETTER}])[{_LETTER}]++(?:[.&{_DASH}][{_LETTER}]++)*")
_DIGITS_OR_LETTERS = re.compile(rf"[0-9]+|[{_LETTER[3:]}]+")
_SHORT_PART = 3  # letters. A word is also written closed when a part is this short, as e-mail is
_MOST_PARTS = 4  # of a code. With more it is a hash or a key, whose parts mean nothing


class PassageWords(NamedTuple):
    """It holds folded words, each with the character of the folded text at which it starts."""

    simple: list[str]  # one for each token
    starts: list[int]
    extra: list[tuple[str, int]]  # what the tokenizer breaks up or drops, and then phrases

    @property
    def all(self) -> list[str]:
        return [*self.simple, *(word for word, _ in self.extra)] if self.extra else self.simple


def needs_guesses(stack: Stack) -> bool:
    """Each distinct word gets its guess later. With packs, a guess also decides its language."""
    return bool(stack.others)


def read(stack: Stack, text: str, phrases_up_to: float = math.inf) -> PassageWords:
    """Returns the words of one passage, as `split` does."""
    return next(split(stack, stack.reader.read(text, guess=needs_guesses(stack)), phrases_up_to))


def split(stack: Stack, tokens: Tokens, phrases_up_to: float = math.inf) -> Iterator[PassageWords]:
    """Yields the words of each text. A phrase's own words stay too, so "cream" finds ice cream.

    A text with more tokens than `phrases_up_to` keeps only the phrases of language packs, which in
    Chinese are its words.
    """
    folded = tokens.text.decode()
    starts, ends = tokens.in_characters(tokens.spans).T.tolist()
    word_ends, languages = ends, [""] * tokens.count
    if "+" in folded or "#" in folded:  # the c of c++ goes, since it names another thing
        lone = {match.end() for match in _LONE_LETTER.finditer(folded)}
        word_ends = [end - (end in lone) for end in ends]
    words = [*map(folded.__getitem__, map(slice, starts, word_ends))]
    if stack.others:
        codes = ["", *(other.name for other in stack.others)]
        languages = [*map(codes.__getitem__, tokens.languages.data)]
        words = [*map(spelling.tagged, words, languages)]
    joined = dict(phrases(tokens.rows)) if stack.others or stack.language.has_phrases else {}
    start = end = 0
    for limit in tokens.in_characters(np.frombuffer(tokens.ends, np.int32)).tolist():
        first, end = end, bisect_left(starts, limit, end)
        passage = PassageWords(words[first:end], starts[first:end], [])
        if _MAY_HAVE_MORE.search(folded, start, limit):
            passage = _with_extra_words(passage, folded[start:limit], start)
        for at in filter(joined.__contains__, range(first, end) if joined else ()):
            if languages[at] or len(passage.simple) <= phrases_up_to:
                phrase = spelling.tagged(folded[starts[at] : ends[joined[at] - 1]], languages[at])
                if (phrase, starts[at]) not in passage.extra:
                    passage.extra.append((phrase, starts[at]))
        yield passage
        start = limit + 1


def _with_extra_words(passage: PassageWords, folded: str, offset: int) -> PassageWords:
    """Adds what the tokenizer breaks up, and drops the tokens that have nothing left."""
    kept = [at for at, word in enumerate(passage.simple) if spelling.bare(word)]
    extra = [(folded[start:end], offset + start) for start, end in _extra_spans(folded)]
    simple = [passage.simple[at] for at in kept]
    return PassageWords(simple, [passage.starts[at] for at in kept], extra)


def _extra_spans(folded: str) -> Iterator[tuple[int, int]]:
    """Finds numbers in groups, names with symbols, short hyphenated words, and parts of codes."""
    yield from (match.span() for match in _AS_WRITTEN.finditer(folded))
    for word in _LINKED.finditer(folded):
        if word[0].isalpha():
            continue
        parts = list(_DIGITS_OR_LETTERS.finditer(folded, *word.span()))
        if len(parts) > _MOST_PARTS or all(part[0].isdigit() for part in parts):
            continue
        short = any(len(part[0]) <= _SHORT_PART or part[0].isdigit() for part in parts)
        if short and not word[0].isalnum():
            yield word.span()
        starts, ends = {part.start() for part in parts}, {part.end() for part in parts}
        yield from (part.span() for part in parts if part.start() in ends or part.end() in starts)
