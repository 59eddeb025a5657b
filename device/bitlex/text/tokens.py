"""What the reader makes of some texts. Table, index, dictionary and classifier start from it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from struct import Struct
from typing import TYPE_CHECKING, Any

import numpy as np

from bitlex.arrays import Array, Codes, Ints
from bitlex.kernel.binding import library, pointer
from bitlex.kernel.text import pieces
from bitlex.network import Encoder, Words
from bitlex.sharing import lazy
from bitlex.text.normalise import alignment

if TYPE_CHECKING:
    from bitlex.text.oov import Guess

UNKNOWN, JOINED = -1, -2  # in place of a row: no language has the token, or it goes on a phrase
SPAN = Struct("2i")  # with which a record starts


@cache
def record_type(width: int, languages: int) -> "np.dtype[Any]":
    """Returns `Token` of kernel/tokens.h, for codes of `width` bytes."""
    fields = [
        *(("span", "i4", 2), ("row", "i4"), ("lemma", "u4")),
        *((name, "u1") for name in ("weight", "language", "needs_guess", "is_first")),
        *(("scratch", "u4", 2), ("code", "u1", (width,))),
        ("costs", "i2", (languages if languages > 1 else 0,)),
    ]
    return np.dtype(fields, align=True)


def _column(name: str) -> "lazy[Array]":
    return lazy(lambda tokens: tokens.records[name])


class Tokens:
    """The tokens of some texts, end to end. Text i has those from `bounds[i]` to `bounds[i + 1]`.

    They are records in one buffer, which goes from kernel to kernel as it is. Each array here is a
    view of it that is made when first asked for.
    """

    spans = _column("span")  # int32[m, 2]: bytes of `text`
    rows = _column("row")  # in its language; `UNKNOWN`; or `JOINED` to the token that has the row
    codes: "lazy[Codes]" = _column("code")  # guesses included
    weights = _column("weight")  # uint8; 0 for a token that is ignored or joined
    languages = _column("language")  # uint8; 0 is the table's own
    lemmas = _column("lemma")  # uint32: the CRC-32 of its translation or its correction, or 0

    def __init__(
        self, typed: Sequence[str], text: bytes, ends: bytes, capacity: int, dtype: "np.dtype[Any]"
    ) -> None:
        """Makes room for `capacity` records of zeros, which the reader fills and counts."""
        self.typed, self.text = typed, text  # the second is folded, with a line feed between texts
        self.ends = ends  # int32[texts]: where each ends in `text`
        self.buffer, self.count = bytearray((capacity or 1) * dtype.itemsize), capacity
        self.address, self.dtype = pointer(self.buffer), dtype
        self.guesses: dict[int, Guess] = {}  # by token

    @lazy
    def records(self) -> Array:
        return np.frombuffer(self.buffer, self.dtype, self.count)

    @lazy
    def bounds(self) -> Ints:
        """int[texts + 1]: where the tokens of each text start, and where the last ones end."""
        if len(self.typed) == 1:
            return np.array([0, self.count], np.intp)
        bounds = np.zeros(len(self.typed) + 1, np.intp)
        bounds[1:] = self.spans[:, 0].searchsorted(np.frombuffer(self.ends, np.int32))
        return bounds

    @property
    def words(self) -> Words:
        """What a network takes."""
        return Words(self.codes, self.weights, self.bounds)

    @lazy
    def offsets(self) -> Ints:
        """int[m, 2]: where each token starts and ends in its own text as typed, in characters."""
        if len(self.typed) == 1:
            return as_typed(self.typed[0], self.in_characters(self.spans))
        spans, offsets = self.in_characters(self.spans), np.empty((self.count, 2), np.intp)
        starts = self.in_characters(
            np.append(np.int32(0), np.frombuffer(self.ends, np.int32)[:-1] + 1)
        )
        for text, start, (first, end) in zip(
            self.typed, starts, pairwise(self.bounds), strict=True
        ):
            offsets[first:end] = as_typed(text, spans[first:end] - start)
        return offsets

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """Returns the `offsets` from one token of a lone text to another. ASCII needs no array."""
        if not self.typed[0].isascii():
            return self.offsets.item(first, 0), self.offsets.item(last, 1)
        buffer, size = self.buffer, self.dtype.itemsize
        return SPAN.unpack_from(buffer, first * size)[0], SPAN.unpack_from(buffer, last * size)[1]

    def in_characters(self, places: Ints) -> Ints:
        """Converts places in `text` from bytes to characters."""
        if self.text.isascii():
            return places
        starts_character = np.frombuffer(self.text, np.uint8) >> 6 != 0b10
        return np.append(np.int32(0), starts_character.cumsum(dtype=np.int32))[places]

    def strings(self) -> Iterator[str]:
        """Yields each token, folded."""
        return map(bytes.decode, pieces(self.text, self.spans))

    def known_in(self, language: int) -> Array:
        """Returns bool[m]: the tokens that have a row in the language of this number."""
        return (self.rows >= 0) & (self.languages == language)

    def select(self, kept: list[int]) -> "Tokens":
        """Returns some tokens of one text, in order. Each run of them starts afresh."""
        chosen = Tokens(self.typed, self.text, self.ends, len(kept), self.dtype)
        self.records.take(kept, out=chosen.records)
        chosen.records["is_first"] = [a + 1 != b for a, b in pairwise([-2, *kept])]
        return chosen

    def vectors(self, encoder: Encoder) -> Ints:
        """Returns `encoder.vectors(self.words)`, without leaving C between the two."""
        if not (native := library()) or not self.typed:
            return encoder.vectors(self.words)
        vectors, workspace = np.empty((len(self.typed), encoder.bits), np.int32), encoder.acquire()
        records = (self.address, self.dtype.itemsize, self.count)
        texts = (self.ends, *vectors.shape, pointer(vectors))
        native.bitlex_encode_tokens(workspace.address, *records, *texts)
        encoder.release(workspace)
        return vectors


def as_typed(text: str, spans: Ints) -> Ints:
    """Converts int[n, 2] from characters of the folded text, none empty, to those of `text`."""
    if text.isascii():
        return spans
    origins = alignment(text)
    starts, ends = (origins[:, side].take(spans[:, side] - side, mode="clip") for side in (0, 1))
    return np.column_stack([starts, ends])
