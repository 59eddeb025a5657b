"""The tagger's examples: texts in pieces, each a slot's value or the words between two."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bitlex.arrays import Ints
from bitlex.text.reader import Reader
from bitlex.text.tokens import Tokens
from bitlex_train.classifier.redaction import is_numeric

Span = tuple[str, int, int]  # a slot's name, and its start and end in characters
Piece = tuple[str, str]  # some characters, and their slot's name or ""
Pieces = Sequence[Piece]

# What stands for a redacted token. They are noncharacters, which Unicode keeps for such use.
DIGIT, NUMBER_WORD, WORD, CAPITALISED, CODE = STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"

_LONGEST = 1_000  # characters of an example, which is about what the tagger reads at once


class Marked(NamedTuple):
    """A text as its file has it."""

    text: str
    labels: Collection[int]
    spans: Sequence[Span]
    masks: Mapping[int, str]  # its secrets, from `redact`


class Example(NamedTuple):
    labels: tuple[int, ...]
    pieces: tuple[Piece, ...]


def examples_of(reader: Reader, row: Marked) -> list[Example]:
    """Returns a row without its secrets. A long one gives several examples."""
    return [Example((*row.labels,), part) for part in _shortened(_redacted(reader, row))]


def _pieces_of(text: str, spans: Sequence[Span]) -> Iterator[Piece]:
    done = 0
    for name, start, end in spans:
        yield from ((text[done:start], ""), (text[start:end], name))
        done = end
    yield text[done:], ""


def text_of(pieces: Pieces) -> str:
    return "".join([words for words, _ in pieces])


def spans_of(pieces: Pieces) -> list[Span]:
    ends = accumulate(len(words) for words, _ in pieces)
    placed = zip(pieces, ends, strict=True)
    return [(name, end - len(words), end) for (words, name), end in placed if name]


def _redacted(reader: Reader, row: Marked) -> Pieces:
    """Returns a text's pieces, with a stand-in for each token that `redact` has masked.

    A stand-in tells only whether the token was a number or a word, and if that had a capital.
    """
    (text, _, spans, masks), characters = row, list(row.text)
    if masks:
        offsets = reader.read(text, guess=False).offsets
        for token, mask in masks.items():
            start, end = offsets[token].tolist()
            stand_in = mask.replace("0", DIGIT) if "0" in mask else _stand_in(text[start:end])
            characters[start:end] = [stand_in] + [""] * (end - start - 1)
    sizes = list(accumulate(map(len, characters), initial=0))
    moved = [(name, sizes[start], sizes[end]) for name, start, end in spans]
    return [piece for piece in _pieces_of("".join(characters), moved) if piece[0]]


def _stand_in(token: str) -> str:
    if any(map(str.isdecimal, token)):
        return 2 * DIGIT if token.isdecimal() else CODE
    return NUMBER_WORD if is_numeric(token.lower()) else CAPITALISED if token[0].isupper() else WORD


def _shortened(pieces: Pieces) -> Iterator[tuple[Piece, ...]]:
    """Yields a text whole if it is short. Of a long one it yields the parts around its slots."""
    if sum(len(words) for words, _ in pieces) <= _LONGEST:
        yield tuple(pieces)
        return
    part: list[Piece] = []
    for words, name in pieces:
        if name:
            part.append((words[:_LONGEST], name))
        elif part and len(text_of(part)) + len(words) > _LONGEST:
            yield (*part, (words[: _LONGEST // 4], ""))
            part = [(words[-_LONGEST // 4 :], "")]
        else:
            part.append((words[-_LONGEST // 2 :], ""))
    yield tuple(part)


def segments_of(tokens: Tokens, texts: Sequence[Pieces], numbers: Mapping[str, int]) -> Ints:
    """Returns int[n, 3]: the first token, the last and the number of each slot that has a token.

    A token that a slot has a part of goes to that slot, or to the first of several.
    """
    starts = np.cumsum([0, *map(len, tokens.typed)])
    offsets = tokens.offsets + starts[:-1].repeat(np.diff(tokens.bounds))[:, None]
    spans = spans_of([piece for pieces in texts for piece in pieces])
    found = np.array([(start, end, numbers[name]) for name, start, end in spans], int).reshape(
        -1, 3
    )
    found[:, 0] = offsets[:, 1].searchsorted(found[:, 0], side="right")
    found[:, 1] = offsets[:, 0].searchsorted(found[:, 1]) - 1
    found[1:, 0] = np.maximum(found[1:, 0], found[:-1, 1] + 1)
    return found[found[:, 0] <= found[:, 1]]
