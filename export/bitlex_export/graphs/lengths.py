"""How long a text a graph takes, and how many of a task's texts that covers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bitlex.classifier.model import Model
from bitlex.errors import BitlexError
from bitlex.stack import Stack
from bitlex_export.graphs.text import hashing

_MIN_BYTES, _DEFAULT_BYTES, _MAX_BYTES = 16, 320, hashing.MAX_LENGTH
_MIN_TOKENS = 64
_BYTES_PER_TOKEN = 3  # as in Chinese and Japanese. English takes over four
_PERCENTILES = range(101)
_COVERED_PERCENTILE = 99


@dataclass(frozen=True)
class MaxLength:
    """The longest text that a graph reads. Shapes are static, so a call's time grows with it."""

    bytes: int = _DEFAULT_BYTES  # with the zero that ends the text

    def __post_init__(self) -> None:
        if not _MIN_BYTES <= self.bytes <= _MAX_BYTES:
            limits = f"from {_MIN_BYTES} to {_MAX_BYTES:,}"
            raise BitlexError(f"--max-bytes must be {limits}, found {self.bytes:,}")

    @property
    def tokens(self) -> int:
        return max(self.bytes // _BYTES_PER_TOKEN, min(self.bytes, _MIN_TOKENS))


class TextLengths(NamedTuple):
    """The lengths of some texts, at each percentile from 0 to 100."""

    bytes: list[int]
    tokens: list[int]

    @classmethod
    def of(cls, texts: Sequence[str], stack: Stack) -> "TextLengths":
        sizes = [len(text.encode(errors="replace")) for text in texts]
        return cls(percentiles(sizes), percentiles([len(stack.tokenizer(text)) for text in texts]))

    @classmethod
    def of_training(cls, model: Model, stack: Stack) -> "TextLengths | None":
        """A taught model has its examples. A fitted one has their lengths, from 2.0.0 on."""
        if model.examples:
            return cls.of([text for texts in model.examples.values() for text in texts], stack)
        recorded = [model.about.get(key) for key in ("text_bytes", "text_tokens")]
        whole = [x for x in recorded if isinstance(x, list) and len(x) == len(_PERCENTILES)]
        valid = len(whole) == 2 and all(type(length) is int for x in whole for length in x)
        return cls(*whole) if valid else None

    def coverage(self, limit: MaxLength) -> float:
        """Returns the share of the texts that fit, rounded down to a whole percent."""
        pairs = zip(self.bytes[1:], self.tokens[1:], strict=True)
        return sum(size < limit.bytes and tokens <= limit.tokens for size, tokens in pairs) / 100


def percentiles(lengths: Sequence[int]) -> list[int]:
    return np.percentile(lengths, _PERCENTILES, method="higher").tolist()


def default_length(lengths: TextLengths | None, model: Model | None) -> MaxLength:
    """Returns one that covers 99% of the texts if the limit allows, and at least the default.

    Where their lengths are unknown, `fit` has left a hint: it gives negation to short texts only.
    """
    if not lengths:
        may_be_long = model and model.training and not model.negation
        return MaxLength(_MAX_BYTES if may_be_long else _DEFAULT_BYTES)
    size, tokens = (each[_COVERED_PERCENTILE] for each in lengths)
    return MaxLength(min(max(_DEFAULT_BYTES, size + 1, _BYTES_PER_TOKEN * tokens), _MAX_BYTES))
