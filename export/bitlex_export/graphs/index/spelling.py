"""A query's plain text: its tokens without accents, and with nothing between them."""

from functools import cache

import numpy as np

from bitlex.index import spelling
from bitlex.text.normalise import fold
from bitlex.text.respelling import Respelling
from bitlex.text.tokenise import Tokenizer
from bitlex_export.graphs.builder.lookup import gather
from bitlex_export.graphs.builder.sequences import after, join_runs, prefix_sums
from bitlex_export.graphs.builder.tensor import State, Tensor, concatenate, minimum, when, where
from bitlex_export.graphs.text import hashing, respelling, utf8
from bitlex_export.graphs.text.tokens import Spans

LONGEST = 24  # characters of a form. Longer ones that start alike are taken for the same

_LETTERS = range(1, 0x3100)  # up to the end of katakana


def plain(spans: Spans) -> Spans:
    """Returns the same tokens in the plain text, where a run of them spells a word as one."""

    def respell() -> State:
        respelt = respelling.applied(_rules(), _with_signs(spans))
        return respelt.points, respelt.starts, respelt.sizes

    beyond = utf8.LAST_ASCII + 1
    is_special = np.isin(np.arange(beyond + 1), [*b"'+#", beyond])
    needed = gather(is_special, minimum(spans.points, beyond)).sum() > 0
    points, starts, sizes = when(needed, respell, spans.points, spans.starts, spans.sizes)
    bounds = prefix_sums(sizes)
    joined = join_runs(points, starts, sizes, len(points))
    return Spans(joined, bounds[:-1], bounds[1:], spans.truncated)


def plain_text(tokenizer: Tokenizer, text: str) -> str:
    """Returns the characters that `plain` leaves of a text."""
    return "".join(tokenizer(text)).translate(_rules())


def hash_runs(points: Tensor, starts: Tensor, sizes: Tensor) -> Tensor:
    """Returns int64[n]: the hash of each run of up to `LONGEST` characters. They may overlap."""
    values = hashing.character_values(concatenate([0, points, np.zeros(LONGEST)]))
    terms = values[starts.reshape(-1, 1) + np.arange(LONGEST + 1)]
    sums = (terms * np.append(0, hashing.MULTIPLIERS[:LONGEST])).cumsum(axis=1)
    return sums.reshape(-1)[sizes + (LONGEST + 1) * np.arange(len(sizes))]


def _with_signs(spans: Spans) -> Spans:
    """Extends a lone letter over the signs of c++ and c#, but not over that of a+b."""
    points = concatenate([spans.points, 0])
    is_sign = ((points == ord("+")) | (points == ord("#"))).astype(np.int32)
    signs = (is_sign + is_sign * after(is_sign))[spans.ends]
    is_sum = (after(spans.starts) == spans.ends + 1) & (after(spans.sizes) > 0)
    is_letter = (spans.sizes == 1) & (points[spans.starts] >= ord("a"))
    return spans._replace(ends=spans.ends + where(is_letter & ~is_sum, signs, 0))


@cache
def _rules() -> Respelling:
    letters = [letter for letter in map(chr, _LETTERS) if fold(letter) == letter]
    forms = {letter: spelling.forms(f"a{letter}")[0][1:] for letter in letters}
    return Respelling({ord(letter): to for letter, to in forms.items() if to != letter})
