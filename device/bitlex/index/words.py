"""The words of a passage: the table's tokens, those that it cuts up or drops, and its phrases."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, pairwise, starmap
from typing import TypeAlias

import numpy as np

from bitlex.arrays import Ints
from bitlex.index import spelling
from bitlex.kernel.text import JOINED
from bitlex.lexicon import Lexicon
from bitlex.words.bags import phrases
from bitlex.words.tokenizer import Tokenizer, fold

Spans: TypeAlias = list[tuple[int, int]]
Placed: TypeAlias = list[tuple[str, int]]  # words, each with its start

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
# The tokenizer's rule for ASCII letters, which drops a final 's. A test holds the two together.
_ASCII_TOKEN = re.compile(r"(\$|[a-z]++(?:'(?!s(?!'?[a-z]))[a-z]++)*+)(?:(?<!\$)'s)?")
_SHORT_PART = 3  # letters. A word is also written closed when a part is this short, as e-mail is
_MOST_PARTS = 4  # of a code. With more it is a hash or a key, whose parts mean nothing
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")


def read(
    lexicon: Lexicon, text: str, phrases_up_to: float = math.inf
) -> tuple[list[str], list[str]]:
    """The tokens, and the further words, with phrases unless it has more tokens. All are folded."""
    folded = fold(text)
    if lexicon.others:
        own, more = _in_languages(lexicon, folded, phrases_up_to)
        return [word for word, _ in own], [word for word, _ in more]
    if not _MAY_HAVE_MORE.search(folded) and folded.isascii():
        tokens = _ASCII_TOKEN.findall(folded)  # most passages; it saves the call into C
    else:
        data, spans = _tokens(lexicon.tokenizer, folded)
        tokens = [data[start:end].decode() for start, end in spans.tolist()]
    further = _further(lexicon, folded) if len(tokens) <= phrases_up_to else _cut_up(folded)
    return tokens, [folded[start:end] for start, end in further]


def located(lexicon: Lexicon, text: str) -> tuple[Placed, Spans]:
    """Each word with its start in the folded text, and each folded character's span in `text`."""
    folded = fold(text)
    if folded == text.lower() and len(folded) == len(text) and not _SKIN_TONE.search(text):
        origins = list(pairwise(range(len(text) + 1)))
    else:
        origins = [(a, b) for a, b in _clusters(text) for _ in fold(text[a:b])]
    if lexicon.others:
        return [*chain(*_in_languages(lexicon, folded, math.inf))], origins
    spans = _in_characters(*_tokens(lexicon.tokenizer, folded))
    return [(folded[a:b], a) for a, b in (*spans.tolist(), *_further(lexicon, folded))], origins


def _in_languages(lexicon: Lexicon, folded: str, phrases_up_to: float) -> tuple[Placed, Placed]:
    """`read` for a stack of languages. A pack's phrases always stay: in Chinese they are words."""
    bags, names = lexicon.read_folded([_tokens(lexicon.tokenizer, folded)[0]]), lexicon.languages
    edges = _in_characters(bags.text, bags.spans).tolist()
    numbers = [] if bags.languages is None else bags.languages.tolist()

    def placed(first: int, end: int) -> tuple[str, int]:
        word, number = folded[edges[first][0] : edges[end - 1][1]], numbers[first]
        return spelling.tagged(word, names[number].name) if number else word, edges[first][0]

    further = [(folded[start:end], start) for start, end in _cut_up(folded)]
    kept = (run for run in phrases(bags.rows) if numbers[run[0]] or len(edges) <= phrases_up_to)
    further += [phrase for phrase in starmap(placed, kept) if phrase not in further]
    return [placed(at, at + 1) for at in range(len(edges))], further


def _tokens(tokenizer: Tokenizer, folded: str) -> tuple[bytes, Ints]:
    """The UTF-8, and the tokens' spans in it. The c of c++ is none, as it names another thing."""
    if "+" in folded or "#" in folded:
        folded = _LONE_LETTER.sub(" ", folded)
    data = folded.encode(errors="replace")
    return data, tokenizer.spans(data)


def _in_characters(data: bytes, spans: Ints) -> Ints:
    if data.isascii():
        return spans
    starts_character = np.frombuffer(data, np.uint8) >> 6 != 0b10
    return np.concatenate([[0], starts_character.cumsum()])[spans]


def _further(lexicon: Lexicon, folded: str) -> Spans:
    """The table's phrases come last. Their words stay too, so that "cream" finds ice cream."""
    found = list(_cut_up(folded))
    if lexicon.has_phrases:
        spans = lexicon.tokenizer.spans(data := folded.encode(errors="replace"))
        if JOINED in (rows := lexicon.rows(data, spans)).data:
            edges = _in_characters(data, spans).tolist()
            whole = ((edges[first][0], edges[end - 1][1]) for first, end in phrases(rows))
            found += [span for span in whole if span not in found]
    return found


def _cut_up(folded: str) -> Iterator[tuple[int, int]]:
    """Numbers in groups, names with symbols, short words with hyphens, and the parts of codes."""
    if not _MAY_HAVE_MORE.search(folded):
        return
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


def _clusters(text: str) -> Iterator[tuple[int, int]]:
    """The shortest pieces that fold alone as they do in the text, each with its marks."""
    start = 0
    for at in range(1, len(text)):
        if text[at].isascii() or not _joins(text[start:at], text[at]):
            yield start, at
            start = at
    yield start, len(text)


def _joins(cluster: str, character: str) -> bool:
    if unicodedata.category(character)[0] == "M" or _SKIN_TONE.match(character):
        return True
    size = len(fold(character))
    return not size or len(fold(cluster + character)) != len(fold(cluster)) + size
